"""Judging one submission. Plain values go in and come out, so any process or machine can do it."""

import posixpath
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from grader.api import Case, Failure, Pass, Program, Skip, Trial
from grader.errors import GraderError, InputError
from grader.judge import doubts
from grader.judge.examination import Effort, Examination, FaultKind, examine, examine_each
from grader.judge.excerpts import with_excerpts
from grader.judge.findings import finding_of, findings_of
from grader.judge.runner import BuiltProgram
from grader.judge.verdicts import Unjudged, share_of
from grader.model.checks import BUILDS, LOCATION
from grader.model.findings import NO_PROGRAM, Finding, Findings
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.text import one_line
from grader.toolchains.case_builds import build_as_usual
from grader.toolchains.catalogue import language_of
from grader.toolchains.language import Language
from grader.toolchains.self_test import require_working


@dataclass(frozen=True)
class Fault:
    finding: Finding
    case: Case | None  # None where the failure has no one input


@dataclass(frozen=True)
class Inquiry:
    """Findings, and what lay behind them, for those who search further."""

    findings: Findings
    trials: Sequence[Trial] = ()
    faults: Mapping[FaultKind, Fault] = field(default_factory=dict)  # if the effort was "every-kind"


def judge_submission(
    plan: Plan, tree: Tree, chosen: str | None = None, kept: KeptRuns | None = None
) -> Findings:
    """Never raises: a fault of ours becomes an obstacle. `chosen` is a file that the user named."""
    return inquire(plan, tree, Effort(), chosen, kept).findings


def judge_with_kept_runs(plan: Plan, tree: Tree, stored_runs: bytes) -> tuple[Findings, bytes]:
    """Makes only the runs that are not among the stored ones. If it made any, it gives them all, to store."""
    kept = KeptRuns(stored_runs)
    return judge_submission(plan, tree, kept=kept), kept.stored() if kept.has_new else b""


def inquire(
    plan: Plan, tree: Tree, effort: Effort, chosen: str | None = None, kept: KeptRuns | None = None
) -> Inquiry:
    """As `judge_submission`, with a choice of effort, and with the trials."""
    try:
        return _inquire(plan, tree, effort, chosen, kept)
    except Exception as error:
        return Inquiry(our_fault(error, may_quote=not any(case.hidden for case in plan.cases)))


def try_cases(plan: Plan, cases: Sequence[Case], tree: Tree) -> dict[int, set[FaultKind]]:
    """By position, the kinds of fault that each case shows by itself. Empty if the work cannot be run."""
    with suppress(Exception):  # judging the submission reports it
        program = _program_in(plan, plan.surroundings.without_other_work(tree), None)
        if isinstance(program, Program):
            built = _built(plan, language_of(program, tree), None)
            if isinstance(built, BuiltProgram):
                return examine_each(built, cases)
    return {}


def our_fault(
    error: BaseException, redact: Callable[[str], str] = str, *, may_quote: bool = True
) -> Findings:
    """The findings for a submission whose judging raised this. Only staff see the error's notes.

    Without `may_quote`, that holds for the words of an unforeseen error too: they could be a hidden case's.
    """
    if isinstance(error, GraderError):
        cause = "assignment" if isinstance(error, InputError) else "machine"
        findings = Findings.stopped_by("grader-error", cause, redact(str(error)))
        return replace(findings, review=tuple(getattr(error, "__notes__", ())))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    said, kind = one_line(redact(str(error)), 300), type(error).__name__
    why = reason("mark.internal-error", function=frame.name, line=frame.lineno, kind=kind, error=said)
    if may_quote:
        return Findings.stopped_by("grader-error", "internal", why)
    why = why.for_staff(error=said)  # which outranks the value of that name
    return replace(Findings.stopped_by("grader-error", "internal", why), review=(why,))


def _inquire(plan: Plan, tree: Tree, effort: Effort, chosen: str | None, kept: KeptRuns | None) -> Inquiry:
    own = tree if chosen else plan.surroundings.without_other_work(tree)
    program, lack = _program_in(plan, own, chosen), []
    if isinstance(program, Failure) and (missing := _missing_part(plan, own)):
        tree, own = (each.overlaid({missing: b""}) for each in (tree, own))
        program, lack = _program_in(plan, own, chosen), [reason("program.missing-part", path=missing)]
    if isinstance(program, Failure):
        status = "needs-review" if program.needs_review else "no-submission"
        return Inquiry(Findings.stopped_by(status, program.cause, program.words))
    language = language_of(program, tree)
    built = _built(plan, language, kept)
    examined = _unbuilt(plan, program, built) if isinstance(built, Failure) else examine(built, effort)
    findings = findings_of(plan, language, examined)
    findings = with_excerpts(findings, plan, language, examined.verdicts, examined.trials)
    fails_most = _fails_most(plan, examined)
    choice = () if chosen or lack else doubts.about_the_choice(plan, own, program, fails_most=fails_most)
    findings = replace(findings, doubts=(*lack, *choice, *doubts.about_the_files(tree)))
    return Inquiry(findings, examined.trials, _faults(plan, language, examined))


def _program_in(plan: Plan, tree: Tree, chosen: str | None) -> Program | Failure:
    program = plan.program_in(tree, chosen)
    if isinstance(program, Program):
        return (program.misplaced and doubts.out_of_reach(plan, tree, anywhere=False)) or program
    if program.needs_review:
        return program
    none = Failure(reason("judge.no-program", why=program.words), cause=NO_PROGRAM)
    return doubts.unless_elsewhere(plan, tree, none)


def _missing_part(plan: Plan, tree: Tree) -> str | None:
    """Where the program belongs, if some test files may need only the student's other sources."""
    assignment, companions = plan.assignment, plan.surroundings.companions_in(tree)
    has_parts = len(plan.cases) > 1 and all(case.harness for case in plan.cases)
    if assignment.find or not (has_parts and companions) or doubts.out_of_reach(plan, tree, anywhere=True):
        return None
    folder, name = posixpath.split(assignment.program)
    is_in_place = any(path.startswith(posixpath.join(folder, "")) for path in companions)
    return assignment.program if is_in_place else posixpath.join(posixpath.dirname(companions[0]), name)


def _built(plan: Plan, language: Language, kept: KeptRuns | None) -> BuiltProgram | Failure:
    require_working(language, plan.settings.limits, plan.isolation)
    built = build_as_usual(plan.assignment, language, plan.isolation, kept)
    return built if isinstance(built, Failure) else BuiltProgram(plan, language, built, kept)


def _unbuilt(plan: Plan, program: Program, why: Failure) -> Examination:
    skip = (Unjudged if why.needs_review else Skip)(reason("judge.once-it-builds"))
    skipped = {check.id: skip for check in plan.assignment.checks}
    return Examination({**skipped, LOCATION: program.misplaced or Pass(), BUILDS: why})


def _fails_most(plan: Plan, examined: Examination) -> bool:
    telling = [check for check in plan.assignment.checks if check.points and not check.basic]
    return 2 * sum(share_of(examined.verdicts[check.id]) == 0 for check in telling) > len(telling)


def _faults(plan: Plan, language: Language, examined: Examination) -> dict[FaultKind, Fault]:
    checks = {check.id: check for check in plan.assignment.checks}
    return {
        kind: Fault(
            finding_of(plan.assignment, language, checks[kind[0]], failure),
            failure.trial.case if failure.trial else None,
        )
        for kind, failure in examined.faults.items()
    }
