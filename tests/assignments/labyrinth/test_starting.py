import pytest

from grader.assignments.labyrinth.board import INPUT, Board
from grader.assignments.labyrinth.finder import find
from tests.labyrinth_support import failed, graded, sample
from tests.support import tree

READS = "open('dataset/input.data')"


@pytest.mark.parametrize(
    ("files", "path", "folder"),
    [
        ({"Makefile": "", "src/a.cpp": READS, "generate.py": READS}, "Makefile", ""),
        ({"a/Makefile": "", "a/sort.c": "", "b/makefile": "", "b/a.c": READS}, "b/makefile", "b"),
        ({"Makefile": "report.pdf:", "walk.py": READS}, "walk.py", ""),
        ({"board.py": READS, "walk.py": "import board", "test_walk.py": ""}, "walk.py", ""),
        ({"src/main.py": READS}, "src/main.py", ""),
        ({"hw/code/walk.py": READS, "hw/dataset/input.data": ""}, "hw/code/walk.py", "hw"),
        ({"walk.c": READS}, "walk.c", ""),
    ],
)
def test_the_program_is_found(files, path, folder):
    program = find(tree(files), None)
    assert (program.path, program.folder) == (path, folder)


TWO_MATRICES = Board((("12#", "34*", "#56"), ("201", "13*", "0#2")))
PLAIN = TWO_MATRICES.text


def given_to(own_input):
    program = find(tree({"main.py": READS, INPUT: own_input}), None)
    return program.adapt(TWO_MATRICES.case()).files[INPUT]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN + "\n\n",
        PLAIN.replace("\n", " \r\n"),
        PLAIN.replace("\n\n", "\n"),
        PLAIN.replace("3 3 2\n", "3 3\n\n"),
        "3 3 2\n" + PLAIN[6:].replace(" ", "\t"),
        "3 3 2\n" + PLAIN[6:].replace(" ", ""),
    ],
)
def test_a_board_is_written_like_the_students_own(text):
    assert given_to(text.replace("4", "7")) == text


@pytest.mark.parametrize("own_input", ["", "to do", "9 9 9\n1 2\n", "3 3 1" + " " * 10_000])
def test_an_own_input_that_is_no_board_is_not_copied(own_input):
    assert given_to(own_input) == PLAIN


def test_a_repository_without_code_is_no_submission():
    assert graded({"README.md": "soon"}).status == "no-submission"


def test_a_start_that_could_not_be_typed_in_needs_review():
    assert graded({"main.py": "row = input()\nint(row)\n"}).cause == "start-not-read"


@pytest.mark.parametrize("recipe", ["./app", "-@./app", "@./app; echo done", "@./app || true"])
def test_a_crash_is_seen_whatever_make_exits_with(recipe):
    makefile = f"app: a.c\n\tgcc a.c -o app\nrun:\n\t{recipe}\n"
    result = graded({"Makefile": makefile, "a.c": "int main(void) { return *(volatile int *)0; }"})
    assert failed(result)["runs"].message == "Your program was ended by the signal SIGSEGV."


def with_run_target(lines):
    return graded(sample("right/four-ways-c") | {"Makefile": f"app: main.c\n\tgcc main.c -o app\n{lines}"})


def test_a_harmless_error_in_the_recipe_costs_nothing():
    assert with_run_target("run:\n\t-rm old.log\n\t./app\n").score == 100


@pytest.mark.parametrize(
    "makefile",
    [
        # A game that compiled again would find the marker, and fail.
        ".PHONY: all\nall:\n\ttest ! -e built\n\tgcc main.c -o app\n\ttouch built\nrun: all\n\t./app\n",
        "all:\n\tgcc main.c -o app\nclean:\n\trm app\nrun: clean all\n\t./app\n",
    ],
)
def test_run_builds_again_only_if_it_must(makefile):
    assert graded(sample("right/four-ways-c") | {"Makefile": makefile}).score == 100


def test_a_missing_run_target_needs_review():
    result = with_run_target("")
    assert (result.status, result.cause) == ("needs-review", "no-run-target")


def test_running_something_that_was_not_built():
    failure = failed(with_run_target("run:\n\t./a.out\n"))["runs"]
    assert failure.message == "`make run` starts ./a.out, which is not there."
