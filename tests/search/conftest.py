import shutil

import pytest

from tests.git_support import write_files
from tests.handouts.support import made_once
from tests.search.sample_class import FILES, PROGRAMS, SumClass


@pytest.fixture(scope="session")
def searched_class(tmp_path_factory):
    """Graded, and then searched. `graded.json` is `results.json` from between the two."""

    def make(folder):
        with pytest.MonkeyPatch.context() as monkeypatch:
            course = SumClass(write_files(folder / "course", FILES), monkeypatch)
            course.hand_in(PROGRAMS)
            course.grade()
            shutil.copy(course.out / "results.json", course.folder / "graded.json")
            (course.folder / "printed.txt").write_text(course.fixes("--json", "fixes.json"), "utf-8")

    return made_once(tmp_path_factory, "fixes", make) / "course"


@pytest.fixture
def course(searched_class, tmp_path, monkeypatch):
    return SumClass(shutil.copytree(searched_class, tmp_path / "course"), monkeypatch)
