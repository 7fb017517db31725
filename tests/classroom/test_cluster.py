"""A real Dask scheduler and workers, on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from grader.errors import InputError
from grader.model.run import Isolation
from grader.sandbox.backends import probe
from tests.formats.folder.folders import DOUBLE, assignment_with_data
from tests.git_support import make_repo, write_files
from tests.maze_support import NOT_DEPTH_FIRST, RIGHT, make_class, students
from tests.support import ROOT, grade

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Left to itself, Dask may find its own address by aiming a socket at a public one.
STAY_ON_LOOPBACK = """
import os, sys

def refuse(event, args):
    if event == "socket.connect" and isinstance(args[1], tuple) and args[1][0] not in ("127.0.0.1", "::1"):
        open(os.path.join(os.path.dirname(__file__), "strayed"), "a").write(repr(args[1]))
        raise PermissionError("not loopback")

sys.addaudithook(refuse)
"""
SCHEDULER_LACKS_THE_GRADER = """
if sys.orig_argv[2:4] == ["dask", "scheduler"]:
    sys.modules["grader"] = None
"""
# Saves starting a client only to ask how many workers there are.
COUNT_WORKERS = """
from pathlib import Path
from distributed import SchedulerPlugin

class Count(SchedulerPlugin):
    def add_worker(self, scheduler, worker, **_):
        Path("workers").write_text(str(len(scheduler.workers)))

    remove_worker = add_worker

def dask_setup(scheduler):
    scheduler.add_plugin(Count())
"""
OPTIONS = ["--roster", "roster.csv", "--examples", "0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start(
            "scheduler", "--port", "0", "--scheduler-file", "scheduler.json", "--preload", "count_workers.py"
        )
        self.address = None
        while not self.address:
            assert self.processes[0].poll() is None
            try:
                self.address = json.loads((folder / "scheduler.json").read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.05)

    def start(self, *words, **environment):
        command = [sys.executable, "-m", "dask", *words, *ON_LOOPBACK]
        environment = os.environ | {"TMPDIR": str(self.folder), "PYTHONPATH": str(self.folder)} | environment
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL)
        )
        return self.processes[-1]

    def workers(self, count, **environment):
        words = ["worker", self.address, "--nthreads", "1", "--no-nanny"]
        started = [self.start(*words, **environment) for _ in range(count)]
        self.await_workers(count)
        return started

    def await_workers(self, count):
        while (self.folder / "workers").read_text() != str(count):
            assert self.processes[0].poll() is None
            time.sleep(0.05)

    def stop(self, processes):
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    if not find_spec("distributed"):
        pytest.skip("Dask is not installed")
    folder = tmp_path_factory.mktemp("cluster")
    write_files(folder, {"sitecustomize.py": STAY_ON_LOOPBACK + SCHEDULER_LACKS_THE_GRADER})
    write_files(folder, {"count_workers.py": COUNT_WORKERS, "workers": "0"})
    cluster = Cluster(folder)
    yield cluster
    cluster.stop(cluster.processes)


@pytest.fixture
def cluster(scheduler, monkeypatch):
    """The tests share one scheduler, and each starts its own workers."""
    monkeypatch.setenv("PYTHONPATH", str(scheduler.folder))
    yield scheduler
    scheduler.stop(scheduler.processes[1:])
    scheduler.await_workers(0)
    assert not (scheduler.folder / "strayed").exists()


def far(cluster, folder, *options):
    """A new interpreter, so that it too is held to loopback."""
    return grade(*OPTIONS, *options, "--scheduler", cluster.address, cwd=folder, fresh=True)


def test_two_workers_one_killed_midway_give_the_local_results(cluster, tmp_path):
    make_class(tmp_path, 4, [RIGHT, NOT_DEPTH_FIRST])
    options = [*OPTIONS, "--examples", "5"]
    doomed, _ = cluster.workers(2)
    command = [sys.executable, "-m", "grader", *options, "--scheduler", cluster.address, "--out", "far"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as run:
        while not any(tmp_path.glob("far/.cache/*.json")) and run.poll() is None:
            time.sleep(0.01)
        doomed.kill()
        assert run.poll() is None
    assert run.returncode == grade(*options, "--out", "near", cwd=tmp_path).returncode == 0
    assert students(tmp_path / "far") == students(tmp_path / "near")


def test_a_modules_data_reaches_a_worker_and_correcting_it_regrades(cluster, tmp_path):
    make_repo(tmp_path / "s01", {"hw/double.py": DOUBLE})
    write_files(tmp_path, {"roster.csv": f"id,repo\ns01,{tmp_path / 's01'}\n"})
    cluster.workers(1)
    for factor, score in (("3", 0), ("2", 5)):
        write_files(assignment_with_data(tmp_path / "own"), {"tables/factor.txt": factor})
        done = far(cluster, tmp_path, "--assignment", "own")
        assert students(tmp_path / "grades")["s01"]["score"] == score, done.stderr


def test_a_worker_searches_for_a_fix(cluster, tmp_path):
    toml = 'name = "a"\nprogram = "a.py"\ncase = [{ name = "edge", stdin = "5", answer = "True" }]'
    files = {"a/assignment.toml": toml, "s01/a.py": "print(int(input()) > 5)\n"}
    write_files(tmp_path, files | {"roster.csv": "id,repo\ns01,s01\n"})
    cluster.workers(1)
    options = ["--assignment", "a", "--scheduler", cluster.address]
    assert "Fix: `>` to `>=`" in grade("fixes", *OPTIONS, *options, cwd=tmp_path, fresh=True).stdout


def test_a_worker_with_another_grader_refuses(cluster, tmp_path):
    make_class(tmp_path, 1, [RIGHT])
    for package in ("grader", "reference"):
        shutil.copytree(ROOT / package, tmp_path / "other" / package)
    with (tmp_path / "other" / "grader" / "words.py").open("a") as file:
        file.write("# changed\n")
    cluster.workers(1, PYTHONPATH=f"{tmp_path / 'other'}:{cluster.folder}")
    done = far(cluster, tmp_path)
    assert (done.returncode, "refuses: its grader is" in done.stderr) == (2, True)


def test_a_cluster_is_refused_without_a_sandbox(small_class):
    small_class.roster("a")
    with pytest.raises(InputError, match="--scheduler needs a sandbox"):
        small_class.grade("--scheduler", "tcp://127.0.0.1:1", "--no-sandbox")


def test_a_worker_that_cannot_sandbox_refuses(cluster, tmp_path):
    make_class(tmp_path, 1, [RIGHT])
    (tmp_path / "grade.toml").write_text('sandbox = "bubblewrap"')
    if probe(Isolation("bubblewrap")).problem:
        pytest.skip("bubblewrap does not work here")
    cluster.workers(1, PATH=str(tmp_path))
    done = far(cluster, tmp_path)
    assert (done.returncode, "refuses: it cannot sandbox" in done.stderr) == (2, True)
