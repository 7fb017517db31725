"""Programs that may well be right, but that the grader cannot play: menus, sleeps and compiled-in sizes."""

import re
from collections.abc import Sequence

from grader.api import Failure, Reason, Run, Trial, Words, reason
from grader.assignments.labyrinth.board import INPUT, WALL
from grader.assignments.labyrinth.cases import COURSE, is_odd
from grader.assignments.labyrinth.finder import USAGE
from grader.assignments.labyrinth.game import UNSURE, Game
from grader.assignments.labyrinth.transcript import plain_text
from grader.assignments.labyrinth.vocabulary import ITEMS, UNVISITED
from grader.text import one_line

_CHOICE = r"\W{0,12}(?:[a-z]+ ){0,1}%d\b\W*[a-z]{3}[^\n:=]*"
_MENU = re.compile(rf"^{_CHOICE % 1}\s+{_CHOICE % 2}$|\bmenu\b|\b(?:opcao|option)\b", re.I | re.MULTILINE)
_OPENINGS_READ, _OPENING_BYTES, _LINES_SHOWN = 20, 3000, 15
_FEWEST_WRONG, _MOST = 3, 0.7


def find_obstacle(played: Sequence[Trial]) -> Failure | None:
    trials = [trial for trial in played if not is_odd(trial.case)]
    if not any(map(_went_wrong, trials)) and not any(map(_takes_too_much, played)):
        return None
    return _menu(trials) or _own_board(played) or _never_ends(trials, played) or _one_size(trials)


def was_asleep(run: Run) -> bool:
    """Whether it idled until the time limit. An endless printing loop can too, but its output is cut."""
    return run.limit == "wall-limit" and run.tail == run.stdout


def long_wait(trial: Trial) -> Failure:
    return _question(trial, "long-wait", reason("labyrinth.long-wait"))


def _menu(trials: Sequence[Trial]) -> Failure | None:
    for trial in trials[:_OPENINGS_READ]:
        if _MENU.search(_opening(trial)):
            return _question(trial, "menu", reason("labyrinth.menu"), USAGE)
    return None


def _own_board(trials: Sequence[Trial]) -> Failure | None:
    for trial in filter(_takes_too_much, trials):
        written = trial.run.files.get(INPUT, b"")
        if written.count(WALL.encode()) > trial.case.data.cells.count(WALL):
            return _question(trial, "own-board", reason("labyrinth.own-board", file=INPUT))
    return None


def _never_ends(trials: Sequence[Trial], played: Sequence[Trial]) -> Failure | None:
    """If no game ends, a person decides: a menu that keeps asking looks like any other endless loop."""
    stopped = [trial for trial in trials if trial.run.limit]
    if not stopped or any(trial.answered for trial in trials):
        return None
    if was_asleep(stopped[0].run):
        return long_wait(stopped[0])
    message = reason("labyrinth.all-hit-limits")
    if any(trial.run.exit_code < 0 and not trial.run.limit for trial in played):
        message = reason("labyrinth.crashes-and-limits")
    return _question(stopped[0], "no-game-ended", message, USAGE)


def _one_size(trials: Sequence[Trial]) -> Failure | None:
    for board in (trial.case.data for trial in trials if trial.case.family == COURSE):
        alike = [t for t in trials if (t.case.data.size, t.case.data.count) == (board.size, board.count)]
        smaller = [trial for trial in trials if trial.case.data.size < board.size]
        wrong = [trial for trial in smaller if _went_wrong(trial)]
        if len(wrong) >= max(_FEWEST_WRONG, _MOST * len(smaller)) and not any(map(_went_wrong, alike)):
            return _question(wrong[0], "fixed-size", reason("labyrinth.fixed-size", rows=board.size))
    return None


def _went_wrong(trial: Trial) -> bool:
    if not trial.answered:
        return True
    game: Game = trial.reading
    unvisited = game.totals.counts.get(UNVISITED)
    is_too_large = unvisited and min(unvisited.values) > len(game.board.cells)
    return bool(game.totals.missing or game.wrong_shape or is_too_large)


def _takes_too_much(trial: Trial) -> bool:
    """Whether it reports more items than the board holds, as it would if it played a board of its own."""
    return trial.answered and (trial.reading.reported(ITEMS) or 0) > trial.case.data.items


def _opening(trial: Trial) -> str:
    return plain_text(trial.run.stdout[:_OPENING_BYTES])


def _question(trial: Trial, cause: str, message: Reason, hint: Words = "") -> Failure:
    lines = [one_line(line) for line in _opening(trial).splitlines() if line.strip()][:_LINES_SHOWN]
    detail = (
        reason("labyrinth.first-lines", lines=tuple(lines)) if lines else reason("labyrinth.printed-nothing")
    )
    return trial.shows(Failure(message, hint, cause, detail, UNSURE, needs_review=True))
