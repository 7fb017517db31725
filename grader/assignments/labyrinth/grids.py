"""Finding square grids of cells in a text, by their shape alone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

Row = tuple[str, ...]
Grid = tuple[str, ...]  # the cells, row after row

_ROW_LABEL = re.compile(r"^(?:.*:|\d+ ?\|(?=[^|]*\|?$))")  # "Row 2:", "2 |", or a prompt on the same line
_DIVIDERS = re.compile(r"[\s\[\](){}|,;'\"│┃║]+")
_RULE = re.compile(r"[-=+_~ \u2500-\u257f]*")
_CELL = re.compile(r"-?\d{1,20}|\S{1,2}")
_LONGEST_LINE = 20_000


def find_grids(lines: Sequence[str], size: int) -> list[list[Grid]]:
    """The text's grids, in one or two readings: a spare row may be the first of its run, or the last."""
    runs = [_without_header(run, size) for run in _runs(lines, size)]
    without_first = [grid for run in runs for grid in _grids(run[len(run) % size :], size)]
    without_last = [grid for run in runs for grid in _grids(run, size)]
    return [without_first] if without_first == without_last else [without_first, without_last]


@lru_cache(maxsize=4096)
def cells_of(line: str, size: int) -> Row:
    """Empty for a line that is not made of cells."""
    words = [word for word in _DIVIDERS.split(_ROW_LABEL.sub("", line[:_LONGEST_LINE])) if word]
    if len(words) == 1 and len(words[0]) == size and not re.search("[A-Za-z]{2}", words[0]):
        words = list(words[0])
    return tuple(words) if len(words) > 1 and all(map(_CELL.fullmatch, words)) else ()


def _runs(lines: Sequence[str], size: int) -> Iterator[list[Row]]:
    """Runs of rows. A blank or ruled line ends a run, unless the run is still shorter than one grid."""
    run: list[Row] = []
    for line in lines:
        is_gap = bool(_RULE.fullmatch(line))
        cells = () if is_gap else cells_of(line, size)
        if len(cells) == size or (cells and len(cells) % size**2 == 0):  # or whole matrices on one line
            run += (cells[start : start + size] for start in range(0, len(cells), size))
        elif run and (not is_gap or len(run) >= size):
            yield run
            run = []
    yield run


def _without_header(run: list[Row], size: int) -> list[Row]:
    """With three columns, a header such as `3 3 1` looks like a row. Only the count tells them apart."""
    return run[1:] if len(run) % size and run[0][:2] == (str(size), str(size)) else run


def _grids(rows: Sequence[Row], size: int) -> Iterator[Grid]:
    for top in range(0, len(rows) - size + 1, size):
        yield tuple(cell for row in rows[top : top + size] for cell in row)
