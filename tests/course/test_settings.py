from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.deadlines import LatePolicy, parse_time
from grader.course.settings import AddedCase, Settings, read_settings, students_share
from grader.course.toml import parse_toml
from grader.errors import InputError

WHOLE = """\
format = 1
assignment = "maze"
examples = 7
cpu_limit = 2.5
roster = "class/Τμήμα.csv"
deadline = 2026-03-31T23:59:00+03:00
weights.depth-first = 30
late = { share_per_day = 0.1, max_days = 3 }

[[case]]
args = [5, 1, 0, "abc"]
"""


def read(tmp_path, content):
    path = tmp_path / "grade.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_settings(path, ("maze",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(tmp_path, encoding):
    settings = Settings(**read(tmp_path, WHOLE.replace("\n", "\r\n").encode(encoding)))
    assert (settings.assignment, settings.examples, settings.limits.wall_seconds) == ("maze", 7, 7.5)
    assert settings.roster == tmp_path / "class" / "Τμήμα.csv"
    assert parse_time(settings.deadline, None).isoformat() == "2026-03-31T23:59:00+03:00"
    assert (settings.weights, settings.late) == ({"depth-first": 30}, LatePolicy(0.1, 0, 3))
    assert settings.case == (AddedCase(("5", "1", "0", "abc")),)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("cpu-limit = 3", "cpu-limit: unknown key; did you mean cpu_limit"),
        ("format = 2", "format: this grader reads format 1"),
        ('examples = "7"', "examples: must be a whole number"),
        ("examples = true", "examples: must be a whole number"),
        ("jobs = 0", "jobs: must be a whole number, at least 1, not 0"),
        ("budget = inf", "budget: must be a number, at least 0.1, not inf"),
        ('out = ""', "out: must be some text in quotes"),
        ("weights = 3", "weights: must be a table, not 3"),
        ("late.max_days = 3", "late: share_per_day: is missing"),
        ("late.max_day = 3", "late: max_day: unknown key; did you mean max_days"),
        (
            "[[case]]\n[[case]]\nargs = [1, 2.5]",
            r"grade.toml: case 2: args: must be a list .* not \[1, 2.5\]",
        ),
        ('[[case]]\nargs = ["\\u0000"]', "case 1: args: must be a list of text"),
        ("cpu_limit = nan", "cpu_limit: must be a number"),
        ("weights.runs = -1", "weights.runs: must be a number, at least 0"),
        ('match = "same"', "match: must be one of 'any', 'exact'"),
        ("late.share_per_day = 10", "late: .*from 0 to 1"),
        ("[case]\nargs = []", r"case: write each one under its own \[\[case\]\]"),
        ('[[case]]\nfiles."../x" = ""', "case 1: files: '../x' must be a relative path"),
        ('out = "C:\\Users"', "single quotes"),
        ('\r\nmatch =\u00a0"any"', "line 2.*no-break space"),
        ("match = \u201cany\u201d", "left double quotation mark"),
        (b"# \xe1\n", "line 1: this is not utf-8 text"),
        ('roster = "Τμήμα Πληροφορικής.csv"'.encode("cp1253"), "Save it as UTF-8"),
        ("#" * 2**21, "larger than the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_names_the_key_and_the_cause(tmp_path, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, content)


def test_a_number_stays_as_it_was_written(tmp_path):
    values = read(tmp_path, "budget = 8\nweights = { a = 8, b = 8.0 }\nlate.share_per_day = 1")
    assert (
        repr([values["budget"], values["weights"], values["late"].share_per_day])
        == "[8, {'a': 8, 'b': 8.0}, 1]"
    )


@pytest.mark.parametrize("text", ["é", "# coding: latin-1 é", "<meta charset='cp1251'> é", "+AGE- ~{"])
def test_no_text_makes_utf_8_pass_for_another_encoding(tmp_path, text):
    assert read(tmp_path, f'labels.a = "{text}" # {text}') == {"labels": {"a": text}}


def test_a_students_file_chooses_nothing_that_runs_or_confines():
    values = {
        "seed": 1,
        "python": Path("x"),
        "assignment": Path("x"),
        "sandbox": "none",
        "readable": (),
        "cpu_limit": 99,
    }
    assert students_share(values) == {"seed": 1}


@given(st.binary() | st.text('ab=[]{}".,\n 1#\\').map(str.encode))
def test_any_bytes_give_a_table_or_a_message(content):
    with suppress(InputError):
        assert isinstance(parse_toml(content, "grade.toml"), dict)
