import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from grader.errors import MachineError
from grader.pool import LocalPool
from grader.toolchains import self_test

DIE_ONCE = (
    "import os\nif not os.path.exists({0!r}):\n    open({0!r}, 'w').close()\n    os.kill(os.getpid(), 9)"
)


def test_work_is_tried_again_when_its_process_is_killed(tmp_path):
    marker = Path(tmp_path, "died")
    with closing(LocalPool(1)) as pool:
        pool.call(exec, DIE_ONCE.format(str(marker)), {})
        assert marker.exists()
        assert pool.call(os.getpid) != os.getpid()


def test_a_worker_knows_which_compilers_have_been_tried(monkeypatch):
    monkeypatch.setattr(self_test, "PASSED", {"a trial"})
    with closing(LocalPool(1)) as pool:
        assert pool.call(eval, f"__import__('sys').modules['{self_test.__name__}'].PASSED") == {"a trial"}


def test_work_that_always_kills_its_process_is_given_up():
    with closing(LocalPool(1)) as pool, pytest.raises(MachineError, match="killed again and again"):
        pool.call(signal.raise_signal, signal.SIGKILL)


def test_closing_stops_work_that_is_under_way_or_waiting(tmp_path):
    started = tmp_path / "started"
    endless = f"import signal\nopen({str(started)!r}, 'w').close()\nwhile True: signal.pause()"
    with ThreadPoolExecutor() as threads:
        with closing(LocalPool(1)) as pool:
            worker = pool.call(os.getpid)
            calls = [threads.submit(pool.call, exec, endless, {}) for _ in range(5)]
            while not started.exists():
                time.sleep(0.01)
        assert all(isinstance(call.exception(), KeyboardInterrupt) for call in calls)
    assert not psutil.pid_exists(worker)


def test_a_worker_stopped_between_two_clean_ups_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    stopped_on_the_way_in = (
        "import signal\nfrom grader.sandbox.scratch import scratch_folder\n"
        "opened = scratch_folder()\nopened.__enter__()\nsignal.raise_signal(signal.SIGTERM)"
    )
    anothers = tmp_path / "grader-sandbox-of-another-run"
    anothers.mkdir()
    with closing(LocalPool(1)) as pool, pytest.raises(MachineError):
        pool.call(exec, stopped_on_the_way_in, {})
    assert list(tmp_path.iterdir()) == [anothers]


def test_a_worker_that_is_killed_while_large_calls_wait_hangs_nothing():
    script = """
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from grader.pool import LocalPool
with closing(LocalPool(1)) as pool, ThreadPoolExecutor(3) as threads:
    for _ in range(3):
        threads.submit(pool.call, exec, "import os; os.kill(os.getpid(), 9)" + " " * 10**6, {})
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == 0
