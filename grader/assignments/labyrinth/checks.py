"""The laws that every right program obeys, however it reads the exercise. The boy is its walker.

Where it is possible, one fault fails only one law.
"""

from dataclasses import replace
from functools import partial

from grader.api import SKIP, Failure, Judgement, Pass, Reason, Skip, joined, reason
from grader.assignments.labyrinth import names
from grader.assignments.labyrinth.board import HAZARD
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.habits import FORCED_BY, Habits
from grader.assignments.labyrinth.laws import TOO_FEW, judge_total, law, without_total
from grader.assignments.labyrinth.matrix_state import TERRAIN
from grader.assignments.labyrinth.report_checks import without_matrices
from grader.assignments.labyrinth.vocabulary import HAZARDS, ITEMS, UNVISITED

_FULL_LIFE, _BACKPACK = 10, 4
_TAKING, _LIFE = reason("labyrinth.hint-taking"), reason("labyrinth.hint-life")
_STANDS_STILL = Skip(reason("labyrinth.stands-still"))


@law(0, reason("labyrinth.title-takes-something"))
def takes_something(game: Game, habits: Habits) -> Judgement:
    """A boy who stands still breaks no law, and earns nothing by that."""
    if habits.lowers_digits:
        return None
    if game.reported(ITEMS) is None:
        return without_total(ITEMS, game, habits)
    if not any(habits.reported[ITEMS]) and not game.totals.counts[ITEMS].is_sure:
        return game.for_a_person(Failure(reason("labyrinth.items-always-zero"), cause="no-items"))
    return None if game.reported(ITEMS) and ITEMS not in habits.constants else _STANDS_STILL


@law(15, reason("labyrinth.title-matrices"), needs=[takes_something])
def matrices(game: Game, habits: Habits) -> Judgement:
    if game.wrong_shape:
        return game.failure("wrong-shape", game.wrong_shape, reason("labyrinth.hint-whole-rows"))
    if not game.final or not game.shows_matrices:
        return SKIP if habits.shows_matrices else without_matrices(game, habits)
    if not game.final.faults:
        return None
    index = game.final.faults[0]
    before, after = game.final.cells[index]
    cause, hint = _wrong_change(before, after)
    matrix, row, column = game.board.place(index)
    message = reason(
        "labyrinth.cell-changed",
        before=names.cell(before),
        after=after,
        row=row,
        column=column,
        matrix=matrix + 1,
    )
    failure = game.failure(cause, message, hint)
    return game.for_a_person(failure) if game.final.is_from_log else failure


def _wrong_change(before: str, after: str) -> tuple[str, Reason]:
    """The cause and the hint."""
    if before in TERRAIN or after in TERRAIN:
        return "terrain-changed", reason("labyrinth.hint-terrain")
    return ("digit-below-zero" if after.startswith("-") else "digit-rose"), _TAKING


@law(15, reason("labyrinth.title-items"), needs=[takes_something])
def items(game: Game, habits: Habits) -> Judgement:
    final = game.final
    if final and not final.is_from_log and any(final.cells[index][0].isdigit() for index in final.faults):
        return Skip(reason("labyrinth.digits-first"))
    judgement = judge_total(ITEMS, game, habits, partial(_wrong_items, game, habits))
    if judgement is None and final and not final.is_from_log:
        unsaved = min(game.totals.counts[ITEMS].values) - sum(final.drops)
        if unsaved > 0:
            return Pass(reason("labyrinth.last-steps-unsaved"))
    return judgement


def _wrong_items(game: Game, habits: Habits, taken: int) -> Failure | None:
    final = game.final
    if taken > game.board.items:
        message = reason("labyrinth.too-many-items", count=taken, held=game.board.items)
        return game.failure("too-many-items", message, _TAKING)
    if not final or final.is_from_log or taken == sum(final.drops):
        return None
    if final.explains(taken) and habits.lowers_digits and not game.exact:
        return None
    message = reason("labyrinth.items-differ", count=taken, fall=sum(final.drops))
    failure = game.failure("items-differ", message, joined(_TAKING, reason("labyrinth.hint-count-all-items")))
    if taken < sum(final.drops):
        return replace(failure, variety=TOO_FEW)
    return failure if final.is_the_output_file else game.for_a_person(failure)  # perhaps an older copy


