"""`grade fuzz --roster`."""

import json
from unittest.mock import patch

from grader.api import Case
from grader.classroom import class_search
from grader.cli.fuzz import command
from tests.classroom.support import PROGRAMS
from tests.formats.folder.folders import DOUBLE, generated_assignment
from tests.git_support import write_files
from tests.maze_support import students
from tests.support import grade

WRONG = "n = int(input())\nprint(2 * n + ({}))"
CLASS = {
    "right": DOUBLE,
    "from-300": WRONG.format("n >= 300"),
    "also-from-300": WRONG.format("2 * (n > 299)"),
    "at-0": WRONG.format("n == 0"),
    "unreadable": "def (",
}


def test_a_few_inputs_show_every_fault_and_are_kept(tmp_path):
    def fuzz(seconds):
        done = grade("fuzz", "--roster", "roster.csv", "--time", seconds, "--json", "out.json", cwd=tmp_path)
        cases = json.loads((tmp_path / "out.json").read_bytes())["cases"]
        return done, [(each["case"]["stdin"], each["fails"], each["full_marks"]) for each in cases]

    settings = 'assignment = "double"\nexamples = 0\nrubric = [{ id = "style", points = 5 }]'
    folder = generated_assignment(tmp_path / "double")
    write_files(tmp_path, {f"class/{name}/hw/double.py": source for name, source in CLASS.items()})
    rows = "".join(f"{name},class/{name}\n" for name in [*CLASS, "gone"])
    write_files(tmp_path, {"roster.csv": f"id,repo\n{rows}", "grade.toml": settings})
    grade("--roster", "roster.csv", cwd=tmp_path)
    results = tmp_path / "grades" / "results.json"
    results.write_text(
        results.read_text().replace('"auto_score": 0', '"auto_score": 7', 1)
    )  # as if it had got by
    before = students(tmp_path / "grades")

    done, found = fuzz(0.1)  # time for one round
    assert found == [("300\n", ["from-300", "also-from-300"], ["from-300"]), ("0\n", ["at-0"], [])]
    assert (done.returncode, students(tmp_path / "grades")) == (1, before)
    assert "Left out gone" in done.stdout
    assert "Left out unreadable" in done.stdout
    assert fuzz(0)[1] == found

    with (folder / "assignment.toml").open("a") as file:
        file.write(done.stdout.partition("add them to assignment.toml:")[2])
    assert "FAIL  found-2" in grade("check", "class/at-0", cwd=tmp_path).stdout


def test_a_students_own_limit_and_deadline_are_used(small_class):
    small_class.settings('deadline = "2026-03-01 12:00"')
    small_class.roster("a", "b")
    for id in "ab":
        small_class.push(id, 10, date="2026-03-02T12:00:00Z")
    small_class.grade()
    small_class.grade("--only", "a", "--cpu-limit", 20, "--deadline", "2026-03-03 12:00")
    with (
        patch.object(class_search, "try_cases") as try_cases,
        patch.object(class_search.ClassSearch, "_read") as earlier,
    ):
        earlier.return_value, try_cases.return_value = [Case(("1",))], {}
        said = small_class._run(command, "--roster", "roster.csv", "--time", 0)
    assert [call.args[0].settings.cpu_limit for call in try_cases.call_args_list] == [20]
    assert "Left out b: Every commit was made after the deadline." in said


def test_the_commit_that_the_marks_name_is_searched(small_class):
    def searched():
        with (
            patch.object(class_search, "try_cases", return_value={}) as try_cases,
            patch.object(class_search.ClassSearch, "_read", return_value=[Case(("1",))]),
        ):
            small_class._run(command, "--roster", "roster.csv", "--time", 0)
        return try_cases.call_args.args[2].files["double.py"].decode()

    small_class.settings('deadline = "2026-03-01 12:00"', "late = { share_per_day = 0.1, max_days = 3 }")
    small_class.roster("a")
    small_class.push("a", 0, date="2026-02-28T12:00:00Z")
    small_class.push("a", 10, date="2026-03-02T10:00:00Z")
    assert searched() == PROGRAMS[0]
    small_class.grade()
    small_class.push("a", 4, date="2026-03-02T11:00:00Z")
    assert searched() == PROGRAMS[10]
