import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.tables import Row
from grader.model.results import StudentResult
from grader.reports.gradebooks.gradebook import GradebookRow
from grader.reports.gradebooks.row_pairs import match

ENTRIES = [
    GradebookRow(Row(1, ()), "Ένα, Δείγμα", "501", ("007", "one@example.org")),
    GradebookRow(Row(2, ()), "Two, Sample", "502", ("8", "twin@example.org")),
    GradebookRow(Row(3, ()), "Two, Sample", "503", ("9", "twin@example.com")),
    GradebookRow(Row(4, ()), "Four, Sample", "504", ("502", "")),
]


def outcomes(*students):
    matching = match([StudentResult(id=each, name=name) for each, name in students], ENTRIES)
    paired = {pair.student.id: (pair.entry.row.number, pair.doubt) for pair in matching.pairs}
    return paired | {student.id: cause for student, cause in matching.unmatched_students}


@pytest.mark.parametrize(
    ("student_id", "name", "outcome"),
    [
        ("007", "", (1, "")),
        ("501", "Δείγμα Ένα", (1, "")),
        ("ONE", "", (1, "")),
        ("twin@example.com", "Sample Two", (3, "")),
        ("007", "Deigma Ena", (1, "by id, but the names differ")),
        ("0008", "", (2, "by id, apart from leading zeros")),
        ("other", "ΔΕΙΓΜΑ ΕΝΑ", (1, "by name alone")),
        ("twin", "", "the id fits rows 2 and 3"),
        ("502", "", "the id fits rows 2 and 4"),
        ("007", "Sample Four", "the id fits row 1, but the name fits row 4"),
        ("other", "Sample Two", "no row has this id, and the name fits rows 2 and 3"),
        ("501", "Example Five", "no row has this id or name"),  # the system's own number, by chance
        ("other", "", "no row has this id or name"),
    ],
)
def test_one_student(student_id, name, outcome):
    assert outcomes((student_id, name)) == {student_id: outcome}


def test_two_students_never_share_a_row():
    assert set(outcomes(("007", ""), ("one", "")).values()) == {"another student also fits row 1"}


def test_an_id_outranks_a_weaker_claim():
    assert outcomes(("7", ""), ("007", "")) == {"007": (1, ""), "7": "another student also fits row 1"}


def test_a_name_must_be_unique_among_the_students_too():
    causes = set(outcomes(("a", "Sample Four"), ("b", "Sample Four")).values())
    assert causes == {"no row has this id, and another student has this name"}


@given(
    st.dictionaries(
        st.sampled_from(["007", "7", "8", "501", "502", "one", "twin", "a", "b"]),
        st.sampled_from(["", "Δείγμα Ένα", "Sample Two", "Sample Four"]),
    )
)
def test_everyone_is_accounted_for_once_in_any_order(names):
    found = outcomes(*names.items())
    rows = [outcome[0] for outcome in found.values() if isinstance(outcome, tuple)]
    assert found.keys() == names.keys()
    assert len(rows) == len(set(rows))
    assert found == outcomes(*reversed(names.items()))
