"""The assignment that an instructor's module gives, guarded so that its faults never cost a student."""

import pickle
import traceback
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any

from grader.api import Assignment, Case, Check, Failure, Figure, Pass, Run, Skip, check, reason
from grader.course.settings import is_plain_path
from grader.errors import GraderError, InputError
from grader.formats.folder.definition import ModuleFile
from grader.formats.folder.keys import RESERVED_IDS
from grader.formats.folder.listed import is_listed
from grader.formats.folder.module import blamed_on, line_of, load_module
from grader.model.checks import BUILDS, LOCATION
from grader.sandbox.arguments import too_long
from grader.text import one_line

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_NO_STRATEGY = "`strategy` must be a Hypothesis strategy of Case, as in `strategy = graphs()`"
_FIXED_DRAWS = 20  # so that every check is judged, whatever the seed and --examples are


def module_assignment(source: ModuleFile, listed: Collection[str], compared: Sequence[Check]) -> Assignment:
    """From the module's `assignment`, or else from its loose names.

    `listed` are the ids of the listed cases' checks, and `compared` holds the check of `[generated]`, if any.
    """
    names, guard = vars(load_module(source)), _Guard(source)
    given, taken = names.get("assignment"), {*listed, *(check.id for check in compared)}
    if not isinstance(given, Assignment):
        given, taken = guard.from_names(names), {*taken, *RESERVED_IDS}
    elif compared and given.read is not Assignment.read:
        raise guard.error("[generated] compares runs as they are, so it cannot be used with `read`")
    ids = [*taken, *(check.id for check in given.checks)]
    if twice := [each for each in ids if ids.count(each) > 1]:
        raise guard.error(f"there is already a check called {twice[0]}; rename the function")
    has_cases = bool(given.cases) or given.strategy is not None
    if not (given.checks or compared or (listed and has_cases)):
        raise guard.error("it has no checks; put @check(points=...) above a function of (case, run)")
    if not has_cases and (compared or not listed):
        raise guard.error(_NO_STRATEGY)
    guarded = replace(guard, judges_listed=not has_cases).guarded(given)
    if not (given.checks or compared):
        return Assignment(checks=())  # its strategy serves `grade verify --mutants` alone
    return replace(guarded, checks=[*compared, *guarded.checks])


