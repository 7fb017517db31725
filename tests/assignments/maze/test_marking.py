"""From cases to a mark."""

import pytest

from grader.course.settings import AddedCase
from grader.errors import InputError
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from tests.maze_support import PROGRAM, RIGHT, SAMPLES, check_of, failed, graded, plan_for, sample, varied

TEXT = "not sys.argv[4].isdigit()"
ONE_CHECK_EACH = {
    "crash at one size": (varied(before_search="assert n != 13"), {"runs": "crash"}),
    "crash on a size that has text cases too": (varied(before_search="assert n != 7"), {"runs": "crash"}),
    "wrong only on text": (
        varied(before_writing=f"if {TEXT}: links.pop()"),
        {"text-seed": "one-link-missing"},
    ),
    "hashes only text": (
        varied(before_search=f"if {TEXT}: random.seed(hash(sys.argv[4]))"),
        {"text-seed": "hash-dependent"},
    ),
    "two different crashes": (
        varied(before_search="int(sys.argv[4])\nint('x' * (n == 30) or 0)"),
        {"runs": "crash", "text-seed": "crash"},
    ),
    "no file at n = 1": (varied(before_writing="if n == 1: sys.exit()"), {"single-cell": "no-file"}),
    "text at n = 1": (
        varied(before_writing="if n == 1: links = [(start, start)]"),
        {"single-cell": "not-empty"},
    ),
    "unseeded at 0": (
        varied(before_search="if sys.argv[4] == '0': random.seed()"),
        {"repeatable": "not-repeatable"},
    ),
    "one fixed seed": (varied(before_search="random.seed(1)"), {"seed-matters": "seed-ignored"}),
    "a part of a text seed": (
        varied(before_search=f"if {TEXT}: random.seed(sys.argv[4][:12])"),
        {"seed-matters": "part-of-seed"},
    ),
    "the low bits of the seed": (
        varied(before_search=f"if not {TEXT}: random.seed(int(sys.argv[4]) % 2**24)"),
        {"seed-matters": "part-of-seed"},
    ),
    "one fixed name": (RIGHT.replace("sys.argv[5]", '"maze.txt"'), {"output-file": "wrong-name"}),
    "exits with 1": (RIGHT + "sys.exit(1)\n", {"runs": "crash"}),
    "prints instead": (
        RIGHT.replace('open(sys.argv[5], "w")', "sys.stdout"),
        {"output-file": "printed-instead"},
    ),
}


@pytest.mark.parametrize(("source", "expected"), ONE_CHECK_EACH.values(), ids=ONE_CHECK_EACH)
def test_a_fault_counts_against_its_own_check_alone(source, expected):
    assert failed(graded(source)) == expected


@pytest.mark.parametrize(
    ("content", "first"),
    [("", "edge-count"), ("junk\n" * 999, "format"), ("(0, 0), (0, 1)\n", "edge-count")],
    ids=["empty", "junk", "one link"],
)
def test_nothing_is_earned_by_being_vacuously_right(content, first):
    result = graded(f"import sys; open(sys.argv[5], 'w').write({content!r})")
    assert result.score == 8 + 10 + 4
    assert result.failures[0].id == first


def test_a_committed_maze_is_not_taken_for_output_and_does_not_get_in_the_way():
    stale = {
        f"assignment-2015-1/{name}": "(0, 0), (0, 1)\n" for name in ("maze.txt", "maze_10x10.txt", "log.txt")
    }
    assert failed(graded({PROGRAM: "", **stale})) == {"output-file": "no-file"}
    appends = varied(before_search="open('log.txt', 'w').write('x')").replace('5], "w"', '5], "a"')
    assert graded({PROGRAM: appends, **stale}).score == 100


def test_output_beside_the_program_is_fine():
    source = "import pathlib\n" + RIGHT.replace(
        "sys.argv[5]", "pathlib.Path(__file__).resolve().parent / sys.argv[5]"
    )
    assert graded(source).score == 100


def test_a_link_in_place_of_the_output_is_not_followed():
    source = "import os, sys; os.symlink(__file__, sys.argv[5])"
    assert failed(graded(source)) == {"output-file": "not-a-file"}


