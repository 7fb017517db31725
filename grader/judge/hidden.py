"""Keeping hidden cases out of what is said about visible ones.

What a student is told about a hidden case itself is not decided here. Its finding is complete, with
`is_hidden` set, and `grader.words` withholds it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.api import Case, Check, Failure, Judgement, Trial


def visible_then_hidden(cases: Sequence[Case]) -> list[list[Case]]:
    """The order in which to run them: a program cannot pass on an input that it has not been given yet."""
    return [[case for case in cases if case.hidden == hidden] for hidden in (False, True)]


def visible(trials: Iterable[Trial]) -> list[Trial]:
    return [trial for trial in trials if not trial.case.hidden]


def is_on_hidden_case(judgement: Judgement) -> bool:
    return isinstance(judgement, Failure) and judgement.trial is not None and judgement.trial.case.hidden


def quotable_by(check: Check, trials: Sequence[Trial]) -> Sequence[Trial]:
    """The trials that a check may be shown beside its own, since its messages could quote them."""
    return trials if check.sees_hidden else visible(trials)


def without_leaks(judgement: Judgement, judged: Iterable[Case]) -> Judgement:
    """A remark goes on the student's page whatever the verdict, so drop one that may quote a hidden case."""
    if judgement and judgement.remark and any(case.hidden for case in judged):
        return replace(judgement, remark="")
    return judgement
