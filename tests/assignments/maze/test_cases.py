import subprocess
import sys
from collections import Counter

from hypothesis import given

from grader.assignments.maze import strategies
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.cases import COMPARED
from tests.maze_support import generated_cases


def place(arguments):
    return tuple(
        "first" if c == 0 else "last" if c == arguments.n - 1 else "between" for c in arguments.start
    )


def test_the_fixed_cases_have_every_kind_of_start_and_several_of_the_largest():
    assert len(COMPARED) >= 20
    assert len({place(arguments) for arguments in COMPARED.values()}) == 9
    assert len({arguments.seed for arguments in COMPARED.values() if arguments.n == 30}) >= 3


def test_the_default_run_has_every_size_three_times():
    cases = generated_cases(0, 100)
    assert len(cases) == 100
    assert Counter(case.size for case in cases if not case.family) >= Counter(3 * list(range(2, 31)))
    assert sum(case.family == "text-seed" for case in cases) >= 12


def test_a_round_of_fuzzing_has_every_size_with_every_kind_of_start():
    assert (
        len(
            {
                (case.size, place(case.data))
                for case in generated_cases(7, 400)
                if case.size > 2 and not case.family
            }
        )
        == 28 * 9
    )


def test_the_seed_alone_decides_the_cases(tmp_path):
    (tmp_path / "numbers_of_mine.py").write_text(f"NUMBERS = {list(range(100_000, 100_300))}")
    script = (
        "import numbers_of_mine; from grader.api import Options; from grader.plan.draws import generate;"
        "from grader.formats.catalogue import BuiltIn;"
        "print([case.args for case in generate(BuiltIn('maze', Options()), 5, 300)])"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert elsewhere.stdout.strip() == str([case.args for case in generated_cases(5, 300)])
    assert generated_cases(5, 30) != generated_cases(6, 30)
    assert [path.name for path in tmp_path.iterdir()] == ["numbers_of_mine.py"]


@given(strategies.arguments())
def test_simpler_arguments_are_valid_and_of_the_same_family(arguments):
    for each in (arguments, *arguments.simpler()):
        assert Arguments.parse(each.case().args) == each
        assert each.case().family == arguments.case().family
    assert arguments not in arguments.simpler()
