from functools import cache

import pytest

from grader.api import Pass, Program, Run, Tree, Trial
from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.cases import ADDED
from grader.assignments.labyrinth.obstacles import find_obstacle, was_asleep
from grader.judge.verdicts import Judge, judge_run, remarks, share_of
from grader.model.run import CUT_MARK
from grader.toolchains.endings import bad_ending
from grader.toolchains.languages.python import Python
from tests.labyrinth_support import plan

MIXED = Board((("12#", "99*", "000"),))
NINES, HAZARDS = Board.filled("9", 3, 1), Board.filled("*", 3, 1)


@cache
def _plan(match="any"):
    return plan(match=match)


def causes(board, final, *, outcome="Outcome: won", items=0, hazards=0, unvisited=0, **ending):
    printed = f"{outcome}\nSteps: 0\nItems: {items}\nHazards: {hazards}\nCells visited: 0\n"
    printed += f"Cells not visited: {unvisited}\n"
    run = Run(stdout=printed.encode(), files={OUTPUT: final.replace("/", "\n").encode()}, **ending)
    the_plan, case = _plan(), board.case(family=ADDED)
    crash = bad_ending(Python(Program("main.py"), Tree({})), case, run, the_plan.settings.limits)
    trial = judge_run(the_plan.assignment, case, run, crash)
    found = {check.id: Judge.of(the_plan).failures(check, [trial]) for check in the_plan.assignment.checks}
    return {check: failures[0].cause for check, failures in found.items() if failures}


@pytest.mark.parametrize(
    ("final", "cause"),
    [
        ("12#/99*", "wrong-shape"),
        ("12#/99*/0 0", "wrong-shape"),
        ("120/99*/000", "terrain-changed"),
        ("*2#/99*/000", "terrain-changed"),
        ("22#/99*/000", "digit-rose"),
        ("12#/10 9 */000", "digit-rose"),
        ("12#/99*/-1 0 0", "digit-below-zero"),
    ],
)
def test_a_fault_in_the_matrices_breaks_that_law_alone(final, cause):
    assert causes(MIXED, final) == {"matrices": cause}


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        ({}, {}),
        ({"items": 21}, {}),  # his last steps may be unsaved
        ({"items": 6}, {"items": "items-differ"}),
        ({"items": 22}, {"items": "too-many-items"}),
        ({"items": 3, "hazards": 11}, {"items": "items-differ"}),
        ({"hazards": 11}, {}),
        ({"hazards": 12}, {"hazards": "too-many-hazards"}),
        ({"hazards": -1}, {"hazards": "impossible-hazards"}),
        ({"hazards": 10, "outcome": "GAME OVER"}, {}),
        ({"hazards": 9, "outcome": "GAME OVER"}, {"hazards": "early-death"}),
        ({"hazards": 9, "outcome": "VITORIA\nGAME OVER"}, {}),
        ({"unvisited": 7}, {}),
        ({"unvisited": 8}, {"unvisited": "too-many-unvisited"}),
        ({"hazards": 10, "outcome": "GAME OVER", "exit_code": 1}, {}),
        ({"exit_code": 1}, {}),
        ({"hazards": 10, "outcome": "GAME OVER", "exit_code": -11}, {"runs": "crash"}),
        ({"limit": "cpu-limit"}, {"runs": "cpu-limit"}),
    ],
)
def test_each_law_at_its_boundary(reported, expected):
    assert causes(MIXED, "02#/93*/000", **{"items": 7} | reported) == expected


def test_the_forcing_boards():
    assert causes(NINES, "999/989/999", items=1) == {}
    assert causes(NINES, "999/999/999") == {"takes-items": "no-items"}
    assert causes(NINES, "999/999/999", items=1) == {
        "items": "items-differ",
        "takes-items": "nothing-dropped",
    }
    assert causes(NINES, "999/989/999", items=1, hazards=1) == {"hazards": "impossible-hazards"}
    assert causes(HAZARDS, "***/***/***", hazards=1) == {}
    assert causes(HAZARDS, "***/***/***") == {"meets-hazards": "no-hazards"}
    assert causes(HAZARDS, "***/***/***", hazards=1, items=1) == {"items": "too-many-items"}


def verdicts(games):
    """Of games on two matrices, each given as what was printed and what was written."""
    board, the_plan = Board((("12#", "99*", "000"), ("*77", "7#7", "777"))), _plan()
    runs = [
        Run(stdout=printed.encode(), files={OUTPUT: text.replace("/", "\n").encode()})
        for printed, text in games
    ]
    trials = [judge_run(the_plan.assignment, board.case(), run, None) for run in runs]
    return Judge.of(the_plan).verdicts(trials, {"builds": Pass()})


def report(ending="", hazards=0):
    return f"{ending}\nSteps: 1\nItems: 1\nHazards: {hazards}\nUnexplored: 0\n"


def test_a_log_that_is_as_long_as_the_board_by_chance_is_no_fault():
    step = "12#/89*/000/"
    games = [(report(), step * 3)] * 5 + [(report(), step * 2)]
    assert isinstance(verdicts(games)["matrices"], Pass)


