"""Stopping a command leaves no files and no processes."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from reference.simulator.odds import available_cores
from tests.reference.simulator.support import COMMAND, board_text

STATUSES = {signal.SIGINT: 130, signal.SIGTERM: 143, signal.SIGKILL: -signal.SIGKILL}


@pytest.fixture
def long_game(tmp_path):
    """A board that is too large to stay in memory, and takes minutes to play."""
    (tmp_path / "input").write_text(board_text(*[["9" * 800] * 800] * 2))
    return tmp_path


@contextmanager
def running(*args, cwd):
    with subprocess.Popen(
        [*COMMAND, *args],
        cwd=cwd,
        env=os.environ | {"TMPDIR": str(cwd)},
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def stop(process, number):
    """Ctrl-C reaches the whole group. Standard error ends only when every worker has."""
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors
    assert process.returncode == STATUSES[number]


@pytest.mark.parametrize("number", STATUSES, ids=lambda number: number.name)
def test_play(number, long_game):
    with running("play", "input", "--seed=1", cwd=long_game) as process:
        process.stdin.write("0 0\n")
        process.stdin.flush()
        assert process.stderr.readline().startswith("Start")
        stop(process, number)
    assert os.listdir(long_game) == ["input"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_in_the_middle_of_a_write(number, tmp_path):
    (tmp_path / "out").write_text("old")
    with running("generate", "--size=100", "--count=100000", "-o", "out", cwd=tmp_path) as process:
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".*")))
        stop(process, number)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


@pytest.mark.parametrize("number", STATUSES, ids=lambda number: number.name)
def test_odds(number, long_game):
    def is_playing(process):
        players = process.children(recursive=True) if available_cores() > 1 else [process]
        return any(player.cpu_times().user > 0.3 for player in players)

    with running("odds", "input", "--start", "0", "0", "--jobs=2", cwd=long_game) as process:
        wait_until(lambda: is_playing(psutil.Process(process.pid)))
        stop(process, number)
    assert os.listdir(long_game) == ["input"]
