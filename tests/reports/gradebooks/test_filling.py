from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import InputError
from grader.model.results import Results, StudentResult
from grader.reports.gradebooks import PLATFORMS
from grader.reports.gradebooks.cells import fill, summarize, upload
from tests.course.sheets import workbook, write

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Essay (12),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,5.00,10.00,(read only)\r
"Ένα, Δείγμα",501,007,one,"A",4.50,{},45.00\r
"Two, Sample",502,008,two, A ,3.00,{},30.00\r
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",Notes
"Participant 1","Δείγμα Ένα",one@example.org,"No submission",{},10.00,Yes,"Two
lines, ""quoted"" too"
"Participant 2","Sample Two",two@example.org,"No submission",{},10.00,Yes,
"""
GERMAN = """ID,"Vollständiger Name",E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Kommentar
Teilnehmer/in1,"Sample One",one@example.org,"Keine Abgabe",two,{},"10,00",
Teilnehmer/in2,"Sample Two",two@example.org,"Keine Abgabe",two,{},"10,00",
"""
BLACKBOARD = """"Last Name"\t"Username"\t"Essay [Total Pts: 10 Score] |7"\t"Quiz [Total Pts: 5 Letter] |8"
"Ένα"\t"one"\t{}\t"A"
"Two"\t"two"\t{}\t"B"
"""
BRIGHTSPACE = """Username,Last Name,Essay Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#one,Ένα,{},#
#two,Two,{},#
"""
LAYOUTS = {"canvas": CANVAS, "moodle": MOODLE, "blackboard": BLACKBOARD, "brightspace": BRIGHTSPACE}

whole = partial(upload, only_ours=False)


def export(folder, system, content, scores, saved_as="utf-8", column=None, assignment="essay"):
    path = write(folder, content, saved_as)
    gradebook = PLATFORMS[system].read(path, column=column, assignment=assignment, encoding=None)
    students = tuple(StudentResult(id=each, score=score, max_score=100) for each, score in scores.items())
    return fill(gradebook, Results(assignment, "none", students=students))


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "cp1253"])
@pytest.mark.parametrize("system", LAYOUTS)
def test_only_the_marks_change(tmp_path, system, saved_as):
    layout = LAYOUTS[system]
    filled = export(tmp_path, system, layout.format("", "3"), {"one": 72.25, "two": 0}, saved_as)
    assert whole([filled]) == layout.format("7.23", "0.00").encode(saved_as)


@pytest.mark.parametrize(
    ("old", "score", "said"),
    [
        ("", None, "stays blank"),
        ("6.50", None, "keeps 6.50"),
        ("EX", None, "keeps EX"),
        ("EX", 0, "excused; keeps EX"),
        ("N/A", 50, "not assigned to them in Canvas, or graded anonymously; keeps N/A"),
    ],
)
def test_nothing_is_wiped(tmp_path, old, score, said):
    filled = export(tmp_path, "canvas", CANVAS.format(old, "9"), {"one": score})
    assert whole([filled]).decode() == CANVAS.format(old, "9")
    assert said in summarize([filled], Path("out.csv"))


def test_canvas_with_semicolons_decimal_commas_and_split_names(tmp_path):
    layout = "LastName;FirstName;ID;Section;Work (1)\nPoints Possible;;;;1.000,00\nOne;Sample;501;A;{}\n"
    assert whole([export(tmp_path, "canvas", layout.format(""), {"501": 72.5})]).decode() == layout.format(
        "725,00"
    )


@pytest.mark.parametrize("column", ["Quiz (11)", "quiz"])
def test_canvas_column_by_name(tmp_path, column):
    filled = export(tmp_path, "canvas", CANVAS.format("", ""), {"one": 50}, column=column)
    assert whole([filled]).decode() == CANVAS.format("", "").replace("4.50", "2.50")


@pytest.mark.parametrize("layout", [GERMAN, GERMAN.replace("Bewertung", "Cijfer")], ids=["known", "unknown"])
@pytest.mark.parametrize("old", ["", '"5,00"'])
def test_moodle_in_another_language(tmp_path, old, layout):
    filled = export(tmp_path, "moodle", layout.format(old, old), {"one": 72.5, "two": 100})
    assert whole([filled]).decode() == layout.format('"7,25"', '"10,00"')


def test_canvas_in_german(tmp_path):
    layout = (
        "Student;ID;Section;Aufsatz (12);Current Score;Final Score (2026)\n;;;Manuelle Veröffentlichung;;\n"
        "    Points Possible;;;10,00;(schreibgeschützt);(schreibgeschützt)\nOne, Sample;501;A;{};;\n"
    )
    filled = export(tmp_path, "canvas", layout.format(""), {"501": 50})
    assert whole([filled]).decode() == layout.format("5,00")
    assert filled.matching.unmatched_entries == []


def test_moodle_in_german_with_a_whole_maximum_and_a_lock(tmp_path):
    layout = GERMAN.replace("Kommentar", "Bewertung kann geändert werden").replace('"10,00",', "10,Nein", 1)
    filled = export(tmp_path, "moodle", layout.format("", ""), {"one": 50, "two": 50})
    assert whole([filled]).decode() == layout.format("", "5.00")


def test_several_columns_of_one_download(tmp_path):
    download = CANVAS.format("", "")
    essay, quiz = (
        export(tmp_path, "canvas", download, {"one": 50}, "utf-8-sig", assignment=name)
        for name in ("essay", "quiz")
    )
    assert whole([essay, quiz]).decode("utf-8-sig") == CANVAS.format("5.00", "").replace("4.50", "2.50")
    assert upload([essay, quiz], only_ours=True).decode() == (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Essay (12)\r\n"
        '    Points Possible,,,,,5.00,10.00\r\n"Ένα, Δείγμα",501,007,one,"A",2.50,5.00\r\n'
    )
    with pytest.raises(InputError, match="two assignments would both go under"):
        whole([essay, essay])


def test_moodle_with_its_columns_moved(tmp_path):
    layout = "Maximum Grade,Grade,Group,Username,Identifier\n20.000,{},5,one,Participant 1\n"
    assert whole([export(tmp_path, "moodle", layout.format(""), {"one": 50})]).decode() == layout.format(
        "10.00"
    )


def test_rounding_never_passes_the_maximum(tmp_path):
    filled = export(tmp_path, "moodle", MOODLE.format("", "").replace("10.00", "6.667"), {"one": 100})
    assert [mark for _, mark in filled.marks] == ["6.667"]


@pytest.mark.parametrize(
    ("share", "most", "written"),
    [(2 / 3, "100", "66.67"), (1 / 3, "1000", "333.33"), (0.9999, "10", "9.99"), (0.0001, "10", "0.01")],
)
def test_a_mark_is_rounded_once_and_never_to_all_or_nothing(tmp_path, share, most, written):
    path = write(tmp_path, CANVAS.format("", "").replace("10.00", most))
    student = StudentResult(id="one", score=round(share, 2), max_score=1, share=share)
    gradebook = PLATFORMS["canvas"].read(path, column=None, assignment="essay", encoding=None)
    assert fill(gradebook, Results("essay", "none", students=(student,))).marks[0][1] == written


def test_a_locked_grade_is_reported(tmp_path):
    filled = export(tmp_path, "moodle", MOODLE.format("", "").replace("Yes", "No"), {"one": 100})
    assert [cause for _, cause in filled.skipped] == ["locked in Moodle"]


def test_a_downloaded_formula_is_pointed_out_and_control_codes_are_spelled_out(tmp_path):
    content = CANVAS.format("", "").replace("Two, Sample", "=1+1\x1b[2J")
    summary = summarize([export(tmp_path, "canvas", content, {})], Path("out.csv"))
    assert "row 5 looks like a formula" in summary
    assert "=1+1\\x1b[2J" in summary


@pytest.mark.parametrize(
    ("system", "content", "options", "cause"),
    [
        ("canvas", MOODLE, {}, "not a Canvas gradebook"),
        ("blackboard", BLACKBOARD, {"column": "Quiz"}, "there is no assignment"),
        ("blackboard", BRIGHTSPACE, {}, "Download Blackboard's Grade Center"),
        ("brightspace", BRIGHTSPACE.replace("Username", "Email"), {}, "both key fields"),
        ("moodle", CANVAS, {}, "not a Moodle grading worksheet"),
        ("canvas", CANVAS, {"assignment": "other"}, r'--column with one of "Quiz \(11\)" and "Essay \(12\)"'),
        ("canvas", CANVAS.replace("Quiz", "Essay"), {}, "several assignments fit"),
        ("canvas", CANVAS, {"column": "Current Score"}, "no assignment"),
        ("canvas", CANVAS.replace("10.00", "0.00"), {}, "row 3: the maximum is 0"),
        ("moodle", MOODLE, {"column": "Status"}, "no single column of grades"),
        ("moodle", MOODLE.replace("10.00", "20.00", 1), {}, "row 3: the maximum differs"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale").replace("10.00", "Pass"), {}, 'under "Scale"'),
    ],
)
def test_what_is_refused(tmp_path, system, content, options, cause):
    with pytest.raises(InputError, match=cause):
        export(tmp_path, system, content, {}, **options)


@pytest.mark.parametrize("score", [-1, 101, float("nan"), "=1+1"])
def test_only_a_mark_within_range_is_written(tmp_path, score):
    with pytest.raises(InputError, match="cannot be scaled"):
        export(tmp_path, "canvas", CANVAS, {"one": score})


def test_a_workbook_is_refused(tmp_path):
    rows = [["Student", "ID", "Work (1)"], ["Points Possible", None, 10], ["Sample One", 1]]
    with pytest.raises(InputError, match="Use the CSV as downloaded"):
        whole([export(tmp_path, "canvas", workbook(tmp_path, rows).read_bytes(), {"1": 5})])


@given(st.sampled_from([*LAYOUTS.items(), ("moodle", GERMAN)]), st.data())
def test_a_damaged_gradebook_is_filled_in_or_refused(tmp_path_factory, sample, data):
    system, content = sample[0], sample[1].format("", "")
    at = data.draw(st.integers(0, len(content)))
    damaged = (
        content[:at]
        + data.draw(st.text(',;"\n0.x', max_size=3))
        + content[at + data.draw(st.integers(0, 40)) :]
    )
    with suppress(InputError):
        filled = export(tmp_path_factory.getbasetemp(), system, damaged, {"one": 50, "two": None})
        summarize([filled], Path("out.csv"))
        assert filled.marks or whole([filled]) == damaged.encode()
