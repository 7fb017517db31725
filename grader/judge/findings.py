"""From the checks' verdicts to findings, each with the evidence that a person needs."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.api import Assignment, Check, Failure, Pass, Skip, Trial
from grader.judge.commands import both_commands, command_line, other_input, whole_input
from grader.judge.examination import Examination
from grader.judge.hidden import is_on_hidden_case
from grader.judge.verdicts import Verdict, remarks, share_of
from grader.model.case import count_cases
from grader.model.checks import REFERENCE
from grader.model.findings import Evidence, Figure, Finding, Findings
from grader.plan.plan import Plan
from grader.reasons import reason, stacked
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED
from grader.toolchains.language import Language


def findings_of(plan: Plan, language: Language, examined: Examination) -> Findings:
    verdicts, trials = examined.verdicts, examined.trials
    compared = verdicts.get(REFERENCE)
    slow = [reason("judge.slow", count=examined.dropped)] if examined.dropped else []
    return Findings(
        checks=_for_each_check(plan.assignment, language, verdicts),
        review=tuple(dict.fromkeys(verdict.review for verdict in verdicts.values() if verdict.review)),
        remarks=(*remarks(trials, verdicts), *slow),
        program=language.program.path,
        is_misplaced=bool(language.program.misplaced),
        reference=compared.label if isinstance(compared, Pass | Failure) else None,
        cases_run=count_cases([trial.case for trial in trials]),
        figure=_first_picture(plan, trials) if plan.with_picture else None,
    )


def _first_picture(plan: Plan, trials: Sequence[Trial]) -> Figure | None:
    """Of the output for the first case, right or wrong."""
    shown = next((trial for trial in trials if trial.answered and plan.is_sample(trial.case)), None)
    return plan.assignment.picture(shown.case, shown.reading, None) if shown else None


def _for_each_check(
    assignment: Assignment, language: Language, verdicts: Mapping[str, Verdict]
) -> tuple[Finding, ...]:
    """Where one fault fails several checks, the later ones point to the first that can show it."""
    failures = {check: each for check, each in verdicts.items() if isinstance(each, Failure)}
    first: dict[object, str] = {}
    same_as = {}
    for check in sorted(failures, key=lambda check: is_on_hidden_case(failures[check])):
        if (fault := _fault(failures[check])) and first.setdefault(fault, check) != check:
            same_as[check] = first[fault]
    return tuple(
        replace(finding_of(assignment, language, check, verdicts[check.id]), same_as=same_as.get(check.id))
        for check in assignment.checks
    )


def _fault(failure: Failure) -> object:
    """Equal for two crashes at one place, and for two near misses of one kind. Otherwise None."""
    crash = failure.trial and failure.trial.crash
    if failure.needs_review or not (failure.review or (crash and crash.kind == failure.kind)):
        return None
    return failure.kind, failure.file, failure.line, failure.review


def finding_of(assignment: Assignment, language: Language, check: Check, verdict: Verdict) -> Finding:
    finding = Finding(check.id, check.title, "pass", share_of(verdict), check.key, check.basic)
    if isinstance(verdict, Pass):
        evidence = Evidence(verdict.detail) if verdict.detail else finding.evidence  # which is not stored
        return replace(finding, reason=verdict.message, evidence=evidence)
    if isinstance(verdict, Skip):
        return replace(finding, verdict="skip", reason=verdict.message)
    return replace(
        finding,
        verdict="skip" if verdict.needs_review else "fail",
        cause=verdict.cause,
        reason=verdict.words,
        hint=verdict.hint,
        evidence=_evidence(assignment, language, verdict),
        is_hidden=is_on_hidden_case(verdict),
        cost=verdict.cost,
    )


def _evidence(assignment: Assignment, language: Language, failure: Failure) -> Evidence:
    evidence = Evidence(failure.detail, file=failure.file or language.program.path, line=failure.line)
    if (trial := failure.trial) is None or is_on_hidden_case(failure):
        return evidence
    input_matters = failure.variety != NEVER_STARTED
    given = other_input(language.program.adapt(trial.case)) if input_matters else []
    other = failure.other_trial
    return replace(
        evidence,
        detail=stacked(failure.detail, *given) if given else failure.detail,
        command=both_commands(language, other, trial)
        if other and not other.case.hidden
        else command_line(language, trial.case),
        input=whole_input(trial.case) if input_matters else "",
        figure=assignment.picture(trial.case, trial.reading, failure) if trial.answered else None,
    )
