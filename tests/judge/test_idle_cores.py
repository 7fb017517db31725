"""One submission's cases, spread over several cores."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from grader.pipeline import grade_submission
from grader.pool import LocalPool, share_of_cores
from grader.sandbox.session import Sandbox
from tests.formats.folder.folders import HEAD, case, graded, plan_for, write_assignment
from tests.maze_support import NOT_DEPTH_FIRST, PROGRAM, RIGHT
from tests.maze_support import plan_for as maze_plan
from tests.support import tree


@pytest.fixture
def runs(monkeypatch):
    """Each run that was begun: its input, its thread, and what came of it."""
    begun, run = [], Sandbox.run

    def noted(sandbox, command, *rest):
        begun.append(entry := [command.stdin, threading.current_thread(), None])
        entry[2] = run(sandbox, command, *rest)
        return entry[2]

    monkeypatch.setattr(Sandbox, "run", noted)
    return begun


@pytest.mark.parametrize("source", [RIGHT, NOT_DEPTH_FIRST], ids=["right", "wrong"])
def test_the_result_is_the_same_as_on_one_core(source, runs):
    plan, files = maze_plan(jobs=3), tree({PROGRAM: f"import time; time.sleep(0.005)\n{source}"})
    spread = grade_submission(plan.on_all_cores(), files)
    assert len({thread for _, thread, _ in runs}) > 1
    assert spread == grade_submission(plan, files)


def test_a_run_that_is_not_needed_is_stopped(tmp_path, runs):
    toml = HEAD + "".join(case(f"case {n}", n, 'group = "all"') for n in (1, 2, 333))
    plan = plan_for(write_assignment(tmp_path, toml), jobs=2, cpu_limit=100, output_limit=1).on_all_cores()
    program = "import time\nif input() == '333': time.sleep(250)\ntime.sleep(1)\nwhile True: print('x' * 999)"
    plan = replace(plan, cases=tuple(replace(each, size=1) for each in plan.cases))
    runs.clear()
    assert [check.cause for check in graded(plan, program).failures] == ["output-limit"]
    assert [outcome for stdin, _, outcome in runs if stdin == b"333"] == [None]


def test_the_last_student_of_a_class_has_all_the_cores():
    with closing(LocalPool(3)) as pool:
        assert pool.call(share_of_cores) == 3
