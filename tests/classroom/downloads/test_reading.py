"""Who handed in what, and when. Nothing is graded here."""

import unicodedata
from datetime import datetime
from zipfile import ZipInfo

import pytest

from grader.classroom.commits import CommitChooser
from grader.classroom.downloads.class_list import roster_from
from grader.classroom.teams import form_teams
from grader.course.deadlines import LatePolicy, parse_deadline
from grader.course.settings import Membership, Settings
from grader.errors import InputError
from grader.repos.errors import RepositoryError
from grader.repos.uploads import Expected
from tests.git_support import Link, write_files
from tests.uploads_support import eclass_index, gradescope_metadata, worksheet, zipped

SUBMITTED, NOTHING = "Submitted for grading -  - ", "No submission -  - "
ON_TIME, LATE = "Monday, 31 March 2025, 11:59 PM", "Tuesday, 1 April 2025, 12:01 AM"
DUE = {"deadline": "2025-03-31 23:59", "timezone": "Europe/Athens"}
MOODLE = {
    "Δείγμα Ένα_101_assignsubmission_file/main.py": "one",
    "João Conceição Amostra_102_assignsubmission_file/work.zip": zipped({"w/main.py": "two"}),
}
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,hw (17)
    Points Possible,,,,,10
"One, Sample",101,102,one,A,
"Two, Sample",102,101,two,A,
"Three, Sample",103,0043,three,A,
"""


class Class:
    """By id: `files`, the codes of `doubts`, the late `shares`, and what `stopped` anyone."""

    def __init__(self, path, roster=None, program="main.py", **keys):
        if roster is not None:
            keys["roster"] = write_files(path.parent, {"class.csv": roster}) / "class.csv"
        settings = Settings(submissions=path, **keys)
        self.roster = roster_from(path, settings, Expected(program))
        self.students = {each.id: each for each in self.roster.students}
        deadline = settings.deadline and parse_deadline(settings.deadline, settings.timezone)
        chooser = CommitChooser(settings, path.parent, None, deadline)
        self.files, self.doubts, self.shares, self.stopped, self.teams = {}, {}, {}, {}, []
        for team in form_teams(self.roster):
            ids = [each.id for each in team.members]
            self.teams += [sorted(ids)] if ids[1:] else []
            try:
                with chooser.open(team) as work:
                    tree = work.source.tree(work.candidates[0].commit)
            except RepositoryError as error:
                self.stopped |= dict.fromkeys(ids, (error.status, error.message.code))
                continue
            self.files |= {id: {path: text.decode() for path, text in tree.files.items()} for id in ids}
            self.shares |= dict.fromkeys(ids, tuple(each.share_lost for each in work.candidates))
            self.doubts |= {id: [each.code for each in work.doubts] for id in ids if work.doubts}


@pytest.fixture
def read(tmp_path):
    def read(files, roster=None, *, encoding=None, **keys):
        path = write_files(tmp_path, {"download.zip": zipped(files, encoding)}) / "download.zip"
        return Class(path, roster, **keys)

    return read


def test_canvas(read):
    found = read(
        {
            "onesample_101_9001_main-1.py": "import 1_intro",
            "onesample_101_9002_1_intro.py": "",
            "onesample_101_9003_notes-2.txt": "",
            "δύοδείγμα_LATE_102_9004_main.py": "older",
            "δύοδείγμα_LATE_102_9010_main-1.py": "newer",
            "threesample_103_text.html": "<p>",
            "team_1_104_9005_main.py": "load('step-1.js')",
            "team_1_104_9006_step-1.js": "",
            "LATE_anon_a1B2c_9007_main.py": "",
            "stray.py": "",
        }
    )
    assert found.files == {
        "101": {"main.py": "import 1_intro", "1_intro.py": "", "notes.txt": "", "notes-2.txt": ""},
        "102": {"main.py": "newer"},
        "103": {"text.html": "<p>"},
        "104": {"main.py": "load('step-1.js')", "step-1.js": ""},
        "anon_a1B2c": {"main.py": ""},
    }
    assert found.doubts == {
        "102": ["upload.flagged-late", "upload.newer-file"],
        "anon_a1B2c": ["upload.flagged-late"],
    }
    assert found.roster.unclaimed == ("stray.py",)


def test_all_that_canvas_adds_to_a_name_is_undone(read):
    names = ["main-2-1.py", "sum-1.test.js", "lib-0c5e7b1a-93d4-4f6e-8a21-5b7c9d0e1f23.py"]
    download = {f"शर्मा_101_900{n}_{name}": "" for n, name in enumerate(names)}
    found = read(download | {"शर्मा_101_9009_README.md": "Run main-2-1.py"})
    assert sorted(found.files["101"]) == ["README.md", "lib.py", "main.py", "sum.test.js"]


def test_a_number_that_the_assignment_asks_for_is_not_taken_for_canvass(read):
    found = read({"a_1_91_hw-1.py": "", "b_2_92_hw-1-3.py": ""}, program="hw-1.py")
    assert found.files == {"1": {"hw-1.py": ""}, "2": {"hw-1.py": ""}}


def test_a_small_id_is_not_taken_for_a_groups_number(read):
    found = read({"one_11_901_2021001_main.py": "", "two_12_902_main.py": ""})
    assert found.files == {"11": {"2021001_main.py": ""}, "12": {"main.py": ""}}


def test_a_gradebook_adds_those_who_handed_in_nothing(read):
    found = read({"onesample_101_91_main.py": "one", "foursample_104_92_main.py": ""}, GRADEBOOK)
    assert [each.name for each in found.roster.students[:2]] == ["One, Sample", "Two, Sample"]
    assert found.files["101"] == {"main.py": "one"}
    assert found.stopped == dict.fromkeys(["102", "103"], ("no-submission", "upload.nothing"))
    assert found.doubts == {"104": ["upload.not-in-roster"]}


def test_the_rest_of_a_canvas_group_get_its_work_or_wait_but_never_0(read):
    download = {"reds_101_91_main.py": "reds"}
    assert read(download, GRADEBOOK).stopped["102"] == ("needs-review", "upload.group-unknown")
    found = read(download, "id,name,team\n101,Sample One,Reds\n102,Sample Two,Reds\n103,Sample Three,Blues\n")
    assert (found.teams, found.stopped) == ([["101", "102"]], {"103": ("no-submission", "upload.nothing")})
    assert found.roster.notices[-1].endswith("by the roster's teams: 102.")


def test_student_numbers_are_not_taken_for_the_platforms(read):
    download = {"onesample_101_91_main.py": "one"}
    with pytest.raises(InputError, match=r"No column .* such as .101.*the gradebook's export"):
        read(download, "id,name\n101,Other Person\n")
    found = read(download, "id,name,Canvas ID\n101,Other Person,7\ns2,Sample One,101\n")
    assert (found.files, found.students["s2"].repo) == ({"s2": {"main.py": "one"}}, "Canvas 101")


@pytest.mark.parametrize("separator", ["/", "_/", "_"], ids=["4.1", "4.0", "no folders"])
def test_moodle(read, separator):
    found = read(
        {
            f"Anna-Maria Sample_101_assignsubmission_file{separator}my_main.py": "",
            f"Sample Two_102_assignsubmission_onlinetext{separator}onlinetext.html": "",
        }
    )
    assert found.files == {"101": {"my_main.py": ""}, "102": {"onlinetext.html": ""}}
    assert [each.name for each in found.roster.students] == ["Anna-Maria Sample", "Sample Two"]


def test_a_download_that_was_unpacked_or_repacked_is_the_same(read, tmp_path):
    def summary(found):
        return found.files, {id: each.name for id, each in found.students.items()}, found.roster.unclaimed

    clean = summary(read(MOODLE))
    assert clean[0] == {"101": {"main.py": "one"}, "102": {"main.py": "two"}}
    on_a_mac = {unicodedata.normalize("NFD", f"CS1/{path}"): text for path, text in MOODLE.items()}
    on_a_mac |= {"CS1/.DS_Store": "", "__MACOSX/CS1/._x": ""}
    assert summary(read(on_a_mac, encoding="utf-8")) == clean
    assert summary(Class(write_files(tmp_path / "unpacked", on_a_mac))) == clean
    for (path, text), id, encoding in zip(MOODLE.items(), ("101", "102"), ("cp737", "cp850"), strict=True):
        found = read({f"CS1/CS1/{path}".replace("/", "\\"): text, "CS1\\Thumbs.db": ""}, encoding=encoding)
        assert summary(found) == ({id: clean[0][id]}, {id: clean[1][id]}, ())


def test_old_moodle_gives_each_member_a_copy(read):
    def download(second):
        names = {"Red-1-Sample One_1": "a", "Red-1-Anna-Maria Two_2": second, "Red-2-Sample Three_3": "a"}
        return {f"{name}_assignsubmission_file_/main.py": text for name, text in names.items()}

    found = read(download("a"))
    assert found.teams == [["1", "2"]]
    assert (found.students["2"].name, found.students["2"].team) == ("Anna-Maria Two", "Red-1")
    assert read(download("b")).teams == []


def test_new_moodle_gives_the_groups_number_which_may_be_a_participants_too(read):
    rows = [(1, "Sample One", "Red_Team"), (2, "Sample Two", "Red_Team"), (3, "Sample Three", "Blues")]
    sheet = worksheet(*((number, name, NOTHING, "-", team) for number, name, team in rows), group=True)
    download = {"Red Team_3_assignsubmission_file/main.py": "red", "Gone_1_assignsubmission_file/main.py": ""}
    found = read(download, sheet)
    assert found.teams == [["1", "2"]]
    assert found.files == {"1": {"main.py": "red"}, "2": {"main.py": "red"}, "Gone 1": {"main.py": ""}}


def test_the_worksheet_gives_times(read):
    rows = [
        (1, "Sample One", SUBMITTED, ON_TIME),
        (2, "Sample Two", "Submitted for grading - 2 mins late - ", LATE),
        (3, "Sample Three", "Submitted for grading - Graded - ", LATE),
        (4, "Sample Four", "Draft (not submitted) - ", "Friday, 2 May 2025, 9:00 AM"),
        (5, "Sample Five", NOTHING, "-"),  # the worksheet is older than the download
        (6, "Sample Six", SUBMITTED, ON_TIME),  # or newer
        (7, "Sample Seven", NOTHING, "-"),
    ]
    download = {f"{name}_{number}_assignsubmission_file/main.py": "" for number, name, *_ in rows[:5]}
    found = read(download, worksheet(*rows), **DUE, late=LatePolicy(0.1))
    assert found.shares == {"1": (0,), "2": (0.1,), "3": (0.1,), "4": (1,), "5": (0,)}
    assert found.doubts == {
        "3": ["upload.not-flagged-late"],
        "4": ["upload.too-late", "upload.draft"],
        "5": ["upload.no-time"],
    }
    assert found.stopped == {
        "6": ("needs-review", "upload.not-downloaded"),
        "7": ("no-submission", "upload.nothing"),
    }
    assert read(download, worksheet(*rows)).doubts["2"] == ["upload.flagged-late"]
    assert "no late penalty is taken. The grading worksheet" in read(download, **DUE).roster.notices[-1]


def test_extensions_that_were_given_in_moodle(read):
    until = "Tuesday, 1 April 2025, 12:01 AM"
    sheet = f"""\
