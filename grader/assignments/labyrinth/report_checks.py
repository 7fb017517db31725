"""The checks that a program ends, and shows how its game went."""

from collections.abc import Sequence
from dataclasses import replace

from grader.api import SKIP, Failure, Judgement, Options, Pass, Skip, Trial
from grader.assignments.labyrinth import finder
from grader.assignments.labyrinth.board import OUTPUT
from grader.assignments.labyrinth.cases import is_odd
from grader.assignments.labyrinth.game import UNSURE, Game
from grader.assignments.labyrinth.habits import Habits
from grader.assignments.labyrinth.laws import at_no_cost, law
from grader.assignments.labyrinth.obstacles import find_obstacle, long_wait, was_asleep
from grader.assignments.labyrinth.vocabulary import ITEMS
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
    reason = "No game was finished, so no law was judged. The program may need an input of its own."
    if answered:
        reason = "It finished only boards that the course never used, so the laws were judged on those alone."
    listed = [replace(each, review=reason, variety=UNSURE) for each in failures]
    return failures if any(each.cause == "syntax-error" for each in failures) else listed


@law(5)
def totals(game: Game, habits: Habits) -> Judgement:
    """It reports the cells walked, items consumed, cells unexplored and hazards met"""
    if not game.missing:
        return Pass("The totals were found.", game.lines_read)
    if game.is_cut and habits.is_ever_complete:
        return SKIP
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
        return Pass(reason, failure.detail)
    # A total that no game shows also costs its laws. If that is much of the mark, a person makes sure.
    is_costly = not habits.is_ever_complete and (ITEMS in game.missing or len(game.missing) > 1)
    review = reason if is_costly else ""
    return replace(failure, cause="totals-missing", variety="", needs_review=False, review=review)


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
    return Skip(NO_MATRICES, excused=True)
