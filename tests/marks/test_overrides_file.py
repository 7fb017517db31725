import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import InputError
from grader.marks.overrides_file import read_overrides
from grader.model.results import Override
from tests.course.sheets import workbook, write


@pytest.mark.parametrize(
    "content",
    [
        "id,score,reason\n007,72.5,Appeal\n",
        'Comment,Student ID,Mark\nAppeal,007,"72,50"\n',
        "ΑΜ;Βαθμός;Αιτιολογία\n007;72,5;Appeal\n",
        "id,score,reason\n007,7.25E+01,Appeal\n",
    ],
)
def test_overrides(tmp_path, content):
    assert read_overrides(write(tmp_path, content)) == ({"007": Override(72.5, "Appeal")}, ())


def test_zero_is_a_score_and_a_blank_is_not(tmp_path):
    overrides, notices = read_overrides(write(tmp_path, "id,score,reason\ns1,0,\ns2,,Undecided\n"))
    assert overrides == {"s1": Override(0, "")}
    assert "row 3: no score" in notices[0]


def test_a_reason_is_not_needed(tmp_path):
    assert read_overrides(write(tmp_path, "id,score\ns1,1\n")) == ({"s1": Override(1, "")}, ())


def test_a_header_alone_overrides_nothing(tmp_path):
    assert read_overrides(write(tmp_path, "id,score,reason\n")) == ({}, ())


@pytest.mark.parametrize("score", ["1.234", "1,234", "80%", "+5", "-5", "8/10", "NaN", "inf", "1_0", "EX"])
def test_a_doubtful_score_is_refused(tmp_path, score):
    with pytest.raises(InputError, match="row 2: the score"):
        read_overrides(write(tmp_path, f"id;score;reason\ns1;{score};Appeal\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,score,reason\ns1,1,a\ns1,2,b\n", "rows 2 and 3"),
        ("id,score,reason\n,1,a\n", "row 2: there is a score, but no id"),
        ("id,score,reason\ns1,72,5,Appeal\n", "row 2: 4 cells"),
        ("id,score,reason\ns1,72,5\n", 'row 2: "72,5" could be one score'),
        ("id,score,mark,reason\ns1,1,2,a\n", "could each be the score"),
        ("id,reason\ns1,1\n", 'no column "score"'),
        ("id,score\ns1,72,5\n", "row 2: 3 cells"),
    ],
)
def test_what_stops_the_run(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_overrides(write(tmp_path, content))


def test_a_percentage_in_a_workbook_is_not_read_as_a_fraction(tmp_path):
    with pytest.raises(InputError, match='"80%"'):
        read_overrides(workbook(tmp_path, [["id", "score", "reason"], ["s1", 0.8, "Appeal"]], {"B2": "0%"}))


@given(st.integers(0, 500_000), st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ",")]))
def test_any_mark_in_any_notation(tmp_path_factory, hundredths, signs):
    score = f"{hundredths / 100:,.2f}".translate({ord(","): signs[0], ord("."): signs[1]})
    overrides, _ = read_overrides(write(tmp_path_factory.getbasetemp(), f"id;score;reason\ns1;{score};x\n"))
    assert overrides["s1"].score == hundredths / 100
