"""Where an assignment comes from. A new way of setting work is one more kind of source."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, Self

from grader.api import Assignment, Case, Trial

SHIPPED = Path(__file__).resolve().parents[2]  # holds `reference` and `student_repos`, except in the kit

RunReference = Callable[[Assignment, Sequence[Case]], list[Trial]]


class Source(Protocol):
    """An assignment holds functions, which cannot be sent to another process. Its source can."""

    @property
    def package(self) -> str:
        """The package under `grader.assignments` that a kit needs for it."""

    @property
    def samples(self) -> Path:
        """The folder of sample submissions."""

    def assignment(self) -> Assignment: ...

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
