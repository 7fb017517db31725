import pytest

from tests.classroom.support import Class, ThreadPool


@pytest.fixture
def small_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("grader.classroom.run.LocalPool", ThreadPool)
    return Class(tmp_path)
