import shutil
from contextlib import closing

import pytest

from grader.course.settings import AddedCase
from grader.errors import InputError
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from grader.plan.draws import generate
from grader.plan.plan import parse_case
from grader.pool import LocalPool
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    MODULE,
    case,
    causes,
    graded,
    plan_for,
    write_assignment,
)

WRONG_FROM_1000 = "n = int(input())\nprint(2 * n + (n >= 1000))"


def plan_with(folder, addition="", **options):
    toml = f'{HEAD}module = "checks.py"\n{case("listed", 12345678)}'
    return plan_for(write_assignment(folder, toml, {"checks.py": MODULE + addition}), **options)


@pytest.mark.parametrize("examples", [0, 20])
def test_a_failure_is_shrunk_and_a_listed_case_is_not(tmp_path, examples):
    listed, twice = graded(plan_with(tmp_path, examples=examples), WRONG_FROM_1000).failures
    assert listed.command == "printf 12345678 | python double.py"
    assert (twice.message, twice.command) == (
        "Twice 1000 is not that.",
        r"printf '1000\n' | python double.py",
    )


@pytest.mark.parametrize(("escape", "cause"), [("1 / 0", "crash"), ("while True: pass", "cpu-limit")])
def test_dodging_the_hard_cases_loses_the_property_and_no_more(tmp_path, escape, cause):
    program = f"n = int(input())\nif 1000 <= n <= 10**6:\n    {escape}\nprint(2 * n)"
    result = graded(plan_with(tmp_path, cpu_limit=0.3), program)
    assert (causes(result), result.score) == ({"twice": cause}, 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("case.data.valeu", "checks.py, line 16: the check faulty raised AttributeError"),
        ("raise SystemExit", "checks.py, line 16: the check faulty raised SystemExit"),
        ("return False", "checks.py: the check faulty returned False"),
    ],
)
def test_a_faulty_check_gives_no_mark(tmp_path, body, message):
    result = graded(plan_with(tmp_path, f"@check(points=1)\ndef faulty(case, run):\n    {body}"), DOUBLE)
    assert (result.status, result.score) == ("grader-error", None)
    assert result.message.startswith(message)


def test_a_check_that_breaks_only_while_shrinking_costs_no_mark(tmp_path):
    fragile = (
        "@check(points=1)\ndef fragile(case, run):\n    1 / (case.origin == 'fixed' or case.data.value == 0)"
    )
    result = graded(plan_with(tmp_path, fragile), WRONG_FROM_1000)
    assert (causes(result).keys(), result.score) == ({"listed", "twice"}, 1)


def test_an_added_case_needs_parse_to_get_its_data(tmp_path):
    added = (AddedCase(stdin="-7"),)
    with pytest.raises(InputError, match=r"case 1: .* checks.py has no parse"):
        plan_with(tmp_path, case=added)
    plan = plan_with(tmp_path, "def parse(case): return Number(int(case.stdin))", case=added)
    assert graded(plan, "print(2 * abs(int(input())))").failures[0].message == "Twice -7 is not that."
    with pytest.raises(ValueError, match="`parse` raised ValueError"):
        parse_case(plan.assignment, AddedCase(stdin="seven"))
    with pytest.raises(ValueError, match='already the case "listed"'):
        parse_case(plan.assignment, AddedCase(stdin="12345678"))


def test_even_one_draw_gives_a_case_so_that_fuzzing_goes_on(tmp_path):
    assert [each.stdin for each in generate(plan_with(tmp_path).source, 0, 1)] == ["0\n"]


def test_a_plan_works_in_another_process_without_the_folder(tmp_path):
    plan = plan_with(tmp_path / "assignment")
    shutil.rmtree(tmp_path / "assignment")
    with closing(LocalPool(1)) as pool:
        result = pool.call(grade_submission, plan, Tree({"hw/double.py": DOUBLE.encode()}))
    assert (result.score, result.max_score) == (6, 6)
