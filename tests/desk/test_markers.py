"""Several markers: their shares, their means, and marking without names."""

import json
from collections import Counter
from itertools import count

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.cli import deal
from grader.desk.forms import field_name
from grader.desk.markers import dealt
from grader.model.decisions import Decision
from grader.model.register import Entry
from tests.desk.course import FILES, OpenDesk, grade_course, run, words
from tests.desk.records import WORK, class_of, open_desk
from tests.git_support import write_files

STYLE = field_name("rubric", "style")


@settings(max_examples=20)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=12), st.integers(1, 4))
def test_a_deal_is_even_keeps_teams_together_and_moves_little(sizes, number):
    ids, markers = map(str, count()), list("ABCD"[:number])
    teams = [[next(ids) for _ in range(size)] for size in sizes]
    entries = [Entry(id, (WORK,), teammates=tuple(set(team) - {id})) for team in teams for id in team]
    first = dealt(class_of(entries), markers)
    assert dealt(class_of(entries, first), markers) == first
    second = dealt(class_of(entries, first), [*markers, "E"])
    for deal_, names in ((first, markers), (second, [*markers, "E"])):
        assert all(len({deal_[id] for id in team}) == 1 for team in teams)
        shares = Counter(deal_[team[0]] for team in teams)
        assert max(shares.values()) - min(shares[name] for name in names) <= 1
    assert {second[id] for id in first if first[id] != second[id]} <= {"E"}


def test_a_second_deal_spares_the_quick_and_hands_on_only_what_is_unfinished():
    entries = [Entry(id, (WORK,)) for id in "abcdef"] + [Entry("g", (WORK,), marker="Ada")]
    before = dict(zip("abcd", ("Ada", "Ada", "Alan", "Alan"), strict=True))
    marks = class_of(entries, before, marked="abc")
    assert Counter(dealt(marks, ["Ada", "Alan"]).values()) in ({"Ada": 2, "Alan": 4}, {"Ada": 3, "Alan": 3})
    after = dealt(marks, ["ada", "Grace"])
    assert after == before | dict.fromkeys("def", "Grace")


def test_the_roster_gives_shares_which_a_deal_and_a_regrade_leave_alone(desk, folder, monkeypatch):
    head, *rows = FILES["class.csv"].splitlines()
    markers = {"s1": "Ada", "s2": " ada ", "t1": "-", "t2": "Alan"}
    rows = [f"{row},{markers.get(row.split(',')[0], '')}" for row in rows]
    write_files(folder, {"class.csv": "\n".join([f"{head},Marker", *rows])})
    run(deal.command, "Grace", "--assignment", "hw1")
    grade_course(monkeypatch, "--assignment", "hw1")
    results = json.loads((folder / "grades/hw1/results.json").read_bytes())
    found = {each["id"]: each["marker"] for each in results["students"]}
    assert [found[id] for id in ("s1", "s2", "t1", "t2", "s3")] == ["Ada", "ada", "Alan", "Alan", "Grace"]
    assert "Alan" not in desk.feedback("t1")
    assert "2 submissions wait for you" in words(OpenDesk(folder, by="ADA").get("/"))
    assert "In Grace’s share." in words(desk.get(desk.group_of("s2"), **{"as": "Ada"}))
    assert "In Grace’s share." not in words(desk.get(desk.group_of("s2"), ticks="all", **{"as": "Ada"}))
    told = run(deal.command, "--clear", "--assignment", "hw1")
    assert told.splitlines() == [
        "hw1: 0 of 10 done",
        "  Ada: 0 of 2",
        "  Alan: 0 of 2",
        "  No marker: 0 of 6",
    ]
    for mistake in (["Ada,Alan"], ["Ada", "ada"], ["Ada", "--clear"]):
        with pytest.raises(click.UsageError):
            run(deal.command, *mistake)


def test_a_harsh_marker_stands_out_but_not_on_a_few_marks(tmp_path, monkeypatch):
    desk = open_desk(class_of(Entry(f"s{n}", (WORK,)) for n in range(18)), tmp_path, monkeypatch)
    given = (
        [("Ada", n) for n in (8, 9, 8, 7, 9)]
        + [("Alan", n) for n in (4, 3, 5, 4, 3)]
        + [("Grace", n) for n in (9, 9, 8, 8, 9)]
        + [("Kurt", 1)] * 3
    )
    for number, (by, points) in enumerate(given):
        decision = Decision(kind="rubric", key="style", points=points)
        desk.desk.books["class"].markbook.record([f"s{number}"], [decision], by)
    table = "Ada 8.2 5 marked 10 Alan 4.4 below Ada 3.8 5 marked 10 Grace 8.6 5 marked 10 Kurt 1 3 marked 10"
    assert table in words(desk.get("/markers"))
