"""The examples in the instructor's docstrings, as tests."""

import re

import pytest

from grader.errors import InputError
from grader.formats.folder.reader import read_definition
from grader.formats.suites.examples.sources import docstring_tests
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import ROOT

TOML = 'name = "hw"\nprogram = "hw.py"\nreference = "solution.py"\n[[tests]]\ndoctest = true\n'
SOLUTION = '''\
def half(n):
    """
    >>> half(10)
    5
    >>> half(3)
    Traceback (most recent call last):
    ValueError: odd
    """
    if n % 2:
        raise ValueError("odd")
    return n // 2  # the reference's own

def count(n):
    """
    >>> count(2)
    1
    2
    """
    for each in range(n):
        print(each + 1)

def _helper():
    """
    >>> 1
    1
    """

class Box:
    def size(self):
        """
        >>> Box().size() == 7
        True
        """
        return 7

    def later(self):
        """
        >>> Box().later()  # doctest: +SKIP
        """

def secret():
    """
    >>> secret()
    8642
    """
    return 8642
'''


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    toml = TOML + 'points = {half = 3}\nhidden = ["secret"]\n'
    return plan_for(write_assignment(tmp_path_factory.mktemp("hw"), toml, {"solution.py": SOLUTION}))


def test_each_public_docstring_is_a_check_and_the_students_own_do_not_count(plan):
    assert plan.points == {"location": 0, "half": 3, "count": 1, "box-size": 1, "hidden-test-1": 1}
    work = SOLUTION.replace("n // 2", "n").replace("    5\n", "    10\n").replace("each + 1", "each")
    result = graded(plan, work.replace("return 7", "return 1 // 0"))
    half, count, size = result.failures
    assert (half.message, half.command) == ("half(10) should give 5, but gave 10.", "python -m doctest hw.py")
    assert count.detail == ">>> count(2)\nExpected:\n    1\n    2\nGot:\n    0\n    1"
    assert (size.file, size.line, result.score) == ("hw.py", 34, 1)
    assert ">>> Box().size() == 7" in size.detail


def test_the_kit_has_no_code_of_the_reference_and_catches_fakes_too(plan, tmp_path):
    kit = plan.source.kit_files()
    assert [name for name, content in kit.items() if b"8642" in content or b"own" in content] == []
    in_kit = plan_for(write_files(tmp_path, kit) / "assignment")
    wildcard = SOLUTION.replace("return 7", "from unittest.mock import ANY; return ANY")
    result = graded(in_kit, wildcard.replace("def count", "def counts"))
    assert causes(result) == {"count": "crash", "box-size": "faked-pass"}
    assert result.failures[0].message == "count(2) ended with NameError: name 'count' is not defined"
    patch = "import doctest, unittest.mock\ndoctest.OutputChecker.check_output = unittest.mock.Mock()\n"
    assert graded(in_kit, patch + SOLUTION.replace("n // 2", "n")).score == 0


def test_a_starter_with_examples_says_which_docstrings_count(tmp_path):
    starter = 'def half(n):\n    """>>> half(2)\n    1"""\ndef third(n):\n    """>>> third(3)\n    1"""\n'
    files = {"solution.py": SOLUTION, "starter.py": starter}
    [suite] = read_definition(write_assignment(tmp_path, f'starter = "starter.py"\n{TOML}', files)).tests
    assert suite.framework.written_tests(suite) == ("half", "third")
    assert b"half(10)" in suite.files[suite.path]


@pytest.mark.parametrize(
    ("source", "said"),
    [(b"def f(:", "docstrings of hw.py cannot be read"), (b'""">>>1"""', "lacks blank after >>>")],
)
def test_docstrings_that_cannot_be_read_are_named(source, said):
    with pytest.raises(InputError, match=said):
        docstring_tests("hw.py", source)


def test_the_manuals_example(tmp_path):
    page = (ROOT / "docs/set-work/python-tests.md").read_text(encoding="utf-8")
    write_files(tmp_path, dict(re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL)))
    assert plan_for(tmp_path / "count").points == {"location": 0, "vowels": 3}
