"""Grading one submission: a function of plain values, so that any process or machine can do it."""

import math
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from grader.api import Check, Failure, Pass, Skip, Trial
from grader.errors import GraderError, InputError
from grader.finder import find_program
from grader.judge import doubts
from grader.judge.confirmation import confirm_failure, confirm_passes, with_runner
from grader.judge.excerpts import with_excerpts
from grader.judge.findings import findings_of
from grader.judge.runner import Runner
from grader.judge.schedule import Progress, run_cases
from grader.judge.smallest_case import shrink
from grader.judge.verdicts import Unjudged, Verdict, remarks, share_of, with_near_miss
from grader.model.case import count_cases
from grader.model.checks import BUILDS, LOCATION, REFERENCE
from grader.model.findings import NO_PROGRAM, Figure, Findings
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.text import counted, one_line
from grader.toolchains.age import allowing_for_age
from grader.toolchains.case_builds import build_as_usual
from grader.toolchains.catalogue import language_of
from grader.toolchains.crash_line import located
from grader.toolchains.language import Language
from grader.toolchains.self_test import require_working

_SECONDS_TO_LOCATE = 300  # a second build, and its runs


@dataclass(frozen=True)
class Judged:
    verdicts: Mapping[str, Verdict]
    progress: Progress = field(default_factory=Progress)


Work = Callable[[Runner], Judged]


def run_and_judge(runner: Runner, until: float = math.inf) -> Judged:
    progress = run_cases(runner, until)
    confirm_passes(runner, progress.trials)
    settled: dict[str, Verdict] = {LOCATION: runner.language.program.misplaced or Pass(), BUILDS: Pass()}
    return Judged(runner.judge.verdicts(progress.trials, settled), progress)


def settle(runner: Runner, check: Check, failure: Failure, judged: Judged) -> Failure:
    """Confirm a failure, and find its smallest form."""
    failure = confirm_failure(runner, check, failure)
    smallest = shrink(runner, check, failure, judged.progress.trials)
    # One run alone may leave a doubt that all the runs together did not.
    smallest = replace(smallest, review=failure.review and (smallest.review or failure.review))
    named = with_near_miss(runner.plan.assignment, check, smallest)
    return allowing_for_age(runner.language, runner.plan.isolation, named)


def _run_judge_and_settle(kept: KeptRuns | None, runner: Runner) -> Judged:
    judged = run_and_judge(runner)
    settled = {
        check.id: settle(runner, check, failure, judged)
        for check in runner.plan.assignment.checks
        if isinstance(failure := judged.verdicts[check.id], Failure)
    }
    plan = runner.plan
    if plan.ends_at - time.time() > _SECONDS_TO_LOCATE:
        settled |= located(runner.language, settled, plan.limits, plan.isolation, kept)
    return replace(judged, verdicts={**judged.verdicts, **settled})


def judge_submission(
    plan: Plan, tree: Tree, chosen: str | None = None, work: Work | None = None, kept: KeptRuns | None = None
) -> Findings:
    """Never raises: a fault of ours is an obstacle. `chosen` is a file that the user named."""
    try:
        return _assess(plan, tree, chosen, work, kept)
    except Exception as error:
        return our_fault(error)


def judge_with_kept_runs(plan: Plan, tree: Tree, stored_runs: bytes) -> tuple[Findings, bytes]:
    """Makes only the runs that are not among the stored ones. If it made any, it gives them all, to store."""
    kept = KeptRuns(stored_runs)
    return judge_submission(plan, tree, kept=kept), kept.stored() if kept.has_new else b""


def our_fault(error: BaseException, redact: Callable[[str], str] = str) -> Findings:
    """An error's notes are for staff alone."""
    if isinstance(error, GraderError):
        cause = "assignment" if isinstance(error, InputError) else "machine"
        findings = Findings.stopped_by("grader-error", cause, redact(str(error)))
        return replace(findings, review=tuple(getattr(error, "__notes__", ())))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    said, kind = one_line(redact(str(error)), 300), type(error).__name__
    why = reason("mark.internal-error", function=frame.name, line=frame.lineno, kind=kind, error=said)
    return Findings.stopped_by("grader-error", "internal", why)


def _assess(plan: Plan, tree: Tree, chosen: str | None, work: Work | None, kept: KeptRuns | None) -> Findings:
    own = tree if chosen else plan.surroundings.without_other_work(tree)
    program = find_program(plan.assignment, own, chosen, ignore_folders=plan.settings.ignore_folders)
    if isinstance(program, Failure):
        none = Failure(f"No program was found. {program.text}", cause=NO_PROGRAM)
        return _not_run(program if program.needs_review else doubts.unless_elsewhere(plan, own, none))
    if program.misplaced and (blocked := doubts.out_of_reach(plan, own, anywhere=False)):
        return _not_run(blocked)
    language = language_of(program, tree)
    require_working(language, plan.settings.limits, plan.isolation)
    built = build_as_usual(plan.assignment, language, plan.isolation, kept)
    if isinstance(built, Failure):
        skip = (Unjudged if built.needs_review else Skip)("This is judged once the program builds.")
        unbuilt = {check.id: skip for check in plan.assignment.checks}
        judged = Judged({**unbuilt, LOCATION: program.misplaced or Pass(), BUILDS: built})
    else:
        judged = with_runner(plan, language, built, work or partial(_run_judge_and_settle, kept), kept)
    shares = {check.id: share_of(judged.verdicts[check.id]) for check in plan.assignment.checks}
    result = _described(plan, language, judged)
    result = with_excerpts(result, plan, language, judged.verdicts, judged.progress.trials)
    telling = [shares[each.id] for each in plan.assignment.checks if each.points and not each.basic]
    fails_most = 2 * telling.count(0) > len(telling)
    reasons = [] if chosen else doubts.about_the_choice(plan, own, program, fails_most=fails_most)
    return replace(result, doubts=(*reasons, *doubts.about_the_files(tree)))


def _not_run(why: Failure) -> Findings:
    return Findings.stopped_by("needs-review" if why.needs_review else "no-submission", why.cause, why.words)


def _described(plan: Plan, language: Language, judged: Judged) -> Findings:
    verdicts, progress = judged.verdicts, judged.progress
    compared = verdicts.get(REFERENCE)
    return Findings(
        checks=findings_of(plan.assignment, language, verdicts),
        review=tuple(dict.fromkeys(verdict.review for verdict in verdicts.values() if verdict.review)),
        remarks=(*remarks(progress.trials, verdicts), *_about_dropped(progress)),
        program=language.program.path,
        is_misplaced=bool(language.program.misplaced),
        reference=compared.label if isinstance(compared, Pass | Failure) else None,
        cases_run=count_cases([trial.case for trial in progress.trials]),
        figure=_first_picture(plan, progress.trials) if plan.with_picture else None,
    )


def _first_picture(plan: Plan, trials: list[Trial]) -> Figure | None:
    """Shows the output for the first case, right or wrong."""
    shown = next((trial for trial in trials if trial.answered and plan.is_sample(trial.case)), None)
    return plan.assignment.picture(shown.case, shown.reading, None) if shown else None


def _about_dropped(progress: Progress) -> Iterator[str]:
    if progress.dropped:
        yield (
            f"Your program is slow: time ran short with {counted(len(progress.dropped), 'generated case')} "
            "still untried. That costs no points."
        )
