"""The instructor's settings for pytest count, and a student's never do."""

import pytest

from grader.errors import InputError
from grader.formats.suites.pytest.settings import ini_for, settings_file
from tests.formats.folder.folders import HEAD, causes, graded, plan_for, write_assignment

INI = "python_functions = test_* should_*\nfilterwarnings =\n    error\n    ignore::UserWarning\n"
TOML = 'python_functions = "test_* should_*"\nfilterwarnings = ["error", "ignore::UserWarning"]\n'
TESTS = """\
import pytest
from double import double
@pytest.mark.timeout(5)
def test_two(): assert double(2) == 4
def should_zero(): assert double(0) == 0
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tox.ini", f"[tox]\nenv_list = py\n[pytest]\n{INI}"),
        ("setup.cfg", f"\ufeff[tool:pytest]\n{INI}".replace("\n", "\r\n")),
        ("tests/pytest.ini", f"[pytest]\npythonpath = .\n{INI}"),
        ("pyproject.toml", f"[tool.pytest.ini_options]\n{TOML}"),
        ("pyproject.toml", f"[tool.pytest]\n{TOML}"),
        ("pytest.toml", f"[pytest]\n{TOML}"),
    ],
)
def test_each_kind_of_file_gives_the_same_settings(name, text):
    plain = ini_for("tests/test_it.py", {"pytest.ini": f"[pytest]\n{INI}".encode()})
    assert b"= error\n    ignore::UserWarning\n" in plain
    assert ini_for("tests/test_it.py", {name: text.encode()}) == plain


def test_only_a_file_above_the_test_with_settings_for_pytest_counts():
    files = {
        "pyproject.toml": b'[project]\ndependencies = ["pytest"]',
        "other/pytest.ini": b"[pytest]\na = b",
    }
    assert settings_file("tests/test_it.py", files) is None
    with pytest.raises(InputError, match=r"pytest\.ini cannot be read"):
        settings_file("test_it.py", {"pytest.ini": b"a = b\n[pytest]"})


def test_they_decide_which_tests_there_are_and_when_one_passes(tmp_path):
    toml = f'{HEAD}[[tests]]\nfile = "test_it.py"\nfiles = ["pytest.ini"]\n'
    files = {"test_it.py": TESTS, "pytest.ini": f"[pytest]\naddopts = -x --cov\n{INI}"}
    plan = plan_for(write_assignment(tmp_path, toml, files | {"solution.py": "double = lambda n: 2 * n"}))
    assert plan.notice == "test_it.py: addopts in pytest.ini has no effect."
    warns = "import warnings\ndef double(n): return 2 * n if n else warnings.warn('', FutureWarning) or 0"
    assert causes(graded(plan, warns, {"hw/pytest.ini": "[pytest]"})) == {"should-zero": "crash"}
