"""The checks that a program ends, and shows how its game went."""

from collections.abc import Sequence
from dataclasses import replace

from grader.api import SKIP, Failure, Judgement, Pass, Skip, Trial, check
from grader.assignments.labyrinth import starting
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.game import UNSURE, Game
from grader.assignments.labyrinth.habits import Habits
from grader.assignments.labyrinth.judging import law
from grader.assignments.labyrinth.obstacles import find_obstacle, long_wait, was_asleep
from grader.text import one_line

NO_MATRICES = (
    "No final matrices were found, and none are required. The mark is scaled over the laws that can be "
    "judged from the totals."
)

_EXAMPLES = {
    "steps": "Steps: 75",
    "items": "Items: 45",
    "hazards": "Hazards: 21",
    "visited": "Cells visited: 52",
    "unvisited": "Cells not visited: 340",
    "outcome": "Outcome: won (or died)",
}


@check(10, basic=True, many=True, crashes=True)
def runs(trials: Sequence[Trial]) -> list[Failure]:
    """It finishes without an error, inside the limits"""
    if obstacle := find_obstacle(trials):
        return [obstacle]
    failures = [
        long_wait(trial)
        if was_asleep(trial.run)
        else trial.shows(starting.explain_crash(trial.case, trial.crash))
        for trial in trials
        # The exercise leaves the exit status open, so it does not matter once the totals are out.
        if trial.crash and not (trial.answered and trial.crash.variety.startswith("status"))
    ]
    if len(trials) == 1 or any(trial.answered for trial in trials):
        return failures
    reason = "No game was finished, so no law was judged. The program may need an input of its own."
    listed = [replace(each, review=reason, variety=UNSURE) for each in failures]
    return failures if any(each.cause == "syntax-error" for each in failures) else listed


@law(5)
def totals(game: Game, habits: Habits) -> Judgement:
    """It reports the cells walked, items consumed, cells unexplored and hazards met"""
    if not game.missing:
        return Pass("The totals were found.", game.lines_read)
    failure = game.for_a_person(
        Failure(
            f"These could not be found in what your program printed or wrote: {', '.join(game.missing)}.",
            f"End every game with lines such as: {'; '.join(_EXAMPLES[name] for name in game.missing)}. "
            "For another wording, the instructor can add a pattern under [labels] in the settings.",
            "totals-not-found",
        )
    )
    if not habits.is_understood(game):
        return failure
    reason = f"Some games show no total of {' or '.join(game.missing)}."
    if len(game.missing) == 1 and habits.is_ever_complete:  # perhaps "he met no hazard"
        return Pass(reason, failure.detail, review=reason)
    return replace(failure, cause="totals-missing", variety="", needs_review=False, review=reason)


@law(5, basic=True)
def output_file(game: Game, habits: Habits) -> Judgement:
    """Its final matrices can be found"""
    if game.shows_matrices:
        source = game.final.source if game.final else OUTPUT
        return None if source == OUTPUT else Pass(f"They were read from {one_line(source)}.")
    if not game.exact and habits.shows_matrices:
        return SKIP
    return without_matrices(game, habits)


def without_matrices(game: Game, habits: Habits) -> Judgement:
    if game.exact:
        hint = f"When the game ends, write every matrix to {OUTPUT}: a row on each line, with spaces in it."
        return game.for_a_person(Failure(f"No matrices were found in {OUTPUT}.", hint, "matrices-not-found"))
    if not habits.reported:
        return game.for_a_person(Failure("Neither totals nor matrices were found.", cause="totals-not-found"))
    return Skip(NO_MATRICES, excused=True, review="No final matrices were found, so less was checked.")
