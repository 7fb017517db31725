"""A program that hangs on every listed case costs a bounded time, and no other program loses by that."""

import pytest

from grader.sandbox.session import Sandbox
from tests.formats.folder.folders import HEAD, case, graded, plan_for, write_assignment

CASES = 7
LIMIT = 0.6  # of which a shortened run gets 0.3


def busy(seconds):
    """`seconds` is an expression in the input n: how much CPU time to take before the right answer."""
    return f"import time\nn = int(input())\nwhile time.process_time() < ({seconds}): pass\nprint(2 * n)\n"


@pytest.fixture
def plan(tmp_path):
    toml = HEAD + "".join(case(f"case {n}", n) for n in range(CASES))
    return lambda **options: plan_for(write_assignment(tmp_path, toml), cpu_limit=LIMIT, **options)


@pytest.fixture
def full_runs(monkeypatch):
    """The inputs on which a program had its full time and used it up."""
    inputs, run = set(), Sandbox.run

    def noted(sandbox, command, *rest):
        done = run(sandbox, command, *rest)
        if done.limit and sandbox.limits.cpu_seconds == LIMIT:
            inputs.add(int(command.stdin))
        return done

    monkeypatch.setattr(Sandbox, "run", noted)
    return inputs


def test_a_few_cases_get_their_full_time_and_a_person_is_told(plan, full_runs):
    result = graded(plan(patience=3, budget=0.5, warm=False), "while True: pass")
    assert (result.score, full_runs) == (0, {0, 3, 6})
    assert {check.cause for check in result.failures} == {"cpu-limit"}
    assert "had its full time on 3 cases and finished none" in result.checks[2].message
    assert "--patience" in " ".join(result.review)


@pytest.mark.parametrize("ending", [2, 6], ids=["shortened", "with full time"])
def test_one_case_that_ends_gives_every_case_its_full_time(plan, ending):
    seconds = f"0 if n == {ending} else 9 if n in (0, 6) else 0.4 if n == 1 else 0"
    result = graded(plan(patience=2, warm=False), busy(seconds))
    assert [check.id for check in result.failures] == ["case-0", "case-6"][: 1 + (ending != 6)]
    assert not result.review