@law(10, reason("labyrinth.title-hazards"), needs=[takes_something])
def hazards(game: Game, habits: Habits) -> Judgement:
    return judge_total(HAZARDS, game, habits, partial(_wrong_hazards, game, habits))


def _wrong_hazards(game: Game, habits: Habits, met: int) -> Failure | None:
    if met > (most := _FULL_LIFE + (taken := _most_taken(game)) // _BACKPACK):
        met_words = reason("labyrinth.count-of-hazards", count=met)
        message = reason("labyrinth.too-many-hazards", hazards=met_words, count=taken, most=most)
        return game.failure("too-many-hazards", message, joined(_LIFE, reason("labyrinth.hint-death")))
    if met < 0 or (met and HAZARD not in game.board.cells):
        message = reason("labyrinth.impossible-hazards", count=met, held=game.board.cells.count(HAZARD))
        return game.failure("impossible-hazards", message)
    if met >= _FULL_LIFE or not game.totals.says_died:
        return None
    failure = game.failure("early-death", reason("labyrinth.early-death", count=met, life=_FULL_LIFE), _LIFE)
    # "Game over" may be printed after every game, or as part of the rules. That is certain if it is always
    # there, even when he met no hazard.
    if habits.always_says_died and habits.dies_unhurt:
        return None
    return game.for_a_person(failure) if habits.always_says_died or habits.dies_unhurt else failure


def _most_taken(game: Game) -> int:
    """The most items that he can have taken, so that miscounting items does not fail `hazards` too."""
    count = game.totals.counts.get(ITEMS)
    if count is None or not count.is_sure:
        return game.board.items
    return max(*count.values, sum(game.drops))


@law(10, reason("labyrinth.title-unvisited"), needs=[takes_something])
def unvisited(game: Game, habits: Habits) -> Judgement:
    return judge_total(UNVISITED, game, habits, partial(_wrong_unvisited, game))


def _wrong_unvisited(game: Game, left: int) -> Failure | None:
    cells = len(game.board.cells)
    changed = len(game.drops) if game.final and not game.final.is_from_log else 0
    if left <= cells - changed:
        return None
    why = reason("labyrinth.board-has", cells=cells)
    if changed:
        why = reason("labyrinth.board-has-and-changed", cells=cells, changed=changed)
    message = reason("labyrinth.too-many-unvisited", count=left, most=cells - changed, why=why)
    return game.failure("too-many-unvisited", message)


@law(15, reason("labyrinth.title-takes-items"))
def takes_items(game: Game, habits: Habits) -> Judgement:
    if game.drops and game.reported(ITEMS) is None:
        return None
    judgement = _is_forced(ITEMS, game, habits)
    if judgement is not None or habits.lowers_digits:
        return judgement
    if game.final and game.final.is_the_output_file and game.board.is_all("9"):
        return game.failure("nothing-dropped", reason("labyrinth.nothing-dropped"))
    return None


@law(10, reason("labyrinth.title-meets-hazards"))
def meets_hazards(game: Game, habits: Habits) -> Judgement:
    return _is_forced(HAZARDS, game, habits)  # `items` checks that he takes nothing there


def _is_forced(total: str, game: Game, habits: Habits) -> Judgement:
    """On a board of only 9s, or only hazards, the total must be above 0.

    If the program finished no such board, a total above 0 on any other board will do.
    """
    reported, name = game.reported(total), names.TOTALS[total]
    if reported is None:
        return without_total(total, game, habits)
    if reported > 0 and total in habits.constants:
        return game.failure("constant", reason("labyrinth.constant", total=name, reported=reported))
    cell = FORCED_BY[total]
    if not game.board.is_all(cell):
        if habits.forced[total]:
            return SKIP
        return None if reported > 0 else Skip(reason("labyrinth.total-never-above-zero", total=name))
    if max(habits.forced[total]) > 0:
        return None
    message = reason("labyrinth.none-though-forced", cell=names.cell(cell), reported=reported, total=name)
    hint = _TAKING if total == ITEMS else reason("labyrinth.hint-meeting")
    failure = game.failure(f"no-{total}", message, hint)
    is_counted, is_sure = max(habits.reported[total]) > 0, game.totals.counts[total].is_sure
    if total == HAZARDS and is_counted and is_sure:
        return None  # with no item on his path, the game may be won before it starts
    return game.for_a_person(failure) if is_counted or not is_sure else failure
