"""Trying versions of one student's work on single cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from grader.api import Case, Failure, Program, Tree, Trial
from grader.judge.runner import BuiltProgram, Runner, open_runner
from grader.model.case import in_batches
from grader.model.checks import LOCATION
from grader.plan.plan import Plan
from grader.search.edits.catalogue import is_python
from grader.search.fixes.lines_run import lines_not_run, recording
from grader.search.fixes.outcome import Outcome
from grader.search.fixes.version import Version
from grader.toolchains.case_builds import build_as_usual
from grader.toolchains.catalogue import language_of

# Many edits make a loop endless. So a guess gets only a few times as long as the work has needed so far.
_PATIENCE, _LEAST_SECONDS = 4, 0.08
_SECONDS_FOR_A_HANG = 0.64


class Bench:
    def __init__(self, plan: Plan, program: Program) -> None:
        self.plan, self.program = plan, program
        worth = (check for check in plan.assignment.checks if plan.points[check.id] and check.id != LOCATION)
        self.counted = {needed.id for check in worth for needed in check.with_needs()}
        self.seconds: dict[object, float] = {}  # by input, how long a run took to end
        self.hangs = 0

    def open(self, tree: Tree) -> "Specimen":
        return Specimen(self, tree)

    def lines_not_run(
        self, version: Version, cases: Sequence[Case]
    ) -> defaultdict[tuple[object, str], set[int]]:
        """By a case's input, and a file. Empty where that cannot be told."""
        sources = list(enumerate(filter(is_python, version.sources.values())))
        found: defaultdict[tuple[object, str], set[int]] = defaultdict(set)
        if sources and cases:
            with self.open(
                version.with_files({each.path: recording(each, n) for n, each in sources})
            ) as probe:
                for case in cases:
                    trial = probe.outcome(case, briefly=True).trial
                    for number, each in sources:
                        found[case.input, each.path] = lines_not_run(
                            each, number, trial.run.files if trial else {}
                        )
        return found

    def short_limit(self, case: Case) -> float:
        """Each different limit needs a sandbox of its own, and doubling keeps them few."""
        if not self.seconds:
            return _SECONDS_FOR_A_HANG
        needed, limit = self.seconds.get(case.input) or max(self.seconds.values()), _LEAST_SECONDS
        while limit < _PATIENCE * needed:
            limit *= 2
        return limit


class Specimen(ExitStack):
    """One version on the bench. It is built when the first case is tried. Use it in a `with`."""

    def __init__(self, bench: Bench, tree: Tree) -> None:
        super().__init__()
        self._bench, self._tree = bench, tree

    def outcome(self, case: Case, *, briefly: bool) -> Outcome:
        bench, runner = self._bench, self._runner
        if isinstance(runner, Failure):
            return Outcome.unbuilt(runner)
        limits = bench.plan.limits(case)
        seconds = min(limits.cpu_seconds, bench.short_limit(case)) if briefly else limits.cpu_seconds
        trial = runner.once(case, replace(limits, cpu_seconds=seconds))
        bench.hangs += trial.run.limit is not None
        if not (trial.run.limit or (briefly and case.input in bench.seconds)):
            bench.seconds[case.input] = trial.run.seconds
        return Outcome.of(trial, runner.judge, bench.counted)

    def outcomes(self, cases: Sequence[Case], *, briefly: bool) -> Iterator[tuple[Case, Outcome]]:
        """Each is run when it is asked for, together with all that can share its run."""
        batches, runner = {id(batch[0]): batch for batch in in_batches(cases)}, self._runner
        together: dict[int, Trial] = {}
        for case in cases:
            if isinstance(runner, Runner) and (batch := batches.get(id(case))):
                together |= {id(each.case): each for each in runner.run_together(batch, fresh=False)[0]}
            if isinstance(runner, Runner) and (trial := together.get(id(case))):
                yield case, Outcome.of(trial, runner.judge, self._bench.counted)
            else:
                yield case, self.outcome(case, briefly=briefly)

    @cached_property
    def _runner(self) -> Runner | Failure:
        plan, usual = self._bench.plan, language_of(self._bench.program, self._tree)
        language = usual.for_purpose("plain") or usual  # which is quicker to build
        built = build_as_usual(plan.assignment, language, plan.isolation, None)
        if isinstance(built, Failure):
            return built
        return self.enter_context(open_runner(BuiltProgram(plan, language, built), warm=plan.settings.warm))
