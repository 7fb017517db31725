"""What `check`, `fuzz` and the pytest plug-in start from: one working tree, and a plan for it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.assignments.catalogue import find_source
from grader.cli.isolation import choose_isolation
from grader.cli.options import load_settings
from grader.judge.plan import Plan, make_plan
from grader.judge.working_tree import WorkingTree, find_working_tree
from grader.tree import Tree


@dataclass(frozen=True)
class Work:
    plan: Plan
    place: WorkingTree
    tree: Tree


def load_work(path: Path, flags: dict[str, Any]) -> Work:
    def is_students(folder: Path) -> bool:
        # Where the tree begins depends on the assignment, which the file in question must have no say in.
        assignment = find_source(load_settings(flags, use_folder=False)).assignment()
        return folder.is_relative_to(find_working_tree(path, assignment.program).root)

    settings = load_settings(flags, is_students)
    plan = make_plan(settings, choose_isolation(settings, required=False))
    place = find_working_tree(path, plan.assignment.program)
    return Work(plan, place, place.read())
