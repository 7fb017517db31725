"""One program in its sandbox, ready to be tried on any case."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial

from grader.api import Case, Failure, Run, Trial, joined, reason
from grader.judge.conditions import USUAL, Chooser, Conditions
from grader.judge.hangs import OUT_OF_TIME, Clock, brief, for_a_second_try, timed_out
from grader.judge.verdicts import Judge, judge_run
from grader.model.case import BatchCase
from grader.model.run import USUAL_HASH_SEED, Limits, Request
from grader.model.tree import Tree
from grader.plan.answers import Reference
from grader.plan.plan import Plan
from grader.sandbox.arguments import require_passable
from grader.sandbox.kept import KeptRuns
from grader.toolchains.age import allowing_for_age
from grader.toolchains.builds import build
from grader.toolchains.case_builds import CaseSandboxes
from grader.toolchains.endings import bad_ending
from grader.toolchains.language import Language

# Given whether the plain build is wanted, its sandboxes, or None if there is no such build.
SandboxesFor = Callable[[bool], CaseSandboxes | None]


@dataclass(frozen=True)
class BuiltProgram:
    plan: Plan
    language: Language
    tree: Tree  # what the build left
    kept: KeptRuns | None = None


class Runner:
    def __init__(
        self, program: BuiltProgram, sandboxes: SandboxesFor, reference: Reference, warm: bool
    ) -> None:
        plan, language = program.plan, program.language
        self.plan, self.language, self.kept, self.reference = plan, language, program.kept, reference
        # Under a time limit, there may be no time to confirm a fork's result.
        self.warm = warm and language.program.toolchain.is_script and plan.ends_at == math.inf
        self.seconds = 0.0  # that the program has taken in all its runs
        self.clock = Clock(plan.ends_at)
        self._sandboxes = sandboxes
        self.judge = Judge.of(plan)
        self._chooser = Chooser(self.judge, has_plain_build=language.for_purpose("plain") is not None)
        self._remembered: dict[tuple[object, ...], Trial] = {}

    def run(self, case: Case, *, fresh: bool = False, briefly: bool = False) -> Trial:
        """A case on which the reference fails is not run, and gives a trial with no answer and no crash."""
        answered = self.reference.answered(case)
        if isinstance(answered, Failure):
            return Trial(case, Run(), answered=False)
        case = answered
        require_passable(case.args, "A generated case")  # the plan has checked the others
        wanted = brief(self.plan.limits(case)) if briefly else self.plan.limits(case)
        if (allowed := self.clock.allowed(wanted)) is None:
            return Trial(case, Run(limit="wall-limit"), OUT_OF_TIME, answered=False)
        has_one_way = self.language.for_case(case) is not None  # its harness says how it is built
        conditions = USUAL if has_one_way else self._chooser.first_choice(case)
        trial = self._trial(case, allowed, conditions, fresh=fresh)
        assert trial
        if allowed == wanted and not has_one_way:
            trial = self._chooser.improved(trial, partial(self._second_try, case, allowed, fresh))
        self.seconds += trial.run.seconds
        if timed_out(trial.run):
            self.clock.hangs += 1
            trial = trial if allowed == wanted else replace(trial, crash=OUT_OF_TIME)
        if trial.answered or not (briefly and trial.run.limit):
            self._remembered.setdefault((case.input, case.hash_seed, trial.fresh), trial)
        return trial

    def run_together(self, cases: Sequence[BatchCase], *, fresh: bool) -> tuple[list[Trial], Run]:
        """One run, and a trial for each case as far as it finished them. They must have their answers."""
        first, *others = cases
        if not others or not first.expected:
            return [], Run()
        limits = self.clock.allowed(self.plan.limits(first))
        whole = limits and self._trial(first.joined(others), limits, USUAL, fresh=fresh)
        if not whole:
            return [], Run(limit="wall-limit")
        self.seconds += whole.run.seconds
        parts = zip(cases, first.parts(others, whole.run), strict=False)
        return [judge_run(self.plan.assignment, case, run, None) for case, run in parts], whole.run

    def once(self, case: Case, limits: Limits) -> Trial:
        """One run under the usual conditions, with no second try. The case must have its answer already."""
        trial = self._trial(case, limits, USUAL, fresh=False)
        assert trial
        return trial

    def recall(self, case: Case, *, fresh: bool = False) -> Trial:
        """The first run of this case, made now if there has been none."""
        known = self._remembered.get((case.input, case.hash_seed, fresh or not self.warm))
        return known or self.run(case, fresh=fresh)

    def expecting(self, cases: Iterable[Case]) -> AbstractContextManager[None]:
        """Within the block, idle cores run these cases ahead. They must all be hidden, or none."""
        plan = self.plan
        # Under a time limit, a run's limits depend on the runs before it.
        if plan.cores is None or plan.ends_at != math.inf:
            return nullcontext()
        sandboxes = self._sandboxes(False)
        assert sandboxes
        usual = (case for case in cases if not sandboxes.has_own_build(case))
        requests = (self._request(self.language, case, plan.limits(case), USUAL, False) for case in usual)
        return sandboxes.expecting(requests, plan.cores)

    def _second_try(
        self, case: Case, limits: Limits, fresh: bool, conditions: Conditions, is_short: bool
    ) -> Trial | None:
        limits = for_a_second_try(limits) if is_short else limits
        has_time = self.clock.allowed(limits) == limits
        return self._trial(case, limits, conditions, fresh=fresh) if has_time else None

    def _trial(self, case: Case, limits: Limits, conditions: Conditions, *, fresh: bool) -> Trial | None:
        if (builds := self._sandboxes(conditions.plain_build)) is None:
            return None
        if isinstance(sandboxes := builds.serving(case), Failure):
            withheld = Failure(reason("build.fails-with-hidden-case"), cause=sandboxes.cause)
            # A harness's checks have only hidden cases or none, so the rule for hidden findings covers them.
            is_withheld = case.hidden and not case.harness
            return Trial(case, Run(), withheld if is_withheld else sandboxes, answered=False)
        plan, language = self.plan, sandboxes.language
        request = self._request(language, case, limits, conditions, fresh)
        run = language.completed(sandboxes.run(request))
        crash = bad_ending(language, case, run, plan.limits(case), plan.assignment.usage)
        trial = judge_run(
            plan.assignment, case, run, crash and allowing_for_age(language, plan.isolation, crash)
        )
        remarks = [each for each in (*conditions.remarks, language.remark) if each]
        return replace(trial, fresh=not request.command.warm, remark=joined(*remarks) if remarks else "")

    def _request(
        self, language: Language, case: Case, limits: Limits, conditions: Conditions, fresh: bool
    ) -> Request:
        warm = self.warm and not fresh and case.hash_seed == USUAL_HASH_SEED
        command = language.command(language.program.adapt(case))
        warm = warm and (command.warm or not case.harness)  # a harness says whether it can run in a fork
        command = replace(command, warm=warm, line_by_line=conditions.line_by_line)
        return Request(command, limits, self.plan.assignment.outputs, case.kept_bytes, case.hidden)


@contextmanager
def open_runner(program: BuiltProgram, *, warm: bool) -> Iterator[Runner]:
    """With `warm`, a script's runs are forks of a waiting interpreter. Sandboxes open as they are needed."""
    plan, language, kept = program.plan, program.language, program.kept

    @cache
    def sandboxes(is_plain: bool) -> CaseSandboxes | None:
        chosen = language.for_purpose("plain") if is_plain else language
        tree = build(chosen, plan.isolation, kept) if chosen and is_plain else program.tree
        if chosen is None or isinstance(tree, Failure):
            return None
        return stack.enter_context(CaseSandboxes(plan.assignment, chosen, tree, plan.isolation, kept))

    with ExitStack() as stack:
        reference = stack.enter_context(Reference(plan.assignment, plan.settings, plan.isolation, kept))
        yield Runner(program, sandboxes, reference, warm)
