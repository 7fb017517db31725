"""How a run of some calls differs from the reference's, in the student's terms."""

import ast
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from grader.api import Failure, Run, Trial, Words, joined, reason, stacked
from grader.formats.comparisons.comparison import Comparison
from grader.formats.functions.cases import CallCase, RightCall
from grader.formats.functions.inside.notation import LONGEST_VALUE, MOST_YIELDED
from grader.formats.functions.records import (
    WITH_A_VALUE,
    WITH_AN_ERROR,
    CallRecord,
    record_in,
    report_lines,
    slow_line,
)
from grader.formats.functions.values import Tolerance, Yielded, value_of, with_plain_zeros
from grader.model.run import Limits
from grader.model.tree import Tree
from grader.reasons.snippets import side_by_side
from grader.text import one_line
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.refusals import refusal

# An instructor's check. Given the arguments, the work's result and the reference's, it says what is wrong.
OwnCheck = Callable[[tuple[Any, ...], Any, Any], Words | None]

_WIDEST = 200
_HARMLESS = 20
_MOST_LINES_SHOWN = 60
_METHOD = re.compile(r"\w+\.(\w+)")
_UNCALLED = ("function(...)", "method(...)", "builtin_function_or_method(...)")

_remembered_value = lru_cache(maxsize=64)(value_of)  # a run is judged several times, and long values are slow


@dataclass(frozen=True)
class Referee:
    """Judges the calls of one target."""

    tolerance: Tolerance
    comparison: Comparison  # of what is printed
    own_checks: Mapping[str, OwnCheck]  # by method, with "" for a function
    listed: Collection[str]  # the calls that the instructor chose
    asked_for: Collection[str]  # names that the work must have anyway, so none is a misspelling of another

    def failure(self, trial: Trial) -> Failure | None:
        """That of the first line which differs."""
        case, report = trial.case, report_lines(trial.run)
        assert isinstance(case, CallCase)
        if not report:
            return trial.crash or Failure(reason("call.exited-on-loading"), cause="crash")
        lines = case.answered_lines
        for place, (line, right) in enumerate(lines):
            if place + 1 >= len(report):
                failure: Failure | None = _stopped(line, trial)
            else:
                failure = self._difference(line, right, record_in(report[place + 1]))
            if failure:
                failure = failure if case.stdin in self.listed else _allowing_for_size(failure, line)
                return _in_context(failure, case, [line for line, _ in lines[: place + 1]], trial.run)
        return None

    def _difference(self, line: str, right: RightCall, given: CallRecord) -> Failure | None:
        wanted = right.record
        if given[:4] == wanted[:4]:
            return None
        call = one_line(line, _WIDEST)
        if given.ending == "missing":
            name, *known = given.facts
            return _missing(one_line(name, 80), [each for each in known if each not in self.asked_for])
        if given.ending not in (*WITH_A_VALUE, "huge"):
            is_meant = wanted.ending == "raised" and given.ending in WITH_AN_ERROR
            return None if is_meant and wanted.facts[1] in given.facts[1:] else _error(call, wanted, given)
        if wanted.ending == "raised":
            return Failure(reason("call.should-raise", call=call, error=wanted.facts[1]), variety="no error")
        method = _METHOD.match(line)
        own_check = self.own_checks.get(method[1] if method else "")
        if own_check and right.result == "any" and (right.is_printed or right.has_arguments):
            return _checked_effect(own_check, call, right, given)
        return (
            self._result(call, right, given, own_check)
            or (self._output(call, wanted, given) if right.is_printed else None)
            or (self._arguments(call, right, given) if right.has_arguments else None)
        )

    def _result(
        self, call: str, right: RightCall, given: CallRecord, own_check: OwnCheck | None
    ) -> Failure | None:
        wanted = right.record
        if given.ending == "reused" and wanted.ending != "reused" and right.result != "any":
            return Failure(reason("call.result-reused", call=call), variety=given.ending)
        if right.result == "any" or given.text == wanted.text:
            return None
        shown, expected = one_line(given.text, _WIDEST), one_line(wanted.text, _WIDEST)
        # An object that leads back to itself may do so through an attribute that is not compared.
        is_odd = given.ending not in ("returned", wanted.ending)
        read = value_of if own_check else _remembered_value  # a check may change what it is given
        value = None if is_odd and given.ending != "cyclic" else read(given.text)
        answer = read(wanted.text)
        if right.result == "items":
            value, answer = (
                list(each) if isinstance(each, list | tuple) else each for each in (value, answer)
            )
        if is_odd and not (value is not None and self.tolerance.same(answer, value)):
            limit = LONGEST_VALUE if given.ending == "huge" else MOST_YIELDED
            message = reason(f"call.result-{given.ending}", call=call, limit=limit, expected=expected)
            return Failure(message, variety=given.ending)
        if not own_check and self.tolerance.same(answer, value):
            return None
        if own_check:
            complaint = own_check(tuple(value_of(wanted.before or "[]")), value, answer)
            wrong = reason("call.not-accepted", call=call, value=shown, expected=expected)
            return None if complaint is None else Failure(joined(wrong, complaint))
        return Failure(
            reason("call.wrong-result", call=call, value=shown, expected=expected),
            self._hint(answer, value, given),
            detail=side_by_side(wanted.text, given.text) if "…" in (shown[-1:], expected[-1:]) else "",
        )

    def _hint(self, answer: Any, value: Any, given: CallRecord) -> Words:
        if value is None:
            return reason("call.return-not-print") if given.output else reason("call.no-return")
        if given.text in _UNCALLED:
            return reason("call.call-it")
        if isinstance(answer, Yielded) != isinstance(value, Yielded):
            return (
                reason("call.yield-them") if isinstance(answer, Yielded) else reason("call.not-an-iterator")
            )
        kinds = [float if type(each) in (int, bool) else type(each) for each in (answer, value)]
        if answer is not None and kinds[0] is not kinds[1]:
            return reason("call.other-type")
        return ""

    def _output(self, call: str, wanted: CallRecord, given: CallRecord) -> Failure | None:
        if given.printed == wanted.printed:
            return None
        failure = self.comparison.difference(
            with_plain_zeros(wanted.output), with_plain_zeros(given.output), reason("compare.your-output")
        )
        if failure is None:
            return None
        if not given.output:
            return Failure(
                reason("call.printed-nothing", call=call), cause="no-output", detail=failure.detail
            )
        message = joined(reason("call.wrong-output", call=call), failure.words)
        return replace(failure, message=message, variety="printed")

    def _arguments(self, call: str, right: RightCall, given: CallRecord) -> Failure | None:
        wanted = right.record
        if self.tolerance.same(value_of(wanted.after), value_of(given.after)):
            return None
        left, expected = (one_line(each.after[1:-1], _WIDEST) for each in (given, wanted))
        works_in_place = right.result == "any" and not right.is_printed
        if wanted.after == wanted.before and not works_in_place:
            return Failure(reason("call.changed-arguments", call=call, left=left), variety="arguments")
        return Failure(
            reason("call.wrong-arguments", call=call, left=left, expected=expected), variety="arguments"
        )


