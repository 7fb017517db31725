from pathlib import Path

import pytest

from grader.classroom.run import load_roster
from grader.cli.options import load_settings, load_term
from grader.errors import InputError
from grader.marks.arithmetic import term_total
from tests.term.course import make_course, settings


@pytest.fixture(autouse=True)
def _in_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(make_course(tmp_path))


def test_an_assignments_keys_win_over_the_top_and_flags_over_both(tmp_path):
    top, own = 'seed = 1\nexamples = 1\ncolumns.id = "A"', 'seed = 2\nexamples = 2\ncolumns.team = "B"'
    make_course(tmp_path, top=top, hw2=own)
    first, second = load_term({"examples": 3, "out": Path("marks")}).chosen
    assert (first.seed, first.examples, first.out, first.starter) == (1, 3, Path("marks/hw1"), None)
    assert (second.seed, second.examples, second.starter) == (2, 3, Path("tasks/double/starter"))
    assert second.columns == {"id": "A", "team": "B"}


@pytest.mark.parametrize("text", ["hw2", "tasks/double"])
def test_one_is_picked_by_its_name_or_its_folder(text):
    assert load_settings({"assignment": text}).out == Path("grades/hw2")


@pytest.mark.parametrize("text", [None, "hw3", "maze", "tasks"])
def test_a_command_for_one_never_guesses(text):
    with pytest.raises(InputError, match="one of hw1 and hw2"):
        load_settings({"assignment": text})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (settings(hw2="wieght = 1"), "assignments.hw2: wieght: unknown key; did you mean weight"),
        (settings(hw2='out = "x"'), "assignments.hw2: out: belongs at the top"),
        (settings(top='overrides = "x.csv"'), "overrides: its scores are for one assignment"),
        ("[assignments.hw1]", "assignments.hw1: assignment: is missing"),
        ('[[assignments]]\nassignment = "maze"', "assignments: must be a table"),
        ('assignments.hw1 = "maze"', "assignments.hw1: must be a table"),
        ('assignment = "maze"\n[assignments."../x"]', "cannot name a folder"),
        ('assignment = "maze"\n[assignments.Total]', "cannot name a folder"),
        ('assignment = "maze"\n[assignments.a]\n[assignments.A]', "would share a folder"),
        ('assignment = "maze"\n[assignments.a]\nweight = 0', "weights add up to 0"),
        ('assignment = "maze"\n[assignments.a]\nweight = -1', "weight: must be a number"),
    ],
)
def test_mistakes_are_named(text, cause):
    Path("grade.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_term({})


def rosters(heading, cell="2026-04-03"):
    Path("class.csv").write_text(f"id,repo,{heading}\ns1,work,{cell}\n")
    return [load_roster(each, trusted_config=True) for each in load_term({}).chosen]


@pytest.mark.parametrize("heading", ["hw2 extension", "Extension for HW2", "deadline:hw2"])
def test_an_extension_is_for_the_assignment_that_its_heading_names(heading):
    first, second = rosters(heading)
    assert (first.students[0].deadline, second.students[0].deadline.day) == (None, 3)
    assert first.notices == second.notices == ()


def test_an_extension_for_no_one_assignment_is_refused_or_remarked_on():
    with pytest.raises(InputError, match="does not say which assignment"):
        rosters("Extension")
    assert [each.students[0].deadline for each in rosters("Extension", "")] == [None, None]
    assert "is not read" in rosters("Second extension")[1].notices[0]


@pytest.mark.parametrize(
    ("scores", "weights", "total"),
    [
        ((10, 2), (30, 70), 65),
        ((10, 0), (1, 2), 100 / 3),
        ((10, None), (30, 70), None),
        ((5, None), (30, 0), 50),
    ],
)
def test_the_total(scores, weights, total):
    results = {
        "a": scores[0] / 10,
        "b": scores[1] and scores[1] / 4,
    }
    assert term_total(results, dict(zip("ab", weights, strict=True))) == total
