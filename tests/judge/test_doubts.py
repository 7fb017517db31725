"""Which zeros a person is asked to look at, and whose work a file is in a course."""

from functools import cache

import pytest

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.course.term import make_term
from grader.finder.stray_work import other_versions
from grader.finder.surroundings import Surroundings
from grader.formats.territories import territory_of
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan
from grader.student.survey import CourseSurvey
from tests.support import tree

RIGHT, WRONG, STUB = "print(2 * int(input()))\n", "print(input())\n", "# Write it here.\n"
TEMPLATE = {
    "README.md": "# Double\n\n![](flow.png)\n\n    print(4)\n",
    "flow.png": b"\x89PNG",
    "LICENSE": "MIT",
    "gradle/wrapper/gradle-wrapper.jar": b"PK",
    ".github/check.sh": "grade check",
    "test_double.py": "import double\n",
    "test.py": "assert double(2) == 4\n",
    "instructions.pdf": b"%PDF",
    "numbers.txt": "1 2 3\n",
}
LABYRINTH = {
    "Makefile": "run:\n\t./app\n",
    "src/main.cpp": '#include "io.hpp"\nint main() {}\n',
    "src/io.cpp": 'auto path = "dataset/input.data";\n',
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Settings by name: `alone` is in no course."""
    root = tmp_path_factory.mktemp("course")
    files = {
        "double/assignment.toml": 'name = "double"\nprogram = "hw2/double.py"\n'
        '[[case]]\nname = "two"\nstdin = "2\\n"\nanswer = "4\\n"\n',
        "starter/hw2/double.py": STUB,
        "starter/hw2/given.py": "LIMIT = 9\n",
    }
    for name in ("twice", "hello"):
        files |= {f"{name}/problem.yaml": f"name: {name}\nlimits:\n  time_limit: 5\n"}
        files |= {f"{name}/data/secret/1.in": "2\n", f"{name}/data/secret/1.ans": "4\n"}
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    own = {"assignment": root / "double", "starter": root / "starter"}
    tables = {"hw2": own, "hw3": {"assignment": root / "twice"}, "hw4": {"assignment": root / "hello"}}
    tables |= {"maze": {"assignment": "maze"}, "lab": {"assignment": "labyrinth"}}
    return {"alone": Settings(**own), **make_term({"assignments": tables, "examples": 0}, {}).assignments}


@pytest.fixture(scope="module")
def graded(course):
    isolation = choose_isolation(Settings(), required=True)
    plan = cache(lambda name: make_plan(course[name], isolation))
    return lambda name, files: grade_submission(plan(name), tree(files))


def is_plain_zero(result):
    return result.score == 0 and not result.review


@pytest.mark.parametrize(
    "path",
    [
        "hw.zip", "20481.tar.gz", "hw2/double.rar", "Untitled1.ipynb", "answers.docx", "scan 3.pdf",
        "IMG_7.JPG", "Twice.java", "twice.go", "logic.py", "deep/er/twice.py.txt", "answer.txt", "answer",
        "test.py",
    ],
)  # fmt: skip
def test_work_that_cannot_be_graded_gets_no_zero(graded, path):
    result = graded("alone", TEMPLATE | {path: RIGHT})
    assert (result.status, result.score) == ("needs-review", None)
    assert f"may be in {path}," in result.message


def test_code_that_is_pasted_into_the_readme_gets_no_zero(graded):
    assert graded("alone", {"README.md": "def main():\n  n = input()\n  print(n * 2)\n"}).score is None


@pytest.mark.parametrize(
    "files",
    [
        {},
        TEMPLATE,
        TEMPLATE | {"hw2/double.py": STUB, "hw2/given.py": "LIMIT = 9\r\n"},
        {"hw2/given.py": "LIMIT = 9\n"},
        {"hw1/main.py": RIGHT, "lab-01.zip": b"PK", "empty.c": "\n"},
        {"hw2/double.py": WRONG, "hw2/helper.py": RIGHT, "report.pdf": b"%PDF"},
    ],
)
def test_no_work_and_plainly_wrong_work_are_a_plain_zero(graded, files):
    assert is_plain_zero(graded("alone", files))


@pytest.mark.parametrize(
    ("program", "path"),
    [
        (STUB, "hw2/mine.py"),
        ("# Yours.\n", "solution.py"),
        ("def main():\n    pass\n", "final.py"),
        ("", "work.docx"),
        (WRONG, "hw.zip"),
        (WRONG, "repo-main/hw2/double.py"),
    ],
)
def test_a_zero_is_listed_if_the_work_may_lie_beside_the_program(graded, program, path):
    result = graded("alone", {"hw2/double.py": program, path: RIGHT})
    assert result.review == (f"hw2/double.py was graded, but the work may be in {path}.",)


def test_a_source_is_no_other_version_of_its_header():
    files = {"stack.h": "struct Stack;", "stack.cpp": "int n;", "stack2.h.txt": "struct Stack {};"}
    assert other_versions(["stack.cpp", "stack2.h.txt"], "stack.h", tree(files)) == ["stack2.h.txt"]


def test_a_class_that_the_program_uses_is_no_other_version_of_it():
    files = {"Bank.java": "class Bank { BankError last; }", "BankError.java": "", "Bank2.java": ""}
    assert other_versions(["BankError.java", "Bank2.java"], "Bank.java", tree(files)) == ["Bank2.java"]


def test_full_marks_settle_that_a_guess_was_the_program(graded):
    result = graded("alone", {"hw2/mine.py": RIGHT, "hw.zip": b"PK"})
    assert (result.score, result.review) == (result.max_score, ())
    assert "may not be meant as hw2/double.py" in graded("alone", {"hw2/mine.py": WRONG}).review[0]


@pytest.mark.parametrize(
    "files",
    [
        {"hw2/double.py": RIGHT, "hw2/helper.py": RIGHT},
        {"double.py": f"import tools\n{RIGHT}", "tools.py": RIGHT, "double_old.py": RIGHT},
        {"Hello.py": RIGHT, "hw4/main.py": RIGHT, "hw2.zip": b"PK"},
        {"assignment-2015-1/make_maze.py": RIGHT},
    ],
)
@pytest.mark.parametrize("name", ["hw3", "lab"])
def test_another_assignments_work_is_not_graded_as_this_one(graded, name, files):
    result = graded(name, files)
    assert (result.status, result.program, result.review) == ("no-submission", None, ())


def test_a_labyrinth_is_not_taken_for_a_problems_solution(graded):
    assert graded("hw3", LABYRINTH).status == "no-submission"


@pytest.mark.parametrize("path", ["twice.py", "hw3/main.py", "hw2/twice.py", "mine.py"])
def test_its_own_work_is_found_among_the_others(graded, path):
    result = graded("hw3", {"hw2/double.py": WRONG, "hello.py": WRONG, path: RIGHT} | LABYRINTH)
    assert (result.program, result.score, result.review) == (path, result.max_score, ())


def test_a_place_is_anothers_only_in_a_language_that_it_allows(tmp_path):
    (tmp_path / "assignment.toml").write_text('program = "main.py"\nlanguage = ["python", "c"]\n')
    surroundings = Surroundings(others=(territory_of("hw1", tmp_path),))
    files = tree(dict.fromkeys(["main.py", "main.c", "Main.java"], ""))
    assert list(surroundings.without_other_work(files).files) == ["Main.java"]


def test_a_file_that_could_be_for_any_assignment_is_listed_where_it_fails(graded):
    assert graded("hw3", {"mine.py": WRONG}).review == ("Graded mine.py, which may not be meant as twice.",)


def test_a_student_who_has_not_begun_is_told_a_real_path(course, tmp_path):
    (tmp_path / "hello.py").write_text(RIGHT)
    survey = CourseSurvey(tmp_path, [each for name, each in course.items() if name != "alone"])
    assert [each.settings.name for each in survey.begun()] == ["hw4"]
    assert str(survey.attempts["hw3"].place).startswith("twice.py or twice.c")
    assert str(survey.attempts["lab"].place).startswith("labyrinth/Makefile")
