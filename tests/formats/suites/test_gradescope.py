"""Gradescope's decorators mean what they mean there."""

import pytest

from grader.storage import to_json
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files

TOML = (
    'name = "half"\nprogram = "half.py"\nreference = "solution.py"\n[[tests]]\nfile = "tests/test_half.py"\n'
)
RIGHT = "def half(n):\n    return n // 2\n"
TESTS = '''\
import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from half import half

class Half(unittest.TestCase):
    def test_files(self):
        self.assertEqual(check_submitted_files(["half.py"]), [])

    @weight(2)
    @number("1.10")
    @hide_errors("Think of four.")
    def test_four(self):
        """Halves four"""
        self.assertEqual(half(4), 2)

    @number("1.9")
    @partial_credit(8)
    def test_many(self, set_score=None):
        right = [n for n in (10, 20, 30, 40) if half(n) == n // 2]
        print("Right for", right)
        set_score(2 * len(right) + (half(50) == "bonus"))
        self.assertNotEqual(half(60), "late failure")

    @leaderboard("speed")
    def test_speed(self, set_leaderboard_value=None):
        set_leaderboard_value(1)

    # 8642 is the secret
    @weight(3.5)
    @visibility("after_due_date")
    def test_secret(self):
        self.assertEqual(half(8642), 4321)
'''


def giving(answers):
    return f"def half(n):\n    return {answers}.get(n, n // 2)\n"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    files = {"solution.py": RIGHT, "tests/test_half.py": TESTS}
    return plan_for(write_assignment(tmp_path_factory.mktemp("half"), TOML, files))


def test_weights_numbers_and_visibility(plan):
    assert [(str(check.title), check.points) for check in plan.assignment.checks[1:]] == [
        ("1.9) test_many", 8),
        ("1.10) Halves four", 2),
        ("tests/test_half.py::Half::test_files", 0),
        ("Hidden test 1", 3.5),
    ]


def test_partial_credit_and_hidden_errors(plan):
    result = graded(plan, giving({10: 0, 4: 0, 8642: 0}))
    many, four, hidden = result.failures
    assert (many.points, many.message) == (6, "The test gave your program 75% of its points.")
    assert many.detail == "Right for [20, 30, 40]"
    assert (four.message, four.detail) == ("The test failed: Think of four.", "")
    assert (result.score, hidden.title) == (6, "Hidden test 1")
    assert "8642" not in to_json(result)
    assert b"8642" not in b"".join(plan.cases[0].harness.command("half.py", "").files.values())


def test_the_kit_has_the_visible_tests_alone_on_the_same_terms(plan, tmp_path):
    kit = plan.source.kit_files()
    assert [name for name, content in kit.items() if b"8642" in content or b"secret" in content] == []
    in_kit = plan_for(write_files(tmp_path, kit) / "assignment")
    assert [(each.title, each.points) for each in in_kit.assignment.checks] == [
        (each.title, each.points) for each in plan.assignment.checks[:-1]
    ]
    result = graded(in_kit, giving(dict.fromkeys((10, 20, 30, 40), 0)))
    assert (result.score, result.failures[0].message) == (2, "The test gave your program none of its points.")


def test_a_score_outlasts_a_failure_and_extra_credit_goes_to_a_person(plan):
    result = graded(plan, giving({50: "bonus", 60: "late failure"}))
    assert (result.score, causes(result)) == (13.5, {"test-many": "wrong-answer"})
    assert "Half::test_many gave more than all of its points" in result.review[0]


def test_a_program_cannot_give_itself_a_score(plan):
    cheat = """\
import gc, unittest
def half(n):
    for each in gc.get_objects():
        if type(each) is type and each.__name__ == "Half":
            each.test_four.__score__, each.test_many.__score__ = 2, 8
"""
    result = graded(plan, cheat)
    assert (result.score, causes(result)["test-four"]) == (0, "faked-pass")
