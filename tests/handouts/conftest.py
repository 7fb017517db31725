from importlib.resources import files

import pytest

from tests.handouts.support import bare_environment, course, init, made_once, succeed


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
        (bare_environment(venv) / "pip").symlink_to(files("pip"))
        install = ["install", "--no-compile", "-r", ".grader/requirements.txt"]
        succeed(venv / "bin/python", "-m", "pip", *install, cwd=template)

    return made_once(tmp_path_factory, "student", make) / "bin"
