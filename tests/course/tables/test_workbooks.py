import re
from contextlib import suppress
from datetime import date, datetime
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.tables import read_table, workbooks
from grader.errors import InputError
from tests.course.sheets import workbook


def read(path):
    return read_table(path, {"id", "value"}.__contains__)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        ("007", "@", "007"),
        (42, "00000", "00042"),
        (1115202600123, "General", "1115202600123"),
        (12345678901234567, "General", "1.23456789012346E+16"),
        (0.1 + 0.2, "0.00", "0.3"),
        (0.8, "0%", "80%"),
        ("one_x000D_\ntwo", "General", "one\r\ntwo"),
        (datetime(2026, 3, 1, 12), "dd/mm/yyyy", "2026-03-01 12:00"),
        ("#REF!", "General", "#REF!"),
        (date(2026, 3, 1), "dd/mm/yyyy", "2026-03-01"),
        (datetime(2026, 3, 1), "dd/mm/yyyy hh:mm", "2026-03-01 00:00"),
        (datetime(2026, 3, 1, 23, 59), "dd/mm/yyyy hh:mm", "2026-03-01 23:59"),
    ],
)
def test_a_cell_is_what_the_spreadsheet_shows(tmp_path, value, number_format, text):
    rows = [["A title"], [], [None, "id", "value"], [None, "s1", value]]
    (row,) = read(workbook(tmp_path, rows, {"C4": number_format})).rows
    assert (row.number, row.cells) == (4, ("", "s1", text))


def test_a_merged_cell_speaks_for_each_row(tmp_path):
    rows = [["id", "value"], ["s1", "shared"], ["s2"], ["s3"]]
    path = workbook(tmp_path, rows, edit=lambda book: book.active.merge_cells("B2:B3"))
    assert [row[1] for row in read(path).rows] == ["shared", "shared", ""]


def test_the_sheet_with_the_header_is_read_and_the_other_named(tmp_path):
    path = workbook(tmp_path, [["id"], ["s1"]], edit=lambda book: book.create_sheet("Notes", 0).append(["x"]))
    table = read(path)
    assert table.rows[0].cells == ("s1",)
    assert 'read the sheet "Sheet", and not "Notes"' in table.notices[0]


def test_two_likely_sheets_stop_the_run_until_one_is_hidden(tmp_path):
    def hide_a_copy(book):
        book.copy_worksheet(book.active).sheet_state = "hidden"

    with pytest.raises(InputError, match='"Sheet" and "Sheet Copy" could each be'):
        read(workbook(tmp_path, [["id"], ["s1"]], edit=lambda book: book.copy_worksheet(book.active)))
    assert len(read(workbook(tmp_path, [["id"], ["s1"]], edit=hide_a_copy)).rows) == 1


def test_a_formula_without_a_value_is_not_a_blank(tmp_path):
    with pytest.raises(InputError, match="row 2: a formula has no saved value"):
        read(workbook(tmp_path, [["id", "value"], ["s1", "=1+1"]]))


@pytest.mark.parametrize(
    ("row", "column", "limit"), [(1_000_000, 1, "rows"), (1, 16_000, "columns"), (90_000, 1_000, "cells")]
)
def test_a_far_cell_is_refused_before_memory_is_set_aside(tmp_path, row, column, limit):
    with pytest.raises(InputError, match=f"more than .* {limit}"):
        read(workbook(tmp_path, [["id"]], edit=lambda book: book.active.cell(row, column, "x")))


def with_sheet_xml(path, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet], count = re.subn(old, new, parts[sheet])
    assert count == 1
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("saved", "text"), [(b"><f>1+1</f><v>2</v>", "2"), (b' t="str"><f>""</f><v></v>', "")]
)
def test_a_formula_is_its_saved_value(tmp_path, saved, text):
    path = workbook(tmp_path, [["id", "value"], ["s1", "=1+1"]])
    assert read(with_sheet_xml(path, rb"><f>.*?(?=</c>)", saved)).rows[0].cells == ("s1", text)


def test_the_size_that_a_sheet_states_is_not_trusted(tmp_path):
    path = with_sheet_xml(workbook(tmp_path, [["id", "value"], ["s1", "x"]]), b"A1:B2", b"A1:A1")
    assert read(path).rows[0].cells == ("s1", "x")


def test_a_far_cell_that_is_only_formatted_does_not_count(tmp_path):
    assert len(read(workbook(tmp_path, [["id"], ["s1"]], {"XFD200000": "0%"})).rows) == 1


def test_a_vast_merged_range_is_refused_before_it_is_loaded(tmp_path):
    path = workbook(tmp_path, [["id"]], edit=lambda book: book.active.merge_cells("B2:B3"))
    with pytest.raises(InputError, match="merged or linked cells"):
        read(with_sheet_xml(path, b"B2:B3", b"B2:G1000000"))


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="bytes when unpacked"):
        read(workbook(tmp_path, [["id"]]))


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    rows = [["id", "value"], [7, datetime(2026, 3, 1, 12)], ["s2", 1.5]]
    with ZipFile(workbook(tmp_path_factory.mktemp("whole"), rows)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


@given(data=st.data())
def test_a_damaged_workbook_is_read_or_refused(tmp_path_factory, parts, data):
    name = data.draw(st.sampled_from(sorted(parts)))
    at = data.draw(st.integers(0, len(parts[name])))
    patch = data.draw(st.text('019AZ<>"/-', max_size=4)).encode()
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    with ZipFile(path, "w") as archive:
        for each, content in parts.items():
            archive.writestr(each, content[:at] + patch + content[at + 1 :] if each == name else content)
    with suppress(InputError):
        read(path)
