import time
from dataclasses import replace

from grader.judge.hangs import Clock
from grader.model.run import Limits
from tests.formats.folder.folders import DOUBLE, HEAD, case, causes, graded, plan_for, write_assignment


def test_forty_hanging_cases_leave_time_for_the_rest(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "time", lambda: now)
    ten_minutes, given = Clock(ends_at=540), []
    for _ in range(40):
        given.append(ten_minutes.allowed(Limits()))
        now += given[-1].wall_seconds
        ten_minutes.hangs += 1
    assert given[:6] == [Limits()] * 6
    assert now < 500
    assert ten_minutes.allowed(Limits()).cpu_seconds >= 0.3


def test_a_program_that_never_hung_keeps_its_whole_limit():
    assert Clock(ends_at=time.time() + 60).allowed(Limits()) == Limits()


def test_the_points_that_were_earned_in_time_are_kept(tmp_path, monkeypatch):
    plan = plan_for(write_assignment(tmp_path, HEAD + case("a", "1") + case("b", "22") + case("c", "333")))
    after_hangs = [Limits(cpu_seconds=0.5), None]
    monkeypatch.setattr(Clock, "allowed", lambda self, limits: after_hangs[self.hangs])
    hangs = DOUBLE.replace("int(input())", "(n := int(input()))") + "while n > 1: pass\n"
    result = graded(replace(plan, ends_at=time.time() + 200), hangs)
    assert (result.score, causes(result)) == (1, {"b": "out-of-time", "c": "out-of-time"})
