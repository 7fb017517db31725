import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.roster import Student, read_roster
from grader.errors import InputError
from tests.course.sheets import workbook, write

ORG = "https://example.org/org/course-"
TEMPLATE = ORG + "{username}"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (12)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"One, Sample",501,007,one,A,
"""


def read(folder, content, **options):
    return read_roster(write(folder, content), **options)


def test_every_column(tmp_path):
    content = "id,name,repo,ref,deadline\n007,Δείγμα Ένα,../one,v1,2026-03-15 12:00\n7,,two,n/a,-\n"
    roster = read(tmp_path, content, timezone="Europe/Athens")
    one, two = roster.students
    assert (one.id, one.name, one.repo, one.ref) == ("007", "Δείγμα Ένα", "../one", "v1")
    assert one.deadline.isoformat() == "2026-03-15T12:00:59+02:00"
    assert (two, roster.folder, roster.notices) == (Student("7", "", "two"), tmp_path, ())


@pytest.mark.parametrize(
    "content",
    [
        "Student ID;Full Name;Repository URL\n007;Sample One;one\n",
        "GIT_URL,Surname,Name,E-mail,Student No.\none,One,Sample,one@example.org,007\n",
        "Α.Μ.,ΟΝΟΜΑΤΕΠΩΝΥΜΟ,Αποθετήριο\n007,Sample  One,one\n",
        "id,name,repo,url,link\n007,Sample One,one,one,\n",
        "github_username,roster_identifier,name,student_repository_name,student_repository_url\n"
        "gh,007,Sample One,other,one\n",
    ],
)
def test_the_usual_other_headings(tmp_path, content):
    assert read(tmp_path, content).students == (Student("007", "Sample One", "one"),)


def test_classroom_50_with_a_row_that_has_no_username_yet(tmp_path):
    content = (
        "username,first_name,last_name,email,section,github_id,role\n"
        "one,Sample,One,one@example.org,A,11,student\n"
        ",Sample,Two,two@example.org,A,,student\n"
    )
    roster = read(tmp_path, content, template=TEMPLATE)
    assert roster.students == (
        Student("one", "Sample One", ORG + "one"),
        Student("two@example.org", "Sample Two", ""),
    )
    assert 'row 3: no id, so "email" stands in' in roster.notices[1]
    assert "row 3: no repository, since {username} is blank" in roster.notices[2]


def test_github_classroom(tmp_path):
    content = "identifier,github_username,github_id,name\nSample One,one,11,\nSample Two,,,\n"
    students = read(tmp_path, content, template=TEMPLATE).students
    assert students == (Student("Sample One", "", ORG + "one"), Student("Sample Two", "", ""))


@pytest.mark.parametrize(("columns", "student_id"), [(None, "501"), ({"id": "sis user id"}, "007")])
def test_canvas(tmp_path, columns, student_id):
    roster = read(tmp_path, CANVAS, template=ORG + "{SIS Login ID}", columns=columns)
    assert roster.students == (Student(student_id, "One, Sample", ORG + "one"),)


def test_open_eclass_old_and_new(tmp_path):
    rows = [
        ["Αλγόριθμοι"],
        [],
        ["Επώνυμο", "Όνομα", "e-mail", "Αριθμός Μητρώου", "Όνομα χρήστη (username)"],
        ["Ένα", "Δείγμα", "one@example.org", "007", "one"],
    ]
    for path in workbook(tmp_path, rows), write(tmp_path, "\n".join(map("\t".join, rows)), "utf-16"):
        assert read_roster(path, template=TEMPLATE).students == (Student("007", "Δείγμα Ένα", ORG + "one"),)


def test_a_row_with_no_repository_blocks_nobody(tmp_path):
    roster = read(tmp_path, "id,repo\ns1\ns2,two\ns3,N/A\n")
    assert [student.repo for student in roster.students] == ["", "two", ""]
    assert roster.notices == (f"{tmp_path / 'table.csv'}, rows 2 and 4: no repository.",)


@pytest.mark.parametrize("line", ["Total,2", "Exported on Monday", "# s2,two", "-----"])
def test_other_lines_are_left_out_and_named(tmp_path, line):
    roster = read(tmp_path, f"id,repo\ns1,one\n{line}\n")
    assert roster.students == (Student("s1", "", "one"),)
    assert "row 3: left out" in roster.notices[0]


def test_an_extension_under_an_unknown_heading_is_not_passed_over(tmp_path):
    content = "id,repo,Deadline (agreed)\ns1,one,2026-03-15 12:00Z\n"
    assert '"Deadline (agreed)" is not read' in read(tmp_path, content).notices[0]
    assert read(tmp_path, content, columns={"deadline": "Deadline (agreed)"}).students[0].deadline.day == 15


def test_the_settings_settle_rivals_and_switch_a_column_off(tmp_path):
    content = "id,repo,url,tag\ns1,one,other,red\n"
    with pytest.raises(InputError, match=r'"repo" \(column 2\) and "url" \(column 3\).*row 2.*\[columns\]'):
        read(tmp_path, content)
    assert read(tmp_path, content, columns={"repo": "url", "ref": ""}).students == (
        Student("s1", "", "other"),
    )


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("id,repo\ns1,a\ns2,b\n s1 ,c\n", {}, r'duplicate ids: "s1" \(rows 2 and 4\)'),
        ("id,repo\nέ,a\nε\u0301,b\n", {}, "duplicate ids"),
        ("id,Student ID,repo\n1,007,a\n", {}, "could each be the id"),
        ("id,repo\n,a\n", {}, "row 2: there is a repository, but no id"),
        ("id,repo\n1.1152E+12,a\n", {}, "row 2: .* rounded by a spreadsheet"),
        ("id,repo\n#REF!,a\n", {}, "row 2: .* a spreadsheet's error"),
        ('id,repo\n"s\n1",a\n', {}, "row 2: .* line break"),
        ("id,repo\n", {}, "no students"),
        ("name,repo\nSample,a\n", {}, 'no column "id", only "name" and "repo"'),
        ("id,name\ns1,Sample\n", {}, 'no column "repo".*--repo-template'),
        ("id,repo,due\ns1,a,01/02/2026\n", {"timezone": "UTC"}, "row 2: in the deadline, .* could be"),
        ("id,repo\ns1,a\n", {"columns": {"url": "repo"}}, 'no key "url"'),
        ("id,repo\ns1,a\n", {"columns": {"id": "code"}}, 'no column "code"'),
        ("id\ns1\n", {"template": TEMPLATE}, 'no column "username".*--repo-template'),
        ("id\ns1\n", {"template": ORG}, "must name a column"),
        ("id\ns1\n", {"template": ORG + "{id}{"}, "must name a column"),
        ("id\ns1\n", {"template": "https://example.org{id}/x"}, "spell out the host"),
        ("id\ns1\n", {"template": "git@{id}:x"}, "spell out the host"),
    ],
)
def test_what_stops_the_run(tmp_path, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, **options)


@pytest.mark.parametrize(
    ("template", "cell", "repo"),
    [
        (TEMPLATE + "/tree/main/work", "one", ORG + "one/tree/main/work"),
        (TEMPLATE, "a b?c#d@e%2e", ORG + "a%20b%3Fc%23d%40e%252e"),
        ("git@example.org:{username}.git", "org/one", "git@example.org:org/one.git"),
        ("work/{username}", "Δείγμα Ένα", "work/Δείγμα Ένα"),
        *((TEMPLATE, cell, "") for cell in ["x/../../y", "https://example.com/x"]),
        *(("{username}", cell, "") for cell in ["..", ".", "/x", "~x", "-x", "host:x", "..\\x"]),
    ],
)
def test_a_cell_stays_inside_the_template(tmp_path, template, cell, repo):
    assert read(tmp_path, f"id,username\ns1,{cell}\n", template=template).students[0].repo == repo


def test_an_address_in_the_roster_outranks_the_template_unless_it_feeds_it(tmp_path):
    content = "id,repo\ns1,own\ns2,\n"
    assert [s.repo for s in read(tmp_path, content, template=ORG + "{id}").students] == ["own", ORG + "s2"]
    assert [s.repo for s in read(tmp_path, content, template=ORG + "{repo}").students] == [ORG + "own", ""]


@pytest.mark.parametrize(
    "address", ["https://me:s3cret@example.org/x", "s3cret@example.org:x", "example.org/x?token=s3cret"]
)
@pytest.mark.parametrize(
    "layout",
    [
        "s1,{}\n",
        "id,repo\n{},s1\n",
        "id,name,repo\ns1,{}\n",
        "id,repo,deadline\ns1,a,{}\n",
        "id,repo,ref\ns1,a,{}\n",
        "id,repo\ns1,a\n# s2 {}\n",
    ],
)
def test_no_message_shows_a_token(tmp_path, layout, address):
    try:
        said = repr(read(tmp_path, layout.format(address)))
    except InputError as error:
        said = str(error)
    assert "s3cret" not in said


def test_ten_thousand_rows(tmp_path):
    content = "id,repo\n" + "".join(f"{n:05},r{n}\n" for n in range(10_000))
    assert read(tmp_path, content).students == tuple(Student(f"{n:05}", "", f"r{n}") for n in range(10_000))


@given(
    names=st.dictionaries(
        st.text("0127ab/.", max_size=5).map("0".__add__),
        st.sampled_from(["Δείγμα Ένα", "Δύο, Δείγμα", 'Sample "3"; Three', ""]),
        min_size=1,
    ),
    order=st.permutations(range(3)),
    title=st.sampled_from([[], [["A title, with; marks"], []]]),
    separator=st.sampled_from(",;\t"),
    saved_as=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1253"]),
)
def test_a_class_survives_any_way_of_saving_it(tmp_path_factory, names, order, title, separator, saved_as):
    students = tuple(Student(student_id, name, "repo") for student_id, name in names.items())
    rows = [("ID", "Name", "Repo"), *((each.id, each.name, each.repo) for each in students)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(title + [[row[n] for n in order] for row in rows])
    path = write(tmp_path_factory.getbasetemp(), file.getvalue(), saved_as)
    roster = read_roster(path)
    if saved_as == "cp1253" and roster.students != students:  # a name or two can be too little to go by
        assert "give --encoding" in roster.notices[0]
        roster = read_roster(path, encoding=saved_as)
    assert roster.students == students


@given(
    st.lists(
        st.sampled_from([b"id,repo,due\n", b"s1", b"\xff\xfe", *(bytes([b]) for b in b',;"\n\r# \xe1\0')])
    )
)
def test_any_bytes_are_a_roster_or_an_error(tmp_path_factory, pieces):
    with suppress(InputError):
        ids = [each.id for each in read(tmp_path_factory.getbasetemp(), b"".join(pieces)).students]
        assert all(ids)
        assert len(set(ids)) == len(ids)
