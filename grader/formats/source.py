"""What a format gives the rest of the grader: a `Source`, which is an instructor's files as a plain value.

Every format implements `Source`. The protocols below it are optional.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Protocol, runtime_checkable

from grader.api import Assignment, Case, Tree, Trial
from grader.course.settings import Settings
from grader.model.results import StudentResult
from grader.model.run import Isolation

SHIPPED = Path(__file__).resolve().parents[2]  # holds `reference` and `student_repos`, except in the kit
PROBLEM_FILE = "problem.yaml"  # a folder that holds it is a problem package


class Source(Protocol):
    """An assignment holds functions, so it cannot be sent to another process. Its source is sent instead."""

    def assignment(self) -> Assignment: ...

    def identity(self) -> str:
        """Changes with whatever can change a result, other than the settings and the grader's own code."""

    def strategy_identity(self) -> str:
        """Changes when cases that were drawn earlier may no longer fit."""

    @property
    def samples(self) -> Path:
        """The folder of sample submissions."""

    @property
    def handed_out_as(self) -> str:
        """The value of the setting `assignment` in a student kit, and on Gradescope."""

    def kit_files(self) -> dict[str, bytes]:
        """What a student kit holds in place of the reference."""


class ReferenceRunner(Protocol):
    """The one way to run the reference. `plan.answers.Reference` implements it."""

    @property
    def isolation(self) -> Isolation: ...

    def run(self, case: Case) -> Trial: ...

    def run_instead(self, program: Tree, cases: Sequence[Case]) -> list[Trial]:
        """Run another program in the reference's place. No earlier run is reused, so it can be timed."""


@runtime_checkable
class Incomplete(Protocol):
    """A source that lacks something until programs are run: answers, a list of tests or a time limit."""

    def completed(self, reference: ReferenceRunner, settings: Settings) -> Source: ...


@runtime_checkable
class WithCode(Protocol):
    """A source that may bring an instructor's own Python, which runs outside the sandbox."""

    def has_own_checks(self) -> bool:
        """They may read anything on this machine, so `identity` cannot cover all that changes a result."""

    def blamed(self, doing: str) -> AbstractContextManager[object]:
        """Turns an error in the instructor's code into a message that names the line."""


def blamed(source: Source, doing: str) -> AbstractContextManager[object]:
    return source.blamed(doing) if isinstance(source, WithCode) else nullcontext()


class Filed(Protocol):
    """A program that comes with the assignment, filed under a verdict in the terms of its format."""

    @property
    def name(self) -> str: ...

    @property
    def tree(self) -> Tree: ...

    @property
    def untried(self) -> str:
        """Why its verdict cannot be checked here. Empty if it can."""

    def objection(self, result: StudentResult, trials: Sequence[Trial]) -> str:
        """Empty if it got its verdict. For staff, so it may quote hidden cases."""


@runtime_checkable
class WithFiledPrograms(Protocol):
    """A source whose format has its own way to file programs. They are used in place of the samples."""

    def filed(self) -> Sequence[Filed]: ...


def filed_programs(source: Source) -> Sequence[Filed]:
    return source.filed() if isinstance(source, WithFiledPrograms) else ()
