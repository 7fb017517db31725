"""The few types from which every assignment is made. `grader.api` publishes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Final, Literal

from grader.sandbox.facts import USUAL_HASH_SEED


@dataclass(frozen=True)
class Case:
    """One run's input."""

    args: tuple[str, ...] = ()
    stdin: str = ""
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    data: Any = None  # for the checks' own use; the program never sees it
    size: int | None = None  # small cases run first; by default, the input's length
    name: str = ""
    hidden: bool = False  # its input and answer stay out of feedback
    # Set on special inputs, so that a program that hangs on them is still tried on the ordinary ones.
    family: str = ""
    origin: Literal["fixed", "generated", "repeat"] = "fixed"
    hash_seed: int = USUAL_HASH_SEED  # any other calls for a fresh interpreter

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


@dataclass(frozen=True)
class Failure:
    """What happened, in the student's terms, and what to try."""

    # A function is called only for the failure that is reported, which spares costly explanations.
    message: str | Callable[[], str]
    hint: str = ""
    cause: str = "wrong-answer"
    detail: str = ""
    variety: str = ""  # tells apart faults with one cause, as a KeyError from an IndexError
    file: str | None = None
    line: int | None = None
    needs_review: bool = False  # the output cannot be read, so a person has to give the mark

    @property
    def text(self) -> str:
        return self.message if isinstance(self.message, str) else self.message()

    @property
    def kind(self) -> tuple[str, str]:
        return self.cause, self.variety


class Skip(Enum):
    SKIP = "skip"


SKIP: Final = Skip.SKIP
Judgement = Failure | Skip | None
Judge = Callable[[Case, Any], Judgement]


@dataclass(frozen=True)
class Check:
    """`judge` is a pure function of a case and what the program left: None passes, SKIP cannot tell."""

    id: str
    points: float
    title: str
    judge: Judge | None = None  # None for a check that is settled over all the cases, or before any
    basic: bool = False  # a program that solves nothing may pass it


def check(points: float, title: str = "") -> Callable[[Judge], Check]:
    """Make a check from a function. Its name gives the id, and its docstring the title."""

    def make(judge: Judge) -> Check:
        name = judge.__name__.replace("_", "-")
        return Check(name, points, title or (judge.__doc__ or name).strip().partition("\n")[0], judge)

    return make
