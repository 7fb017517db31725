"""All that an assignment may import. docs/reference/python-api.md describes it."""

from grader.finder.by_files import find_project
from grader.model.assignment import Assignment, Options, Program, Toolchain
from grader.model.case import Case
from grader.model.checks import SKIP, Check, Failure, Judgement, Pass, RightOutput, Skip, Trial, check
from grader.model.findings import Figure
from grader.model.run import Run
from grader.model.tree import Tree
from grader.reasons import Reason, Words, joined, reason, stacked
from grader.reasons.snippets import first_difference

__all__ = [
    "SKIP",
    "Assignment",
    "Case",
    "Check",
    "Failure",
    "Figure",
    "Judgement",
    "Options",
    "Pass",
    "Program",
    "Reason",
    "RightOutput",
    "Run",
    "Skip",
    "Toolchain",
    "Tree",
    "Trial",
    "Words",
    "check",
    "find_project",
    "first_difference",
    "joined",
    "reason",
    "stacked",
]
