"""From runs to one verdict for each check. Nothing here runs a program."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.api import SKIP, Assignment, Case, Check, Failure, Judgement, Pass, Run, Skip, Trial
from grader.errors import InputError
from grader.judge.hidden import is_on_hidden_case, quotable_by, visible, without_leaks
from grader.model.checks import LOCATION, parameters_of
from grader.model.findings import Share
from grader.plan.plan import Plan
from grader.reasons import Words, joined, reason

Verdict = Failure | Pass | Skip


class Unjudged(Skip):
    """A check could not tell, and no fault of the program is known to be the reason."""


def judge_run(assignment: Assignment, case: Case, run: Run, crash: Failure | None) -> Trial:
    """Read a run, and call the checks that judge one run."""
    if crash and not assignment.whole(case, run, crash):
        return Trial(case, run, crash, answered=False)
    if crash:
        crash = replace(crash, needs_review=False, review="")  # the answer is whole, so needs no review
    reading = assignment.read(case, run)
    judgements: dict[str, Judgement] = {}

    def judged(check: Check) -> Judgement:
        if check.judge is None or check.many or not check.applies(case):
            return None
        if check.id not in judgements:
            is_blocked = any(isinstance(judged(needed), Failure | Skip) for needed in check.needs)
            expected = [case.expected[check.id]] if check.from_reference and case.expected else []
            judgement = SKIP if is_blocked else check.judge(case, reading, *expected)
            assert not isinstance(judgement, list)
            judgements[check.id] = without_leaks(judgement, [case])
        return judgements[check.id]

    for check in assignment.checks:
        judged(check)
    return Trial(case, run, crash, reading=reading, judgements=judgements)


def with_near_miss(assignment: Assignment, check: Check, failure: Failure) -> Failure:
    """Say so if a run that failed its case by ending badly had given the right answer first."""
    trial = failure.trial
    if trial is None or check.many or trial.crash is None or failure.kind != trial.crash.kind:
        return failure

    def passes(run: Run) -> bool:
        alone = replace(assignment, checks=[check])
        judgement = judge_run(alone, trial.case, run, None).judgements[check.id]
        return judgement is None or isinstance(judgement, Pass)

    with suppress(InputError):  # an instructor's check need not expect what a crash leaves
        if passes(trial.run) and not passes(Run()):
            message = reason("judge.right-but", why=failure.words)
            return replace(failure, message=message, review=reason("judge.ended-badly"))
    return failure


def trials_for(check: Check, trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if check.applies(trial.case) and (trial.answered or check.crashes)]


@dataclass(frozen=True)
class Judge:
    """Combines the trials of one program into verdicts."""

    checks: Sequence[Check]
    crash_takers: Collection[str]  # the checks with `crashes` that carry points
    listed: Mapping[str, Set[object]] = field(default_factory=dict)  # see `Plan.listed_inputs`
    cases: Sequence[Case] = ()  # the plan's
    own_cases: Sequence[Case] = ()  # those that the assignment lists

    @classmethod
    def of(cls, plan: Plan) -> "Judge":
        return cls(
            plan.assignment.checks, plan.crash_takers, plan.listed_inputs, plan.cases, plan.assignment.cases
        )

    @cached_property
    def listed_inputs(self) -> Set[object]:
        return set().union(*self.listed.values())

    def verdicts(self, trials: Sequence[Trial], settled: Mapping[str, Verdict]) -> dict[str, Verdict]:
        """One for each check. `settled` has those that need no run: of `location` and `builds`."""
        known, waiting = dict(settled), self._waiting(trials)

        def verdict(check: Check) -> Verdict:
            if check.id not in known:
                known[check.id] = _unless_waiting(self._own_verdict(check, trials), check, waiting)
                # A need that certainly failed is applied last, so that it outweighs one that waits.
                for needed in sorted(check.needs, key=lambda each: share_of(verdict(each)) == 0):
                    known[check.id] = _held_to(known[check.id], self._name(needed), verdict(needed))
            return known[check.id]

        verdicts = {check.id: verdict(check) for check in self.checks}
        is_faulty = any(_is_fault(each) for check, each in verdicts.items() if check != LOCATION)
        for check in self.checks:
            if verdicts[check.id] == SKIP:
                verdicts[check.id] = _why_skipped([t for t in trials if check.applies(t.case)], is_faulty)
        return verdicts

    def failures(self, check: Check, trials: Sequence[Trial]) -> list[Failure]:
        """One failure of each kind, on its smallest case, and the commonest kind first."""
        return _distinct(self._judgements(check, trials))

    def failures_alone(self, check: Check, trial: Trial) -> list[Failure]:
        """The failures that one run shows. An instructor's check on many runs may refuse to judge one."""
        try:
            return [failure for failure in self.failures(check, [trial]) if failure.trial]
        except InputError:
            return []

    def _name(self, check: Check) -> Words:
        """Its id, or its title if it has no row in the feedback because it exists only as a need."""
        has_row = any(each.id == check.id for each in self.checks)
        return check.id if has_row else reason("common.quoted", words=check.title)

    def _waiting(self, trials: Sequence[Trial]) -> list[Trial]:
        """The runs that gave no answer, for a reason that a person is to judge."""
        unanswered = [trial for trial in trials if trial.crash and not trial.answered]
        takers = [check for check in self.checks if check.crashes] if unanswered else []
        asked = [
            each.trial.case.input
            for check in takers
            for each in self._judgements(check, trials)
            if isinstance(each, Failure) and each.needs_review and each.trial
        ]
        return [t for t in unanswered if (t.crash and t.crash.needs_review) or t.case.input in asked]

    def _own_verdict(self, check: Check, trials: Sequence[Trial]) -> Verdict:
        judgements = self._judgements(check, trials)
        if failures := _distinct(judgements):
            return self._with_share(failures[0], check, trials, judgements)
        if passes := [each or Pass() for each in judgements if each is None or isinstance(each, Pass)]:
            return min(
                passes, key=lambda each: (each.share, not each.review, not each.remark, not each.message)
            )
        return next((each for each in judgements if isinstance(each, Skip) and each != SKIP), SKIP)

    def _with_share(
        self, failure: Failure, check: Check, trials: Sequence[Trial], judgements: Sequence[Judgement]
    ) -> Failure:
        """With what the check earns in spite of it. A listed case that was never run earns nothing."""
        if not check.listed_share:
            return failure
        listed, ran = self.listed[check.id], {trial.case.input for trial in trials_for(check, trials)}
        failed = {each.trial.case.input for each in judgements if isinstance(each, Failure) and each.trial}
        share, passed = check.listed_share, len(listed & ran - failed)
        if not listed:  # as in a round of fuzzing
            return replace(failure, share=share)
        fixed = {case.input for case in self.cases if case.origin == "fixed" and check.applies(case)}
        if share == 1 or ran | fixed <= listed:  # with no rest, any other failure counts as one more case
            earned = passed / len(listed | failed)
        else:  # after a hang, some of the rest may not have had their turn
            chosen = {case.input for case in self.own_cases}  # a draw that stands in for one is still a draw
            earned = share * passed / len(listed) + (1 - share) * (failed <= chosen and fixed - listed <= ran)
        remark = reason("judge.case-by-case")
        return replace(failure, share=earned, remark=joined(failure.remark, remark) if passed else "")

    def _judgements(self, check: Check, trials: Sequence[Trial]) -> list[Judgement]:
        judgements = _all_at_once(check, trials) if check.many else _one_by_one(check, trials)
        if check.crashes:
            return judgements
        for trial in trials:
            if trial.crash and check.applies(trial.case) and not self._takes_crashes(trial.case):
                judgements.append(trial.shows(trial.crash))
        return judgements

    def _takes_crashes(self, case: Case) -> bool:
        """Whether a check such as `runs` fails for a crash on this case, in place of all the others."""
        return any(check.id in self.crash_takers and check.applies(case) for check in self.checks)


