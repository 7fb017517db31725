import shutil

import pytest

from tests.desk.course import OpenDesk, grade_course, make_course


@pytest.fixture(scope="session")
def graded_course(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("desk"))
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(folder)
        grade_course(monkeypatch)
    return folder


@pytest.fixture
def folder(graded_course, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded_course, tmp_path / "course"))
    return tmp_path / "course"


@pytest.fixture
def desk(folder):
    desk = OpenDesk(folder)
    yield desk
    desk.desk.report()
