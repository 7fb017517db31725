"""Writes the input and output formats, a line at a time."""

from collections.abc import Iterable, Iterator

from reference.simulator.matrix import Matrix


def input_lines(size: int, count: int, matrices: Iterable[Matrix]) -> Iterator[str]:
    yield f"{size} {size} {count}\n"
    for index, matrix in enumerate(matrices):
        if index:
            yield "\n"
        for symbols in matrix.symbol_rows():
            yield " ".join(symbols) + "\n"


def output_lines(matrices: Iterable[Matrix]) -> Iterator[str]:
    """No header, a space after every cell and a blank line after every matrix, as in the original."""
    for matrix in matrices:
        for symbols in matrix.symbol_rows():
            yield " ".join(symbols) + " \n"
        yield "\n"