def test_a_fault_only_when_x_exceeds_y_from_size_5_is_reported_at_5():
    source = varied(before_writing="if start[0] > start[1] and n >= 5: links.pop()")
    for seed in (0, 1):
        assert check_of(graded(source, examples=100, seed=seed), "connected").command.split()[2:5] == [
            "5",
            "1",
            "0",
        ]


def test_generated_cases_find_what_the_fixed_ones_miss_and_so_can_an_added_case():
    source = varied(before_writing="if n == 17: links.pop()")
    assert graded(source).score == 100
    assert graded(source, examples=100).score == 78
    assert graded(source, case=(AddedCase(("17", "3", "4", "9")),)).score == 78


def test_a_fault_of_the_grid_that_only_a_text_case_meets_is_not_blamed_on_the_text():
    cases = plan_for(examples=100).cases
    numeric = {case.args[:3] for case in cases if not case.family}
    grid = next(
        case.args[:3] for case in cases if case.family == "text-seed" and case.args[:3] not in numeric
    )
    source = varied(before_writing=f"if tuple(sys.argv[1:4]) == {grid}: links.pop()")
    assert set(failed(graded(source, examples=100))) == {"edge-count", "connected"}


def test_an_intermittent_fault_is_graded():
    result = graded(varied(before_writing="if n > 1 and random.SystemRandom().random() < 0.4: links.pop()"))
    assert result.status == "graded"
    assert {"edge-count", "connected"} <= set(failed(result))


def test_match_exact():
    identical, equivalent = graded(RIGHT, match="exact"), graded(sample("right/choice"), match="exact")
    assert (identical.score, identical.reference) == (100, "identical")
    assert (equivalent.score, equivalent.reference, failed(equivalent)) == (
        80,
        "equivalent",
        {"reference": "equivalent"},
    )
    assert "expected: " in check_of(equivalent, "reference").detail


def test_crlf_is_read_as_lf():
    assert graded(RIGHT.replace('"w"', '"w", newline="\\r\\n"'), match="exact").reference == "identical"


@pytest.mark.parametrize("name", ["right/sorted-lines", "right/windows-lines", "format/no-spaces"])
def test_other_bytes_than_the_references_are_no_reason_for_review(name, sample_result):
    assert not sample_result(SAMPLES / name).review


def test_weights():
    result = graded(sample("depth-first/breadth-first"), weights={"depth-first": 50, "location": 0})
    assert (result.score, result.max_score) == (72, 122)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"weights": {"depthfirst": 1}}, "no such check. It has depth-first"),
        ({"weights": {"reference": 5}}, "only with match"),
        ({"case": (AddedCase(("31", "0", "0", "1")),)}, "case 1: n must be from 1 to 30"),
        ({"examples": 10**6}, "at most 10,000"),
    ],
)
def test_settings_that_do_not_fit_the_assignment(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        plan_for(**settings)


def test_a_misplaced_program_can_be_a_zero():
    result = graded({"make_maze.py": RIGHT}, misplaced="zero")
    assert (result.status, result.score, set(failed(result))) == ("graded", 0, {"location"})


@pytest.mark.parametrize(
    ("source", "also"),
    [
        (
            varied(before_search=f"if {TEXT}: sys.exit()").replace("argv[5]", 'argv[5] + ".txt"'),
            {"output-file"},
        ),
        (varied(before_writing=f"links = [] if {TEXT} else links[:-1]"), {"edge-count", "connected"}),
    ],
    ids=["no file", "an empty file"],
)
def test_no_maze_on_text_seeds_is_not_excused_by_another_fault(source, also):
    assert set(failed(graded(source))) == {"text-seed", *also}


def test_a_log_is_neither_taken_for_the_maze_nor_hides_it():
    assert failed(graded("open('debug.log', 'w')")) == {"output-file": "no-file"}
    noisy = varied(before_search="open('debug.log', 'w').write('x' * 2**21 * (n == 30))")
    assert graded(noisy.replace("argv[5]", 'argv[5] + ".txt"')).score == 96


def test_the_assignments_folder_may_be_a_link():
    tree = Tree({"src/make_maze.py": RIGHT.encode()}, links={"assignment-2015-1": "src"})
    assert grade_submission(plan_for(), tree).score == 100
