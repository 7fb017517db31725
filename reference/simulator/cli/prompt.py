"""Asks for the start, as the original does."""

import re
import sys

import click

from reference.simulator.errors import LabyrinthError
from reference.simulator.limits import MAX_LINE_LENGTH
from reference.simulator.matrix import Position
from reference.simulator.reader import WHOLE_NUMBER, quote

_WORD = re.compile(r"[^\s,]+")


def ask_start(size: int) -> Position:
    """Two numbers from standard input, on one line or two. The question goes to standard error."""
    numbers: list[int] = []
    line_number = 0
    while len(numbers) < 2:
        line = _ask(f"Start {'column' if numbers else 'row and column'} (0 to {size - 1}): ")
        line_number += 1
        words = _WORD.findall(line)
        if len(numbers) + len(words) > 2 or not all(map(WHOLE_NUMBER.fullmatch, words)):
            raise LabyrinthError(
                f"standard input, line {line_number}: the start is two whole numbers, such as '0 0', "
                f"but found {quote(line.strip())}"
            )
        numbers += map(int, words)
    return numbers[0], numbers[1]


def _ask(question: str) -> str:
    click.echo(question, nl=False, err=True)
    line = sys.stdin.buffer.readline(MAX_LINE_LENGTH) if sys.stdin else b""
    if not (line and sys.stdin.isatty()):
        click.echo(err=True)  # nobody pressed Enter
    if not line:
        raise LabyrinthError("standard input ended before the start was given; use --start ROW COLUMN")
    return line.decode("utf-8-sig", errors="replace")
