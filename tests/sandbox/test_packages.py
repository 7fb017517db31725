"""`packages` in `assignment.toml`: installed once, kept, and never a student's problem."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grader.errors import MachineError
from grader.model.run import Packages
from grader.plan.identity import running_identity
from grader.sandbox.packages import CACHE_VARIABLE, package_folders
from tests.formats.folder.folders import HEAD, case, graded, plan_for, write_assignment
from tests.git_support import make_repo, write_files
from tests.package_support import HALF_RIGHT, SCALE, offer_package
from tests.support import grade

TINY = Packages(("tinyfactor",))
TOML = HEAD + 'packages = ["tinyfactor"]\n' + case("four", "4")
USES_IT = "from tinyfactor import FACTOR\nprint(FACTOR * int(input()))\n"
KILLED_BEFORE_RENAMING = """
import os, pathlib
from grader.model.run import Packages
from grader.sandbox.packages import package_folders
pathlib.Path.rename = lambda *paths: os.kill(os.getpid(), 9)
package_folders(Packages(("tinyfactor",)))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Not under tmp_path, which is closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        for name, value in (offer_package(tmp_path / "index") | {CACHE_VARIABLE: f"{folder}/cache"}).items():
            monkeypatch.setenv(name, value)
        yield Path(folder, "cache")


def identity_of(plan):
    return running_identity(plan.assignment, plan.isolation)


def test_installed_once_and_part_of_a_results_identity(tmp_path, cache):
    folder = write_assignment(tmp_path / "double", TOML, {"solution.py": USES_IT})
    plan = plan_for(folder)
    identity = identity_of(plan)
    assert (graded(plan, USES_IT).score, plan.record()["packages"]) == (1, {"tinyfactor": "1.0"})
    offer_package(tmp_path / "index", version="2.0")
    assert identity_of(plan_for(folder)) == identity
    shutil.rmtree(cache)
    assert identity_of(plan_for(folder)) != identity


def test_after_a_kill_two_runs_at_once_share_one_whole_folder(cache):
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_RENAMING], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert len(list(cache.glob("*/draft-*"))) == 1
    with ThreadPoolExecutor(2) as threads:
        [first], [second] = threads.map(package_folders, [TINY, TINY])
    assert first == second
    assert (first / "tinyfactor/__init__.py").read_text() == "FACTOR = 2\n"
    assert list(cache.glob("*/draft-*")) == []


def test_a_package_that_does_not_load_stops_the_run(tmp_path, cache):
    offer_package(tmp_path / "index", "raise ImportError('libfactor.so is missing')")
    with pytest.raises(MachineError, match=r"do not load in the sandbox \(ImportError: libfactor.so"):
        plan_for(write_assignment(tmp_path / "double", TOML))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run programs as another user")
def test_another_user_can_read_them_or_nobody_is_graded(tmp_path, cache):
    folder = write_assignment(tmp_path / "double", TOML, {"solution.py": USES_IT})
    options = {"run_as": "nobody", "python": Path("/usr/bin/python3"), "sandbox": "none"}
    umask = os.umask(0o077)
    try:
        plan = plan_for(folder, **options)
    finally:
        os.umask(umask)
    assert graded(plan, USES_IT).score == 1
    cache.chmod(0o700)
    with pytest.raises(MachineError, match=f"Set {CACHE_VARIABLE} to a folder that programs can read"):
        plan_for(folder, **options)


def test_a_roster_run_gives_no_mark_until_they_can_be_installed(tmp_path, cache):
    write_files(tmp_path / "scale", SCALE)
    make_repo(tmp_path / "one", {"scale.py": HALF_RIGHT})
    write_files(tmp_path, {"class.csv": "id,repo\ns01,one\n", "pip.py": "raise SystemExit('not pip')"})
    command = ["--roster", "class.csv", "--assignment", "scale", "--out", "out"]

    refused = grade(*command, cwd=tmp_path, env={"PIP_FIND_LINKS": str(tmp_path / "one")})
    assert (refused.returncode, (tmp_path / "out/results.json").exists()) == (2, False)
    assert "pip could not install tinyfactor" in refused.stderr
    assert "No matching distribution" in refused.stderr

    assert grade(*command, cwd=tmp_path).returncode == 0
    [student] = json.loads((tmp_path / "out/results.json").read_bytes())["students"]
    assert (student["score"], student["max_score"]) == (2, 5)
