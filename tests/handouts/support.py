"""Samples, an instructor's settings, and environments that are costly to make."""

import json
import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from grader.storage import locked
from tests.git_support import write_files
from tests.support import ROOT, grade

SAMPLES = ROOT / "student_repos" / "samples"
RIGHT, WRONG = SAMPLES / "maze/right/recursive", SAMPLES / "maze/depth-first/breadth-first"
PROGRAM = "assignment-2015-1/make_maze.py"

SECRET_SEED = 918273645
COURSE_SETTINGS = f"""
examples = 5
seed = {SECRET_SEED}
cpu_limit = 30
roster = "secret-roster.csv"
weights = {{ depth-first = 40 }}
[[case]]
args = [9, 1, 1, "secret case"]
"""

SHOUT = {
    "assignment.toml": """
name = "shout"
program = "week-1/shout.py"
reference = "solution.py"
[[case]]
name = "a word"
args = ["hello"]
points = 3
[[case]]
name = "secret word"
args = ["secret"]
hidden = true
""",
    "solution.py": "import sys\nprint(sys.argv[1].upper())  # secret solution\n",
}


def init(*args, **options):
    done = grade("init", *args, **options)
    assert done.returncode == 0, done.stderr
    return done


def course(folder):
    return write_files(folder, {"grade.toml": COURSE_SETTINGS})


def copy(sample, target):
    return Path(shutil.copytree(sample, target, dirs_exist_ok=True))


def run(*command, cwd, path=None, env=None):
    """As if outside CI and outside this test run, with `path` first on the PATH."""
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PYTEST_", "PYTHON"))}
    if path:
        plain["PATH"] = f"{path}{os.pathsep}{plain['PATH']}"
    words = list(map(str, command))
    return subprocess.run(
        words, cwd=cwd, env=plain | (env or {}), capture_output=True, text=True, check=False
    )


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def student_in(results):
    return json.loads(results.read_bytes())["students"][0]


def made_once(tmp_path_factory, name, make):
    """A folder filled by `make`, one time for all xdist workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with locked(folder.with_suffix(".lock"), wait=True):
        if not (folder / "made").exists():
            make(write_files(folder, {}))
            (folder / "made").touch()
    return folder


def bare_environment(folder):
    """An environment without the seconds that it takes to install pip. Gives its site-packages."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    return packages


def thrifty_install(requirement, folder):
    """Install one thing, borrowing this environment's libraries but not its .pth files. Gives `bin`."""
    (bare_environment(folder) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--quiet", "--no-deps", "--no-compile", "--ignore-installed", requirement]
    succeed(folder / "bin/python", "-m", "pip", *install, cwd=folder.parent)
    return folder / "bin"
