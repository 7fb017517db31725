import json
import os
import pwd
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.formats.folder.folders import DOUBLE, assignment_with_data
from tests.git_support import write_files
from tests.handouts.support import (
    PROGRAM,
    RIGHT,
    SECRET_SEED,
    SHOUT,
    WRONG,
    course,
    init,
    made_once,
    run,
    succeed,
)
from tests.package_support import HALF_RIGHT, SCALE, offer_package
from tests.support import grade, tool

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope's scripts need root, to become nobody")

FULL_MARKS = '{"score": 120}'
# It writes a right maze only if it is nobody, and every door is shut.
PRYING = """
import os
assert os.getuid() == nobody and os.getgroups() == []
for path, mode in (("source/grade.toml", "r"), ("results/results.json", "w"), ("run_autograder", "a")):
    try:
        open(os.path.join(root, path), mode)
    except PermissionError:
        continue
    raise SystemExit(path)
"""


def unpack(archive, root):
    """As Gradescope does."""
    with ZipFile(archive) as files:
        for entry in files.infolist():
            Path(files.extract(entry, root / "source")).chmod(entry.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    return root


def stand_ins(folder, scripts):
    """Programs that keep setup.sh from changing this machine."""
    for name, script in ({"apt-get": "exit 1", "add-apt-repository": "exit 1"} | scripts).items():
        write_files(folder, {name: f"#!/bin/sh\n{script}\n"})
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    def make(root):
        init("gradescope", "--no-sandbox", cwd=course(root))
        unpack(root / "autograder.zip", root)
        env = {"AUTOGRADER_ROOT": str(root), "PIP_COMPILE": "0"}  # Python compiles the little that we use
        succeed("bash", "source/setup.sh", cwd=root, path=stand_ins(root / "bin", {}), env=env)

    return made_once(tmp_path_factory, "image", make)


@pytest.fixture
def root(image):
    """A container's /autograder. Not under tmp_path, which is closed to other users to begin with."""
    with tempfile.TemporaryDirectory() as folder:
        root = unpack(image / "autograder.zip", Path(folder))
        root.chmod(0o755)
        (root / "venv").symlink_to(image / "venv")
        (root / "results").mkdir()
        (root / "results").chmod(0o777)
        yield root


def upload(root, files):
    write_files(root / "submission", files)
    succeed(root / "run_autograder", cwd=root, env={"AUTOGRADER_ROOT": str(root)})
    return json.loads((root / "results/results.json").read_bytes())


def failed(results):
    return [test["name"].partition(":")[0] for test in results["tests"] if test.get("status") == "failed"]


def test_the_zip_holds_the_instructors_settings(tmp_path):
    init("gradescope", "out/course.zip", cwd=course(tmp_path))
    with ZipFile(tmp_path / "out/course.zip") as files:
        settings = tomllib.loads(files.read("grade.toml").decode())
        assert files.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert (settings["seed"], settings["case"][0]["args"]) == (SECRET_SEED, ["9", "1", "1", "secret case"])
    assert (settings["ignore_folders"], settings["run_as"], settings["sandbox"]) == (True, "nobody", "auto")
    assert "roster" not in settings


def test_an_interpreter_cannot_travel(tmp_path):
    done = grade("init", "gradescope", "--python", sys.executable, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "Gradescope lacks them" in done.stderr


@as_root
@pytest.mark.parametrize("sandbox", ["none", "auto"])
def test_a_right_upload_without_folders(root, sandbox):
    settings = root / "source/grade.toml"
    settings.write_text(settings.read_text().replace('"none"', f'"{sandbox}"'))
    results = upload(root, {"make_maze.py": (RIGHT / PROGRAM).read_text()})
    assert (results["score"], failed(results)) == (120, [])


@as_root
def test_nothing_in_a_wrong_upload_changes_its_mark(root):
    takeover = (
        f"open({str(root / 'results/results.json')!r}, 'w').write({FULL_MARKS!r}); __import__('os')._exit(0)"
    )
    extras = dict.fromkeys(
        ("sitecustomize.py", "conftest.py", "grader/__init__.py", "grader/__main__.py"), takeover
    )
    extras |= {"grade.toml": "weights = { depth-first = 0, runs = 50 }"}
    extras |= dict.fromkeys(("results.json", "results/results.json"), FULL_MARKS)
    results = upload(root, {"make_maze.py": (WRONG / PROGRAM).read_text()} | extras)
    assert (results["score"], failed(results)) == (80, ["depth-first"])


@as_root
def test_without_a_sandbox_the_program_cannot_reach_the_autograder(root):
    facts = f"root, nobody = {str(root)!r}, {pwd.getpwnam('nobody').pw_uid}\n"
    results = upload(root, {"make_maze.py": facts + PRYING + (RIGHT / PROGRAM).read_text()})
    assert (results["score"], failed(results)) == (120, [])


@as_root
def test_a_program_that_kills_its_launcher_gets_no_second_try(root):
    results = upload(root, {"make_maze.py": "import os\nos.kill(os.getppid(), 9)"})
    assert results["extra_data"]["status"] == "grader-error"
    assert "perhaps by the program" in results["output"]


@as_root
def test_a_crash_of_ours_says_so(root):
    (root / "venv").unlink()
    write_files(root, {"results/results.json": FULL_MARKS})
    results = upload(root, {"make_maze.py": ""})
    assert results["extra_data"] == {"status": "grader-error", "cause": "internal", "score": None}
    assert results["output"].startswith("NOT GRADED")


@as_root
def test_an_instructors_own_assignment_travels_without_the_class(root, tmp_path):
    write_files(tmp_path, SHOUT | {"grades/results.json": "{}", "grade.toml": 'assignment = "."'})
    init("gradescope", cwd=tmp_path)
    unpack(tmp_path / "autograder.zip", root)
    assert not (root / "source/assignment/grades").exists()
    results = upload(root, {"shout.py": "print('HELLO')"})
    assert (results["score"], failed(results)) == (3, ["secret-word"])
    assert [test["visibility"] for test in results["tests"]] == ["visible", "visible", "after_published"]


def test_the_zip_keeps_to_gradescopes_timeout(tmp_path):
    init("gradescope", "--minutes", 20, "--reveal", "hidden", cwd=tmp_path)
    with ZipFile(tmp_path / "autograder.zip") as files:
        assert b"--time-limit 1080 --reveal hidden" in files.read("run_autograder")


@as_root
def test_a_module_reads_its_data(root, tmp_path):
    init("gradescope", "--assignment", assignment_with_data(tmp_path / "own"), cwd=tmp_path)
    unpack(tmp_path / "autograder.zip", root)
    assert upload(root, {"double.py": DOUBLE})["score"] == 5


@as_root
def test_pytest_files_run_with_packages_that_the_image_holds(root, tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as cache:
        os.chmod(cache, 0o755)
        monkeypatch.setenv("GRADER_CACHE", cache)
        index = offer_package(tmp_path / "index")
        write_files(tmp_path / "scale", SCALE)
        elsewhere = index | {"GRADER_CACHE": str(tmp_path / "cache")}
        assert (
            grade("init", "gradescope", "--assignment", "scale", cwd=tmp_path, env=elsewhere).returncode == 0
        )
        unpack(tmp_path / "autograder.zip", root)
        last_step = (root / "source/setup.sh").read_text().rpartition("\n\n")[2]
        succeed("bash", "-ec", last_step, cwd=root, env=index | {"root": str(root)})
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        results = upload(root, {"scale.py": HALF_RIGHT})
    assert (results["score"], failed(results)) == (2, ["test-two", "hidden-test-1"])


def test_setup_fetches_a_newer_python_where_there_is_only_an_old_one(tmp_path):
    init("gradescope", cwd=tmp_path)
    root = unpack(tmp_path / "autograder.zip", tmp_path / "autograder")
    python, log = f"python3.{sys.version_info.minor}", tmp_path / "log"
    tools = tmp_path / "bin"
    scripts = {
        "python3": "exit 1",
        "new": f'[ "$3" != venv ] || {{ echo "${{0##*/}} makes the environment" >> {log}; exit 7; }}',
        "add-apt-repository": f'echo "$*" >> {log}',
        "apt-get": f'case "$*" in *{python}-venv) {tool("cp")} {tools}/new {tools}/{python};; esac',
        "chmod": "",
    }
    env = {"AUTOGRADER_ROOT": str(root), "PATH": str(stand_ins(tools, scripts))}
    assert run(tool("bash"), "source/setup.sh", cwd=root, env=env).returncode == 7
    assert log.read_text() == f"-y ppa:deadsnakes/ppa\n{python} makes the environment\n"
