"""From a law about one game to a check on all of them, and what to do when a total is in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.api import SKIP, Check, Failure, Judgement, Pass, Skip, Trial, check
from grader.assignments.labyrinth.board import INPUT
from grader.assignments.labyrinth.cases import COURSE
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.habits import Habits
from grader.assignments.labyrinth.obstacles import find_obstacle
from grader.assignments.labyrinth.vocabulary import Strength
from grader.text import one_line

Law = Callable[[Game, Habits], Judgement]

TOO_FEW = "too few"  # the variety of a total that is lower than the matrices show
_ONE_MATRIX_SHARE = 0.5


@check(0, many=True, crashes=True)
def playable(trials: Sequence[Trial]) -> Judgement:
    """The grader can play it"""
    return find_obstacle(trials)


def law(points: float, *, needs: Sequence[Check] = (), basic: bool = False) -> Callable[[Law], Check]:
    def make(judge_game: Law) -> Check:
        def judge(played: Sequence[Trial]) -> Judgement | list[Failure]:
            # Crashes are charged to `runs`. Here they only help to show an obstacle.
            trials = [trial for trial in played if trial.answered]
            if not trials or find_obstacle(played):
                return SKIP
            habits = Habits.of([trial.reading for trial in trials])
            judgements = [judge_game(game, habits) for game in habits.games]
            return _conclude(list(zip(trials, judgements, strict=True)))

        judge.__name__, judge.__doc__ = judge_game.__name__, judge_game.__doc__
        return check(points, needs=(playable, *needs), basic=basic, many=True, crashes=True)(judge)

    return make


def _conclude(made: Sequence[tuple[Trial, Judgement]]) -> Judgement | list[Failure]:
    found = [(trial, each) for trial, each in made if isinstance(each, Failure)]
    # The course's boards are played first, but a smaller one makes a better example.
    elsewhere = {each.kind for trial, each in found if trial.case.family != COURSE}
    failures = [t.shows(each) for t, each in found if t.case.family != COURSE or each.kind not in elsewhere]
    if not failures:
        return max((each for _, each in made), key=_worth_saying)
    on_several = [each for trial, each in made if trial.reading.board.count > 1 and not trial.reading.exact]
    is_right_on_several = any(each is None for each in on_several) and not any(
        isinstance(each, Failure) for each in on_several
    )
    first = failures[0]
    if not is_right_on_several or first.needs_review or first.trial is None:
        return failures
    return Pass(
        f"{first.text} This happened only on boards of one matrix, so it costs half of the points.",
        f"{first.detail}\n\n{INPUT}:\n{first.trial.reading.board.text}",
        share=_ONE_MATRIX_SHARE,
        review="Broke a law only on boards of one matrix, which the course never used.",
    )


def _worth_saying(judgement: Judgement) -> tuple[bool, bool, bool]:
    if judgement is None:
        return True, False, False
    return isinstance(judgement, Pass), bool(judgement.review), bool(judgement.message)


def without_total(total: str, game: Game, habits: Habits) -> Judgement:
    """For a law whose total this game does not show."""
    if total in habits.reported:
        return SKIP
    if habits.is_always_understood:
        return Skip(f"This is judged once your program reports the total of {total}.")
    return game.for_a_person(Failure(f"The total of {total} was not found.", cause="totals-not-found"))


def judge_total(total: str, game: Game, habits: Habits, fault: Callable[[int], Failure | None]) -> Judgement:
    """A total fails only if no reading of it obeys the law, and its label leaves no doubt."""
    if total not in game.totals.counts:
        return without_total(total, game, habits)
    count = game.totals.counts[total]
    rivalry = f"Your program shows two counts of {total}, and the grader cannot tell which is meant."
    failure = fault(count.value)
    if failure is None or not all(map(fault, count.values)):
        return Pass(rivalry, game.lines_read, review=rivalry) if count.rival else None
    if count.rival and not all(map(fault, count.rival.values)):
        return game.for_a_person(Failure(rivalry, "Name each count by what it counts.", "rival-counts"))
    if failure.needs_review:
        return failure
    guess = f"The line {one_line(count.lines[0], 60)!r} was taken for the total of {total}."
    if count.strength > Strength.VAGUE:
        return replace(failure, review=guess) if game.totals.has_unread_numbers else failure
    # A "score" that is a little too low is still a count of items. One that is too high may be anything.
    if count.strength is Strength.VAGUE and failure.variety == TOO_FEW:
        return replace(failure, review=guess)
    return game.for_a_person(replace(failure, message=f"{failure.text} {guess}"))
