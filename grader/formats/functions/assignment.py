"""Adding targets to an assignment: a check for each, its cases, and how they are drawn and shrunk."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from grader.api import Assignment, Case, Check, Failure, Run, Trial, reason
from grader.errors import InputError
from grader.formats.comparisons.comparison import Comparison
from grader.formats.functions.cases import CallCase, Callee, RightCall, RightCalls
from grader.formats.functions.differences import OwnCheck, Referee
from grader.formats.functions.inside.driver import MAY_VARY, MOST_STEPS, ROUNDS, WITH_ARGUMENTS
from grader.formats.functions.outline import outline_of, prints, result_kind
from grader.formats.functions.records import CallRecord, record_in, report_lines
from grader.formats.functions.targets import Target
from grader.formats.functions.values import Tolerance, opaque_in
from grader.text import one_line

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_FIXED_DRAWS = 180  # for each target, beside its share of --examples
_ROUNDING = re.compile(r"\bround\(|\.\d+[f%]")
_CALLED = re.compile(r"(?:\w+\.)?(\w+)\(")


@dataclass(frozen=True)
class ModuleNames:
    """What the instructor's module says about the targets. The keys are as in "search" or "Queue.put"."""

    arguments: Mapping[str, Any] = field(default_factory=dict)
    checks: Mapping[str, OwnCheck] = field(default_factory=dict)


@dataclass(frozen=True)
class GradedTarget:
    target: Target
    program: str
    source: str  # the reference's; empty in a kit
    comparison: Comparison
    module: ModuleNames
    others: tuple[str, ...]  # the names of the assignment's other targets
    # Equal answers are one object, which keeps the plan small as it is sent with each submission.
    _rights: dict[RightCall, RightCall] = field(default_factory=dict)

    @cached_property
    def callee(self) -> Callee:
        target, name = self.target, posixpath.basename(self.program)
        options = [WITH_ARGUMENTS] * bool(target.keys.compare_arguments or self._own_checks)
        options += [MAY_VARY] * bool(self._own_checks)
        options += [ROUNDS] * bool(_ROUNDING.search(self.source))
        is_narrowed = any(key.partition(".")[0] == target.name for key in self.module.arguments)
        takes_any_value = target.is_class and not is_narrowed and "Literal" not in self.source
        return Callee(target.id, target.name, name, self.others, tuple(options), takes_any_value)

    def listed(self) -> Iterator[CallCase]:
        for hidden, calls in ((False, self.target.keys.calls), (True, self.target.keys.hidden_calls)):
            yield from (replace(CallCase.of(self.callee, code), hidden=hidden, listed=(0,)) for code in calls)

    def strategy(self) -> "SearchStrategy[Case]":
        from grader.formats.functions.drawn_calls import DrawnCalls  # Hypothesis is slow to import

        codes = DrawnCalls(outline_of(self.source), self.target, self.module.arguments).strategy()
        return codes.map(self.target.lines_of).map(partial(CallCase.of, self.callee))

    def check(self) -> Check:
        keys, check_id = self.target.keys, self.target.id
        listed, asked_for = {*keys.calls, *keys.hidden_calls}, {*self.others, *self._demands}
        referee = Referee(self._tolerance, self.comparison, self._own_checks, listed, asked_for)

        def judge(trials: Sequence[Trial]) -> list[Failure]:
            return [trial.shows(failure) for trial in trials if (failure := referee.failure(trial))]

        return Check(
            check_id,
            keys.points,
            reason("call.title", name=keys.name),
            judge,
            when=lambda case: case.family == check_id and isinstance(case, CallCase),
            many=True,
            crashes=True,
            from_reference=self._answers,
            listed_share=keys.listed_share,
        )

    @property
    def _tolerance(self) -> Tolerance:
        """The target's own keys outrank those at the top of the file."""
        tolerance = Tolerance()
        for keys in (self.comparison, self.target.keys):
            if keys.tolerance is not None:
                tolerance = replace(tolerance, absolute=keys.tolerance)
            if keys.relative_tolerance is not None:
                tolerance = replace(tolerance, relative=keys.relative_tolerance)
        return tolerance

    @cached_property
    def _own_checks(self) -> dict[str, OwnCheck]:
        named = ((key.partition("."), each) for key, each in self.module.checks.items())
        return {method: each for (name, _, method), each in named if name == self.target.name}

    @cached_property
    def _demands(self) -> dict[str, tuple[str, bool]]:
        """By function or method, what of its result is compared and whether it is one that prints."""
        outline, name = outline_of(self.source), self.target.name
        function = outline.function(name)
        definitions = {name: function} if function else outline.methods(name)
        return {name: (result_kind(each), prints(each)) for name, each in definitions.items()}

    def _answers(self, case: Case, run: Run) -> RightCalls:
        assert isinstance(case, CallCase)
        records = list(map(record_in, report_lines(run)[1:]))
        if len(records) != len(case.lines):
            raise InputError("the reference ended Python.")
        rights = tuple(map(self._right, case.lines, records))
        # A step that the reference's class cannot take, such as popping an empty stack, is merely left out.
        if not rights[0] or not (self.target.is_class or all(rights)):
            raise InputError(_accident(records[rights.index(None)]))
        if not self.target.is_class and (opaque := opaque_in(records[-1].text)):
            raise InputError(
                f"the reference returns a {opaque}, which has no public attributes to compare. "
                "List `calls` that use the result, and set listed_share = 1."
            )
        return rights

    def _right(self, line: str, record: CallRecord) -> RightCall | None:
        if record.ending == "left-out":
            return None
        called = _CALLED.match(line)
        result, is_printer = self._demands.get(called[1] if called else "", ("exact", False))
        is_printed = is_printer or record.printed != "''"
        right = RightCall(record, result, is_printed, bool(self.target.keys.compare_arguments))
        return self._rights.setdefault(right, right)


