"""Finding the final matrices, wherever a run left them.

A run may also leave copies of its input, maps of visited cells and a picture of every step. So outside
output.data, grids count only if they agree with the items reported, or are plainly the input's matrices.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.api import Reason, reason
from grader.assignments.labyrinth.board import HAZARD, OUTPUT, WALL, Board
from grader.assignments.labyrinth.grids import Grid, cells_of, find_grids
from grader.assignments.labyrinth.matrix_state import MatrixState

_GRIDS_READ = 100  # from the end of a log
_MOST_MARKERS = 2  # signs that may cover cells of one matrix: the boy, and where he came in


@dataclass(frozen=True)
class Final:
    """The matrices as the game left them."""

    matrices: tuple[MatrixState, ...]
    source: str
    is_from_log: bool = False  # picked from many states, so some may be older than the game's end

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [cell for matrix in self.matrices for cell in matrix.cells]

    @property
    def faults(self) -> list[int]:
        return [n * len(each.cells) + index for n, each in enumerate(self.matrices) for index in each.faults]

    @property
    def drops(self) -> list[int]:
        return [drop for matrix in self.matrices for drop in matrix.drops]

    @property
    def is_changed(self) -> bool:
        return bool(self.drops or self.faults)

    @property
    def is_the_output_file(self) -> bool:
        return self.source == OUTPUT and not self.is_from_log

    def explains(self, items: int) -> bool:
        """Whether he can have taken so many, if his steps in the last matrix were left unsaved."""
        unsaved = max(matrix.items_left - matrix.items_covered for matrix in self.matrices)
        return 0 <= items - sum(self.drops) <= unsaved + sum(each.items_covered for each in self.matrices)


def find_final(board: Board, texts: Mapping[str, Sequence[str]], items: Collection[int]) -> Final | None:
    """`items` are the readings of the items reported, if there are any."""

    def unlikeliness(final: Final) -> tuple[object, ...]:
        gap = min((abs(each - sum(final.drops)) for each in items), default=0)
        is_meant = final.is_the_output_file and (final.is_changed or not gap)
        return not is_meant, gap, final.is_from_log, not final.is_changed, len(final.faults)

    candidates = (
        final
        for source, lines in _sources(texts).items()
        for grids in find_grids(lines, board.size)
        for final in _arrangements(board, source, grids)
        if _is_believable(board, final, items)
    )
    return min(candidates, key=unlikeliness, default=None)


def wrong_shape(board: Board, lines: Sequence[str]) -> Reason | None:
    """What is wrong with an output file that holds nothing but matrices, with cells missing or to spare."""
    body = [line for line in lines if line and line not in (board.header, f"{board.size} {board.size}")]
    rows = [cells_of(line, board.size) for line in body]
    if not {WALL, HAZARD} & {*"".join(body)} or any(abs(len(row) - board.size) > 1 for row in rows):
        return None
    for number, row in enumerate(rows):
        if len(row) != board.size:
            matrix, within = divmod(number, board.size)
            return reason(
                "labyrinth.row-length", row=within, matrix=matrix + 1, count=len(row), size=board.size
            )
    if len(rows) % board.size:
        return reason(
            "labyrinth.row-count",
            file=OUTPUT,
            count=len(rows),
            rows=board.size * board.count,
            matrices=reason("labyrinth.count-of-matrices", count=board.count),
            size=board.size,
        )
    return None


def _sources(texts: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Files that differ only in a number are read as one, in the order of their numbers."""
    sources: dict[str, list[str]] = defaultdict(list)
    for name in sorted(texts, key=lambda name: (len(name), name)):
        sources[re.sub(r"\d+", "N", name)] += [*texts[name], "end of file"]
    return sources


def _arrangements(board: Board, source: str, grids: Sequence[Grid]) -> Iterator[Final]:
    matrices, count = ["".join(matrix) for matrix in board.matrices], board.count

    def in_order(chosen: Sequence[Grid], is_from_log: bool) -> Final:
        return Final(tuple(map(MatrixState.of, matrices, chosen)), source, is_from_log)

    def are_maps(chosen: Sequence[Grid]) -> bool:
        return all(MatrixState.of(matrices[0], grid).could_be_visited_map for grid in chosen)

    if len(grids) >= count:
        yield in_order(grids[-count:], not are_maps(grids[:-count]))
    if count < len(grids) <= 2 * count and are_maps(grids[count:]):
        yield in_order(grids[:count], False)
    if len(grids) == 2 * count:  # each beside its map, or beside its first state
        yield in_order(grids[1::2], not are_maps(grids[::2]))
        yield in_order(grids[::2], not are_maps(grids[1::2]))
        if not in_order(grids[:count], False).is_changed:  # the input, and then the end
            yield in_order(grids[count:], False)
    if grids:
        yield Final(_last_states(matrices, grids[-_GRIDS_READ:]), source, is_from_log=True)


def _last_states(matrices: Sequence[str], log: Sequence[Grid]) -> tuple[MatrixState, ...]:
    states: dict[int, MatrixState] = {}
    for grid in reversed(log):
        readings = [MatrixState.of(matrix, grid) for matrix in matrices]
        index = _closest(readings)
        if index is not None and not readings[index].could_be_visited_map:
            states.setdefault(index, readings[index])
        if len(states) == len(matrices):
            break
    return tuple(states.get(index) or MatrixState.unsaved(matrix) for index, matrix in enumerate(matrices))


def _closest(readings: Sequence[MatrixState]) -> int | None:
    """The index of the matrix that a grid is a later state of, if that is clear."""
    faults = [len(each.faults) for each in readings]
    index = faults.index(min(faults))
    is_near = faults[index] <= len(readings[index].cells) / 4 and readings[index].markers <= _MOST_MARKERS
    return index if is_near and faults.count(faults[index]) == 1 else None


def _is_believable(board: Board, final: Final, items: Collection[int]) -> bool:
    saved = [each for each in final.matrices if each.markers < len(each.cells)]
    if not saved or any(each.markers > _MOST_MARKERS for each in saved):
        return False
    if all(each.could_be_visited_map for each in saved):
        return not final.faults and sum(final.drops) in items
    if final.is_the_output_file:
        return True
    if not final.is_changed:  # perhaps the input, copied before the game
        return 0 in items
    if not final.faults and any(map(final.explains, items)):
        return True
    return _is_recognisable(board, final) and bool(final.faults or not final.is_from_log)


def _is_recognisable(board: Board, final: Final) -> bool:
    """Whether each grid is plainly its own matrix, with many of the higher digits as they were."""
    high = [before == after for before, after in final.cells if before.isdigit() and int(before) > 1]
    if sum(high) < max(board.size, len(high) / 3):
        return False
    matrices = ["".join(matrix) for matrix in board.matrices]
    grids = [tuple(after for _, after in each.cells) for each in final.matrices]
    closest = [_closest([MatrixState.of(matrix, grid) for matrix in matrices]) for grid in grids]
    return closest == list(range(board.count))
