"""Comparing games with those of `labyrinth play --classic`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.api import (
    SKIP,
    Case,
    Failure,
    Judgement,
    Options,
    Pass,
    RightOutput,
    Skip,
    Trial,
    first_difference,
)
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.game import Game, digest
from grader.assignments.labyrinth.totals import in_words

_IDENTICAL, _EQUIVALENT, _DIFFERENT = "identical", "equivalent", "different"
_RULES = (
    "This course asks for the original's own walk: its rules, its order of directions, and glibc's rand() "
    "with srand(42) on entering each matrix."
)
_LAYOUT = "Write no header, a space after every cell, and a blank line after every matrix."
_NOT_COMPARED = f"Only games with five totals, an outcome and {OUTPUT} are compared. None is required."

_REMARKS = {
    _IDENTICAL: "Your games are the reference's, to the byte.",
    _EQUIVALENT: "Your games are the reference's, with the matrices laid out another way. That is allowed.",
    _DIFFERENT: "Your games differ from the reference's. That is allowed: the walk is yours to choose.",
}


def compare(options: Options, trials: Sequence[Trial]) -> Judgement | list[Failure]:
    """The label is that of the game which came least near."""
    digests = options.answers
    games = [t for t in trials if _is_comparable(t.reading) and (digests is None or t.case.name in digests)]
    if not games:
        return SKIP if options.exact else Skip(_NOT_COMPARED, excused=True)
    differences = [
        trial.shows(replace(failure, label=failure.cause))
        for trial in games
        if (failure := _difference(trial.case.name, trial.reading, digests))
    ]
    furthest = [each for each in differences if each.label == _DIFFERENT] or differences
    if furthest and options.exact:
        return furthest
    label = furthest[0].cause if furthest else _IDENTICAL
    return Pass(_REMARKS[label], label=label)


def right_outputs(case: Case) -> list[RightOutput]:
    from grader.assignments.labyrinth.solutions import classic_game

    return [RightOutput(OUTPUT, classic_game(case.data)[1])]


def _is_comparable(game: Game) -> bool:
    return not game.missing_from_the_original and game.written is not None and game.shows_matrices


def _difference(name: str, game: Game, digests: Mapping[str, str] | None) -> Failure | None:
    written = (game.written or b"").replace(b"\r\n", b"\n")
    if digests is not None:
        if digest(game.totals.values, written) == digests[name]:
            return None
        message = f"Your totals or your {OUTPUT} are not the reference's."
        return game.failure(_DIFFERENT, message, f"{_RULES} {_LAYOUT}")

    from grader.assignments.labyrinth.solutions import classic_game

    totals, expected = classic_game(game.board)
    if game.totals.values != totals:
        return game.failure(_DIFFERENT, f"The reference's game ends otherwise: {in_words(totals)}.", _RULES)
    if written == expected:
        return None
    ours, theirs = (text.decode(errors="replace").split("\n") for text in (expected, written))
    number, lines = first_difference(ours, theirs)
    if game.final and [after for _, after in game.final.cells] == expected.decode().split():
        message = f"The game is the reference's, but line {number} of {OUTPUT} is laid out another way."
        return Failure(message, _LAYOUT, _EQUIVALENT, lines)
    return Failure(f"Line {number} of {OUTPUT} is not the reference's.", _RULES, _DIFFERENT, lines)
