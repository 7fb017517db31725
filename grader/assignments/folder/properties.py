"""The cases and property checks that the instructor's module gives."""

import pickle
import traceback
from dataclasses import replace
from functools import cached_property, partial

from hypothesis.strategies import SearchStrategy

from grader.assignments import generation
from grader.assignments.folder.definition import Source
from grader.assignments.folder.module import blamed_on, line_of, load_module
from grader.assignments.interface import Case, Check, Failure, Judge, Judgement, Skip, check
from grader.course.settings import is_plain_path
from grader.errors import InputError
from grader.sandbox.facts import Run
from grader.text import one_line

# No `[[case]]` has this name, so hanging here costs none of them its run.
_FAMILY = "*"


class Properties:
    def __init__(self, source: Source) -> None:
        self._source = source
        names = vars(load_module(source))
        self._parse = names.get("parse")
        self._given = names.get("cases", [])
        for name, each in names.items():
            # Without its brackets, the decorator gives its own inner function, and the check would be lost.
            if getattr(each, "__qualname__", None) == check(0).__qualname__:
                raise self.error(f"write @check(points=...) above {name}, with its points")
        found = dict.fromkeys(each for each in names.values() if isinstance(each, Check))
        self.checks = tuple(map(self._guarded, found))
        if not self.checks:
            raise self.error("it has no checks; put @check(points=...) above a function of (case, run)")
        if not isinstance(self._given, list | tuple):
            raise self.error("`cases` must be a list of Case")
        if not isinstance(names.get("strategy"), SearchStrategy):
            raise self.error("`strategy` must be a Hypothesis strategy of Case, as in `strategy = graphs()`")
        self.strategy: SearchStrategy[Case] = names["strategy"].map(self._adopted)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._source.name}: {cause}.")

    @cached_property
    def fixed_cases(self) -> list[Case]:
        """Run whatever the seed and the budget, so that every check is always judged."""
        cases = [
            *self._able_to_travel(list(map(self._adopted, self._given))),
            *self.draw(*generation.FIXED_DRAW),
        ]
        return list({case.input: case for case in cases}.values())

    def draw(self, seed: int, count: int) -> list[Case]:
        with blamed_on(self._source, "`strategy`"):
            cases = generation.draw(self.strategy, seed, count)
        return self._able_to_travel(cases)

    def added(self, case: Case) -> Case:
        """A bare input, made into a case that the checks can judge."""
        if self._parse is None and any(each.data is not None for each in self.fixed_cases):
            raise ValueError(f"the checks need the case's data, and {self._source.name} has no parse(case)")
        try:
            with blamed_on(self._source, "`parse`"):
                return self._adopted(replace(case, data=self._parse(case)) if self._parse else case)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None

    def _able_to_travel(self, cases: list[Case]) -> list[Case]:
        with blamed_on(self._source, "pickling the cases' `data`"):
            pickle.dumps(cases)
        return cases

    def _adopted(self, case: object) -> Case:
        if not isinstance(case, Case):
            raise self.error(f"it gave {one_line(repr(case), 60)}, which is not a Case")
        if case.hidden:
            raise self.error("students get the module, so only a [[case]] can be hidden")
        if not isinstance(case.stdin, str):
            raise self.error(f"a case's stdin must be text, not {type(case.stdin).__name__}")
        if any("\0" in word for word in case.args):
            raise self.error(r"a case's argument holds '\0', which no command line can")
        for name, content in case.files.items():
            if not is_plain_path(name) or not isinstance(content, str | bytes):
                raise self.error(
                    f"a case's file {name!r} must be text or bytes, at a relative path without '..'"
                )
        return replace(case, family=_FAMILY)

    def _guarded(self, given: Check) -> Check:
        if (
            given.judge is None
            or type(given.points) not in (int, float)
            or not 0 <= given.points < float("inf")
        ):
            raise self.error(f"the check {given.id} needs a function, and points of at least 0")
        return replace(given, judge=partial(self._judge, given, given.judge))

    def _judge(self, given: Check, judge: Judge, case: Case, run: Run) -> Judgement:
        with blamed_on(self._source, f"the check {given.id}"):
            try:
                judgement: object = judge(case, run)
            except AssertionError as error:
                if _innermost_file(error) != self._source.name:
                    raise  # a library's own assertion says nothing about the student
                message = str(error) or f"This does not hold: {given.title}"
                return Failure(one_line(message, 500), variety=f"line {line_of(error, self._source)}")
        if judgement is None or isinstance(judgement, Failure | Skip):
            return judgement
        raise self.error(
            f"the check {given.id} returned {one_line(repr(judgement), 60)}, not None, a Failure or SKIP"
        )


def _innermost_file(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].filename
