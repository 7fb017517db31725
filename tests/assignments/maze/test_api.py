import pytest
from hypothesis import given

from grader.assignments.maze import api
from grader.assignments.maze.solutions import reference_output

PATH = "(0, 0), (1, 0)\n(1, 0), (1, 1)\n(1, 1), (0, 1)\n"


@given(api.arguments(smallest=1, largest=12))
def test_the_references_mazes_have_no_faults(arguments):
    assert api.faults(reference_output(arguments), arguments.n, arguments.start) == {}


@pytest.mark.parametrize(
    ("text", "start", "checks"),
    [
        (PATH, (0, 0), []),
        (PATH, (1, 0), ["depth-first"]),
        (PATH.replace(" ", ""), (0, 0), ["format"]),
        (PATH.replace("(1, 1), (0, 1)", "(1, 0), (0, 1)"), (0, 0), ["adjacent"]),
        ("", (0, 0), ["edge-count", "connected"]),
    ],
)
def test_faults_are_named_by_check(text, start, checks):
    assert list(api.faults(text, 2, start)) == checks


def test_a_fault_is_said_in_words():
    assert api.faults("", 2, (0, 0))["edge-count"] == "A 2 by 2 maze has 3 links, but yours has 0."


@pytest.mark.parametrize(("n", "start"), [(2, (2, 0)), (0, (0, 0)), (224, (0, 0))])
def test_refuses_what_it_cannot_judge(n, start):
    with pytest.raises(ValueError, match="grid"):
        api.faults("", n, start)


def test_a_size_has_the_article_that_is_said():
    said = [api.faults("", n, (0, 0))["edge-count"].partition(" by")[0] for n in (8, 11, 12, 18, 80, 110)]
    assert said == ["An 8", "An 11", "A 12", "An 18", "An 80", "A 110"]
