"""One run's input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from grader.model.run import MEGABYTE, USUAL_HASH_SEED

ANY_FAILURE = 256  # as a case's status, it stands for every exit status but 0


@dataclass(frozen=True)
class Driver:
    """A Python script that is started in place of the program, and imports it."""

    script: str  # its arguments are the program's name, and its folder from the repository's root
    files: Mapping[str, bytes]  # the script and what it reads; unlike a case's files, they are never shown
    libraries: tuple[str, ...]  # the grader's dependencies that it imports
    typed: tuple[str, ...]  # the command with which a student does the same
    tests: tuple[str, ...] = ()  # the names of those that it tries in its one run


@dataclass(frozen=True)
class Case:
    args: tuple[str, ...] = ()
    stdin: str = ""
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    data: Any = None  # for the checks' own use; the program never sees it
    size: int | None = None  # small cases run first; by default, the input's length
    name: str = ""
    hidden: bool = False  # its input and answer stay out of feedback
    family: str = ""  # a hang shortens the time limit only within the same family
    origin: Literal["fixed", "generated", "repeat"] = "fixed"
    hash_seed: int = USUAL_HASH_SEED  # with any other, Python is started anew for this run
    status: int = 0  # the exit status that is right for this input
    cpu_limit: float | None = None  # in seconds; this and the next override the settings
    memory_limit: int | None = None  # in MB
    kept_bytes: int = MEGABYTE  # of the run's standard output, and of its files together
    # Filled in by the grader: what each check took from the reference's run on this input, by check id.
    expected: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    driver: Driver | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "args", tuple(map(str, self.args)))

    @property
    def input(self) -> tuple[object, ...]:
        return self.args, self.stdin, *sorted(self.files.items())

    @property
    def length(self) -> int:
        return sum(map(len, (*self.args, self.stdin, *self.files.values())))

    @property
    def bulk(self) -> int:
        return self.length if self.size is None else self.size

    def again(self, hash_seed: int | None = None) -> Self:
        """This case, to be run a second time."""
        return replace(self, origin="repeat", hash_seed=self.hash_seed if hash_seed is None else hash_seed)


def count_cases(cases: Sequence[Case]) -> int:
    """Each of a driver's tests counts as one, however many runs it took."""
    tests = {(case.name, test) for case in cases if case.driver for test in case.driver.tests}
    return len(tests) + sum(not case.driver for case in cases)
