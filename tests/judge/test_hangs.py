"""A program that hangs on every listed case costs a bounded time, and no other program loses by that."""

import pytest

from grader.api import Run
from grader.sandbox.session import Sandbox
from tests.formats.folder.folders import DOUBLE, HEAD, case, graded, plan_for, write_assignment

CASES = 7
LIMIT = 0.6  # of which a shortened run gets 0.3


@pytest.fixture
def plan(tmp_path):
    toml = HEAD + "".join(case(f"case {n}", n, f'answer = "{2 * n}"') for n in range(CASES))
    return lambda **options: plan_for(write_assignment(tmp_path, toml), cpu_limit=LIMIT, **options)


@pytest.fixture
def taking(monkeypatch):
    """Stands in for a right program that takes `seconds(n)` on the input n, so that nobody has to wait.

    It gives the set of inputs on which the program had its full time and used it up.
    """

    def pretend(seconds):
        used_up = set()

        def run(sandbox, command, *rest):
            n, allowed = int(command.stdin), sandbox.limits.cpu_seconds
            if seconds(n) <= allowed:
                return Run(stdout=b"%d\n" % (2 * n), seconds=seconds(n))
            used_up.update([n] if allowed == LIMIT else [])
            return Run(-9, limit="cpu-limit", seconds=allowed)

        monkeypatch.setattr(Sandbox, "run", run)
        return used_up

    return pretend


def test_a_few_cases_get_their_full_time_and_a_person_is_told(plan, taking):
    impatient, full_runs = plan(patience=3, budget=0.5, warm=False), taking(lambda n: 9)
    result = graded(impatient, DOUBLE)
    assert (result.score, full_runs) == (0, {0, 3, 6})
    assert {check.cause for check in result.failures} == {"cpu-limit"}
    assert "had its full time on 3 cases and finished none" in result.checks[2].message
    assert "--patience" in " ".join(result.review)


@pytest.mark.parametrize("ending", [2, 6], ids=["shortened", "with full time"])
def test_one_case_that_ends_gives_every_case_its_full_time(plan, taking, ending):
    impatient = plan(patience=2, warm=False)
    taking(lambda n: 0 if n == ending else {0: 9, 1: 0.4, 6: 9}.get(n, 0))
    result = graded(impatient, DOUBLE)
    assert [check.id for check in result.failures] == ["case-0", "case-6"][: 1 + (ending != 6)]
    assert not result.review
