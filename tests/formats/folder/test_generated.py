"""A reference and a strategy are enough."""

import re

import pytest

from grader.errors import InputError
from grader.handouts.giveaways import copies, giveaways
from grader.model.results import Results
from grader.reports import overview
from grader.reports.pages import index_page
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    STRATEGY,
    case,
    causes,
    generated_assignment,
    graded,
    plan_for,
    write_assignment,
)
from tests.support import ROOT, tree

WRONG_FROM = "n = int(input())\nprint(2 * n + (n >= {}))"


def test_a_failure_is_shrunk_and_shown_with_both_answers(tmp_path):
    plan = plan_for(generated_assignment(tmp_path, "tolerance = 0.5"))
    assert graded(plan, "print(2.1 + 2 * (int(input()) - 1))").score == 7
    [failure] = graded(plan, WRONG_FROM.format(300)).failures
    assert (failure.id, failure.command) == ("generated", r"printf '300\n' | python double.py")
    assert failure.detail == "expected: 600\n   yours: 601"


def test_an_input_on_which_the_reference_fails_costs_nobody(tmp_path):
    plan = plan_for(generated_assignment(tmp_path, solution="n = int(input())\nprint(2 * n * n // n)"))
    assert re.search(r"fails on 1 input.*stdin '0\\n'.*ZeroDivisionError", plan.notice)
    assert graded(plan, "n = int(input())\nprint(2 * n if n else 'no')").score == 7
    assert "'1\\n'" in graded(plan, "print(-1)").failures[0].command
    with pytest.raises(InputError, match="nothing is left for the check generated"):
        plan_for(generated_assignment(tmp_path, solution="1 / 0"))


def test_a_check_can_be_given_the_references_run(tmp_path):
    module = (
        STRATEGY
        + """
@check(2)
def no_larger(case, run, reference):
    assert int(run.text) <= int(reference.text), f"The reference got by with {int(reference.text)}."

@check(1)
def a_default_is_no_third_parameter(case, run, least=0):
    assert int(run.text) >= least
"""
    )
    plan = plan_for(write_assignment(tmp_path, HEAD + 'module = "checks.py"', {"checks.py": module}))
    assert graded(plan, "print(input())").score == 3
    assert [each.message for each in graded(plan, WRONG_FROM.format(5)).failures] == [
        "The reference got by with 10."
    ]


def test_a_module_with_no_cases_of_its_own_judges_the_listed_ones(tmp_path):
    module = "from grader.api import check\n@check(2)\ndef quiet(case, run):\n    assert not run.stderr"
    plan = plan_for(write_assignment(tmp_path, f'{HEAD}module = "m.py"\n{case("one", 1)}', {"m.py": module}))
    assert graded(plan, DOUBLE).score == 3
    assert causes(graded(plan, DOUBLE + "import os; os.write(2, b'x')")) == {"quiet": "wrong-answer"}


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (HEAD + case("one", 1) + "[generated]\npoints = 1", "module: is missing"),
        (
            HEAD.replace("reference", "#") + 'module = "inputs.py"\n[generated]\npoints = 1',
            "needs a reference",
        ),
        (HEAD + 'module = "inputs.py"\n[generated]', "points: is missing"),
    ],
)
def test_what_is_missing_is_named(tmp_path, toml, message):
    with pytest.raises(InputError, match=message):
        plan_for(write_assignment(tmp_path, toml, {"inputs.py": STRATEGY}))


def test_students_with_one_fault_are_grouped_with_its_smallest_input(tmp_path):
    plan = plan_for(generated_assignment(tmp_path))
    programs = [WRONG_FROM.format(300), "n = int(input())\nprint(2 * n * (n < 300))", WRONG_FROM.format(7)]
    students = tuple(graded(plan, program) for program in programs)
    assert [(len(each.students), each.example.input) for each in overview.mistakes(students)] == [
        (2, "300"),
        (1, "7"),
    ]
    assert "Smallest input: <code>300</code>" in index_page(Results("double", "none", students=students))


def test_the_references_code_is_noticed_in_a_module_even_under_other_names():
    folder = ROOT / "benchmarks" / "small_assignments"
    for name in ("routes", "bookings", "summary"):
        solution, module = ((folder / name / file).read_text() for file in ("solution.py", "inputs.py"))
        pasted = "def solve():\n" + re.sub(
            r"(?m)^", "    ", re.sub(r"\b(steps|merged|numbers)\b", "x", solution)
        )
        files = {"clean.py": module.encode(), "pasted.py": (module + pasted).encode()}
        assert giveaways(files, tree({"p.py": solution})) == ["pasted.py"]


def test_a_copy_of_the_reference_is_noticed_in_any_language():
    files = {"ref.c": b"int main() {\r\n}", "main.h": b"int main();", "empty": b""}
    assert copies(files, b"int main() {\n}\n") == ["ref.c"]
