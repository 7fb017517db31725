"""Better work never earns less, and nearly equal work earns nearly the same."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api import Failure, Pass, Run
from grader.assignments.maze.solutions import reference_output
from grader.judge.hangs import Clock
from grader.judge.schedule import run_cases
from grader.judge.verdicts import Judge, judge_run, share_of
from grader.model.points import rounded
from tests.maze_support import RIGHT, failed, graded, plan_for, sample, varied

SIZES = range(1, 31)
CRASH = Failure("It crashed.", cause="crash")


class RightOnSomeSizes:
    """Stands in for the runner, with the reference's output. The last tests hold it to real programs."""

    seconds, clock = 0, Clock()

    def __init__(self, plan, sizes, crashes):
        self.plan, self.sizes, self.crashes = plan, sizes, crashes

    def expecting(self, cases):
        return nullcontext()

    def run(self, case, briefly):
        if case.size not in self.sizes:
            return wrong_trial(case.data, case.name, case.origin, self.crashes)
        return right_trial(case.data, case.name, case.origin)


@cache
def plan(examples):
    return plan_for(examples=examples)


def case_of(arguments, name, origin):
    return replace(arguments.case(name), origin=origin)


@cache
def right_trial(arguments, name, origin):
    run = Run(files={arguments.output: reference_output(arguments)})
    return judge_run(plan(0).assignment, case_of(arguments, name, origin), run, None)


@cache
def wrong_trial(arguments, name, origin, crashes):
    return judge_run(plan(0).assignment, case_of(arguments, name, origin), Run(), CRASH if crashes else None)


def mark(sizes, crashes=True, examples=0):
    # A size that no case has makes no difference, so such marks are worked out once.
    return _mark(frozenset(sizes) & {case.size for case in plan(examples).cases}, crashes, examples)


@cache
def _mark(sizes, crashes, examples):
    trials = run_cases(RightOnSomeSizes(plan(examples), sizes, crashes)).trials
    verdicts = Judge.of(plan(examples)).verdicts(trials, {"location": Pass()})
    return rounded(sum(plan(0).points[check] * share_of(each) for check, each in verdicts.items()))


@pytest.mark.parametrize("crashes", [True, False], ids=["crashes", "writes nothing"])
def test_each_further_size_adds_at_most_ten_points(crashes):
    scores = [mark(SIZES[:count], crashes) for count in range(len(SIZES) + 1)]
    assert all(0 <= after - before <= 10 for before, after in pairwise(scores)), scores
    assert scores[-1] == 100


@settings(max_examples=40)
@given(st.permutations(SIZES), st.integers(0, 29), st.booleans())
def test_so_does_any_one_size_more(order, count, crashes):
    assert 0 <= mark(order[: count + 1], crashes) - mark(order[:count], crashes) <= 10


@settings(max_examples=10)
@given(st.integers(0, 29))
def test_more_examples_change_nothing_where_they_find_nothing_new(count):
    assert mark(SIZES[:count], examples=100) == mark(SIZES[:count])


@pytest.mark.parametrize("largest", [4, 8, 14, 15])
def test_a_real_program_gets_the_same(largest):
    assert graded(varied(before_search=f"assert n <= {largest}")).score == mark(SIZES[:largest])


def test_a_hang_on_one_size_leaves_the_others_to_be_tried():
    result = graded(varied(before_search="while n == 2: pass"), cpu_limit=0.3, examples=30)
    assert (failed(result), result.score) == ({"runs": "cpu-limit"}, 90)


@pytest.mark.parametrize(
    ("source", "score"),
    [
        (RIGHT + "sys.exit(len(links))", 90),
        (RIGHT + "while n < 4: pass", 90),
        (RIGHT + "[][0]", 90),
        (sample("depth-first/breadth-first") + "input()", 70),
        (sample("edge-count+connected/never-backtracks") + "exit('Done')", 48),
        (RIGHT + "        assert n != 13 or child != links[50][1]", 90),
    ],
    ids=["status", "hang", "exception", "a wrong maze", "a short maze", "a part of a maze"],
)
def test_a_bad_ending_costs_runs_and_no_more(source, score):
    assert graded(source, cpu_limit=0.3).score == score
