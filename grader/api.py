"""The public Python API: all that an assignment may import. docs/python-api.md describes it."""

from grader.interface.assignment import Assignment, Options, Program, Toolchain
from grader.interface.case import Case
from grader.interface.checks import SKIP, Check, Failure, Judgement, Pass, RightOutput, Skip, Trial, check
from grader.model.findings import Figure
from grader.sandbox.facts import Run
from grader.toolchains.projects import find_project
from grader.tree import Tree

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
    "RightOutput",
    "Run",
    "Skip",
    "Toolchain",
    "Tree",
    "Trial",
    "check",
    "find_project",
]