Identifier,Full name,Status,Due date,Last modified (submission),Last modified (grade)
Participant 1,Sample One,"Submitted for grading - Extension granted until: {until} - ","{ON_TIME}","{LATE}",-
Participant 2,Sample Two,Submitted for grading,"{until}","{LATE}",-
Participant 3,"Three: {until}",Submitted for grading - 2 mins late,"{ON_TIME}","{LATE}",-
Participant 4,Sample Four,"No submission - Extension granted until: {until}","{ON_TIME}",-,-
"""
    download = {f"Sample_{number}_assignsubmission_file/main.py": "" for number in (1, 2, 3)}
    found = read(download, sheet, **DUE, late=LatePolicy(0.1))
    assert (found.shares, found.doubts) == ({"1": (0,), "2": (0,), "3": (0.1,)}, {})
    assert found.students["4"].deadline.isoformat() == "2025-04-01T00:01:59+03:00"
    assert not any(each.deadline for each in read(download, sheet).roster.students)

    own = sheet.replace("(grade)", "(grade),Extension").replace(",-,-", ",-,-,2025-05-01")
    deadlines = [each.deadline for each in read(download, own, **DUE).roster.students]
    assert [each and each.month for each in deadlines] == [4, 4, None, 5]


def test_an_extension_in_portuguese(read):
    sheet = (
        "Identificador,Nome completo,Status,Última modificação (envio),Última modificação (nota)\n"
        'Participante102,João Amostra,"Enviado - Prorrogação até: quinta-feira, 3 abr. 2025, 23:59 - ",'
        '"quarta-feira, 2 abr. 2025, 10:00",-\n'
    )
    found = read(
        {"João Amostra_102_assignsubmission_file/main.py": ""}, sheet, deadline="2025-03-31 23:59-03"
    )
    assert (found.shares, found.students["102"].name) == ({"102": (0,)}, "João Amostra")


@pytest.mark.parametrize(
    ("word", "time"),
    [
        ("Συμμετέχων", "Δευτέρα, 31 Μαρτίου 2025, 11:10 μμ"),
        ("Participante", "segunda-feira, 31 mar. 2025, 23:10"),
        ("Participante", "lunes, 31 de marzo de 2025, 23:10"),
        ("Teilnehmer/in", "Montag, 31. März 2025, 23:10"),
        ("Participant ", "Monday, March 31, 2025, 11:10 PM"),
        ("Participant ", "31/03/2025 23:10"),
    ],
)
def test_a_worksheet_in_another_language(read, word, time):
    sheet = f"a;b;c;d;e;f;g;h\n{word}101;Δείγμα Ένα;x;;10,00;{time};-;\n{word}103;Δείγμα Τρία;x;;10,00;-;-;\n"
    found = read(MOODLE, sheet)
    assert found.students["101"].uploads.latest().time == datetime(2025, 3, 31, 23, 10, 0)
    assert (found.students["103"].name, found.stopped["103"][0]) == ("Δείγμα Τρία", "no-submission")


def test_lists_whose_columns_were_moved_and_whose_names_were_changed(read):
    sheet = "Full name,Identifier,Last modified (submission)\nNew Name,Participant 101,2025-03-31 10:00\n"
    assert read(dict([next(iter(MOODLE.items()))]), sheet).files == {"101": {"main.py": "one"}}
    gradebook = 'hw (17),ID,Student\n10,,Points Possible\n,101,"One, Sample"\n'
    assert list(read({"onesample_101_91_main.py": ""}, gradebook).students) == ["101"]


def test_a_title_that_hides_an_unknown_header_is_refused(read):
    with pytest.raises(InputError, match="the header has no column"):
        read(MOODLE, "title\n" + "".join(f"Participant {n},a,-,-\n" for n in (101, 102)))


def test_another_assignments_worksheet_is_refused(read):
    with pytest.raises(InputError, match="this assignment's grading worksheet"):
        read(MOODLE, worksheet((201, "Δείγμα Ένα", SUBMITTED, ON_TIME)))


def test_a_course_knows_a_participant_by_what_lasts(read):
    course, sheet = Membership("hw1", (), (), ()), worksheet((101, "Δείγμα One", SUBMITTED, ON_TIME))
    assert read(MOODLE, sheet, course=course).students["one@example.edu"].repo == "Moodle 101"
    assert "anew in each assignment" in read(MOODLE, course=course).roster.notices[-1]


ONE = "Deigma Ena 0041 (sample_one).py"


def test_eclass(read):
    late = "2025-04-01 00:00:00<div style='color:red;'>Εκπρόθεσμη</div>"
    download = {
        "work_7/index.html": eclass_index(("Δείγμα Ένα", "0041", {ONE: "ergasia.py"}, late)),
        f"work_7/{ONE}": "one",
        "work_7/B (two)/1.pdf": "",
        "work_7/B (two)/2.py": "two",
        "work_7/C (three)/1.java": "public final class Stack {}",
        "work_7/C (three)/2.java": "public class Main {}",
        "work_7/D (four)/1.py": "",
        "work_7/D (four)/2.py": "",
    }
    found = read(download)
    assert {id: sorted(files) for id, files in found.files.items()} == {
        "sample_one": ["main.py"],
        "two": ["1.pdf", "main.py"],
        "three": ["Main.java", "Stack.java"],
        "four": ["1.py", "2.py"],
    }
    assert found.doubts == {"sample_one": ["upload.flagged-late"], "four": ["upload.names-lost"]}
    assert (found.students["sample_one"].name, found.roster.unclaimed) == ("Δείγμα Ένα", ())
    assert read(download, **DUE, late=LatePolicy(0.2)).shares["sample_one"] == (0.2,)
    assert read(download, "ΑΜ,Όνομα χρήστη\n7,Sample.One\n").students["7"].repo == "eClass Sample.One"
    assert read(download, "ΑΜ,Όνομα\n41,Δείγμα\n").files["41"] == {"main.py": "one"}


def test_eclasss_index_gives_names_and_times_unless_the_work_is_newer(read):
    names = {"A (a)/1.c": "main.c", "A (a)/2.h": "list.h", "A (a)/3.txt": "R&amp;D.txt"}
    index = {
        ZipInfo("index.html", (2025, 3, 31, 12, 0, 0)): eclass_index(("A", "", names, "2025-03-30 10:00:00"))
    }

    def uploaded_on(day):
        return read(
            index | {ZipInfo(path, (2025, *day, 10, 0, 0)): "" for path in names}, program="main.c", **DUE
        )

    current, replaced = uploaded_on((3, 30)), uploaded_on((4, 2))
    assert (sorted(current.files["a"]), current.doubts) == (["R&D.txt", "list.h", "main.c"], {})
    assert (replaced.students["a"].uploads.latest().time, replaced.doubts) == (
        None,
        {"a": ["upload.names-lost"]},
    )


def test_a_comment_in_eclass_cannot_give_anyone_a_time(read):
    forged = eclass_index(("X", "", {ONE.replace(" ", "%20"): "a.py"}, "2020-01-01 00:00:00"))
    index = eclass_index(
        ("B", "", {"B (b).py": "a.py"}, "2025-01-01 00:00:00", forged),
        ("A", "", {ONE: "a.py"}, "2025-05-01 00:00:00"),
    )
    found = read({"index.html": index, ONE: "", "B (b).py": ""}, **DUE)
    assert found.doubts == {"sample_one": ["upload.no-time"]}


def test_an_eclass_group(read):
    index = eclass_index(
        (
            "A",
            "",
            {"Reds (a).py": "a.py"},
            "",
            "<tr><td colspan='6'>Submitted on behalf of group 3</td></tr>\n",
        )
    )
    download = {"index.html": index, "Reds (a).py": ""}
    assert read(download, "username\na\nb\n").stopped == {"b": ("needs-review", "upload.group-unknown")}
    found = read(download, "username,team\na,1\nb,1\n")
    assert (found.teams, found.students["b"].repo) == ([["a", "b"]], "")


def test_gradescope(read):
    metadata = gradescope_metadata(
        ("submission_9000001", "2025-03-31 20:59:59", ("Sample One", "007"), ("Sample Two", "")),
        ("submission_9000002", "2025-03-31 21:00:00", ("Sample Three", "'43'")),
        ("submission_9000003", "2025-03-01 00:00:00", ("Sample Three", "'43'")),
    )
    folders = {f"export/submission_900000{n}/main.py": str(n) for n in (1, 2, 3)}
    found = read(folders | {"export/submission_metadata.yml": metadata}, **DUE, late=LatePolicy(0.1))
    assert (found.teams, found.files["43"]) == ([["007", "two@example.edu"]], {"main.py": "2"})
    assert found.shares == {"007": (0,), "two@example.edu": (0,), "43": (0.1,)}
    assert found.roster.unclaimed == ("export/submission_9000003/main.py",)
    with pytest.raises(InputError, match=r"lacks submission_metadata\.yml"):
        read(folders)
    with pytest.raises(InputError, match=r"submission_metadata\.yml cannot be read"):
        read(folders | {"export/submission_metadata.yml": "a: [1"})


def test_blackboard_has_every_attempt(read):
    download = {
        "Lab_1_s_one_attempt_2025-03-30-10-00-00_main.py": "first",
        "Lab_1_s_one_attempt_2025-03-31-10-00-00_main.py": "on time",
        "Lab_1_s_one_attempt_2025-03-31-10-00-00.txt": "Name: Sample One (s_one)\nAssignment: Lab_1\n",
        "Lab_1_s_one_attempt_2025-04-01-10-00-00_main.py": "late",
        "Lab_1_two_tentativa_2025-03-30-10-00-00_my_main.py": "",
    }
    found = read(download)
    assert found.files == {"s_one": {"main.py": "late"}, "two": {"my_main.py": ""}}
    assert found.students["s_one"].name == "Sample One"
    assert read(download, **DUE).files["s_one"] == {"main.py": "on time"}
    assert read(download, **DUE, late=LatePolicy(0.1)).shares["s_one"] == (0, 0.1)


@pytest.mark.parametrize("separator", [" - ", "/"])
def test_brightspace(read, separator):
    download = {
        "71-500 - Anna-Maria One - Mar 31, 2025 115 AM|main.py": "first",
        "71-500 - Anna-Maria One - Mar 31, 2025 1159 PM|main.py": "on time",
        "71-500 - Anna-Maria One - Apr 1, 2025 1201 AM|main.py": "late",
        "72-500 - stwo02 Sample Two - 30 maart 2025 1326|my - main.py": "",
        "73-500 - N0043 - Sample Three- Mar 30, 2025 4:17 PM|main.py": "three",
        "index.html": "",
    }
    download = {path.replace("|", separator): text for path, text in download.items()}
    found = read(download)
    assert found.files == {"71": {"main.py": "late"}, "72": {"my - main.py": ""}, "73": {"main.py": "three"}}
    assert [each.name for each in found.roster.students] == ["Anna-Maria One", "Sample Two", "Sample Three"]
    assert (read(download, **DUE).files["71"], found.roster.unclaimed) == ({"main.py": "on time"}, ())
    by_username = "OrgDefinedId,Username,End-of-Line Indicator\n#0042,#stwo02,#\n#0044,#sfour04,#\n"
    assert list(read(download, by_username).students) == ["0042", "0044", "71", "73"]
    assert read(download, "id,Brightspace id\na,73\nb,71\n").files["a"] == {"main.py": "three"}


def test_an_attempt_that_only_adds_a_file_keeps_the_program(read):
    files = [
        "a_attempt_{}1_main.py",
        "a_attempt_{}1_lib.py",
        "a_attempt_{}2_lib.py",
        "a_attempt_{}3_main.pdf",
    ]
    files += [
        "b_attempt_{}1_main.py",
        "b_attempt_{}2_hw.zip",
        "c_attempt_{}1_main.py",
        "c_attempt_{}2_main2.py",
    ]
    download = {f"HW_{each.format('2025-03-30-10-00-0')}": each.partition("}")[2] for each in files}
    found = read(download | {"HW_b_attempt_2025-03-30-10-00-02_hw.zip": zipped({"main.py": "packed"})})
    assert found.files == {
        "a": {"main.py": "1_main.py", "lib.py": "2_lib.py", "main.pdf": "3_main.pdf"},
        "b": {"main.py": "packed"},
        "c": {"main2.py": "2_main2.py"},
    }
    assert found.doubts == {"a": ["upload.added"]}


def test_a_plain_folder(tmp_path):
    files = {
        "s1/main.py": "one",
        "s1/peek.py": Link("../s3.py"),
        "s2 (1).zip": zipped({"main.py": "two"}),
        "s3.py": "",
        "s4.rar": "Rar!",
        "s5.zip": "damaged",
        "s8.zip": Link("s2 (1).zip"),
        "grades/feedback/s1.py": "",
    }
    path = write_files(tmp_path / "all", files)
    (path / "s6").mkdir()
    found = Class(path, "id\ns1\ns3\ns4\ns5\ns6\ns7\n", out=path / "grades")
    assert found.files == {"s1": {"main.py": "one"}, "s2 (1)": {"main.py": "two"}, "s4": {"s4.rar": "Rar!"}}
    assert found.stopped == {
        "s3": ("needs-review", "upload.perhaps-theirs"),
        "s5": ("needs-review", "upload.damaged"),
        "s6": ("no-submission", "upload.nothing"),
        "s7": ("no-submission", "upload.nothing"),
    }
    assert found.roster.unclaimed == ("s3.py", "s8.zip")


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        ({"hw/a/main.py": "", "hw/b/main.py": "", "marks.csv": ""}, ["a", "b"]),
        ({"a/src/main.py": "", "a/tests/test.py": ""}, ["a"]),
        ({"a_1_2_x.zip": zipped({}), "b.zip": zipped({}), "c.zip": zipped({})}, ["a_1_2_x", "b", "c"]),
    ],
)
def test_which_folders_are_students(read, files, ids):
    assert list(read(files).students) == ids


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "There is no"),
        ("id,name\n", "it is not a zip"),
        (zipped(MOODLE)[:-40], "only part of one"),
        (zipped({}), "It is empty"),
        (zipped({"xl/workbook.xml": "", "_rels/.rels": ""}), "It holds _rels and xl"),
        (zipped({"mine/main.py": "", "mine/tests/test.py": "", "main.py": ""}), "It holds main.py and mine"),
        (zipped({"all.zip": zipped(MOODLE), "sheet.csv": ""}), "only holds the download, all.zip"),
    ],
    ids=range(7),
)
def test_what_is_no_download(tmp_path, content, words):
    with pytest.raises(InputError, match=f"{words}.*Expected the zip of all submissions from Canvas"):
        Class(write_files(tmp_path, {"download.zip": content}) / "download.zip")
