"""The laws that hold under every reading of the exercise. A fault is charged to one law where it can be."""

from dataclasses import replace
from functools import partial

from grader.api import SKIP, Failure, Judgement, Pass, Skip
from grader.assignments.labyrinth.board import HAZARD
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.habits import FORCED_BY, Habits
from grader.assignments.labyrinth.laws import TOO_FEW, judge_total, law, without_total
from grader.assignments.labyrinth.report_checks import without_matrices
from grader.assignments.labyrinth.snapshot import TERRAIN
from grader.assignments.labyrinth.vocabulary import HAZARDS, ITEMS, UNVISITED
from grader.text import counted

_FULL_LIFE, _BACKPACK = 10, 4
_TAKING = (
    "Entering a cell whose digit is above 0 lowers it by 1 and gives 1 item. A 0 stays, and gives nothing."
)
_LIFE = (
    "Life starts at 10 and carries over between matrices. A hazard takes 1, and every fourth item gives 1."
)
_MEETING = "He can walk on a *, and start on one. Each time counts as a hazard, and takes 1 life."
_STANDS_STILL = Skip("This is judged once he takes an item in some game.")


@law(0)
def takes_something(game: Game, habits: Habits) -> Judgement:
    """A boy who stands still breaks no law, and earns nothing by that."""
    if habits.lowers_digits:
        return None
    if game.reported(ITEMS) is None:
        return without_total(ITEMS, game, habits)
    if not any(habits.reported[ITEMS]) and not game.totals.counts[ITEMS].is_sure:
        return game.for_a_person(
            Failure("The number that was taken for the items is always 0.", "", "no-items")
        )
    return None if game.reported(ITEMS) and ITEMS not in habits.constants else _STANDS_STILL


@law(15, needs=[takes_something])
def matrices(game: Game, habits: Habits) -> Judgement:
    """The matrices keep their shape, walls and hazards, and digits never rise or go below 0"""
    if game.wrong_shape:
        return game.failure(
            "wrong-shape", game.wrong_shape, "Write every row of a matrix, with all its cells."
        )
    if not game.final or not game.shows_matrices:
        return SKIP if habits.shows_matrices else without_matrices(game, habits)
    if not game.final.faults:
        return None
    index = game.final.faults[0]
    before, after = game.final.cells[index]
    cause, hint = _wrong_change(before, after)
    message = f"The {TERRAIN.get(before, before)} at {game.board.place(index)} became {after}."
    failure = game.failure(cause, message, hint)
    return game.for_a_person(failure) if game.final.is_from_log else failure


def _wrong_change(before: str, after: str) -> tuple[str, str]:
    if before in TERRAIN or after in TERRAIN:
        return "terrain-changed", "Walls and hazards stay where they are, even once he has met them."
    return ("digit-below-zero" if after.startswith("-") else "digit-rose"), _TAKING


@law(15, needs=[takes_something])
def items(game: Game, habits: Habits) -> Judgement:
    """The items reported are in the input, and are those that left the matrices"""
    final = game.final
    if final and not final.is_from_log and any(final.cells[index][0].isdigit() for index in final.faults):
        return Skip("This is judged once the digits only fall, and stop at 0.")
    judgement = judge_total(ITEMS, game, habits, partial(_wrong_items, game, habits))
    if judgement is None and final and not final.is_from_log:
        unsaved = min(game.totals.counts[ITEMS].values) - sum(final.drops)
        if unsaved > 0:
            return Pass("Some games' last steps are not in the matrices that were saved. That is allowed.")
    return judgement


def _wrong_items(game: Game, habits: Habits, taken: int) -> Failure | None:
    reported, final = f"Your program reported {counted(taken, 'item')}", game.final
    if taken > game.board.items:
        return game.failure("too-many-items", f"{reported}, but the input holds {game.board.items}.", _TAKING)
    if not final or final.is_from_log or taken == sum(final.drops):
        return None
    if final.explains(taken) and habits.lowers_digits and not game.exact:
        return None
    failure = game.failure(
        "items-differ",
        f"{reported}, but the digits fell by {sum(final.drops)} in all.",
        f"{_TAKING} Count all items, not just the backpack's, and keep each matrix as he left it.",
    )
    if taken < sum(final.drops):
        return replace(failure, variety=TOO_FEW)
    return failure if final.is_the_output_file else game.for_a_person(failure)  # perhaps an older copy


