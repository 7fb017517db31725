import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.tables import read_table, with_cells
from grader.course.tables.table import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, clean
from grader.errors import InputError
from tests.course.sheets import write


def read(folder, content, saved_as="utf-8", encoding=None):
    return read_table(write(folder, content, saved_as), {"id", "name"}.__contains__, encoding)


def cells(table):
    return [list(row.cells) for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        'id,name\n007,"One, Sample"',
        "id;name\r\n007;One, Sample\r\n",
        "id\tname\r007\tOne, Sample\r",
        'BME 101\nid,name\n007,"One, Sample"',  # begins as a BMP picture does
        "sep=;\nid;name\n007;One, Sample\n",
        'Algorithms, spring; all sections\nname\n\nid,name\n,\n\n007,"One, Sample"\n\n',
        ' id , name \n 007\u00a0, "One,\u00a0Sample\u200b" \n',
        'id,name\n="007","One, Sample"\nid,name\n',
        'id,name\n\'007,"One, Sample"\n\x1a',
    ],
)
def test_one_table_however_it_is_laid_out(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.header.cells, cells(table), table.notices) == (("id", "name"), [["007", "One, Sample"]], ())


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_guess(tmp_path, saved_as):
    table = read(tmp_path, "id,name\n1,Δείγμα Ένα\n", saved_as)
    assert (cells(table), table.notices) == ([["1", "Δείγμα Ένα"]], ())


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        ("Δείγμα Άλφα", "windows-1253"),
        ("ΔΕΙΓΜΑ ΕΝΑ", "windows-1253"),
        ("Δείγμα Άλφα", "iso-8859-7"),
        ("Échantillon Größe", "windows-1252"),
        ("Sample D’Œuvre", "windows-1252"),
        ("Échantillon Numéro Deux", "mac-roman"),
        ("Δείγμα Ένα", "utf-16-le"),
        ("Δείγμα Ένα", "utf-16-be"),
    ],
)
def test_a_guess_keeps_names_intact_and_is_owned_up_to(tmp_path, name, saved_as):
    table = read(tmp_path, f"id,name\n1,{name}\n", saved_as)
    assert cells(table) == [["1", name]]
    guess = re.search(r"Guessed ([\w-]+)", table.notices[0])[1]
    assert name.encode(guess) == name.encode(saved_as)
    assert "--encoding" in table.notices[0]


