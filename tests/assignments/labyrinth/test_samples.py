import json
import platform
from dataclasses import replace

import pytest

from grader.api import Options
from grader.assignments.labyrinth import solutions
from grader.formats.catalogue import BuiltIn
from grader.pipeline import grade_submission
from tests.labyrinth_support import SAMPLES, failed, graded, plan, sample
from tests.support import grade, tree

NAMES = sorted(folder.relative_to(SAMPLES).as_posix() for folder in SAMPLES.glob("*/*"))
COPYCAT = "takes-items+meets-hazards/copies-its-input"


@pytest.fixture
def result_of(sample_result):
    return lambda name: sample_result(SAMPLES / name)


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_gets_its_verdict_from_the_fixed_boards_alone(name, result_of):
    verdict = name.partition("/")[0]
    result = result_of(name)
    if verdict == "right":
        assert (result.status, result.score, result.review) == ("graded", 100, ())
    elif verdict == "needs-review":
        assert (result.status, result.score) == ("needs-review", None)
    else:
        assert (result.status, set(failed(result))) == ("graded", set(verdict.split("+")))


def test_standing_still_earns_nothing_from_the_laws(result_of):
    passed = {check.id for check in result_of(COPYCAT).checks if check.points}
    assert passed == {"builds", "runs", "totals", "output-file"}


@pytest.mark.parametrize(
    "program", ["", "print('1 2 3'); open('dataset/output.data', 'w').write('1 2 3\\n4 5 6\\n')"]
)
def test_nothing_and_junk_pass_only_basic_checks(program):
    result = graded({"main.py": program})
    basic = {check.id for check in plan().assignment.checks if check.basic}
    assert result.status == "needs-review"
    assert {check.id for check in result.checks if check.status == "pass"} <= basic


def test_a_committed_output_is_never_read():
    files = sample(COPYCAT) | {"dataset/output.data": "0 0 0\n0 0 *\n0 0 0\n"}
    files["main.py"] = files["main.py"].replace("shutil.copy", "print")
    assert graded(files, match="exact").cause == "matrices-not-found"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("menu", "menu"),
        ("fixed-size", "fixed-size"),
        ("two-counts", "rival-counts"),
        ("unknown-words", "totals-not-found"),
    ],
)
def test_a_person_is_told_why_and_shown_a_game(name, cause, result_of):
    result = result_of(f"needs-review/{name}")
    assert (result.cause, failed(result)) == (cause, {})
    assert any("dataset/input.data:" in check.detail for check in result.checks)


def test_long_sleeps_go_to_a_person():
    program = sample("right/totals-only")["main.py"].replace("steps += 1", "steps += 1; time.sleep(6)")
    the_plan = plan(cpu_limit=0.3)
    the_plan = replace(the_plan, cases=the_plan.cases[:1])
    result = grade_submission(the_plan, tree({"main.py": f"import time\n{program}"}))
    assert (result.cause, result.unjudged) == ("long-wait", 95)


def test_a_program_that_makes_up_its_own_board_goes_to_a_person():
    generates = "with open('dataset/input.data', 'w') as file: file.write('3 3 1 9 9 # 9 9 * # 9 9')\n"
    assert graded({"main.py": generates + sample("right/totals-only")["main.py"]}).cause == "own-board"


def test_a_program_that_always_crashes_is_listed():
    result = graded({"main.py": "open('dataset/other.data')"})
    assert (result.score, set(failed(result))) == (5, {"runs"})
    assert "No game was finished" in result.review[0]


def test_a_mark_without_matrices_is_not_listed_and_the_lines_read_are_shown(result_of):
    result = result_of("right/totals-only")
    assert result.review == ()
    assert "No final matrices" in next(c.message for c in result.checks if c.id == "matrices")
    assert "from: Intens consumidos -> " in next(c.detail for c in result.checks if c.id == "totals")


def test_constants_earn_no_more_than_standing_still(result_of):
    constants = result_of("items+hazards+takes-items+meets-hazards/prints-constants")
    assert constants.score <= result_of(COPYCAT).score == 25


