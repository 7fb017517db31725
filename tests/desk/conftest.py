import shutil

import pytest

from tests.desk.course import OpenDesk, grade_course, make_course
from tests.handouts.support import made_once


@pytest.fixture(scope="session")
def graded_course(tmp_path_factory):
    def make(folder):
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.chdir(make_course(folder / "course"))
            grade_course(monkeypatch)

    return made_once(tmp_path_factory, "desk", make) / "course"


@pytest.fixture
def folder(graded_course, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded_course, tmp_path / "course"))
    return tmp_path / "course"


@pytest.fixture
def desk(folder):
    desk = OpenDesk(folder)
    yield desk
    desk.desk.report()
