import csv
import io
from dataclasses import replace
from urllib.parse import quote

import pytest
from msgspec import structs

from grader.errors import MachineError
from grader.model.results import Results, read_results
from grader.reports.grades_csv import grades_csv
from grader.reports.output_folder import update_reports, write_reports
from grader.text import file_stem
from tests.git_support import write_files
from tests.reports import samples


def rows(*students):
    data = grades_csv(Results("wordcount", "none", students=students))
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_folder_holds_every_report_and_no_leftover_draft(tmp_path):
    (tmp_path / "feedback").mkdir()
    for folder in (tmp_path, tmp_path / "feedback"):
        (folder / ".abc.unfinished").touch()
    write_reports(samples.CLASS, tmp_path)
    pages = {f"{stem}.{kind}" for stem in ("s01", "s02", "s03", "s10") for kind in ("html", "txt")}
    assert {path.name for path in tmp_path.iterdir()} == {
        "results.json",
        "grades.csv",
        "index.html",
        "feedback",
        "former",
    }
    assert {path.name for path in (tmp_path / "former").iterdir()} == {"s99.html", "s99.txt"}
    assert {path.name for path in (tmp_path / "feedback").iterdir()} == pages
    assert read_results(tmp_path / "results.json") == samples.CLASS


def test_only_ids_that_collide_get_a_hash_and_no_page_stays_under_an_old_name(tmp_path):
    def names_for(*ids):
        students = tuple(replace(samples.PERFECT, id=each) for each in ids)
        update_reports(Results("wordcount", "none", students=students), tmp_path, unchanged=ids)
        pages = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*.html")}
        assert all(f'href="{quote(page)}"' in (tmp_path / "index.html").read_text("utf-8") for page in pages)
        return {page.removeprefix("feedback/").removesuffix(".html") for page in pages}

    write_files(tmp_path, {f"feedback/{file_stem('S1')}.html": "as the first release named it"})
    assert names_for("S1", "Ana.Silva", "CON") == {"S1", "Ana.Silva", file_stem("CON")}
    assert names_for("S1", "s1", "Ana.Silva", "CON") == {file_stem("S1"), "s1", "Ana.Silva", file_stem("CON")}


def test_the_same_results_rewrite_no_file(tmp_path):
    def inodes():
        write_reports(samples.CLASS, tmp_path)
        return {path: path.stat().st_ino for path in tmp_path.rglob("*")}

    assert inodes() == inodes()


def test_the_record_is_safe_before_any_other_file_can_fail(tmp_path):
    (tmp_path / "grades.csv").mkdir()
    with pytest.raises(MachineError):
        write_reports(samples.CLASS, tmp_path)
    assert read_results(tmp_path / "results.json") == samples.CLASS


@pytest.mark.parametrize("students", [(), (samples.UNREACHED,), (replace(samples.PERFECT, max_score=0),)])
def test_a_class_with_nothing_to_measure_still_has_a_report(tmp_path, students):
    write_reports(Results("wordcount", "none", students=students), tmp_path)
    assert "Class report" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_hostile_results_stay_in_the_folder_and_stay_text(tmp_path):
    write_reports(samples.HOSTILE_CLASS, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(list((tmp_path / "out/feedback").iterdir())) == 4
    for page in tmp_path.rglob("*.html"):
        assert not samples.has_control_characters(page.read_bytes().decode())


def test_the_csv_has_the_contracts_columns_and_then_the_checks():
    lines = grades_csv(samples.CLASS).decode().split("\r\n")
    assert lines[0].startswith("\ufeffid,name,status,score,max_score,runs,words,lines,empty,greek,style,")
    assert lines[2].startswith("s02,Δείγμα Ένα,graded,100,100,10,60,10,10,10,0,")
    assert lines[3].startswith("s03,Sample Three,unreachable,,100,,,,,,,")
    assert len(lines) == 6


def test_the_csv_has_both_marks_under_an_override():
    (row,) = rows(samples.OVERRIDDEN)
    assert (row["score"], row["auto_score"], row["override_reason"]) == ("9.5", "20", "Agreed at the oral.")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("  @SUM(A1)", "'  @SUM(A1)"),
        ("\t=1", r"\t=1"),
        ("a\r\n=1", r"a\r\n=1"),
        ("a;=1", "a;'=1"),
        ('Sample-One, "Jr"', 'Sample-One, "Jr"'),
    ],
)
def test_no_name_is_a_formula(name, cell):
    assert rows(replace(samples.PERFECT, name=name))[0]["name"] == cell


def test_a_check_cannot_take_the_place_of_a_column():
    (row,) = rows(replace(samples.PERFECT, checks=(structs.replace(samples.RUNS, id="score"),)))
    assert (row["score"], row["check:score"]) == ("100", "10")
