"""An instructor's module can do all that the maze does."""

import pytest

from grader.pipeline import grade_submission
from grader.repos.folder import read_folder
from tests import maze_support
from tests.formats.folder.folders import DOUBLE, HEAD, case, causes, graded, plan_for, write_assignment

TOML = 'name = "own"\nprogram = "{}"\nmodule = "checks.py"\n'
MAZE = """
from grader.api import Options
from grader.assignments.maze.assignment import assignment as maze

assignment = maze(Options())
"""
MODES = """
from hypothesis import strategies as st
from grader.api import Assignment, Case, Failure, Figure, Pass, check

@check(1)
def prints_a_number(case, number):
    assert number is not None

@check(2, when=lambda case: case.args[0] == "double", needs=prints_a_number)
def doubles(case, number):
    assert number - 2 * int(case.args[1]) == 0

@check(4, when=lambda case: case.args[0] == "roll", many=True, repeats=lambda ts: [ts[0].case.again()])
def steady(trials):
    first, *_, again = trials
    return Pass("It is.") if first.reading == again.reading else again.shows(Failure("It is not."))

assignment = Assignment(
    cases=[Case(["double", 4]), Case(["roll", 1])],
    strategy=[st.integers(n, n + 99).map(lambda n: Case(["double", n])) for n in (0, 1000)],
    read=lambda case, run: int(run.text) if run.text.strip().isdigit() else None,
    checks=[prints_a_number, doubles, steady],
    picture=lambda case, number, failure: Figure("A bar", "", "#" * min(number or 0, 9)),
)
"""
PROGRAM = "import random, sys\nn = int(sys.argv[2])\nprint({} if sys.argv[1] == 'double' else {})"


@pytest.fixture(scope="module")
def modes(tmp_path_factory):
    folder = write_assignment(tmp_path_factory.mktemp("modes"), TOML.format("p.py"), {"checks.py": MODES})
    return plan_for(folder, examples=4)


@pytest.fixture(scope="module")
def mazes(tmp_path_factory):
    toml = TOML.format(maze_support.PROGRAM)
    own = plan_for(write_assignment(tmp_path_factory.mktemp("maze"), toml, {"checks.py": MAZE}))
    return own, maze_support.plan_for()


@pytest.mark.parametrize(
    "name", ["right/choice", "repeatable/unseeded", "text-seed/int-of-seed", "adjacent/consecutive-visits"]
)
def test_the_maze_as_an_own_assignment_gives_the_same_result(mazes, name):
    tree = read_folder(maze_support.SAMPLES / name)
    results = [grade_submission(plan, tree) for plan in mazes]
    ours, built_in = ([(c.id, c.points, c.command, bool(c.figure)) for c in each.checks] for each in results)
    assert (len(ours), ours) == (13, built_in)


@pytest.mark.parametrize(
    ("double", "roll", "expected", "score"),
    [
        ("2 * n", "7", {}, 7),
        ("2 * n", "random.getrandbits(60)", {"steady": "wrong-answer"}, 3),
        ("2 * n", "1 / 0", {"prints-a-number": "crash", "steady": "crash"}, 0),
        ("1 / 0", "7", {"prints-a-number": "crash", "doubles": "crash"}, 4),
        ("'eight'", "7", {"prints-a-number": "wrong-answer"}, 4),
    ],
)
def test_when_needs_and_repeats(modes, double, roll, expected, score):
    result = graded(modes, PROGRAM.format(double, roll))
    assert (causes(result), result.score) == (expected, score)


def test_one_of_several_strategies_is_shrunk_and_drawn(modes):
    [failure] = graded(modes, PROGRAM.format("2 * n + (n > 1001)", 7)).failures
    assert (failure.command, failure.figure.text) == ("python p.py double 1002", "#" * 9)


def test_a_check_on_many_runs_sees_no_hidden_case_and_keeps_its_defaults(tmp_path):
    module = """
from grader.api import Case, Failure, check
cases = [Case(stdin="1")]

@check(1, many=True)
def tells_all(trials, others):
    return Failure(str([trial.case.stdin for trial in others]))

@check(1, many=True)
def with_a_default(trials, least=1):
    assert len(trials) == least
"""
    toml = HEAD + 'module = "m.py"\n' + case("seen", 2) + case("unseen", 70707, "hidden = true")
    result = graded(plan_for(write_assignment(tmp_path, toml, {"m.py": module})), DOUBLE)
    assert [(check.id, check.message) for check in result.failures] == [("tells-all", "['2']")]