def _one_by_one(check: Check, trials: Sequence[Trial]) -> list[Judgement]:
    made = ((trial, trial.judgements[check.id]) for trial in trials if check.id in trial.judgements)
    return [trial.shows(each) if isinstance(each, Failure) else each for trial, each in made]


def _all_at_once(check: Check, trials: Sequence[Trial]) -> list[Judgement]:
    own = trials_for(check, trials)
    if check.judge is None or not own:
        return []
    if parameters_of(check.judge) > 1:
        others = [trial for trial in quotable_by(check, trials) if not check.applies(trial.case)]
        result = check.judge(own, others)
    else:
        result = check.judge(own)
    judgements: list[Judgement] = [None, *result] if isinstance(result, list) else [result]
    if check.sees_hidden:
        return judgements
    return [without_leaks(each, (trial.case for trial in own)) for each in judgements]


def _distinct(judgements: Sequence[Judgement]) -> list[Failure]:
    def smallness(failure: Failure) -> tuple[bool, int]:
        return is_on_hidden_case(failure), failure.trial.case.bulk if failure.trial else 0

    kinds = defaultdict(list)
    for each in judgements:
        if isinstance(each, Failure):
            kinds[each.kind, each.needs_review, each.share].append(each)
    failures = [min(group, key=smallness) for group in sorted(kinds.values(), key=len, reverse=True)]
    return sorted(failures, key=lambda failure: (failure.needs_review, failure.share))  # the certain first


