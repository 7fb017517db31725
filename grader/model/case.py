"""One run's input."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, Self

from grader.model.run import MEGABYTE, USUAL_HASH_SEED, Command, Run

ANY_FAILURE = 256  # as a case's status, it stands for every exit status but 0


class Harness(Protocol):
    """Starts in place of the program, and tries many tests in one run. Each test has a check of its own.

    The judge starts it, and starts it again for the rest if a test ends the run. Only the harness and its
    checks know what a test is, or how to read the run.
    """

    @property
    def tests(self) -> tuple[str, ...]:
        """The names of those to try, in the order in which they run."""

    @property
    def typed(self) -> tuple[str, ...]:
        """The command with which a student tries the same tests."""

    @property
    def libraries(self) -> tuple[str, ...]:
        """The grader's own Python dependencies that the sandbox must lend it."""

    def command(self, program: str, folder: str) -> Command:
        """For the program of that name in that folder. Its files, unlike a case's, are never shown."""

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

    def __post_init__(self) -> None:
        object.__setattr__(self, "args", tuple(map(str, self.args)))

    @property
    def input(self) -> tuple[object, ...]:
        """Equal for two cases that a program cannot tell apart."""
        if self.harness:
            return self.name, self.harness.tests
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
    """Each of a harness's tests counts as one, however many runs it took."""
    tests = {(case.name, test) for case in cases if case.harness for test in case.harness.tests}
    return len(tests) + sum(not case.harness for case in cases)
