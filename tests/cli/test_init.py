from zipfile import ZipFile

import pytest

from grader.errors import InputError, MachineError
from grader.handouts.delivery import deliver
from grader.handouts.wheel import zipped
from tests.git_support import Link, git, make_repo, write_files
from tests.handouts.support import init
from tests.support import grade

WORKFLOW = ".github/workflows/grade.yml"
QUICK = ("--examples", 0)


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_overwrites_nothing_unasked(tmp_path):
    write_files(tmp_path, {".gitlab-ci.yml": "mine"})
    done = grade("init", "gitlab", *QUICK, cwd=tmp_path)
    assert done.returncode == 2
    assert "already has .gitlab-ci.yml" in done.stderr
    assert files_in(tmp_path) == {".gitlab-ci.yml": b"mine"}


def test_a_new_kit_takes_the_old_ones_place_but_a_changed_file_needs_force(tmp_path):
    init("github", *QUICK, cwd=tmp_path)
    before = files_in(tmp_path)
    assert "Wrote" not in init("github", *QUICK, cwd=tmp_path).stdout
    write_files(tmp_path, {WORKFLOW: before[WORKFLOW] + b"# mine"})
    edited = files_in(tmp_path)
    refused = grade("init", "github", "--examples", 1, cwd=tmp_path)
    assert (refused.returncode, files_in(tmp_path)) == (2, edited)
    assert f"already has {WORKFLOW}, which" in refused.stderr
    write_files(tmp_path, {WORKFLOW: before[WORKFLOW].replace(b"\n", b"\r\n")})
    init("github", "--examples", 1, cwd=tmp_path)
    [wheel] = [name for name in files_in(tmp_path) if name.endswith(".whl")]
    assert wheel not in before
    assert (tmp_path / ".grader/requirements.txt").read_text() == f"./{wheel}\n"


@pytest.mark.parametrize("obstacle", [Link("../elsewhere"), "a file"])
def test_writes_through_no_link_or_file(tmp_path, obstacle):
    (tmp_path / "elsewhere").mkdir()
    write_files(tmp_path / "work", {".github": obstacle})
    before = files_in(tmp_path)
    done = grade("init", "github", "work", "--force", *QUICK, cwd=tmp_path)
    assert (done.returncode, files_in(tmp_path)) == (2, before)
    assert "Nothing was written" in done.stderr


def test_an_autograder_is_replaced_unless_someone_has_added_to_it(tmp_path):
    for version in (b"1", b"2"):
        assert deliver(tmp_path, {"a.zip": zipped({"not_graded.json": version})}, force=False) == ["a.zip"]
    with ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("mine.txt", "mine")
    with pytest.raises(InputError, match="may hold your own work"):
        deliver(tmp_path, {"a.zip": zipped({"not_graded.json": b"3"})}, force=False)


def test_a_failed_write_is_undone(tmp_path):
    write_files(tmp_path, {"old": "old"})
    with pytest.raises(MachineError):
        deliver(tmp_path, {"old": b"new", "file": b"", "file/impossible": b""}, force=True)
    assert files_in(tmp_path) == {"old": b"old"}


def test_the_wheel_is_committed_though_wheels_are_ignored(tmp_path):
    make_repo(tmp_path, {".gitignore": "*.whl\n*.txt\n"})
    assert "git ignores" not in init("github", *QUICK, cwd=tmp_path).stderr
    git(tmp_path, "add", "--all")
    assert git(tmp_path, "ls-files", "*.whl", "*.txt").count(".grader/") == 2


def test_warns_when_the_whole_folder_is_ignored(tmp_path):
    make_repo(tmp_path, {".gitignore": ".*\n"})
    assert f"git add --force {WORKFLOW} .grader/" in init("github", *QUICK, cwd=tmp_path).stderr


def test_faulty_settings_write_nothing(tmp_path):
    write_files(tmp_path, {"grade.toml": "weights = { depth-frist = 1 }"})
    done = grade("init", "github", "work", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "work").exists()) == (2, False)
    assert "depth-first" in done.stderr
