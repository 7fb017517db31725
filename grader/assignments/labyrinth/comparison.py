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
    joined,
    reason,
)
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.game import Game, digest
from grader.assignments.labyrinth.names import OUTCOMES
from grader.assignments.labyrinth.vocabulary import COUNTS, OUTCOME

_IDENTICAL, _EQUIVALENT, _DIFFERENT = "identical", "equivalent", "different"
_RULES, _LAYOUT = reason("labyrinth.hint-rules"), reason("labyrinth.hint-layout")
_MESSAGES = {
    _IDENTICAL: reason("labyrinth.identical"),
    _EQUIVALENT: reason("labyrinth.equivalent"),
    _DIFFERENT: reason("labyrinth.different"),
}


def compare(options: Options, trials: Sequence[Trial]) -> Judgement | list[Failure]:
    """The label is that of the game that differs most from the reference's."""
    digests = options.answers
    games = [t for t in trials if _is_comparable(t.reading) and (digests is None or t.case.name in digests)]
    if not games:
        return SKIP if options.exact else Skip(reason("labyrinth.not-compared", file=OUTPUT), excused=True)
    differences = [
        trial.shows(replace(failure, label=failure.cause))
        for trial in games
        if (failure := _difference(trial.case.name, trial.reading, digests))
    ]
    furthest = [each for each in differences if each.label == _DIFFERENT] or differences
    if furthest and options.exact:
        return furthest
    label = furthest[0].cause if furthest else _IDENTICAL
    return Pass(_MESSAGES[label], label=label)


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
        return game.failure(
            _DIFFERENT, reason("labyrinth.not-identical", file=OUTPUT), joined(_RULES, _LAYOUT)
        )

    from grader.assignments.labyrinth.solutions import classic_game

    totals, expected = classic_game(game.board)
    if game.totals.values != totals:
        counts = {name: totals[name] for name in COUNTS}
        message = reason("labyrinth.ends-otherwise", outcome=OUTCOMES[str(totals[OUTCOME])], **counts)
        return game.failure(_DIFFERENT, message, _RULES)
    if written == expected:
        return None
    ours, theirs = (text.decode(errors="replace").split("\n") for text in (expected, written))
    number, lines = first_difference(ours, theirs)
    if game.final and [after for _, after in game.final.cells] == expected.decode().split():
        message = reason("labyrinth.laid-out-otherwise", line=number, file=OUTPUT)
        return Failure(message, _LAYOUT, _EQUIVALENT, lines)
    return Failure(reason("labyrinth.line-differs", line=number, file=OUTPUT), _RULES, _DIFFERENT, lines)
