"""Turning a law about one game into a check on all games, and judging a total that may be misread."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.api import (
    SKIP,
    Check,
    Failure,
    Judgement,
    Pass,
    Skip,
    Trial,
    Words,
    check,
    joined,
    reason,
    stacked,
)
from grader.assignments.labyrinth import names
from grader.assignments.labyrinth.board import INPUT, ODDITIES
from grader.assignments.labyrinth.cases import COURSE, is_odd
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.habits import Habits
from grader.assignments.labyrinth.obstacles import find_obstacle
from grader.assignments.labyrinth.vocabulary import ITEMS, Strength
from grader.text import one_line

Law = Callable[[Game, Habits], Judgement]

TOO_FEW = "too few"  # the variety of a total that is lower than the matrices show


@check(0, reason("labyrinth.title-playable"), many=True, crashes=True)
def playable(trials: Sequence[Trial]) -> Judgement:
    return find_obstacle(trials)


def law(
    points: float, title: Words, *, needs: Sequence[Check] = (), basic: bool = False
) -> Callable[[Law], Check]:
    """Like `check`, for a function that judges one game in the light of the program's habits."""

    def make(judge_game: Law) -> Check:
        def judge(played: Sequence[Trial]) -> Judgement | list[Failure]:
            # Crashes are charged to `runs`. Here they only help to show an obstacle.
            trials = [trial for trial in played if trial.answered]
            if not trials or find_obstacle(played):
                return SKIP
            habits = Habits.of([trial.reading for trial in trials])
            judgements = [judge_game(game, habits) for game in habits.games]
            return _conclude(list(zip(trials, judgements, strict=True)))

        judge.__name__ = judge_game.__name__
        return check(points, title, needs=(playable, *needs), basic=basic, many=True, crashes=True)(judge)

    return make


def _conclude(made: Sequence[tuple[Trial, Judgement]]) -> Judgement | list[Failure]:
    """One verdict from those on each game. A fault that only odd boards show costs nothing."""
    found = [(trial, each) for trial, each in made if isinstance(each, Failure)]
    usual = [each for trial, each in made if not _is_on_odd_board(trial, each)]
    if any(each is None or isinstance(each, Pass) for each in usual):
        # Keep the faults that usual boards show. An odd board may still be the example, if it is smaller.
        kinds = {each.kind for each in usual if isinstance(each, Failure)}
        if found and not kinds:
            return at_no_cost(found)
        found = [(trial, each) for trial, each in found if each.kind in kinds]
    # The course's boards are played first, but a smaller one makes a better example.
    elsewhere = {each.kind for trial, each in found if trial.case.family != COURSE}
    failures = [t.shows(each) for t, each in found if t.case.family != COURSE or each.kind not in elsewhere]
    return failures or max((each for _, each in made), key=_worth_saying)


def _is_on_odd_board(trial: Trial, judgement: Judgement) -> bool:
    """Whether a fault here is excused because the course never used such a board.

    A board of one matrix always is. Any other odd board is only if the program did not get through the game.
    """
    game: Game = trial.reading
    if game.exact or not is_odd(trial.case):
        return False
    is_unplayed = isinstance(judgement, Failure) and (judgement.needs_review or bool(game.missing))
    return game.board.count == 1 or is_unplayed


def at_no_cost(found: Sequence[tuple[Trial, Failure]]) -> Pass:
    """A pass for a program that fails only on odd boards, with a remark on what those have in common."""
    oddities = [trial.case.data.oddities for trial, _ in found]
    kinds = names.oddities(each for each in ODDITIES if all(each in own for own in oddities))
    if not kinds:
        kinds = (
            reason("labyrinth.any-oddity", oddities=names.oddities(sorted({own[0] for own in oddities}))),
        )
    trial, failure = min(found, key=lambda each: each[0].case.bulk)
    detail = stacked(failure.detail, f"{INPUT}:\n{trial.case.data.text}")
    return Pass(failure.words, detail, remark=reason("labyrinth.wrong-on-odd-boards", oddities=kinds))


def _worth_saying(judgement: Judgement) -> tuple[bool, bool, bool]:
    if judgement is None:
        return True, False, False
    return isinstance(judgement, Pass), bool(judgement.review), bool(judgement.message)


def without_total(total: str, game: Game, habits: Habits) -> Judgement:
    """The verdict on a law that needs a total which this game does not show."""
    if total in habits.reported:
        return SKIP
    if habits.is_always_understood:
        return Skip(reason("labyrinth.total-not-reported", total=names.TOTALS[total]))
    message = reason("labyrinth.total-not-found", total=names.TOTALS[total])
    return game.for_a_person(Failure(message, cause="totals-not-found"))


def judge_total(total: str, game: Game, habits: Habits, fault: Callable[[int], Failure | None]) -> Judgement:
    """A total fails only if no reading of it obeys the law, and its label leaves no doubt."""
    if total not in game.totals.counts:
        return without_total(total, game, habits)
    count = game.totals.counts[total]
    failure = fault(count.value)
    is_broken = failure is not None and all(map(fault, count.values))
    if count.rival:
        rivalry = reason("labyrinth.rival-counts", total=names.TOTALS[total])
        is_rival_broken = all(map(fault, count.rival.values))
        if not is_broken:  # if both obey the law, it does not matter which is meant
            return Pass(rivalry, game.lines_read, review=rivalry if is_rival_broken else "")
        if not is_rival_broken:
            return game.for_a_person(Failure(rivalry, reason("labyrinth.hint-name-counts"), "rival-counts"))
    if failure is None or not is_broken:
        return None
    if failure.needs_review or (total == ITEMS and habits.has_proven_items):
        return failure
    guess = reason("labyrinth.line-guessed", line=one_line(count.lines[0], 60), total=names.TOTALS[total])
    # A "score" that is a little too low is still a count of items. One that is too high may be anything.
    if count.strength > Strength.VAGUE or (count.strength is Strength.VAGUE and failure.variety == TOO_FEW):
        return replace(failure, review=guess) if habits.reports_unread_numbers else failure
    return game.for_a_person(replace(failure, message=joined(failure.words, guess)))
