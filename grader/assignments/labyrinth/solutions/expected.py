"""What `labyrinth play --classic` gives, and a submission that gives the same."""

from pathlib import Path

from grader.assignments.base import SHIPPED
from grader.assignments.labyrinth.board import Board
from grader.assignments.labyrinth.totals import Totals
from grader.tree import Tree
from reference.simulator import play_text


def classic_game(board: Board) -> tuple[Totals, bytes]:
    game, output = play_text(board.text, board.start)
    totals = Totals(game.steps, game.items, game.hazards, game.visited, game.unvisited, game.outcome.value)
    return totals, output.encode()


def submission() -> Tree:
    modules = [SHIPPED / "reference" / "__init__.py", *sorted(SHIPPED.glob("reference/simulator/*.py"))]
    files = {path.relative_to(SHIPPED).as_posix(): path.read_bytes() for path in modules}
    return Tree(files | {"main.py": Path(__file__).with_name("main.py").read_bytes()})
