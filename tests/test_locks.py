import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.errors import MachineError
from grader.storage import BusyError, locked

HOLDER = """
import pathlib, subprocess, sys
from grader.storage import locked
with locked(pathlib.Path(sys.argv[1]), wait=False):
    subprocess.run(["sh", "-c", "echo held; read line"], close_fds=False)
"""


def take(path):
    with locked(path, wait=False):
        pass


def test_a_lock_keeps_out_other_threads_and_its_file_stays(tmp_path):
    path = tmp_path / "new" / "lock"
    with locked(path, wait=False), ThreadPoolExecutor() as threads, pytest.raises(BusyError):
        threads.submit(take, path).result()
    assert path.exists()  # if it were deleted, two runs could each lock a file of that name
    take(path)


def test_a_killed_run_lets_go_although_its_child_lives_on(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(BusyError):
            take(tmp_path / "lock")
        holder.kill()
        holder.wait()
        take(tmp_path / "lock")


def test_a_lock_that_cannot_be_made_names_its_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MachineError, match=r"Cannot write in .*file"):
        take(tmp_path / "file" / "lock")
