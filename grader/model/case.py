"""One run's input."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, Self

from grader.model.run import MEGABYTE, USUAL_HASH_SEED, Command, Prerequisite, Run

ANY_FAILURE = 256  # as a case's status, it stands for every exit status but 0


class Harness(Protocol):
    """Starts in place of the program, and tries many tests in one run. Each test has a check of its own.

    The judge starts it, and starts it again for the rest if a test ends the run. Only the harness and its
    checks know what a test is, or how to read the run.
    """

    @property
    def tests(self) -> tuple[str, ...]:
        """The names of those to try."""

    @property
    def typed(self) -> tuple[str, ...]:
        """The command with which a student tries the same tests."""

    @property
    def libraries(self) -> tuple[str, ...]:
        """The grader's own Python dependencies that the sandbox must lend it."""

    @property
    def prerequisites(self) -> tuple[Prerequisite, ...]:
        """What must be installed on the machine."""

    def command(self, program: str, folder: str) -> Command:
        """For the program of that name in that folder. Its files, unlike a case's, are never shown."""

    def first(self, run: Run) -> str:
        """The one of `tests` that had the first turn in this run."""

    def unfinished(self, run: Run) -> Collection[str]:
        """The test during which the run ended, and those after it. Empty if no test could even begin."""

    def only(self, tests: tuple[str, ...]) -> "Harness":
        """The same harness, for some of its tests."""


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
    harness: Harness | None = None
    command: tuple[str, ...] = ()  # started in place of the program's own command, with `args` after it
    startup_seconds: float = 2  # that its harness may need before the first test
    spare_threads: int = 0  # see `Limits`

    def __post_init__(self) -> None:
        object.__setattr__(self, "args", tuple(map(str, self.args)))

    @property
    def input(self) -> tuple[object, ...]:
        """Equal for two cases that a program cannot tell apart."""
        if self.harness:
            return self.name, self.harness.tests
        return (*self.command, *self.args), self.stdin, *sorted(self.files.items())

    @property
    def length(self) -> int:
        return sum(map(len, (*self.args, self.stdin, *self.files.values())))

    @property
    def bulk(self) -> int:
        return self.length if self.size is None else self.size

    def again(self, hash_seed: int | None = None) -> Self:
        """This case, to be run a second time."""
        return replace(self, origin="repeat", hash_seed=self.hash_seed if hash_seed is None else hash_seed)


@dataclass(frozen=True)
class BatchCase(Case, ABC):
    """A case so quick that starting the program would be most of its cost. Those of one family share runs."""

    @abstractmethod
    def joined(self, others: Sequence[Case]) -> Self:
        """One case that tries this one and then the others. If they have their answers, so does it."""

    @abstractmethod
    def parts(self, others: Sequence[Case], run: Run) -> list[Run]:
        """From a run of the joined case, the part of each case in turn, as far as the run finished them."""

    @abstractmethod
    def smaller(self) -> Iterator[Self]:
        """Cases to try if this one fails, the likeliest first. If there are none, Hypothesis shrinks it."""


def in_batches(cases: Iterable[Case]) -> list[list[BatchCase]]:
    """Those of the cases that can share runs, by family."""
    batches: dict[tuple[str, bool], list[BatchCase]] = {}
    for case in cases:
        if isinstance(case, BatchCase):
            batches.setdefault((case.family, case.hidden), []).append(case)
    return list(batches.values())


def count_cases(cases: Sequence[Case]) -> int:
    """Each of a harness's tests counts as one, however many runs it took."""
    tests = {(case.name, test) for case in cases if case.harness for test in case.harness.tests}
    return len(tests) + sum(not case.harness for case in cases)
