"""The kit's answers are no answer key."""

from dataclasses import replace

import pytest

from grader.handouts.kit import _answered_in_kit
from grader.plan.draws import find_draws
from grader.plan.private_seed import private_seed
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    STRATEGY,
    generated_assignment,
    graded,
    plan_for,
    write_assignment,
)
from tests.git_support import write_files
from tests.support import tree


def looking_up(cases):
    answers = {int(case.stdin): 2 * int(case.stdin) for case in cases}
    return f"print({answers}.get(int(input()), 1))"


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    folder = generated_assignment(tmp_path_factory.mktemp("double"))
    return plan_for(folder), plan_for(folder, seed=0)


def test_looking_up_the_kits_answers_fails_and_feedback_shows_no_private_case(plans):
    usual, public = plans
    assert _answered_in_kit(public, usual) == list(public.cases) == list(usual.cases[: len(public.cases)])
    assert graded(public, looking_up(public.cases)).score == 7
    [failure] = graded(usual, looking_up(public.cases)).failures
    private = [case for case in usual.cases if case.input in usual.draws.private]
    assert failure.input not in [case.stdin.strip() for case in private]
    assert {case.origin for case in private} == {"fixed", "generated"}  # a slow program still meets some


def test_an_output_folder_keeps_its_private_cases_when_the_reference_changes(plans, tmp_path):
    usual, _ = plans
    write_files(tmp_path, {usual.draws.file_name: usual.draws.stored(usual.assignment)})
    rewritten = replace(usual.source.definition, reference=tree({"hw/double.py": "print(int(input()) << 1)"}))
    assert find_draws(replace(usual.source, definition=rewritten), None, 0, tmp_path) == usual.draws


def test_with_few_possible_inputs_the_kit_goes_without_some_answers(tmp_path):
    module = (
        STRATEGY.replace("1000", "7") + "@check(1)\ndef same(case, run, right): assert run.text == right.text"
    )
    folder = write_assignment(tmp_path, HEAD + 'module = "m.py"', {"m.py": module})
    usual, public = plan_for(folder), plan_for(folder, seed=0)
    assert [len(_answered_in_kit(public, each)) for each in (usual, public)] == [6, 8]
    assert graded(usual, looking_up(_answered_in_kit(public, usual))).score == 0


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ({"a.py": DOUBLE}, {"b.py": f'\ufeff"""It\'s twice."""\r\n{DOUBLE}# "so\n', ".DS_Store": "x"}, True),
        ({"a.c": "int n='\"';"}, {"a.c": "/* a\n */ int n = '\"'; // it's \"\n"}, True),
        ({"a.py": "print(n // 2)"}, {"a.py": "print(n // 3)"}, False),
        ({"a.py": "print('#', 1)"}, {"a.py": "print('#', 2)"}, False),
        ({"run": "echo 1"}, {"run": "echo 2"}, False),
    ],
)
def test_the_seed_follows_the_references_code_alone(first, second, same):
    assert (private_seed(tree(first)) == private_seed(tree(second))) == same
