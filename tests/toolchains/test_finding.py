import pytest

from grader.api import Assignment, Failure
from grader.toolchains.finding import find_program
from grader.tree import Tree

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
