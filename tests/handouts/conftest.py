import sys

import pytest

from tests.handouts.support import course, init, made_once, succeed


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A template repository with both pipelines, made with a course's own settings."""

    def make(folder):
        for host in ("github", "gitlab"):
            init(host, "template", cwd=course(folder))

    return made_once(tmp_path_factory, "course", make) / "template"


@pytest.fixture(scope="session")
def student_bin(tmp_path_factory, template):
    """A clean environment, in which a student has installed the kit."""

    def make(venv):
        succeed(sys.executable, "-m", "venv", venv, cwd=venv)
        succeed(venv / "bin/pip", "install", "--no-compile", "-r", ".grader/requirements.txt", cwd=template)

    return made_once(tmp_path_factory, "student", make) / "bin"
