"""Finding the final matrices in `dataset/output.data`."""

import re
from collections.abc import Sequence

from grader.api import Failure, Run
from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.transcript import plain_text
from grader.text import counted, one_line

Rows = tuple[tuple[str, ...], ...]

# Wider than a right cell, so that a -1 or a 10 is judged rather than passed over.
_CELL = re.compile(r"[#*]|-?[0-9]{1,20}")
_HINT = f"When the game ends, write every matrix to {OUTPUT}: a row on each line, with spaces between cells."


def read_rows(board: Board, run: Run) -> Rows | Failure:
    """Headers and captions are passed over, provided that what is left has just the input's shape."""
    if OUTPUT not in run.files:
        others = ", ".join(one_line(name, 60) for name in sorted(run.files.keys() - run.executable)[:3])
        return _not_found(f"Your program did not write {OUTPUT}." + f" It wrote {others}." * bool(others))
    lines = [line.strip() for line in plain_text(run.files[OUTPUT]).split("\n") if line.strip()]
    lines = _without_header(board, lines)
    if not lines:
        return _not_found(f"{OUTPUT} holds no matrices.")
    rows = tuple(row for line in lines if (row := _cells(line, board.size)))
    if len(rows) == len(lines) or not wrong_shape(board, rows):
        return rows
    strange = next(line for line in lines if not _cells(line, board.size))
    return _not_found(
        f"The final matrices could not be made out in {OUTPUT}. "
        f"This line is not a row of cells: {one_line(strange, 60)!r}."
    )


def wrong_shape(board: Board, rows: Rows) -> str | None:
    for number, row in enumerate(rows):
        if len(row) != board.size:
            matrix, within = divmod(number, board.size)
            return f"Row {within} of matrix {matrix + 1} has {counted(len(row), 'cell')}, not {board.size}."
    if len(rows) != board.size * board.count:
        return (
            f"{OUTPUT} has {counted(len(rows), 'row')}, but the input has {board.size * board.count}: "
            f"{counted(board.count, 'matrix', 'matrices')} of {board.size}."
        )
    return None


def _without_header(board: Board, lines: Sequence[str]) -> list[str]:
    kept = [line for line in lines if line != f"{board.size} {board.size}"]
    # With three columns, a header such as `3 3 1` looks like a row. Only the count tells them apart.
    row_count = sum(bool(_cells(line, board.size)) for line in kept)
    is_a_row = board.size == len(board.header.split()) and row_count == board.size * board.count
    return kept[1:] if kept[:1] == [board.header] and not is_a_row else kept


def _cells(line: str, size: int) -> tuple[str, ...]:
    """Empty for a line that is not a row."""
    words = line.split()
    cells = tuple(line if len(words) == 1 and len(line) == size else words)
    return cells if len(cells) > 1 and all(map(_CELL.fullmatch, cells)) else ()


def _not_found(message: str) -> Failure:
    return Failure(message, _HINT, "matrices-not-found", needs_review=True)
