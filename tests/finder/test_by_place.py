import pytest

from grader.api import Assignment, Failure, Toolchain
from grader.errors import InputError
from grader.finder import find_program
from grader.model.tree import Tree

EXPECTED = "assignment-2015-1/make_maze.py"
ASSIGNMENT = Assignment(program=EXPECTED, checks=())
CODE = b"import sys\nprint(sys.argv)\n"


def find(files, ignore_folders=False):
    return find_program(ASSIGNMENT, Tree(files), ignore_folders=ignore_folders)


@pytest.mark.parametrize(
    ("paths", "taken"),
    [
        (["old/make_maze.py", "Assignment-2015-1/make_maze.py"], "Assignment-2015-1/make_maze.py"),
        (["assignment-2015-1/main.py", "make_maze.py"], "make_maze.py"),
        (["assignment-2015-2/sort.py", "makemaze.py"], "makemaze.py"),
        (["assignment-2015-1/make_maze.py.txt"], "assignment-2015-1/make_maze.py.txt"),
        (["assignment-2015-1/test_maze.py", "assignment-2015-1/first.py"], "assignment-2015-1/first.py"),
    ],
)
def test_the_likeliest_candidate_is_taken(paths, taken):
    program = find(dict.fromkeys(paths, CODE))
    assert program.path == taken
    assert program.misplaced.text.startswith(f"Your program is at {taken}")


def test_work_on_other_assignments_is_not_taken():
    assert isinstance(
        find({"assignment-2015-2/sort.py": CODE, "assignment-2015-1": b"\n", "maze.txt": b""}), Failure
    )


def test_without_folders_the_name_alone_counts():
    assert find({"make_maze.py": CODE}, ignore_folders=True).misplaced is None
    assert find({"maze.py": CODE}, ignore_folders=True).misplaced.cause == "wrong-name"


def test_an_uploads_only_file_is_tried_whatever_its_name():
    files = {"p1234.py": b"print(1)", "report.pdf": b""}
    program = find(files, ignore_folders=True)
    assert (program.path, program.doubt.code) == ("p1234.py", "program.guessed")
    assert isinstance(find(files), Failure)
    assert isinstance(find(files | {"work.rar": b""}, ignore_folders=True), Failure)


def test_a_link_inside_the_repository_is_the_program():
    tree = Tree({"src/make_maze.py": CODE}, links={"assignment-2015-1": "src"})
    assert find_program(ASSIGNMENT, tree).misplaced is None


@pytest.mark.parametrize(
    ("expected", "path", "is_taken"),
    [
        ("hw2/count_paths.py", "hw1/double.py", False),
        ("hw2/count_paths.py", "hw1/paths.py", False),
        ("hw2/count_paths.py", "count_words.py", False),
        ("hw2/main.py", "hw1/main.py", False),
        ("week-02/solution.py", "week-01/solution.py", False),
        ("hw2.py", "hw1.py", False),
        ("part_b.py", "part_a.py", False),
        ("src/sort.py", "src/search.py", False),
        ("hw2/count_paths.py", "hw1/count_paths.py", True),
        ("hw2/count_paths.py", "HW02/CountPaths.py", True),
        ("hw2/count_paths.py", "hw2/answer.py", True),
        ("hw2/count_paths.py", "count_path.py", True),
        ("hw2/main.py", "main.py", True),
        ("hw2/main.py", "homework2/main.py", True),
        ("hw2.py", "work/hw2.py", True),
    ],
)
def test_only_good_evidence_makes_a_file_this_weeks_work(expected, path, is_taken):
    found = find_program(Assignment(program=expected, checks=()), Tree({path: CODE + b"counter = count = 0"}))
    assert isinstance(found, Failure) != is_taken


def choose(files, program="hw/main.py", language=("python", "c", "cpp", "java")):
    return find_program(Assignment(program=program, toolchain=Toolchain(language), checks=()), Tree(files))


@pytest.mark.parametrize("program", ["hw/main.py", "hw/main", "hw/Main.java"])
@pytest.mark.parametrize(
    ("path", "language"), [("hw/main.py", "python"), ("hw/main.cc", "cpp"), ("hw/Main.java", "java")]
)
def test_with_a_choice_the_ending_tells_the_language(program, path, language):
    found = choose({path: CODE, "hw/main.rs": CODE * 2}, program)
    assert (found.path, found.toolchain.language, found.misplaced) == (path, language, None)


def test_of_starters_in_several_languages_the_longest_is_graded():
    found = choose({"hw/main.py": b"# to do\n", "hw/main.c": CODE})
    assert (found.path, found.rivals) == ("hw/main.c", ("hw/main.py",))


def test_a_misplaced_program_belongs_at_its_own_languages_place():
    found = choose({"main.c": CODE})
    assert found.toolchain.language == "c"
    assert found.misplaced.text == "Your program is at main.c, but it belongs at hw/main.c."


def test_a_language_that_is_not_allowed_is_no_program():
    assert (
        choose({"hw/main.rs": CODE}, language=("python", "c")).text
        == "It belongs at hw/main.py or hw/main.c."
    )


def test_an_unknown_language_is_the_instructors_mistake():
    with pytest.raises(InputError, match="no language 'go'"):
        choose({}, language="go")
