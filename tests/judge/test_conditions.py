"""A program that is right at a terminal, or without optimisation, passes. No other gains."""

from itertools import cycle

import pytest

from grader.api import Case, Failure, Run, Trial
from grader.judge.conditions import USUAL, Chooser
from grader.judge.verdicts import Judge
from tests.formats.folder.folders import case, graded, plan_for, write_assignment
from tests.formats.package import packages

TYPED = {
    "Main.java": "class Main { static int next() { return new java.util.Scanner(System.in).nextInt(); }\n"
    "public static void main(String[] a) { System.out.println(next() + next()); } }",
    "a.js": "const lines = require('readline').createInterface({ input: process.stdin });\n"
    "const next = () => new Promise((done) => lines.question('', done));\n"
    "(async () => console.log(+(await next()) + +(await next())))();",
    "a.py": "import os\nprint(sum(int((os.read(0, 99).split() or [0])[0]) for _ in 'ab'))",
}


def result_of(name, source, folder):
    toml = f'name = "sum"\nprogram = "{name}"\ncpu_limit = 2\n' + case("one", r"2\n3\n", 'answer = "5"')
    return graded(plan_for(write_assignment(folder, toml)), source)


@pytest.mark.parametrize("name", TYPED)
def test_a_program_that_needs_its_lines_one_at_a_time_passes_with_a_remark(name, tmp_path):
    result = result_of(name, TYPED[name], tmp_path)
    assert (result.score, result.review) == (1, ())
    assert "one at a time" in result.notes[0]


def test_so_it_does_in_a_problem_package(tmp_path):
    files = {"data/secret/1.in": "2\n3\n", "data/secret/1.ans": "5\n"}
    result = packages.graded(plan_for(packages.write_package(tmp_path, files=files)), TYPED["a.py"])
    assert result.score == result.max_score


def test_a_program_that_only_optimisation_breaks_passes_with_a_remark(tmp_path):
    source = '#include <stdio.h>\nint main() {\n#ifndef __OPTIMIZE__\nputs("5");\n#endif\n}'
    result = result_of("a.c", source, tmp_path)
    assert (result.score, result.review) == (1, ())
    assert "-O2" in result.notes[0]


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_a_variable_that_is_never_set_passes_with_a_remark_whatever_the_stack_held(name, tmp_path):
    source = """#include <stdio.h>
    __attribute__((noipa)) void soil(void) { volatile int used[9]; for (int i = 0; i < 9; i++) used[i] = 7; }
    __attribute__((noipa)) int sum(void) { volatile int total[9]; return total[4] + 5; }
    int main(void) { soil(); printf("%d\\n", sum()); }"""
    result = result_of(name, source, tmp_path)
    assert (result.score, result.review) == (1, ())
    assert "before it is set" in result.notes[0]


def test_what_a_program_finds_in_memory_is_the_same_at_each_grading(tmp_path):
    source = '#include <stdio.h>\nint main(void) { int x; printf("%p %p\\n", &x, &puts); }'
    [first], [second] = (result_of("a.c", source, tmp_path).failures for _ in range(2))
    assert "0x" in first.detail
    assert first.detail == second.detail


def test_a_function_without_its_return_is_named(tmp_path):
    source = '#include <cstdio>\nint show() { std::puts("4"); }\nint main() { show(); }\n'
    [failure] = result_of("a.cpp", source, tmp_path).failures
    assert (
        failure.message
        == "Your program reached the end of the function on line 2 of a.cpp without a `return`."
    )


def trial(is_right, limit=None):
    judgements = {"one": None if is_right else Failure("wrong")}
    return Trial(Case(stdin="1\n2\n"), Run(limit=limit), judgements=judgements)


def tries(cases, attempt, limit=None):
    """Whether any of that many failing cases came to pass, and the further runs that it took."""
    chooser, made = Chooser(Judge((), ()), has_plain_build=False), []

    def counting(conditions, is_short):
        made.append(is_short)
        return attempt(conditions)

    return any(not chooser.improved(trial(False, limit), counting).failed for _ in range(cases)), made


def test_a_wrong_program_costs_few_runs_and_a_hang_one_short_one():
    assert tries(50, lambda _: trial(False)) == (False, [False] * 3)
    assert tries(50, lambda _: trial(False, "cpu-limit"), "cpu-limit") == (False, [True])


def test_a_right_program_costs_none():
    chooser, right = Chooser(Judge((), ()), has_plain_build=True), trial(True)
    assert chooser.improved(right, lambda *_: pytest.fail("it was run again")) is right


def test_a_program_that_is_right_by_chance_gains_nothing():
    luck = cycle([True, False, False])
    assert tries(50, lambda _: trial(next(luck))) == (False, [False] * 3)


def test_what_helped_is_tried_first_from_then_on():
    chooser = Chooser(Judge((), ()), has_plain_build=True)
    assert not chooser.improved(trial(False), lambda conditions, _: trial(conditions.line_by_line)).failed
    assert chooser.first_choice(Case(stdin="3\n4\n")).line_by_line
    assert chooser.first_choice(Case(stdin="3 4\n")) == USUAL
