"""Answers of "too many requests", on a clock that only waiting moves."""

from types import SimpleNamespace

import pytest

from grader.repos import pace
from grader.repos.pace import GAP_SECONDS, PAUSES


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1.0)

    def pause(seconds):
        clock.now += seconds

    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pace, "pause", pause)
    monkeypatch.setattr(pace, "PAUSES", PAUSES)
    monkeypatch.setattr(pace, "GAP_SECONDS", GAP_SECONDS)
    return clock


def test_a_server_is_waited_for_for_two_minutes_and_then_not_again(clock, server, trouble_at):
    server.failure_status, server.failures = 429, 100
    assert trouble_at(server.url("ada")) == ("unreachable", "server-error")
    assert (clock.now, len(server.requests)) == (123, 6)
    assert trouble_at(server.url("bob")) == ("unreachable", "server-error")
    assert (clock.now, len(server.requests)) == (124, 7)


def test_a_burst_of_refusals_is_one_pause_that_slows_everyone_on_that_server(clock):
    busy = pace.pace_of("https://busy.invalid")
    began = [busy.wait_for_turn() for _ in range(8)]
    clock.now = 2
    assert all(map(busy.refused, began))
    assert pace.pace_of("https://idle.invalid").wait_for_turn() == 2
    assert [busy.wait_for_turn() for _ in range(3)] == [4, 5, 6]
