"""The checks that a program ends, and shows how its game went."""

from collections.abc import Sequence
from dataclasses import replace

from grader.api import SKIP, Failure, Judgement, Options, Pass, Skip, Trial, reason
from grader.assignments.labyrinth import finder, names
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.cases import is_odd
from grader.assignments.labyrinth.game import UNSURE, Game
from grader.assignments.labyrinth.habits import Habits
from grader.assignments.labyrinth.laws import at_no_cost, law
from grader.assignments.labyrinth.obstacles import find_obstacle, long_wait, was_asleep
from grader.assignments.labyrinth.vocabulary import ITEMS

_FOUND = reason("labyrinth.totals-found")
# Lines for a student to print. They are in the words that the grader reads, so they are never translated.
_EXAMPLES = {
    "steps": "Steps: 75",
    "items": "Items: 45",
    "hazards": "Hazards: 21",
    "visited": "Cells visited: 52",
    "unvisited": "Cells not visited: 340",
    "outcome": "Outcome: won (or died)",
}


def runs(options: Options, trials: Sequence[Trial]) -> Judgement | list[Failure]:
    if obstacle := find_obstacle(trials):
        return [obstacle]
    # The exercise leaves the exit status open, so it does not matter once the totals are out.
    bad = [t for t in trials if t.crash and not (t.answered and t.crash.variety.startswith("status"))]
    charged = [trial for trial in bad if options.exact or not is_odd(trial.case)]
    if bad and not charged:
        return at_no_cost([(trial, trial.crash) for trial in bad if trial.crash])
    failures = [
        long_wait(trial) if was_asleep(trial.run) else trial.shows(finder.explain_crash(trial.case, crash))
        for trial in charged
        if (crash := trial.crash)
    ]
    answered = [trial for trial in trials if trial.answered]
    if len(trials) == 1 or any(options.exact or not is_odd(trial.case) for trial in answered):
        return failures
    review = (
        reason("labyrinth.only-odd-boards-finished") if answered else reason("labyrinth.no-game-finished")
    )
    listed = [replace(each, review=review, variety=UNSURE) for each in failures]
    return failures if any(each.cause == "syntax-error" for each in failures) else listed


@law(5, reason("labyrinth.title-totals"))
def totals(game: Game, habits: Habits) -> Judgement:
    if not game.missing:
        return Pass(_FOUND, game.lines_read)
    if game.is_cut and habits.is_ever_complete:
        return SKIP
    missing = tuple(names.TOTALS[name] for name in game.missing)
    examples = "; ".join(_EXAMPLES[name] for name in game.missing)
    message = reason("labyrinth.totals-not-found", totals=missing, examples=examples)
    failure = game.for_a_person(Failure(message, cause="totals-not-found"))
    if not habits.is_understood(game):
        return failure
    lack = reason("labyrinth.some-games-lack-totals", totals=missing)
    if len(game.missing) == 1 and habits.is_ever_complete:  # perhaps "he met no hazard"
        return Pass(lack, failure.detail)
    # A total that no game shows also costs its laws. If that is much of the mark, a person makes sure.
    is_costly = not habits.is_ever_complete and (ITEMS in game.missing or len(game.missing) > 1)
    return replace(
        failure, cause="totals-missing", variety="", needs_review=False, review=lack if is_costly else ""
    )


@law(5, reason("labyrinth.title-output-file"), basic=True)
def output_file(game: Game, habits: Habits) -> Judgement:
    if game.shows_matrices:
        source = game.final.source if game.final else OUTPUT
        if source == OUTPUT:
            return None
        return Pass(reason("labyrinth.matrices-read-from", source=names.source(source)))
    if not game.exact and habits.shows_matrices:
        return SKIP
    return without_matrices(game, habits)


def without_matrices(game: Game, habits: Habits) -> Judgement:
    if game.exact:
        message = reason("labyrinth.matrices-not-found", file=OUTPUT)
        return game.for_a_person(Failure(message, cause="matrices-not-found"))
    if not habits.reported:
        return game.for_a_person(Failure(reason("labyrinth.nothing-found"), cause="totals-not-found"))
    return Skip(reason("labyrinth.matrices-not-required"), excused=True)
