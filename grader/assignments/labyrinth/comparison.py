"""Comparing a game with that of `labyrinth play --classic`."""

import hashlib
from collections.abc import Sequence

from grader.assignments.base import REFERENCE
from grader.assignments.differences import first_difference
from grader.assignments.interface import SKIP, Case, Failure, Judgement, check
from grader.assignments.kit import recorded_answers
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.totals import Totals
from grader.assignments.trials import Trial

_IDENTICAL, _EQUIVALENT, _DIFFERENT = "identical", "equivalent", "different"
_RULES = (
    "This course asks for the original's own walk: its rules, its order of directions, and glibc's rand() "
    "with srand(42) on entering each matrix."
)
_LAYOUT = "Write no header, a space after every cell, and a blank line after every matrix."

REMARKS = {
    _IDENTICAL: "Your games are the reference's, to the byte.",
    _EQUIVALENT: "Your games are the reference's, with the matrices laid out another way. That is allowed.",
    _DIFFERENT: "Your games differ from the reference's. That is allowed: the walk is yours to choose.",
}


def digest(totals: Totals, written: bytes) -> str:
    return hashlib.sha256(f"{totals}\n".encode() + written).hexdigest()


@check(0)
def reference(case: Case, game: Game) -> Judgement:
    """The games compared with the reference's"""
    if isinstance(game.totals, Failure) or isinstance(game.rows, Failure):
        return SKIP
    written = game.written.replace(b"\r\n", b"\n")
    if (digests := recorded_answers("labyrinth")) is not None:
        if case.name not in digests:
            return SKIP
        if digest(game.totals, written) == digests[case.name]:
            return None
        message = f"Your totals or your {OUTPUT} are not the reference's."
        return game.failure(_DIFFERENT, message, f"{_RULES} {_LAYOUT}")

    from grader.assignments.labyrinth.solutions.expected import classic_game

    totals, expected = classic_game(game.board)
    if game.totals.values != totals.values:
        return game.failure(_DIFFERENT, f"The reference's game ends otherwise: {totals}.", _RULES)
    if written == expected:
        return None
    number, lines = first_difference(
        *(text.decode(errors="replace").split("\n") for text in (expected, written))
    )
    if [cell for row in game.rows for cell in row] == expected.decode().split():
        message = f"The game is the reference's, but line {number} of {OUTPUT} is laid out another way."
        return Failure(message, _LAYOUT, _EQUIVALENT, lines)
    return Failure(f"Line {number} of {OUTPUT} is not the reference's.", _RULES, _DIFFERENT, lines)


def label(trials: Sequence[Trial]) -> str | None:
    """How near the furthest game came. None if there was none to compare."""
    findings = [trial.findings[REFERENCE] for trial in trials if REFERENCE in trial.findings]
    labels = {failure.cause if failure else _IDENTICAL for failure in findings}
    return next((each for each in (_DIFFERENT, _EQUIVALENT, _IDENTICAL) if each in labels), None)
