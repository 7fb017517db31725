"""Teams, a student's own settings, and whose an output folder is."""

import shutil
import venv

import pytest

from grader.errors import InputError
from tests.classroom.support import ASSIGNMENT, PROGRAMS
from tests.git_support import write_files
from tests.support import grade

SLOW = "import time\nwhile time.process_time() < 0.6: pass\n" + PROGRAMS[10]


def test_teams(small_class):
    for name in ("red", "shared", "own"):
        small_class.push(name, 4 if name == "red" else f"print({name!r})")
    small_class.push("red", 10, date="2025-03-05T12:00:00+00:00")
    small_class.settings('deadline = "2025-03-02"')
    rows = ["a1,work/red,Red,", "a2,./work/red/,red,06.03.2025", "a3,work/own,Red,"]
    small_class.roster(
        *rows, "b1,work/shared,,15.02.2025", "b2,work/shared,,", header="id,repo,team,deadline"
    )
    said = small_class.grade()
    assert small_class.scores == {"a1": 10, "a2": 10, "a3": 0, "b1": 0, "b2": 0}
    assert small_class.students["b1"].status == "graded"  # the class's deadline is later than the extension
    assert (small_class.students["a1"].team, small_class.students["a1"].teammates) == ("Red", ("a2",))
    assert not (small_class.folder / "student_repos/clones/a2").exists()
    assert "handed in by" not in said
    for once in ("the latest, 2025-03-06 23:59", "not one team: b1 and b2", "a1, a2 and a3 are in one team"):
        assert said.count(once) == 1

    small_class.mark("a1", "--check", "large=3", "--adjust", 1, "--comment", "Unlike b2, well done")
    assert [small_class.scores[each] for each in ("a1", "a2", "a3")] == [8, 7, 0]
    assert "Unlike (a classmate), well done" in small_class.feedback("a1")
    assert "well done" not in small_class.feedback("a2")
    small_class.mark("a2", "--clear")
    assert [small_class.scores[each] for each in ("a1", "a2")] == [11, 10]


def test_a_longer_limit_stays_until_it_is_taken_back(small_class):
    small_class.push("s1", SLOW)
    small_class.roster("s1")
    small_class.grade("--cpu-limit", 0.1)
    assert small_class.scores == {"s1": 0}
    small_class.grade("--only", "s1", "--cpu-limit", 5)
    assert "s1 keeps their own cpu_limit = 5" in small_class.grade("--cpu-limit", 0.1)
    small_class.grade("--only", "s1", "--cpu-limit", 0.1)  # the class's own flag, typed from habit
    assert small_class.scores == {"s1": 10}
    assert "Own settings: cpu_limit = 5" in (small_class.out / "index.html").read_text("utf-8")
    assert "graded again" in small_class.mark("s1", "--undo", 1)
    small_class.grade("--cpu-limit", 0.1)
    assert small_class.scores == {"s1": 0}


def test_an_appeal_upheld_with_another_interpreter_stands(small_class, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    venv.create(other, symlinks=True)
    write_files(next(other.glob("lib/*/site-packages")), {"helper.py": ""})
    small_class.push("s1", "import helper\n" + PROGRAMS[10])
    small_class.roster("s1")
    small_class.grade()
    assert small_class.scores == {"s1": 0}
    small_class.grade("--only", "s1", "--python", other / "bin/python")
    small_class.grade("--no-cache")
    assert (small_class.scores, small_class.students["s1"].review) == ({"s1": 10}, ())
    shutil.rmtree(other)
    done = grade(cwd=small_class.folder)  # a new process, which does not remember the interpreter
    assert "own settings cannot be used" in " ".join(done.stdout.split())
    assert small_class.scores == {"s1": 10}


def test_a_corrected_file_in_a_readable_folder_is_noticed(small_class, tmp_path_factory):
    library = write_files(tmp_path_factory.mktemp("library"), {"factor.h": "3"})
    small_class.settings(f"readable = [{str(library)!r}]")
    small_class.push(
        "s1", f"import sys; print(int(open({str(library / 'factor.h')!r}).read()) * int(sys.argv[1]))"
    )
    small_class.roster("s1")
    small_class.grade()
    assert small_class.scores == {"s1": 0}
    write_files(library, {"factor.h": "2"})
    small_class.grade()
    assert small_class.scores == {"s1": 10}


def test_another_assignment_cannot_take_a_snapshots_folder(small_class):
    small_class.push("s1", 4)
    small_class.roster("s1")
    small_class.snapshot()
    write_files(small_class.folder, {"other/assignment.toml": ASSIGNMENT.replace('"double"', '"other"')})
    for command, flags in ((small_class.snapshot, ["--replace"]), (small_class.grade, [])):
        with pytest.raises(InputError, match="Give this assignment another --out"):
            command("--assignment", "other", *flags)


def test_a_snapshot_taken_after_an_extension_outranks_it(small_class):
    small_class.push("s1", 4)
    small_class.push("s1", 10, date="2025-03-19T12:00:00+00:00")
    small_class.roster("s1,work/s1,2025-03-18", header="id,repo,deadline")
    small_class.snapshot()
    small_class.grade()
    assert small_class.scores == {"s1": 10}
