"""The maze's public Python API, for your own Hypothesis tests."""

from grader.assignments.maze import checks
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.links import MAX_LINES, Cell
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.strategies import arguments, numeric_seeds, sizes, starts, text_seeds

__all__ = ["Arguments", "arguments", "faults", "numeric_seeds", "sizes", "starts", "text_seeds"]


def faults(text: str | bytes, n: int, start: Cell) -> dict[str, str]:
    """What is wrong with a maze file, by check id. Empty for a depth-first maze from `start`."""
    x, y = start
    if not (0 <= x < n and 0 <= y < n):
        raise ValueError(f"the start {start} is outside a grid of {n} by {n}")
    if n * n > MAX_LINES:
        raise ValueError(f"a grid of {n} by {n} has more than {MAX_LINES:,} cells")
    asked = Arguments(n, x, y, seed="0")
    output = MazeOutput.of(asked, asked.output, text.encode() if isinstance(text, str) else text)
    return {check: failure.text for check, failure in checks.failures(asked.case(), output).items()}
