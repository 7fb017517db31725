"""Verdicts from plain records. Nothing is run."""

from dataclasses import replace

import pytest

from grader.api import Assignment, Case, Failure, Pass, Run, Skip, check
from grader.judge.verdicts import Judge, judge_run, remarks, share_of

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


REFUSED = Failure("The sandbox refused.", needs_review=True)


def shares_of(checks, crashes):
    """One case for each crash or None. Its data is its place."""
    assignment, takers = Assignment(checks=checks), [each.id for each in checks if each.crashes]
    trials = [judge_run(assignment, Case((n,), data=n), Run(), crash) for n, crash in enumerate(crashes)]
    return [share_of(each) for each in Judge(checks, takers).verdicts(trials, {}).values()]


@check(1, many=True, crashes=True)
def runs(trials):
    return [trial.shows(trial.crash) for trial in trials if trial.crash]


def giving(name, verdict, **options):
    return replace(check(1, many=True, **options)(lambda trials: verdict), id=name)


@pytest.mark.parametrize(
    ("verdict", "share"),
    [(Skip("Too few runs."), "unjudged"), (Pass(share=0.5), "unjudged"), (Pass(), 1), (Failure("No."), 0)],
)
def test_points_that_the_waiting_runs_might_have_earned_wait_too(verdict, share):
    needed = giving("needed", verdict)
    checks = [runs, needed, giving("later", None, needs=needed)]
    assert shares_of(checks, [None, REFUSED]) == ["unjudged", share, share]


def test_points_do_not_wait_for_a_plain_crash_or_for_a_run_of_no_concern():
    assert shares_of([runs, giving("a", Skip("Too few runs."))], [None, Failure("Crashed.")]) == [0, 0]
    apart = giving("a", Skip("Not done."), when=lambda case: case.data == 0)
    assert shares_of([runs, apart], [None, REFUSED]) == ["unjudged", 0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_certain_loss_stands_though_another_need_waits(order):
    needs = [giving("waits", REFUSED), giving("fails", Failure("No."))]
    assert shares_of([*needs, giving("both", None, needs=needs[::order])], [None]) == ["unjudged", 0, 0]