def test_a_fault_on_boards_of_one_matrix_alone_is_a_remark():
    program = sample("right/unseeded-python")["main.py"].replace("{items}", "{items + 99 * (count == 1)}")
    result = graded({"main.py": program})
    assert (result.score, result.review) == (100, ())
    assert "went wrong on some boards with one matrix" in result.notes[0]


def test_exact_matching_still_needs_the_fifth_total():
    program = sample("right/unseeded-python")["main.py"].replace("Cells visited: {len(seen)}", "")
    assert graded({"main.py": program}).score == 100
    assert graded({"main.py": program}, match="exact").cause == "totals-not-found"


def test_a_failure_is_shrunk_and_shown_with_its_own_run():
    failure = failed(graded(sample("matrices/below-zero-c"), examples=10))["matrices"]
    assert failure.message == "The 0 at row 0, column 0 of matrix 1 became -1."
    assert "dataset/output.data:\n3 3 1\n-1" in failure.detail
    assert failure.detail.endswith("dataset/input.data:\n3 3 1\n0 0 0\n0 0 *\n0 0 0")
    assert failure.command == "printf '1 1\\n' | make run"


def test_a_python_program_never_runs_in_a_fork_where_one_failure_would_not_count():
    the_plan = plan(examples=5)
    assert {case.hash_seed for case in the_plan.cases} == {1}


def test_the_solution_matches_exactly():
    the_plan = plan(match="exact", examples=3)
    result = grade_submission(the_plan, the_plan.assignment.reference())
    assert (result.score, result.reference) == (100, "identical")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the sample uses glibc's rand()")
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", (100, "identical")),
        ("srand(42)", "srand(43)", (80, "different")),
        ('"%c ", matrices', '" %c", matrices', (80, "equivalent")),
    ],
)
def test_exact_matching(old, new, expected):
    files = sample("right/classic-cpp")
    files["src/main.cpp"] = files["src/main.cpp"].replace(old, new)
    result = graded(files, match="exact", examples=10)
    assert (result.score, result.reference) == expected


def test_the_kit_compares_by_digest():
    the_plan, answers = plan(match="exact"), solutions.answers()
    source = BuiltIn("labyrinth", Options(exact=True, answers=answers))
    the_plan = replace(the_plan, source=source, cases=the_plan.cases[4:6])
    assert grade_submission(the_plan, solutions.submission()).reference == "identical"
    answers[the_plan.cases[0].name] = "another"
    assert set(failed(grade_submission(the_plan, solutions.submission()))) == {"reference"}


def test_labels_in_the_settings_reach_the_command(tmp_path):
    program = sample("right/unseeded-python")["main.py"].replace("Items:", "Funde gesamt:")
    (tmp_path / "main.py").write_text(program)
    (tmp_path / "grade.toml").write_text('[labels]\nitems = "funde (gesamt|heute)"\n')
    done = grade("check", "--assignment", "labyrinth", "--examples", 0, "--json", "r.json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "r.json").read_text())["students"][0]["score"] == 100


def test_fuzzing_finds_no_fault_in_a_walk_of_ones_own(tmp_path):
    (tmp_path / "main.py").write_text(sample("right/unseeded-python")["main.py"])
    done = grade("fuzz", "--assignment", "labyrinth", "--examples", 0, "--time", 1, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_program_that_crashes_or_hangs_is_not_said_to_wait_for_input():
    program = "import os\nwhile '9' in open('dataset/input.data').read(): pass\nos.abort()\n"
    the_plan = plan(cpu_limit=0.3)
    with_nines = {"9" in case.data.text: case for case in the_plan.cases if not case.data.oddity}
    result = grade_submission(replace(the_plan, cases=[*with_nines.values()]), tree({"main.py": program}))
    messages = {check.id: check.message for check in result.checks}
    assert messages["runs"] == "No game was finished: some crashed, and some hit a limit."
    assert messages["items"] == 'This depends on "The grader can play it", which waits for a person.'
