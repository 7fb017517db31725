"""Verdicts from plain records. Nothing is run."""

from dataclasses import replace

import pytest

from grader.api import Assignment, Case, Failure, Pass, Run, Skip, check
from grader.judge.verdicts import Judge, judge_run, remarks

VISIBLE, HIDDEN = Case(stdin="open"), Case(stdin="secret", hidden=True)


def remarks_of(checks, cases, runner_says=lambda case: ""):
    assignment = Assignment(checks=checks)
    trials = [replace(judge_run(assignment, case, Run(), None), remark=runner_says(case)) for case in cases]
    return remarks(trials, Judge(checks, ()).verdicts(trials, {}))


@pytest.mark.parametrize("verdict", [Pass(), Skip("Optional."), Failure("Wrong.")])
def test_a_remark_is_told_once_and_never_for_a_hidden_case(verdict):
    @check(1)
    def each(case, run):
        return replace(verdict, remark=f"Saw {case.stdin}.")

    @check(1, many=True)
    def together(trials):
        return replace(verdict, remark=f"Saw {trials[0].case.stdin}.")

    assert remarks_of([each, together], [VISIBLE]) == ("Saw open.",)
    assert remarks_of([each, together], [HIDDEN]) == ()
    assert "Saw secret." not in remarks_of([each, together], [HIDDEN, VISIBLE])


def test_the_runners_remarks_are_told_for_visible_cases():
    assert remarks_of([], [VISIBLE, VISIBLE, HIDDEN], lambda case: case.stdin) == ("open",)
