"""Checks: what they are given, and what they can return."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import signature
from typing import Any, Final

from grader.model.case import Case
from grader.model.run import Run
from grader.model.tree import Tree
from grader.reasons import Words

# The grader judges `location` and `builds` itself. `reference` gets its points from the setting `match`.
LOCATION, BUILDS, REFERENCE = "location", "builds", "reference"
GENERATED = "generated"  # in an own assignment, the check that compares drawn cases with the reference
STDOUT, STDERR = "-", "/dev/stderr"  # in place of a file's name


@dataclass(frozen=True)
class Failure:
    """What happened, in the student's terms, and what to try."""

    # A function is called only for the failure that is reported, which spares costly explanations.
    message: Words | Callable[[], Words]
    hint: Words = ""  # by default, the reason's own
    cause: str = "wrong-answer"
    detail: Words = ""
    variety: str = ""  # separates faults with one cause, such as KeyError and IndexError
    file: str | None = None
    line: int | None = None
    needs_review: bool = False  # it may be right after all, so this check's points wait for a person
    review: Words = ""  # why a person should look, such as a near miss; the mark is still given
    label: str | None = None  # as for `Pass`
    trial: "Trial | None" = field(default=None, compare=False, repr=False)  # set by `Trial.shows`
    remark: Words = ""  # as for `Pass`
    share: float = 0  # of the check's points, earned all the same; see `Check.listed_share`
    cost: float = 0  # points that it takes from the other checks'
    other_trial: "Trial | None" = field(default=None, compare=False, repr=False)  # set with `trial`

    @property
    def words(self) -> Words:
        return self.message() if callable(self.message) else self.message

    @property
    def text(self) -> str:
        """The message in English, for an instructor's check or an error."""
        return str(self.words)

    @property
    def kind(self) -> tuple[str, str]:
        return self.cause, self.variety


@dataclass(frozen=True)
class Pass:
    """A pass with something to say. A check that has nothing to say returns None."""

    message: Words = ""
    detail: Words = ""
    share: float = 1  # of the check's points
    review: Words = ""
    label: str | None = None  # from the check `reference`: how near the output is to the reference's
    remark: Words = ""  # for the student's page; unlike `review`, it asks nobody to look


@dataclass(frozen=True)
class Skip:
    """There was nothing to judge. `message` says why, or what it would take."""

    message: Words = ""
    excused: bool = False  # this part was optional, so the mark is scaled over the other checks
    review: Words = ""
    remark: Words = ""  # as for `Pass`


SKIP: Final = Skip()
Judgement = Failure | Pass | Skip | None


@dataclass(frozen=True)
class Trial:
    """One case, run and read."""

    case: Case
    run: Run
    crash: Failure | None = None  # why the run did not end as it should
    answered: bool = True  # false if the crash left no whole answer
    reading: Any = None  # what the assignment's `read` made of the answer
    judgements: Mapping[str, Judgement] = field(default_factory=dict)  # of the checks on one run, by id
    fresh: bool = True  # false for a run in a fork of the waiting interpreter
    remark: Words = ""  # from the runner, for the student's page; it is not shown for a hidden case

    @property
    def failed(self) -> set[str]:
        return {check for check, each in self.judgements.items() if isinstance(each, Failure)}

    def shows(self, failure: Failure, beside: "Trial | None" = None) -> Failure:
        """The failure, to be reported with this run's command and picture, and the command of `beside`."""
        return replace(failure, trial=self, other_trial=beside or failure.other_trial)


@dataclass(frozen=True)
class RightOutput:
    """What a run should have left, to be shown to staff beside what it did leave."""

    name: str
    content: bytes | str
    same: Callable[[str, str], bool] = operator.eq  # whether a line of the output will do for one of these
    heading: str = ""  # such as "Must contain", if the two are not to be compared line by line


Repeats = Callable[[Sequence[Trial]], Iterable[Case]]


@dataclass(frozen=True)
class Check:
    id: str
    points: float
    title: Words
    judge: Callable[..., Judgement | list[Failure]] | None = None  # None for `location` and `builds`
    basic: bool = False  # a program that solves nothing may pass it
    when: Callable[[Case], bool] | None = None  # the cases that it applies to; by default, all
    needs: tuple["Check", ...] = ()  # it earns no larger share of its points than each of these does
    many: bool = False  # `judge` is given all its trials at once
    crashes: bool = False  # crashed trials are included, and then fail no other check
    repeats: Repeats | None = None  # more cases to run, chosen from how the first ones went
    # What to keep of the reference's run on a case. `judge` is then given that as a third argument.
    from_reference: Callable[[Case, Run], Any] | None = None
    sees_hidden: bool = False  # its other trials include hidden ones, which its messages must never quote
    right_outputs: Callable[[Case], Sequence[RightOutput]] = lambda case: ()  # for the review desk
    key: str = ""  # what decisions follow, if `id` depends on the check's position; empty if `id` lasts
    # Judges the files, in place of runs. It is given the program's path, and those of the assignment's files.
    on_code: Callable[[Tree, str, Collection[str]], Failure | Pass] | None = None
    # This share of its points is earned case by case, on the listed ones. The rest needs all the others.
    listed_share: float = 0

    def applies(self, case: Case) -> bool:
        return self.when is None or bool(self.when(case))

    def with_needs(self) -> list["Check"]:
        return [self, *(each for needed in self.needs for each in needed.with_needs())]


Decorator = Callable[[Callable[..., Judgement | list[Failure]]], Check]


def parameters_of(function: Callable[..., object]) -> int:
    """How many arguments it must be given."""
    parameters = signature(function).parameters.values()
    return sum(each.default is each.empty and each.kind == each.POSITIONAL_OR_KEYWORD for each in parameters)


def _output_alone(case: Case, run: Run) -> Run:
    """This goes into the student kit, so it leaves out whatever may quote the reference's code."""
    return Run(run.exit_code, run.stdout, files=run.files)


def _references_outputs(check_id: str, case: Case) -> list[RightOutput]:
    run: Run = (case.expected or {}).get(check_id, Run())
    return [RightOutput(name, text) for name, text in {STDOUT: run.stdout, **run.files}.items() if text]


def check(
    points: float,
    title: Words = "",
    *,
    when: Callable[[Case], bool] | None = None,
    needs: Check | Iterable[Check] = (),
    basic: bool = False,
    many: bool = False,
    crashes: bool = False,
    repeats: Repeats | None = None,
) -> Decorator:
    """Make a check from a function. Its name gives the id, and its docstring the title.

    The function takes a case and its run, and may take the reference's run as a third argument. With `many`,
    it takes the trials that it applies to, and may take the other visible trials as a second argument.
    """
    if (crashes or repeats) and not many:
        raise ValueError("`crashes` and `repeats` are for a check with many=True")
    needed = (needs,) if isinstance(needs, Check) else tuple(needs)

    def make(judge: Callable[..., Judgement | list[Failure]]) -> Check:
        name = judge.__name__.replace("_", "-")
        heading = title or (judge.__doc__ or name).strip().partition("\n")[0]
        kept = _output_alone if parameters_of(judge) == 3 and not many else None
        made = Check(name, points, heading, judge, basic, when, needed, many, crashes, repeats, kept)
        return replace(made, right_outputs=partial(_references_outputs, name))

    return make
