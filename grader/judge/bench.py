"""What it takes to build and run a program: the assignment, and the sandbox."""

from dataclasses import dataclass

from grader.assignments.base import Assignment
from grader.course.settings import Settings
from grader.sandbox.facts import Isolation


@dataclass(frozen=True)
class Bench:
    assignment: Assignment  # first, since unpickling it may define the types in a plan's cases
    isolation: Isolation

    @property
    def settings(self) -> Settings:
        return self.assignment.settings
