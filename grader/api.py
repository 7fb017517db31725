"""The public Python API. Everything else in `grader` may change between releases."""

from grader.assignments.interface import SKIP, Case, Failure, check
from grader.sandbox.facts import Run

__all__ = ["SKIP", "Case", "Failure", "Run", "check"]
