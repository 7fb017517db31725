"""Reads the input format, a line at a time."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, groupby
from typing import NamedTuple, TextIO

from reference.simulator.board import Board
from reference.simulator.errors import LabyrinthError
from reference.simulator.limits import MAX_LINE_LENGTH, check_dimensions
from reference.simulator.matrix import MOST_ITEMS, SYMBOLS, Matrix

_HEADER_FORM = "rows, columns and the number of matrices, such as '7 7 3'"
WHOLE_NUMBER = re.compile(r"-?[0-9]{1,100}")
_ONLY_SYMBOLS = re.compile(f"[{SYMBOLS}]*")
_LONGEST_QUOTE = 40


class _Line(NamedTuple):
    number: int
    words: list[str]

    def error(self, cause: object) -> LabyrinthError:
        return LabyrinthError(f"line {self.number}: {cause}")

    def check_dimensions(self, size: int, count: int) -> None:
        try:
            check_dimensions(size, count)
        except LabyrinthError as error:
            raise self.error(error) from None


def read_board(path: str | os.PathLike[str]) -> Board:
    try:
        with open(path, "rb") as file:
            is_utf16 = file.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            with io.TextIOWrapper(file, "utf-16" if is_utf16 else "utf-8", errors="replace") as text:
                return _read(text)
    except OSError as error:
        raise LabyrinthError(f"cannot read {path}: {error.strerror}") from error
    except LabyrinthError as error:
        raise LabyrinthError(f"{path}, {error}") from None


def parse_board(text: str) -> Board:
    return _read(io.StringIO(text, newline=None))


def quote(text: str) -> str:
    """Enough of a user's text to recognise it by."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def _read(file: TextIO) -> Board:
    lines = _lines(file)
    header = next((line for line in lines if line.words), None)
    if header is None:
        raise LabyrinthError(f"line 1: the file is empty; it should begin with {_HEADER_FORM}")
    size, promised = _dimensions(header)
    with ExitStack() as on_error:
        board = on_error.enter_context(Board(size))
        for first, rest in _paragraphs(lines):
            if board.count == promised:
                raise first.error(f"matrix {promised + 1} begins here, but the header promises {promised}")
            first.check_dimensions(size, board.count + 1)
            board.save(board.count, _matrix(first, rest, size, f"matrix {board.count + 1}"))
        if board.count == 0:
            raise header.error("no matrix follows the header")
        if promised not in (None, board.count):
            raise header.error(f"the header promises {promised} matrices, but the file holds {board.count}")
        on_error.pop_all()
    return board


def _lines(file: TextIO) -> Iterator[_Line]:
    for number, text in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), start=1):
        line = _Line(number, text.removeprefix("\N{BYTE ORDER MARK}").split())
        if len(text.removesuffix("\n")) > MAX_LINE_LENGTH:
            raise line.error(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
        yield line


def _paragraphs(lines: Iterator[_Line]) -> Iterator[tuple[_Line, Iterator[_Line]]]:
    """Each run of lines between blank ones, as its first line and the rest."""
    for has_words, run in groupby(lines, key=lambda line: bool(line.words)):
        if has_words:
            yield next(run), run  # noqa: B031 (the rest is meant)


def _dimensions(header: _Line) -> tuple[int, int | None]:
    """The size, and the number of matrices if the header gives it."""
    if len(header.words) not in (2, 3) or not all(map(WHOLE_NUMBER.fullmatch, header.words)):
        raise header.error(f"expected {_HEADER_FORM}, but found {quote(' '.join(header.words))}")
    rows, columns, *rest = map(int, header.words)
    if rows != columns:
        raise header.error(f"matrices must be square, but the header gives {rows} rows and {columns} columns")
    header.check_dimensions(rows, rest[0] if rest else 1)
    return rows, rest[0] if rest else None


def _matrix(first: _Line, rest: Iterator[_Line], size: int, name: str) -> Matrix:
    matrix = Matrix.of_walls(size)
    for row, line in enumerate(chain([first], rest)):
        if row == size:
            raise line.error(f"{name} has more than {size} rows; a blank line goes between matrices")
        matrix.set_row(row, _symbols(line, size))
    if row + 1 < size:
        raise line.error(f"{name} ends after {row + 1} of its {size} rows")
    if not matrix.has_entry():
        raise first.error(
            f"{name} has no cell that serves as an entry: "
            "each is a wall, is in the last row or column, or has only walls around it"
        )
    return matrix


def _symbols(line: _Line, size: int) -> str:
    symbols = "".join(line.words)
    if len(line.words) != size:
        fault = "short" if len(line.words) < size else "long"
        raise line.error(
            f"the row is too {fault}: expected {size} cells with spaces between them, "
            f"but found {len(line.words)}"
        )
    if len(symbols) != size or not _ONLY_SYMBOLS.fullmatch(symbols):
        word = next(word for word in line.words if len(word) > 1 or word not in SYMBOLS)
        raise line.error(f"{_fault(word)}; a cell is '#', '*' or one digit")
    return symbols


def _fault(word: str) -> str:
    if WHOLE_NUMBER.fullmatch(word) and not 0 <= int(word) <= MOST_ITEMS:
        return f"the value {word} is {'below 0' if int(word) < 0 else f'above {MOST_ITEMS}'}"
    return f"{quote(word)} is not a cell"