def _accident(left_out: CallRecord) -> str:
    """Such a record has the true one after its first field."""
    record = CallRecord(*left_out[1:])
    if record.ending == "unsteady":
        return "the reference gives another result when it is called again. If many are right, give a check."
    if record.ending == "tie":
        return "the reference rounds a tie, on which right formulas differ."
    if record.ending == "huge":
        return "the reference's result is too large to compare."
    if record.ending == "slow":
        return f"the reference takes over {MOST_STEPS:,} steps. Such a call is tried only if you list it."
    if record.ending == "missing":
        return f"the reference does not define {record.facts[0]}."
    said = one_line(record.facts[0].rpartition("\n")[2]).rstrip(".")
    return f"the reference stopped with {said}. If the work must do the same, use `raise`."


def with_targets(assignment: Assignment, graded: Sequence[GradedTarget]) -> Assignment:
    drawn = [each for each in graded if each.target.is_drawn]
    fixed_draws = _FIXED_DRAWS * (len(drawn) + (assignment.strategy is not None))
    can_draw = [each for each in drawn if each.source]

    def strategies() -> "list[SearchStrategy[Case]]":
        own = assignment.strategy() if callable(assignment.strategy) else assignment.strategy
        others = [] if own is None else list(own) if isinstance(own, Sequence) else [own]
        return [*(each.strategy() for each in can_draw), *others]

    def parse(case: Case) -> Case:
        for each in graded if not (case.args or case.files) else ():
            with suppress(ValueError):
                if each.target.name in case.stdin:
                    return CallCase.of(each.callee, each.target.lines_of(case.stdin))
        return assignment.parse(case) if assignment.parse else case

    return replace(
        assignment,
        cases=(*assignment.cases, *(case for each in graded for case in each.listed())),
        strategy=strategies if can_draw else assignment.strategy,
        fixed_draws=fixed_draws if drawn else assignment.fixed_draws,
        draws_need_reference=bool(drawn),
        parse=parse,
        checks=(*assignment.checks, *(each.check() for each in graded)),
    )
