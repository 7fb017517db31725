"""The laws that hold under every reading of the exercise. A fault is charged to one law where it can be."""

from collections.abc import Sequence

from grader.api import SKIP, Case, Failure, Judgement, Skip, Trial, check
from grader.assignments.labyrinth.board import HAZARD, WALL
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.matrices import wrong_shape
from grader.assignments.labyrinth.totals import DIED
from grader.text import counted

_FULL_LIFE, _BACKPACK = 10, 4
_TERRAIN = {WALL: "wall", HAZARD: "hazard"}
_TAKING = (
    "Entering a cell whose digit is above 0 lowers it by 1 and gives 1 item. A 0 stays, and gives nothing."
)
_LIFE = (
    "Life starts at 10 and carries over between matrices. A hazard takes 1, and every fourth item gives 1."
)


@check(5)
def totals(case: Case, game: Game) -> Judgement:
    """It prints the five totals, and how the game ended"""
    return game.totals if isinstance(game.totals, Failure) else None


@check(5, basic=True)
def output_file(case: Case, game: Game) -> Judgement:
    """It writes matrices to dataset/output.data"""
    return game.rows if isinstance(game.rows, Failure) else None


@check(0, many=True)
def takes_something(trials: Sequence[Trial]) -> Judgement:
    """A boy who stands still breaks no law, and earns nothing by that."""
    if any(trial.reading.took_something for trial in trials):
        return None
    return Skip("This is judged once he takes an item in some game.")


@check(15, needs=takes_something)
def matrices(case: Case, game: Game) -> Judgement:
    """The matrices keep their shape, walls and hazards, and digits never rise or go below 0"""
    if isinstance(game.rows, Failure):
        return SKIP
    if message := wrong_shape(game.board, game.rows):
        return game.failure("wrong-shape", message, "Write every matrix once, also those he never reached.")
    for index, (before, after) in enumerate(game.cells or ()):
        if before != after and (fault := _wrong_change(before, after)):
            cause, hint = fault
            message = f"The {_TERRAIN.get(before, before)} at {game.board.place(index)} became {after}."
            return game.failure(cause, message, hint)
    return None


def _wrong_change(before: str, after: str) -> tuple[str, str] | None:
    if before in _TERRAIN or after in _TERRAIN:
        return "terrain-changed", "Walls and hazards stay where they are, even once he has met them."
    if int(after) > int(before):
        return "digit-rose", _TAKING
    return ("digit-below-zero", _TAKING) if after.startswith("-") else None


@check(15, needs=takes_something)
def items(case: Case, game: Game) -> Judgement:
    """The items reported are those that left the matrices"""
    if isinstance(game.totals, Failure) or game.drops is None:
        return SKIP
    reported = f"Your program reported {counted(game.totals.items, 'item')}"
    if game.totals.items > game.board.items:
        return game.failure("too-many-items", f"{reported}, but the input holds {game.board.items}.", _TAKING)
    if game.totals.items != sum(game.drops):
        return game.failure(
            "items-differ",
            f"{reported}, but the digits fell by {sum(game.drops)} in all.",
            f"{_TAKING} Count all items, not just the backpack's, and keep each matrix as he left it.",
        )
    return None


@check(10, needs=takes_something)
def hazards(case: Case, game: Game) -> Judgement:
    """He meets no more hazards than he has life for, and dies of no fewer than 10"""
    if isinstance(game.totals, Failure):
        return SKIP
    met = game.totals.hazards
    reported = f"Your program reported {counted(met, 'hazard')}"
    taken = max(game.totals.items, sum(game.drops or ()))  # a miscount of items is another law's business
    if met > (most := _FULL_LIFE + taken // _BACKPACK):
        message = f"{reported}, but with {counted(taken, 'item')} he is dead after {most} at most."
        return game.failure("too-many-hazards", message, f"{_LIFE} At 0 the game ends at once.")
    if met < 0 or (met and HAZARD not in game.board.cells):
        message = f"{reported}, on a board with {game.board.cells.count(HAZARD)}."
        return game.failure(
            "impossible-hazards", message, "Start the count at 0, and add 1 for each * entered."
        )
    if game.totals.outcome != DIED or met >= _FULL_LIFE:
        return None
    if game.totals.names_both_outcomes:
        message = f"{reported}, too few for a death, and printed both a win and a death."
        return game.failure(
            "outcome-unclear", message, "Print only the one that happened.", needs_review=True
        )
    return game.failure("early-death", f"{reported} and a death, which takes at least {_FULL_LIFE}.", _LIFE)


@check(10, needs=takes_something)
def unvisited(case: Case, game: Game) -> Judgement:
    """No cell that changed is counted as unvisited"""
    if isinstance(game.totals, Failure) or game.drops is None:
        return SKIP
    cells, changed = len(game.board.cells), len(game.drops)
    if game.totals.unvisited <= cells - changed:
        return None
    return game.failure(
        "too-many-unvisited",
        f"Your program reported {counted(game.totals.unvisited, 'unvisited cell')}, but there can be "
        f"{cells - changed} at most: the board has {cells}, and {changed} changed.",
        "Mark each cell as he enters it, in every matrix, and count the unmarked ones at the end.",
    )


@check(15)
def takes_items(case: Case, game: Game) -> Judgement:
    """With a 9 in every cell, he takes items"""
    if not game.board.is_all("9") or isinstance(game.totals, Failure) or game.cells is None:
        return SKIP
    if game.totals.items <= 0:
        message = f"Every cell is a 9, but your program reported {game.totals.items} items."
        return game.failure("no-items", message, _TAKING)
    if not any(after not in _TERRAIN and int(after) < 9 for _, after in game.cells):
        hint = "Write the matrices as they are when the game ends, not as they were read."
        return game.failure("nothing-dropped", "Every cell is a 9, and none is lower at the end.", hint)
    return None


@check(10)
def meets_hazards(case: Case, game: Game) -> Judgement:
    """With a hazard in every cell, he meets hazards"""
    if not game.board.is_all(HAZARD) or isinstance(game.totals, Failure):
        return SKIP
    if game.totals.hazards > 0:
        return None  # `items` sees to it that he takes nothing here
    return game.failure(
        "no-hazards",
        f"Every cell is a hazard, but your program reported {game.totals.hazards} hazards.",
        "He can walk on a *, and start on one. Each time counts as a hazard, and takes 1 life.",
    )