def test_words_that_end_every_game_are_no_death():
    final = "12#/89*/000/*77/7#7/777"
    early, unhurt, won = report("GAME OVER", 3), report("GAME OVER"), report("You won")
    assert isinstance(verdicts([(early, final), (unhurt, final)])["hazards"], Pass)
    assert verdicts([(early, final), (early, final)])["hazards"].needs_review
    assert not verdicts([(early, final), (won, final)])["hazards"].needs_review


def test_a_loop_that_prints_for_ever_is_not_taken_for_a_sleep():
    assert was_asleep(Run(stdout=b"Step 1\n", limit="wall-limit"))
    assert not was_asleep(Run(stdout=b"Step 1" + CUT_MARK + b"\nStep 99999\n", limit="wall-limit"))


HANG, CRASH = Run(limit="cpu-limit"), Run(exit_code=-11)
SLEEP, GIVES_UP = Run(stdout=b"Step 1\n", limit="wall-limit"), Run(stdout=b"Nothing to do\n")


def one_step(board, extra_items=0):
    """A lawful game, with no final matrices."""
    items, hazards = min(board.items, board.size) + extra_items, min(board.cells.count("*"), board.size)
    return Run(stdout=f"Steps: 9\nItems: {items}\nHazards: {hazards}\nUnexplored: 0\n".encode())


def played(run_on, match="any"):
    """On the fixed boards: the checks that lose points, those that wait, the reasons listed, the remarks."""
    the_plan, language = _plan(match), Python(Program("main.py"), Tree({}))
    runs = [(case, run_on(case.data) or one_step(case.data)) for case in the_plan.cases]
    trials = [
        judge_run(the_plan.assignment, case, run, bad_ending(language, case, run, the_plan.settings.limits))
        for case, run in runs
    ]
    found = Judge.of(the_plan).verdicts(trials, {"builds": Pass()})
    shares = {check: share_of(each) for check, each in found.items() if the_plan.points[check]}
    lost = {check for check, share in shares.items() if not isinstance(share, str) and share < 1}
    waiting = {check for check, share in shares.items() if share == "unjudged"}
    listed = {str(each.review) for each in found.values()} - {""}
    return lost, waiting, listed, tuple(map(str, remarks(trials, found)))


@pytest.mark.parametrize("run", [HANG, CRASH, SLEEP, GIVES_UP])
@pytest.mark.parametrize("oddity", ["one matrix", "no hazards", "no items"])
def test_trouble_on_boards_that_the_course_never_used_is_a_remark(oddity, run):
    lost, waiting, listed, (remark,) = played(lambda board: run if oddity in board.oddities else None)
    assert lost == waiting == listed == set()
    assert f"boards with {oddity}. " in remark


def test_trouble_on_other_boards_still_costs():
    assert played(lambda board: CRASH if board.count in (1, 5) else None)[:3] == ({"runs"}, set(), set())
    assert "runs" in played(lambda board: CRASH if board.count == 1 else None, match="exact")[0]


def test_a_game_that_is_played_on_several_matrices_obeys_the_laws_though_they_hold_no_items():
    assert played(lambda board: one_step(board, extra_items=not board.items))[0] == {"items"}


@pytest.mark.parametrize(
    "is_quick", [lambda board: False, lambda board: not board.items, lambda board: board.size == 3]
)
def test_a_sleeper_loses_nothing_whichever_games_it_finishes(is_quick):
    def run_on(board):
        took_nothing = Run(stdout=b"Steps: 1\nItems: 0\nHazards: 0\nUnexplored: 1\n")
        return took_nothing if is_quick(board) and len(set(board.cells)) > 1 else SLEEP

    lost, waiting, _, _ = played(run_on)
    assert not lost
    assert waiting >= {"runs", "items", "hazards", "unvisited", "takes-items", "meets-hazards"}


def test_a_report_that_a_long_log_crowded_out_is_not_held_against_the_program():
    cut = Run(files={OUTPUT: b"0 0 0" + CUT_MARK, "report.txt": CUT_MARK})
    assert played(lambda board: cut if board.count == 5 else None) == (set(), set(), set(), ())


def test_totals_that_some_games_plainly_lack_cost_points_and_list_nobody():
    assert played(lambda board: GIVES_UP if board.count == 5 else None)[:3] == ({"totals"}, set(), set())


def test_a_score_that_matches_the_matrices_elsewhere_is_surely_the_items():
    def game(score, left):
        printed = f"Luck: 3\nSteps: 1\nScore: {score}\nHazards: 0\nUnexplored: 0\n"
        return printed, f"12#/{left}9*/000/*77/7#7/777"

    wrong, right = game(1, 2), [game(taken, 9 - taken) for taken in (1, 2, 3)]
    assert "was taken for the total of items" in str(verdicts([wrong, right[0]])["items"].review)
    failure = verdicts([wrong, *right])["items"]
    assert (failure.cause, failure.review, failure.needs_review) == ("items-differ", "", False)


def test_a_mark_that_rests_on_odd_boards_alone_is_listed():
    lost, _, (reason,), _ = played(lambda board: None if board.oddity else CRASH)
    assert "runs" in lost
    assert "finished only boards that the course never used" in reason


def test_a_menu_is_quoted_line_by_line():
    trial = Trial(MIXED.case(family=ADDED), Run(stdout=b"Menu\n\n1 - Play\n2 - Quit\n"), answered=False)
    assert str(find_obstacle([trial]).detail) == "Its first lines:\nMenu\n1 - Play\n2 - Quit"
