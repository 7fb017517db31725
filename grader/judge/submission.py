"""Grading one submission: a function of plain values, so that any process or machine can do it."""

import math
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from grader.api import Check, Failure, Pass, Skip, Trial
from grader.errors import GraderError, InputError
from grader.interface.case import count_cases
from grader.interface.checks import BUILDS, LOCATION, REFERENCE
from grader.judge import doubts
from grader.judge.assessment import Assessment
from grader.judge.confirming import confirm_failure, confirm_passes, with_runner
from grader.judge.excerpts import with_excerpts
from grader.judge.explaining import explain_all
from grader.judge.fingerprint import fingerprint
from grader.judge.plan import Plan
from grader.judge.runner import Runner
from grader.judge.schedule import Progress, run_cases
from grader.judge.shrinking import shrink
from grader.judge.verdicts import Unjudged, Verdict, remarks, share_of, with_near_miss
from grader.results import Figure, StudentResult, StudentStatus
from grader.sandbox.kept import KeptRuns
from grader.text import counted, one_line
from grader.toolchains.age import allowing_for_age
from grader.toolchains.case_builds import build_as_usual
from grader.toolchains.catalogue import language_of
from grader.toolchains.finding import find_program
from grader.toolchains.language import Language
from grader.toolchains.locating import located
from grader.toolchains.self_test import require_working
from grader.tree import Tree

NO_PROGRAM = "no-program"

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
    return Judged(runner.plan.judge.verdicts(progress.trials, settled), progress)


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


def grade_submission(
    plan: Plan, tree: Tree, chosen: str | None = None, work: Work | None = None
) -> StudentResult:
    """Never raises: a fault of ours is a result with no score. `chosen` is a file that the user named."""
    try:
        return _assess(plan, tree, chosen, work, None).marked(plan)
    except Exception as error:
        return our_fault(plan, error)


def assess_submission(plan: Plan, tree: Tree, stored_runs: bytes) -> tuple[Assessment, bytes]:
    """Makes only the runs that are not among the stored ones. If it made any, it gives them all, to store."""
    kept = KeptRuns(stored_runs)
    try:
        assessment = _assess(plan, tree, None, None, kept)
    except Exception as error:
        assessment = Assessment(our_fault(plan, error))
    return assessment, kept.stored() if kept.has_new else b""


def ungraded(plan: Plan, status: StudentStatus, cause: str, message: str) -> StudentResult:
    score = 0 if status == "no-submission" else None
    return StudentResult(
        status=status,
        cause=cause,
        message=message,
        earned=score,
        score=score,
        share=score,
        auto_score=score,
        max_score=plan.max_score,
    )


def our_fault(plan: Plan, error: BaseException) -> StudentResult:
    if isinstance(error, GraderError):
        cause = "assignment" if isinstance(error, InputError) else "machine"
        for_staff = tuple(getattr(error, "__notes__", ()))
        return replace(ungraded(plan, "grader-error", cause, str(error)), review=for_staff)
    place = "".join(
        f" at {frame.name}, line {frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[-1:]
    )
    message = f"The grader failed{place}: {type(error).__name__}: {one_line(str(error), 300)}"
    return ungraded(plan, "grader-error", "internal", message)


def _assess(
    plan: Plan, tree: Tree, chosen: str | None, work: Work | None, kept: KeptRuns | None
) -> Assessment:
    own = tree if chosen else plan.surroundings.without_other_work(tree)
    program = find_program(plan.assignment, own, chosen, ignore_folders=plan.settings.ignore_folders)
    if isinstance(program, Failure):
        none = Failure(f"No program was found. {program.text}", cause=NO_PROGRAM)
        return _not_run(plan, program if program.needs_review else doubts.unless_elsewhere(plan, own, none))
    if program.misplaced and (blocked := doubts.out_of_reach(plan, own, anywhere=False)):
        return _not_run(plan, blocked)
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
    return Assessment(result, shares, bool(program.misplaced), (*reasons, *doubts.about_the_files(tree)))


def _not_run(plan: Plan, why: Failure) -> Assessment:
    return Assessment(
        ungraded(plan, "needs-review" if why.needs_review else "no-submission", why.cause, why.text)
    )


def _described(plan: Plan, language: Language, judged: Judged) -> StudentResult:
    """The result, without points."""
    assignment, verdicts, progress = plan.assignment, judged.verdicts, judged.progress
    compared = verdicts.get(REFERENCE)
    reasons = dict.fromkeys(verdict.review for verdict in verdicts.values() if verdict.review)
    result = StudentResult(
        review=tuple(reasons),
        notes=(*remarks(progress.trials, verdicts), *_about_dropped(progress)),
        reference=compared.label if isinstance(compared, Pass | Failure) else None,
        cases_run=count_cases([trial.case for trial in progress.trials]),
        program=language.program.path,
        fingerprint=fingerprint(language.tree, language.program) if plan.with_fingerprint else None,
        checks=explain_all(assignment, language, verdicts),
        figure=_first_picture(plan, progress.trials) if plan.with_picture else None,
    )
    for check in result.checks:
        if isinstance(failure := verdicts[check.id], Failure) and failure.needs_review:
            message = check.message  # which says nothing of a hidden case
            return replace(result, status="needs-review", cause=failure.cause, message=message)
    return result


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
