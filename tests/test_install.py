"""The grader as an instructor gets it: installed, and run far from this checkout."""

import json
import shutil
import sys
from zipfile import ZipFile

import pytest

from tests.git_support import git, make_repo, write_files
from tests.handouts.support import PROGRAM, RIGHT, WRONG, init, succeed, thrifty_install
from tests.support import ROOT

SOURCES = ("grader", "reference", "student_repos/samples")


@pytest.fixture
def project(tmp_path):
    """A repository of the working files, committed or not."""
    folder = make_repo(tmp_path / "project")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "-m", "Release")
    return folder


def wheel(project):
    succeed(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", project, cwd=project.parent)
    return next(project.parent.glob("*.whl"))


def git_url(project):
    return f"git+{project.as_uri()}"


def code_in_kit(repository):
    with ZipFile(next(repository.glob(".grader/*.whl"))) as kit:
        return [name for name in kit.namelist() if name.startswith("grader/")]


@pytest.mark.parametrize("requirement", [wheel, git_url])
def test_an_installed_grader_grades_repositories(tmp_path, project, requirement):
    installed = thrifty_install(requirement(project), tmp_path / "venv")
    shutil.rmtree(project)
    course = write_files(tmp_path / "course", {})
    where = succeed(
        installed / "python", "-c", "import grader, reference; print(grader, reference)", cwd=course
    )
    assert where.count(str(tmp_path / "venv")) == 2

    rows = ["id,repo"]
    for student, sample in (("right", RIGHT), ("wrong", WRONG)):
        repository = make_repo(tmp_path / student, {PROGRAM: (sample / PROGRAM).read_text()})
        rows.append(f"{student},{repository.as_uri()}")
    write_files(course, {"roster.csv": "\n".join(rows)})
    succeed(installed / "grade", "--roster", "roster.csv", "--examples", 0, cwd=course)
    students = json.loads((course / "grades/results.json").read_bytes())["students"]
    assert [(each["id"], each["score"]) for each in students] == [("right", 100), ("wrong", 80)]
    assert students[0]["reference"] == "identical"
    assert (course / "grades/index.html").is_file()

    succeed(installed / "grade", "init", "github", "from-installed", cwd=course)
    init("github", "from-checkout", cwd=course)
    assert code_in_kit(course / "from-installed") == code_in_kit(course / "from-checkout")
