"""Where an assignment comes from. A new way of setting work is one more kind of source."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

from grader.api import Assignment, Case, Tree, Trial
from grader.course.settings import Settings
from grader.model.results import StudentResult
from grader.model.run import Isolation

SHIPPED = Path(__file__).resolve().parents[2]  # holds `reference` and `student_repos`, except in the kit
PROBLEM_FILE = "problem.yaml"  # a folder that holds it is a problem package

RunReference = Callable[[Assignment, Sequence[Case]], list[Trial]]


class Filed(Protocol):
    """A program that comes with the assignment, filed under a verdict in the terms of its format."""

    @property
    def name(self) -> str: ...

    @property
    def tree(self) -> Tree: ...

    @property
    def untried(self) -> str:
        """Why it cannot be held to a verdict here. Empty if it can."""

    def objection(self, result: StudentResult, trials: Sequence[Trial]) -> str:
        """Empty if it got its verdict. For staff, so it may quote hidden cases."""


class Source(Protocol):
    """An assignment holds functions, which cannot be sent to another process. Its source can."""

    @property
    def package(self) -> str:
        """The package under `grader.assignments` that a kit needs for it."""

    @property
    def samples(self) -> Path:
        """The folder of sample submissions."""

    @property
    def handed_out_as(self) -> str:
        """The setting `assignment` in a kit, and on Gradescope."""

    def assignment(self) -> Assignment: ...

    def prepared(self, settings: Settings, isolation: Isolation, run_reference: RunReference) -> Self:
        """With what must first be built or measured. The assignment's limits may come from that."""

    def filed(self) -> Sequence[Filed]:
        """If there are any, they stand in place of the samples."""

    def answered(self, run_reference: RunReference) -> Self:
        """With the answers that come from running the reference."""

    def blamed(self, doing: str) -> AbstractContextManager[object]:
        """Turns an error in the instructor's code into a message that names the line."""

    def identity(self) -> str:
        """Changes with whatever can change a result, other than the settings and the grader's own code."""

    def strategy_identity(self) -> str:
        """Changes when cases that were drawn earlier may no longer fit."""

    def kit_files(self) -> dict[str, bytes]:
        """What a student kit holds in place of the reference."""


@runtime_checkable
class WithCode(Protocol):
    """A source that may bring an instructor's own Python, which runs outside the sandbox."""

    def has_own_checks(self) -> bool:
        """They may read anything on this machine, so `identity` cannot cover all that changes a result."""
