"""A series of matrices that takes up next to no memory, however long it is."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Self

from reference.simulator.matrix import Matrix

_BYTES_KEPT_IN_MEMORY = 1 << 20


class Board:
    """Matrices of one size. Close it, or use it in a `with` statement.

    A large board lives in a file without a name, so that not even a kill can leave it behind.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.count = 0
        self._file = SpooledTemporaryFile(_BYTES_KEPT_IN_MEMORY)  # noqa: SIM115

    def load(self, index: int) -> Matrix:
        """A copy of the matrix at `index`, from 0."""
        matrix = Matrix.of_walls(self.size)
        self._file.seek(index * len(matrix.cells))
        self._file.readinto(matrix.cells)
        return matrix

    def save(self, index: int, matrix: Matrix) -> None:
        """Replace the matrix at `index`, or add one if `index` is `count`."""
        self._file.seek(index * len(matrix.cells))
        self._file.write(matrix.cells)
        self.count = max(self.count, index + 1)

    def close(self) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[Matrix]:
        return map(self.load, range(self.count))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
