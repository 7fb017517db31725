"""All that needs the reference simulator. The student kit leaves this package out."""

from pathlib import Path

import reference
from grader.api import Tree
from grader.assignments.labyrinth.board import Board
from grader.assignments.labyrinth.cases import fixed_cases
from grader.assignments.labyrinth.game import digest
from grader.assignments.labyrinth.vocabulary import COUNTS, OUTCOME
from reference.simulator import play_text


def classic_game(board: Board) -> tuple[dict[str, str | int], bytes]:
    game, output = play_text(board.text, board.start)
    totals = {OUTCOME: game.outcome.value} | {name: getattr(game, name) for name in COUNTS}
    return totals, output.encode()


def answers() -> dict[str, str]:
    return {case.name: digest(*classic_game(case.data)) for case in fixed_cases(exact=True)}


def submission() -> Tree:
    package = Path(reference.__file__).parent
    modules = [package / "__init__.py", *sorted(package.glob("simulator/*.py"))]
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in modules}
    return Tree(files | {"main.py": Path(__file__).with_name("main.py").read_bytes()})