def _checked_effect(own_check: OwnCheck, call: str, right: RightCall, given: CallRecord) -> Failure | None:
    """Where nothing is returned, the result is what was printed, or else the arguments afterwards."""
    records = given, right.record
    if right.is_printed:
        results: list[Any] = [each.output for each in records]
        wrong = reason("call.wrong-output", call=call)
    else:
        results = [value_of(each.after) for each in records]
        left, expected = (one_line(each.after[1:-1], _WIDEST) for each in records)
        wrong = reason("call.arguments-not-accepted", call=call, left=left, expected=expected)
    complaint = own_check(tuple(value_of(right.record.before or "[]")), *results)
    return None if complaint is None else Failure(joined(wrong, complaint))


@lru_cache(maxsize=256)  # most calls of a faulty function end in the same few ways
def _explained(traceback: str) -> Failure:
    run, who = Run(stderr=traceback.encode(errors="replace")), reason("call.it")
    failure = explain_traceback(run, who, reason("call.use-the-arguments"))
    failure = failure or Failure(reason("call.crashed"), cause="crash")
    return refusal(Tree({}), run, Limits(), who, failure) or failure


def _error(call: str, wanted: CallRecord, given: CallRecord) -> Failure:
    first = given.facts[0]
    if given.ending == "refused":
        message = reason("call.refused", call=call, error=one_line(first))
        return Failure(message, cause="crash", variety="refused")
    failure = _explained(first)
    if wanted.ending == "raised":
        opening = reason("call.other-error", call=call, error=wanted.facts[1])
    else:
        opening = reason("call.gave-no-result", call=call)
    return replace(failure, message=joined(opening, failure.words))


def _missing(name: str, known: list[str]) -> Failure:
    def bare(name: str) -> str:
        return name.lower().replace("_", "")

    by_spelling = {bare(each): one_line(each, 80) for each in known if each and not each.startswith("__")}
    if near := get_close_matches(bare(name), by_spelling, 1, cutoff=0.75):
        likely = by_spelling[near[0]]
        review = reason("call.review-misnamed", name=name, likely=likely)
        return Failure(reason("call.misnamed", name=name, likely=likely), cause="missing-name", review=review)
    return Failure(reason("call.missing", name=name), cause="missing-name")


def _stopped(line: str, trial: Trial) -> Failure:
    """The run ended during this line."""
    failure = trial.crash or Failure(reason("call.exited"), cause="crash")
    opening = reason("call.gave-no-result", call=one_line(line, _WIDEST))
    return replace(failure, message=joined(opening, failure.words))


def _allowing_for_size(failure: Failure, line: str) -> Failure:
    """Nobody chose this number, and a right but plain method may not cope with it, as with fib(150)."""
    is_strain = failure.cause in ("cpu-limit", "memory-limit") or failure.variety == "RecursionError"
    if not (is_strain and any(abs(each) > _HARMLESS for each in _numbers_given(line))):
        return failure
    return replace(failure, needs_review=True, review=reason("call.review-large-number"))


def _numbers_given(line: str) -> list[float]:
    """The arguments that are numbers. One within a collection seldom says how much work there is."""
    calls = (node for node in ast.walk(ast.parse(line)) if isinstance(node, ast.Call))
    given = (each for call in calls for each in (*call.args, *(keyword.value for keyword in call.keywords)))
    values = (value_of(ast.unparse(each)) for each in given)
    return [each for each in values if isinstance(each, int | float)]


def _in_context(failure: Failure, case: CallCase, lines: list[str], run: Run) -> Failure:
    """With the lines that led to it, and any doubt about how the program was loaded."""
    if number := slow_line(run):
        doubt = reason("call.slow-statement", line=number)
        failure = replace(failure, message=joined(failure.words, doubt), review=failure.review or doubt)
    if not lines[1:] or failure.cause == "missing-name":
        return failure
    shown = "\n".join(one_line(line, _WIDEST) for line in lines[-_MOST_LINES_SHOWN:])
    failure = replace(failure, detail=stacked(shown, failure.detail))
    starts = [found[0] for line in lines if (found := re.match(rf"(\w+ = )?{case.name}\(", line))]
    if starts and starts[0] in starts[1:]:
        message = joined(failure.words, reason("call.after-others"))
        return replace(failure, message=message, hint=reason("call.keep-no-state"))
    return replace(failure, message=joined(failure.words, reason("call.after-steps")))