def in_capitals(name):
    return name.upper().translate(str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ"))  # Greek capitals take no accent


@pytest.mark.parametrize("style", [str, in_capitals])
@pytest.mark.parametrize(
    ("names", "saved_as"),
    [
        ("Łukasz Wiśniewski,Małgorzata Żółć,Paweł Dąbrowski,Michał Zieliński", "cp1250"),
        ("Jiří Dvořák,Tomáš Černý,Kateřina Nováková,Zdeněk Růžička", "cp1250"),
        ("Γιώργος Παπαδόπουλος,Μαρία Νικολάου,Ελένη Δημητρίου", "cp1253"),
        ("João Gonçalves,Maria da Conceição,José Araújo,Inês Simões", "cp1252"),
        ("Ayşe Yılmaz,Çağlar Öztürk,İbrahim Şahin,Gökhan Doğan", "cp1254"),
        ("Иван Петров,Мария Смирнова,Алексей Кузнецов", "cp1251"),
        ("山田 太郎,佐藤 花子,鈴木 一郎,高橋 さくら", "cp932"),
    ],
)
def test_a_small_class_keeps_its_names_in_any_code_page(tmp_path, names, saved_as, style):
    rows = [[f"s{number}", style(name)] for number, name in enumerate(names.split(","))]
    table = read(tmp_path, "\r\n".join(map(",".join, [["id", "name"], *rows])), saved_as)
    assert cells(table) == rows


def test_the_notice_of_a_guess_shows_each_letter_that_rests_on_it(tmp_path):
    table = read(tmp_path, "id,name\n1,João Simões\n2,João Gonçalves\n", "cp1252")
    assert 'which gives "João", "Simões", "Gonçalves".' in table.notices[0]


def test_utf8_with_a_line_in_another_encoding_gets_a_notice_or_its_line_named(tmp_path):
    mixed = "id,name\n1,Δείγμα Ένα\n".encode() + b"2,S\xe1mple\n"
    assert "is not UTF-8. Guessed" in read(tmp_path, mixed).notices[0]
    with pytest.raises(InputError, match="line 3: this is not utf-8"):
        read(tmp_path, mixed, encoding="utf-8")


def test_the_whole_file_decides_its_encoding(tmp_path):
    table = read(tmp_path, "id,name\n" + f"1,{'x' * 999}\n" * 1100 + "2,Δείγμα\n")
    assert (table.rows[-1][1], table.notices) == ("Δείγμα", ())


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_outranks_a_named_encoding_and_is_kept_with_its_byte_order(tmp_path, saved_as):
    table = read(tmp_path, "\ufeffid,name\n1,Δείγμα\n", saved_as, encoding="cp1253")
    assert with_cells(table, {table.rows[0]: {0: "2"}}) == "\ufeffid,name\n2,Δείγμα\n".encode(saved_as)


def test_a_named_encoding_is_used(tmp_path):
    table = read(tmp_path, "id,name\n1,Образец\n", "cp1251", encoding="cp1251")
    assert (cells(table), table.notices) == ([["1", "Образец"]], ())


def test_an_encoding_meant_for_another_file_does_not_garble_utf8(tmp_path):
    table = read(tmp_path, "id,name\n1,Δείγμα\n", encoding="cp1253")
    assert cells(table) == [["1", "Δείγμα"]]
    assert "not read as cp1253" in table.notices[0]


@pytest.mark.parametrize("encoding", ["no-such", "hex", "a\0"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(InputError, match="is not an encoding"):
        read(tmp_path, "id\n1\n", encoding=encoding)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('id,name\n1,"Sample One\n2,"Sample Two"\n', "row 2: a quotation mark opens"),
        ("id,name\n\n1,One, Sample\n", "row 3: 3 cells, but the header has 2"),
        ("id,name\n1;Sample One\n", "row 2: the cells are not separated by ','"),
        ("id,name\n1,Sample\0One\n", "line 2: a NUL byte"),
        (bytes(range(256)), "not a text file"),
        (b"\xd0\xcf\x11\xe0", "old Excel file"),
        (b"PK\x03\x04", "damaged"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        ('id,name\n1,"Sample One\n2,Sample Two"\n', "row 2: a quoted cell seems to hold other rows"),
        ("id,name,ref\n1,Sample,\n2,Two, Sample,\n", "row 3: more cells than the header"),
    ],
)
def test_rows_that_may_have_slipped_are_pointed_out(tmp_path, content, doubt):
    assert doubt in read(tmp_path, content).notices[0]


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        read_table(tmp_path / "absent", bool)


@pytest.mark.parametrize(
    ("unit", "count", "limit"),
    [("1\n", MOST_ROWS, "100,000 rows"), ("x", MOST_BYTES, "bytes"), (",", MOST_COLUMNS, "2,000 columns")],
)
def test_limits(tmp_path, unit, count, limit):
    with pytest.raises(InputError, match=f"{limit}, which is the limit"):
        read(tmp_path, "id\n" + unit * count)


@given(
    texts=st.lists(st.text(' ,;\t"\r\nxΔ=', max_size=8), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    saved_as=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_reading_and_editing_agree_with_the_csv_module(tmp_path_factory, texts, separator, quoting, saved_as):
    def saved(marks):
        file = io.StringIO()
        rows = [[str(n), mark, text] for n, (mark, text) in enumerate(zip(marks, texts, strict=True))]
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([["id", "mark", "name"], *rows])
        return file.getvalue().encode(saved_as)

    table = read(tmp_path_factory.getbasetemp(), saved([""] * len(texts)))
    assert [row[2] for row in table.rows] == list(map(clean, texts))
    assert with_cells(table, {row: {1: "7,5"} for row in table.rows}) == saved(["7,5"] * len(texts))


def test_editing_a_row_that_stops_short(tmp_path):
    table = read(tmp_path, "id,name,mark\n1\n2,Sample")
    assert with_cells(table, {row: {2: "5"} for row in table.rows}) == b"id,name,mark\n1,,5\n2,Sample,5"
