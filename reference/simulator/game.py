"""The rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Self

from reference.simulator.board import Board
from reference.simulator.dice import Seed, dice_for
from reference.simulator.errors import LabyrinthError
from reference.simulator.limits import DEFAULT_MAX_STEPS
from reference.simulator.matrix import CONTENT, ENTERED, EXIT, HAZARD, VISITED, WALL, Matrix, Position
from reference.simulator.pocket import items_in_pocket

FULL_LIFE = 10
BACKPACK_SIZE = 4

_BARE = VISITED  # a cell with no other flag and no content: nothing happens there
_ON_THE_SPOT = 8  # a ninth direction, which makes entering a matrix a step like any other
_NEVER = -1
_LONGEST_STRIDE = 1 << 20

# In CPython, indexing a tuple is quicker than masking bits.
_CONTENT_OF = tuple(cell & CONTENT for cell in range(256))
_IS_EXIT = tuple(bool(cell & EXIT) for cell in range(256))


class Outcome(StrEnum):
    WON = "won"
    DIED = "died"
    TRAPPED = "trapped"
    STEP_LIMIT = "step-limit"


@dataclass(frozen=True)
class Totals:
    outcome: Outcome
    steps: int
    items: int
    hazards: int
    visited: int
    unvisited: int
    life: int


def check_start(board: Board, start: Position) -> None:
    for axis, value in zip(("row", "column"), start, strict=True):
        if not 0 <= value < board.size:
            raise LabyrinthError(
                f"the start's {axis} is {value}, but rows and columns run from 0 to {board.size - 1}"
            )


class Game:
    """One game on a board, which it leaves unchanged. Close it, or use it in a `with` statement."""

    def __init__(
        self, board: Board, start: Position, *, seed: Seed, max_steps: int = DEFAULT_MAX_STEPS
    ) -> None:
        check_start(board, start)
        self.board = board
        self.seed = seed
        self.outcome: Outcome | None = None
        self.steps = self.items = self.hazards = self.visited = 0
        self.life = FULL_LIFE
        self.lap = 1
        self.index = 0
        self.matrix = board.load(0)

        self._dice = dice_for(seed)
        self._max_steps = max_steps
        self._walked = Board(board.size)  # the matrices that he has left, as he left them
        self._moves = (*self.matrix.moves(), 0)
        self._here = self._entry = self.matrix.place(*start)
        self._items_before_lap = 0
        self._trapped_at_items = _NEVER

    @property
    def position(self) -> Position:
        return self.matrix.position(self._here)

    @property
    def backpack(self) -> int:
        return self.items % BACKPACK_SIZE

    def play(self) -> Totals:
        """Play to the end."""
        while self.outcome is None:
            self.advance(_LONGEST_STRIDE)
        unvisited = self.board.size**2 * self.board.count - self.visited
        return Totals(self.outcome, self.steps, self.items, self.hazards, self.visited, unvisited, self.life)

    def advance(self, steps: int) -> None:
        """Take so many steps, or fewer if the game ends. The stride has no effect on the game."""
        goal = min(self.steps + steps, self._max_steps)
        while self.outcome is None and self.steps < goal:
            if self.steps == 0:
                self._enter()
            elif self._at_exit():
                self._turn_to_next_matrix()
                self._enter()
            else:
                # A draw is at most one step, so this cannot overshoot.
                self._walk(islice(self._dice.directions, goal - self.steps))
            self.outcome = self._verdict()
        if self.outcome is None and self.steps >= self._max_steps:
            self.outcome = Outcome.STEP_LIMIT

    def matrices(self) -> Iterator[Matrix]:
        """Every matrix as it stands now."""
        for index in range(self.board.count):
            yield self.matrix if index == self.index else self._load(index)

    def close(self) -> None:
        self._walked.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _load(self, index: int) -> Matrix:
        return (self._walked if index < self._walked.count else self.board).load(index)

    def _at_exit(self) -> bool:
        return _IS_EXIT[self.matrix.cells[self._here]]

    def _verdict(self) -> Outcome | None:
        if self.life == 0:
            return Outcome.DIED
        if self.items == self._trapped_at_items:
            return Outcome.TRAPPED
        lap_is_over = self._at_exit() and self.index == self.board.count - 1
        return Outcome.WON if lap_is_over and self.items == self._items_before_lap else None

    def _turn_to_next_matrix(self) -> None:
        self._walked.save(self.index, self.matrix)
        self.index = (self.index + 1) % self.board.count
        self.matrix = self._load(self.index)
        if self.index == 0:
            self.lap += 1
            self._items_before_lap = self.items

    def _enter(self) -> None:
        matrix, dice = self.matrix, self._dice
        while not matrix.serves_as_entry(self._entry):
            self._entry = matrix.place(row=dice.below(matrix.size), column=dice.below(matrix.size))
        dice.enter_matrix()
        if (items := items_in_pocket(matrix, self._entry)) is not None:
            self._trapped_at_items = self.items + items
        matrix.cells[self._entry] |= ENTERED
        self._here = self._entry
        self._walk([_ON_THE_SPOT])

    def _walk(self, directions: Iterable[int]) -> None:
        """Follow the directions until they run out, he reaches an exit or the game is over.

        Nearly all of a game's time is spent here, hence the local names and the absence of calls.
        """
        cells, moves, trapped_at_items = self.matrix.cells, self._moves, self._trapped_at_items
        here, steps, items, visited, life = self._here, 0, self.items, self.visited, self.life
        for direction in directions:
            target = here + moves[direction]
            cell = cells[target]
            if cell == WALL:
                continue
            here = target
            steps += 1
            if cell == _BARE:
                continue
            if cell < VISITED:
                cell += VISITED
                visited += 1
            content = _CONTENT_OF[cell]
            if content == HAZARD:
                self.hazards += 1
                life -= 1
            elif content:
                cell -= 1
                items += 1
                if life < FULL_LIFE and items % BACKPACK_SIZE == 0:
                    life += 1
            cells[here] = cell
            if _IS_EXIT[cell] or life == 0 or items == trapped_at_items:
                break
        self.steps += steps
        self._here, self.items, self.visited, self.life = here, items, visited, life