@law(10, needs=[takes_something])
def hazards(game: Game, habits: Habits) -> Judgement:
    """He meets no more hazards than he has life for, and dies of no fewer than 10"""
    return judge_total(HAZARDS, game, habits, partial(_wrong_hazards, game, habits))


def _wrong_hazards(game: Game, habits: Habits, met: int) -> Failure | None:
    reported = f"Your program reported {counted(met, 'hazard')}"
    if met > (most := _FULL_LIFE + (taken := _most_taken(game)) // _BACKPACK):
        message = f"{reported}, but with {counted(taken, 'item')} he is dead after {most} at most."
        return game.failure("too-many-hazards", message, f"{_LIFE} At 0 the game ends at once.")
    if met < 0 or (met and HAZARD not in game.board.cells):
        message = f"{reported}, on a board with {game.board.cells.count(HAZARD)}."
        hint = "Start the count at 0, and add 1 for each * entered."
        return game.failure("impossible-hazards", message, hint)
    if met >= _FULL_LIFE or not game.totals.says_died:
        return None
    failure = game.failure(
        "early-death", f"{reported} and a death, which takes at least {_FULL_LIFE}.", _LIFE
    )
    # The words may end every game, or belong to the rules. They do if he "died" without meeting a hazard.
    if habits.always_says_died and habits.dies_unhurt:
        return None
    return game.for_a_person(failure) if habits.always_says_died or habits.dies_unhurt else failure


def _most_taken(game: Game) -> int:
    """A miscount of items is another law's business."""
    count = game.totals.counts.get(ITEMS)
    if count is None or not count.is_sure:
        return game.board.items
    return max(*count.values, sum(game.drops))


@law(10, needs=[takes_something])
def unvisited(game: Game, habits: Habits) -> Judgement:
    """The unexplored cells are on the board, and none of them changed"""
    return judge_total(UNVISITED, game, habits, partial(_wrong_unvisited, game))


def _wrong_unvisited(game: Game, left: int) -> Failure | None:
    cells = len(game.board.cells)
    changed = len(game.drops) if game.final and not game.final.is_from_log else 0
    if left <= cells - changed:
        return None
    return game.failure(
        "too-many-unvisited",
        f"Your program reported {counted(left, 'unvisited cell')}, but there can be {cells - changed} at "
        f"most: the board has {cells}" + f", and {changed} changed" * bool(changed) + ".",
        "Mark each cell as he enters it, in every matrix, and count the unmarked ones at the end.",
    )


@law(15)
def takes_items(game: Game, habits: Habits) -> Judgement:
    """With a 9 in every cell, he takes items"""
    if game.drops and game.reported(ITEMS) is None:
        return None
    judgement = _is_forced(ITEMS, game, habits)
    if judgement is not None or habits.lowers_digits:
        return judgement
    if game.final and game.final.is_the_output_file and game.board.is_all("9"):
        hint = "Write the matrices as they are when the game ends, not as they were read."
        return game.failure("nothing-dropped", "Every cell is a 9, and none is lower at the end.", hint)
    return None


@law(10)
def meets_hazards(game: Game, habits: Habits) -> Judgement:
    """With a hazard in every cell, he meets hazards"""
    return _is_forced(HAZARDS, game, habits)  # `items` sees to it that he takes nothing there


def _is_forced(total: str, game: Game, habits: Habits) -> Judgement:
    """Where no game ended on a board of nothing but that cell, the other boards may show the same."""
    reported, hint = game.reported(total), _TAKING if total == ITEMS else _MEETING
    if reported is None:
        return without_total(total, game, habits)
    if reported > 0 and total in habits.constants:
        message = f"Your program reported the same total of {total} on every board: {reported}."
        return game.failure("constant", message, "Count them as he walks.")
    cell = FORCED_BY[total]
    if not game.board.is_all(cell):
        if habits.forced[total]:
            return SKIP
        return None if reported > 0 else Skip(f"This is judged once some game ends with {total} above 0.")
    if max(habits.forced[total]) > 0:
        return None
    message = f"Every cell is a {TERRAIN.get(cell, cell)}, but your program reported {reported} {total}."
    failure = game.failure(f"no-{total}", message, hint)
    is_counted, is_sure = max(habits.reported[total]) > 0, game.totals.counts[total].is_sure
    if total == HAZARDS and is_counted and is_sure:
        return None  # with no item on his path, the game may be won before it starts
    return game.for_a_person(failure) if is_counted or not is_sure else failure
