"""From judged runs to one outcome a check."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.assignments.interface import Case, Failure
from grader.results import CheckStatus

Findings = Mapping[str, Failure | None]


@dataclass(frozen=True)
class Trial:
    """One case, run and judged."""

    case: Case
    # By check id, or `id/part` for a check with several parts. One that could not judge the case is absent.
    findings: Findings
    evidence: Any = None  # the assignment's reading of the output; None if the run did not finish
    answer: bytes | None = None  # equal for two runs with the same result
    limit: str | None = None
    fresh: bool = True

    @property
    def faults(self) -> set[str]:
        return {key for key, failure in self.findings.items() if failure}


@dataclass(frozen=True)
class Outcome:
    status: CheckStatus
    failure: Failure | None = None
    trial: Trial | None = None  # the run that shows it
    finding: str | None = None  # its key in that trial, if one run alone can show it
    message: str = ""  # for a pass or a skip
    detail: str = ""

    @classmethod
    def shown_by(cls, trial: Trial, finding: str) -> "Outcome":
        return cls("fail", trial.findings[finding], trial, finding)


PASSED = Outcome("pass")


@dataclass(frozen=True)
class Conclusion:
    outcomes: dict[str, Outcome]
    reference: str | None = None
    review: list[str] = field(default_factory=list)
    shrinkable: bool = True
    showpiece: Trial | None = None  # output worth drawing, right or wrong


def check_of(finding: str) -> str:
    return finding.partition("/")[0]


def distinct_failures(trials: Iterable[Trial]) -> list[Outcome]:
    """The smallest trial for each kind of failure, the commonest kind first."""
    groups: dict[tuple[object, ...], list[Trial]] = defaultdict(list)
    for trial in trials:
        for finding, failure in trial.findings.items():
            if failure:
                groups[finding, failure.kind].append(trial)
    return [
        Outcome.shown_by(min(group, key=lambda trial: (trial.case.hidden, trial.case.bulk)), str(key[0]))
        for key, group in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]


def tally(ids: Iterable[str], trials: Sequence[Trial], failures: Sequence[Outcome]) -> dict[str, Outcome]:
    """A check fails if any case that it could judge fails, and is skipped if it could judge none."""
    judged = {check_of(finding) for finding in {key for trial in trials for key in trial.findings}}
    unjudged = Outcome("skip", message="No run gave anything for this check to look at.")
    outcomes = {check: PASSED if check in judged else unjudged for check in ids}
    for outcome in reversed(failures):
        outcomes[check_of(outcome.finding or "")] = outcome
    return outcomes
