import re

import pytest

from grader.errors import InputError
from grader.formats.folder.assignment import read_folder_source
from tests.formats.folder.folders import HEAD, MODULE, case, plan_for, write_assignment

ONE = case("one", "1")
WITH_MODULE = HEAD + 'module = "checks.py"\n'


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (HEAD, "case: there is nothing to check"),
        (HEAD + ONE + "point = 1", "case 1: point: unknown key; did you mean points"),
        (HEAD + ONE + "points = -1", "case 1: points: must be a number, at least 0"),
        (
            HEAD + ONE + "status = 126",
            'case 1: status: must be "non-zero" or a whole number from 0 to 125, not 126',
        ),
        (HEAD + ONE + "files = {a = 1}", "case 1: files: must be a list or a table of names"),
        (HEAD + ONE + "[[case]]", "assignment.toml: case 2: name: is missing"),
        (HEAD + ONE + case("One!", "2"), "case 2: name: there is already a check called one"),
        (HEAD + case("location", "2"), "there is already a check called location"),
        (HEAD + ONE + 'files = ["gone.txt"]', "files: cannot read gone.txt"),
        (HEAD + ONE + 'files = ["../x"]', "files: '../x' must be a relative path"),
        (HEAD + ONE + 'files = {"in" = "./solution.py"}', "would give solution.py away"),
        (HEAD + ONE + 'output = "double.py"', "output: double.py is the student's program"),
        (HEAD + ONE + 'stdin_file = "x"', "stdin_file: give either this or stdin"),
        (
            HEAD + 'ignore = ["tabs"]\n' + ONE,
            "ignore: can hold 'whitespace', 'line-order', 'case', 'prompts'",
        ),
        (
            HEAD + ONE + 'compare = "fuzzy"',
            "compare: must be one of lines, trimmed, exact, tokens, contains, regex, status",
        ),
        (HEAD + ONE + 'compare = "regex"', "answer: is missing, and must give the pattern"),
        (HEAD + ONE + 'compare = "regex"\nanswer = "("', "answer: is not a regular expression"),
        (HEAD + ONE + 'compare = "regex"\ntolerance = 1', "a pattern has no tolerance"),
        (HEAD + ONE + 'compare = "contains"\nanswer = ""', "would be found in any output"),
        (HEAD + ONE + 'compare = "status"\nanswer = "2"', 'answer: is not used with compare = "status"'),
        (HEAD + ONE + 'answer = "2"\nanswer_file = "a"', "answer_file: give either this or answer"),
        (HEAD + ONE + 'output = ["-", "a"]\nanswer = "2"', "answer: say which output it is for"),
        (HEAD + ONE + 'answer = {a = "2"}', "answer: a is not among the case's outputs"),
        (HEAD + ONE + "output = []", "output: must be text in quotes, or a list"),
        (HEAD + ONE + case("two", 2, 'group = "One"'), "case 2: group: there is already a check called one"),
        (HEAD + ONE + "cpu_limit = 0", "cpu_limit: must be a number, at least 0.1"),
        pytest.param(
            HEAD + ONE + f'args = ["{"x" * 300_000}"]',
            'in "one", 300,000 bytes of arguments are too many. The limit is 128 KB',
            id="long",
        ),
        (HEAD + 'language = ["c", "cobol"]\n' + ONE, "language: must be one of python, c, cpp, java"),
        (HEAD + 'build = ["make all"]\n' + ONE, "build: give each word by itself"),
        (HEAD + 'module = "solution.py"\n', "module: students get the module"),
        (HEAD.replace("reference", "#") + ONE, "reference: is missing"),
    ],
)
def test_a_mistake_names_the_key_and_the_cause(tmp_path, toml, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_folder_source(write_assignment(tmp_path, toml))


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("1 / 0", "checks.py, line 14: loading it raised ZeroDivisionError"),
        ("def", "invalid syntax (checks.py, line 14)"),
        ("del twice", "it has no checks"),
        ("strategy = st.integers", "`strategy` must be a Hypothesis strategy"),
        ("strategy = st.just(3)", "it gave 3, which is not a Case"),
        ("strategy = st.just(0).map(lambda n: 1 / n)", "line 14: `strategy` raised ZeroDivisionError"),
        ("cases = [Case(files={'../x': ''})]", "at a relative path"),
        ("cases = [Case(['x' * 300_000], name='big')]", "the case big: 300,000 bytes of arguments"),
        ("cases = [Case(hidden=True)]", "only a [[case]] can be hidden"),
        ("@check(points=1)\ndef runs(case, run): pass", "there is already a check called runs"),
        ("@check\ndef bare(case, run): pass", "write @check(points=...) above bare"),
    ],
)
def test_a_mistake_in_the_module_is_found_before_anyone_is_graded(tmp_path, addition, message):
    write_assignment(tmp_path, WITH_MODULE, {"checks.py": MODULE + addition})
    with pytest.raises(InputError, match=re.escape(message)):
        plan_for(tmp_path)


def test_the_identity_follows_every_file_that_matters_and_not_the_place(tmp_path):
    toml = WITH_MODULE + ONE + 'files = ["in.txt"]\n'
    files = {"checks.py": MODULE, "in.txt": "a"}
    changes = [
        {},
        {"notes.txt": "unused"},
        {"in.txt": "b"},
        {"checks.py": MODULE + "\n"},
        {"solution.py": "print(2)"},
        {"assignment.toml": toml + "tolerance = 1"},
    ]
    first, *others = (
        read_folder_source(write_assignment(tmp_path / str(number), toml, files | change)).identity()
        for number, change in enumerate(changes)
    )
    assert [each == first for each in others] == [True, False, False, False, False]