def _unless_waiting(verdict: Verdict, check: Check, waiting: Sequence[Trial]) -> Verdict:
    """A check that falls short with no failure might have earned more from the runs that wait."""
    share = share_of(verdict)
    if not waiting or isinstance(verdict, Failure) or isinstance(share, str) or share == 1:
        return verdict
    reads_others = check.many and check.judge is not None and parameters_of(check.judge) > 1
    if any(check.applies(trial.case) for trial in waiting) or (reads_others and isinstance(verdict, Skip)):
        return Unjudged(reason("judge.runs-wait"))
    return verdict


def _held_to(verdict: Verdict, needed: Words, its_verdict: Verdict) -> Verdict:
    """A failure stands. Any other verdict earns no larger share than the needed check did."""
    if isinstance(verdict, Failure):
        return verdict if share_of(its_verdict) == 1 else replace(verdict, share=0)
    if isinstance(its_verdict, Failure):
        if its_verdict.needs_review:
            return Unjudged(reason("judge.check-waits", check=needed))
        return Skip(reason("judge.once-it-passes", check=needed))
    if isinstance(its_verdict, Skip):
        return verdict if its_verdict == SKIP and isinstance(verdict, Skip) else its_verdict
    if isinstance(verdict, Pass) and its_verdict.share < verdict.share:
        return replace(verdict, share=its_verdict.share, message=its_verdict.message)
    return verdict


def _why_skipped(trials: Sequence[Trial], is_faulty: bool) -> Skip:
    """The reason to give when a check skipped all its trials."""
    if is_faulty and all(trial.crash or any(map(_is_fault, trial.judgements.values())) for trial in trials):
        if any(trial.answered for trial in trials):
            return Skip(reason("judge.once-others-pass"))
        return Skip(reason("judge.once-it-finishes"))
    return Unjudged(reason("judge.nothing-to-judge"))


def _is_fault(judgement: Judgement) -> bool:
    return isinstance(judgement, Failure) and not judgement.needs_review


def remarks(trials: Sequence[Trial], verdicts: Mapping[str, Verdict]) -> tuple[Words, ...]:
    """What the student is told beside the checks, each thing once."""
    of_runs = [trial.remark for trial in visible(trials)]
    of_checks = [verdict.remark for verdict in verdicts.values() if not is_on_hidden_case(verdict)]
    return tuple(dict.fromkeys(filter(None, [*of_runs, *of_checks])))


def share_of(verdict: Verdict) -> Share:
    if isinstance(verdict, Pass) or (isinstance(verdict, Failure) and not verdict.needs_review):
        return min(max(verdict.share, 0), 1)
    if isinstance(verdict, Skip) and verdict.excused:
        return "excused"
    return "unjudged" if isinstance(verdict, Unjudged | Failure) else 0