@dataclass(frozen=True)
class _Guard:
    """Validates what the module gives, and wraps its functions so that an error names the module's line."""

    source: ModuleFile
    judges_listed: bool = False  # a module with no cases of its own checks the listed cases

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.source.name}: {cause}.")

    def from_names(self, names: dict[str, Any]) -> Assignment:
        for name, each in names.items():
            # Without its brackets, the decorator gives its own inner function, and the check would be lost.
            if getattr(each, "__qualname__", None) == check(0).__qualname__:
                raise self.error(f"write @check(points=...) above {name}, with its points")
        checks = list(dict.fromkeys(each for each in names.values() if isinstance(each, Check)))
        data_of = names.get("parse")
        return Assignment(
            cases=names.get("cases", []),
            strategy=None if names.get("strategy") is None else self._strategies(names["strategy"]),
            fixed_draws=_FIXED_DRAWS,
            parse=(lambda case: replace(case, data=data_of(case))) if data_of else None,
            checks=checks,
        )

    def guarded(self, given: Assignment) -> Assignment:
        """Listed cases are compared with their answers, so the module's functions never see them."""
        if not isinstance(given.cases, list | tuple):
            raise self.error("`cases` must be a list of Case")
        cases = list({case.input: case for case in map(self._valid, given.cases)}.values())
        with blamed_on(self.source, "pickling the cases' `data`"):
            pickle.dumps(cases)
        read, whole, picture = (
            self._blamed(f"`{n}`", getattr(given, n)) for n in ("read", "whole", "picture")
        )

        def strategy() -> "SearchStrategy[Case] | list[SearchStrategy[Case]]":
            made = self._strategies(given.strategy() if callable(given.strategy) else given.strategy)
            return (
                [each.map(self._valid) for each in made]
                if isinstance(made, Sequence)
                else made.map(self._valid)
            )

        def drawn(case: Case, reading: Any, failure: Failure | None) -> Figure | None:
            return None if is_listed(case) else picture(case, reading, failure)

        def is_whole(case: Case, run: Run, crash: Failure) -> bool:
            return not is_listed(case) and whole(case, run, crash)

        return replace(
            given,
            cases=cases,
            strategy=None if given.strategy is None else strategy,
            parse=given.parse and self._parser(given.parse),
            simpler=given.simpler and self._simpler(given.simpler),
            read=lambda case, run: run if is_listed(case) else read(case, run),
            whole=is_whole,
            checks=list(map(self._check, given.checks)),
            picture=drawn,
        )

    def _blamed(self, doing: str, function: Callable[..., Any]) -> Callable[..., Any]:
        return blamed_on(self.source, doing)(function)

    def _strategies(self, given: Any) -> "SearchStrategy[Case] | Sequence[SearchStrategy[Case]]":
        from hypothesis.strategies import SearchStrategy  # slow to import, and a module may have no strategy

        several = given if isinstance(given, list | tuple) and given else [given]
        if not all(isinstance(each, SearchStrategy) for each in several):
            raise self.error(_NO_STRATEGY)
        return given if isinstance(given, SearchStrategy) else several

    def _parser(self, parse: Callable[[Case], Case]) -> Callable[[Case], Case]:
        def parsed(case: Case) -> Case:
            try:
                return self._valid(self._blamed("`parse`", parse)(case))
            except InputError as error:
                raise ValueError(str(error).rstrip(".")) from None

        return parsed

    def _simpler(self, simpler: Callable[[Case], Any]) -> Callable[[Case], list[Case]]:
        return self._blamed("`simpler`", lambda case: [] if is_listed(case) else list(simpler(case)))

    def _valid(self, case: object) -> Case:
        if not isinstance(case, Case):
            raise self.error(f"it gave {one_line(repr(case), 60)}, which is not a Case")
        if case.hidden:
            raise self.error("students get the module, so only a [[case]] can be hidden")
        if not isinstance(case.stdin, str):
            raise self.error(f"a case's stdin must be text, not {type(case.stdin).__name__}")
        if any("\0" in word for word in case.args):
            raise self.error(r"a case's argument holds '\0', which no command line can")
        if cause := too_long(case.args):
            raise self.error(f"the case {one_line(case.name or ' '.join(case.args), 40)}: {cause}")
        for name, content in case.files.items():
            if not is_plain_path(name) or not isinstance(content, str | bytes):
                raise self.error(
                    f"a case's file {name!r} must be text or bytes, at a relative path without '..'"
                )
        return case

    def _check(self, given: Check) -> Check:
        has_points = type(given.points) in (int, float) and 0 <= given.points < float("inf")
        if not has_points or (given.judge is None and given.id not in (LOCATION, BUILDS)):
            raise self.error(f"the check {given.id} needs a function, and points of at least 0")
        doing, repeats = f"the check {given.id}", given.repeats
        return replace(
            given,
            judge=given.judge and self._discreet(doing, self._judge(given, given.judge)),
            when=self._discreet(doing, lambda case: self._may_see(given, case) and given.applies(case)),
            needs=tuple(map(self._check, given.needs)),
            repeats=repeats and self._blamed(doing, lambda trials: list(map(self._valid, repeats(trials)))),
        )

    def _discreet(self, doing: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Keep from students what the function raises or returns about a hidden case, which may quote it."""
        blamed = self._blamed(doing, function)

        @wraps(function)
        def discreet(*arguments: Any) -> Any:
            is_hidden = isinstance(arguments[0], Case) and arguments[0].hidden
            try:
                judgement = blamed(*arguments)
                return self._blamed(doing, _without_words)(judgement) if is_hidden else judgement
            except GraderError as error:
                trials = (trial for each in arguments if isinstance(each, list) for trial in each)
                if not (is_hidden or any(trial.case.hidden for trial in trials)):
                    raise
                line = line_of(error.__cause__ or error, self.source)
                place = f"{self.source.name}, line {line}" if line else self.source.name
                public = InputError(f"{place}: {doing} broke on a hidden case. Staff are told how.")
                public.add_note(str(error))
                raise public from None

        return discreet

    def _may_see(self, given: Check, case: Case) -> bool:
        """A check on many runs is given no hidden case, because its message could quote that case."""
        return not is_listed(case) or (self.judges_listed and not (given.many and case.hidden))

    def _judge(self, given: Check, judge: Callable[..., object]) -> Callable[..., Any]:
        @wraps(judge)
        def guarded(*arguments: Any) -> object:
            with blamed_on(self.source, f"the check {given.id}"):
                try:
                    judgement = judge(*arguments)
                except AssertionError as error:
                    if traceback.extract_tb(error.__traceback__)[-1].filename != self.source.name:
                        raise  # a library's own assertion says nothing about the student
                    message = one_line(str(error), 500) or reason(
                        "folder.does-not-hold", title=one_line(str(given.title), 480)
                    )
                    return Failure(message, variety=f"line {line_of(error, self.source)}")
            is_failures = isinstance(judgement, list) and all(isinstance(each, Failure) for each in judgement)
            if (
                judgement is None
                or isinstance(judgement, Failure | Pass | Skip)
                or (given.many and is_failures)
            ):
                return judgement
            raise self.error(
                f"the check {given.id} returned {one_line(repr(judgement), 60)}, not None, a Failure or SKIP"
            )

        return guarded


def _without_words(judgement: object) -> object:
    """Without what a student would read. A failure keeps its message, which only staff are shown."""
    if isinstance(judgement, Failure):
        return replace(judgement, message=judgement.words, cause=Failure.cause, label=None, remark="")
    if isinstance(judgement, Pass):
        return Pass(share=judgement.share, review=judgement.review)
    if isinstance(judgement, Skip) and judgement.message:
        return Skip(reason("folder.hidden-case-skipped"), judgement.excused, judgement.review)
    return replace(judgement, remark="") if isinstance(judgement, Skip) else judgement
