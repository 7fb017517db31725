import pytest
from hypothesis import given, settings

from grader.api import Case, Options
from grader.assignments.labyrinth import cases
from grader.assignments.labyrinth.assignment import assignment
from grader.assignments.labyrinth.board import INPUT, Board
from grader.assignments.labyrinth.fairness import is_fair
from grader.assignments.labyrinth.smaller_boards import simpler
from grader.assignments.labyrinth.strategies import boards
from reference.simulator import play_text

LABYRINTH = assignment(Options(exact=True))


def added_again(case):
    return LABYRINTH.parse(Case(case.args, case.stdin, case.files))


def test_the_fixed_boards_are_fair():
    fixed = cases.LIKE_THE_COURSES | cases.ORDINARY | cases.FORCING
    assert [name for name, board in fixed.items() if not is_fair(board)] == []


def test_boards_like_the_courses_are_played_first():
    in_order = [case.name for case in sorted(LABYRINTH.cases, key=lambda case: case.bulk)]
    assert in_order[:4] == list(cases.LIKE_THE_COURSES)


@pytest.mark.parametrize(
    "rows",
    [
        "1111 1111 1111 1111",  # nothing to die of
        "1111 11*1 11## 11#1",  # a pocket
        "1111 11*1 111# 11#1",  # joined only diagonally
        "1111 1#*1 1111 1111",
        "#111 11*1 1111 1111",
    ],
)
def test_unfair_boards(rows):
    assert not is_fair(Board((tuple(rows.split()),)))


@settings(max_examples=40)
@given(boards())
def test_drawn_boards_are_fair_playable_and_can_be_saved(board):
    assert is_fair(board)
    assert play_text(board.text, board.start, max_steps=100_000).totals.outcome in ("won", "died")
    assert added_again(board.case()).data == board


def test_every_fixed_case_can_be_saved():
    assert list(map(added_again, LABYRINTH.cases)) == LABYRINTH.cases


def test_shrinking_ends_at_the_smallest_fair_board():
    board = cases.LIKE_THE_COURSES["the course's size"]
    while smaller := next(simpler(board), None):
        board = smaller
    assert sorted(board.cells) == ["*", *"0" * 8]


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("", "1 1", "must begin with"),
        ("3 4 1", "1 1", "square"),
        ("3 3 2/1 1 1/1 1 1/1 1 1", "1 1", "has 3 rows, but should have 6"),
        ("3 3 1/1 1 1/1 1/1 1 1", "1 1", "line 3 .* 2 cells"),
        ("3 3 1/1 1 1/1 1 1/1 10 1", "1 1", "line 4 .* '10'"),
        ("3 3/1 1 1/1 1 1/1 1 1", "1 3", "from 0 to 2"),
        ("3 3/1 1 1/1 1 1/1 1 1", "1 2", "last row or column"),
        ("3 3/1 1 1/1 # 1/1 1 1", "1 1", "the start is a wall in matrix 1"),
        ("3 3/1 1 #/1 1 #/# # 1", "1 1", "walls cut off"),
    ],
)
def test_a_bad_added_case_names_its_cause(text, start, cause):
    with pytest.raises(ValueError, match=cause):
        LABYRINTH.parse(Case(stdin=start, files={INPUT: text.replace("/", "\n")}))
