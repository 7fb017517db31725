"""Marking with the students' names hidden."""

import html
import re
from dataclasses import replace

import pytest

from grader.cli import deal
from grader.desk.masks import Authors
from grader.desk.names import Aliases
from grader.desk.tags import tag
from grader.model.register import Entry
from grader.model.results import StudentResult
from grader.reasons import reason
from tests.desk.course import COPIED, FILES, TOKEN, OpenDesk, grade_course, run, words
from tests.desk.records import WORK, class_of, open_desk
from tests.git_support import write_files
from tests.uploads_support import zipped


def every_screen(desk):
    """By address, all that links lead to from the queue, without the style sheets."""
    screens, waiting = {}, {f"/?names=hidden&token={TOKEN}"}
    while waiting:
        reply = desk.client.get(address := waiting.pop(), follow_redirects=True)
        assert reply.status_code == 200, address
        screens[address] = html.unescape(re.sub(r"(?s)<style>.*?</style>", "", reply.text))
        links = map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*names=hidden[^"#]*)', reply.text))
        waiting |= {each for each in links if not re.search("whose=|only=|as=|after=", each)} - screens.keys()
    return screens


def test_with_names_hidden_no_screen_or_address_has_one(desk):
    run(deal.command, "Ada")
    desk.decide("s6", field="comment", value="Too close to Seven, Sample.")
    desk.decide("t1", field="note", value="Ask s7 and sample nine.")
    secrets = re.compile(
        r"(?i)\b(s[1-7]|t[12]|(?<!is )gone|team red|nowhere|Sample (?!TA|of)\w+|Seven)\b|ü 5|%C3%BC"
    )
    screens = every_screen(desk)
    assert [address for address, page in screens.items() if secrets.search(address + page)] == []
    assert all(part in "".join(screens) for part in ("/term", "/feedback", "/similar/", "/groups/"))
    assert "Nobody was found" in words(desk.get("/", names="hidden", q="seven"))


def test_a_reason_lists_aliases_in_their_own_order_and_not_in_that_of_the_ids(tmp_path, monkeypatch):
    ids = tuple(f"s{number}" for number in range(8))
    entries = [Entry(id, (WORK,), about_copying=(reason("copies.same", ids=ids),)) for id in ids]
    page = words(open_desk(class_of(entries), tmp_path, monkeypatch).get("/", names="hidden"))
    aliases = re.search(r"handed in by ([^.]+)\.", page)[1].split(", ")
    assert len(aliases) == 8
    assert aliases == sorted(aliases)


def test_an_id_that_is_a_small_number_is_hidden_and_other_numbers_are_not(tmp_path, monkeypatch):
    entry = Entry("", (WORK,), about_copying=(reason("copies.same", ids=("1", "2")),), earlier_score=2)
    desk = open_desk(class_of(replace(entry, id=id) for id in "12"), tmp_path, monkeypatch)
    alias = desk.desk.aliases()
    for path in ("/groups", "/", f"/in/class/students/{alias.key('1')}"):
        text = words(desk.get(path, names="hidden"))
        assert f"handed in by {alias.label('1')}, {alias.label('2')}." in text
    assert str(reason("class.earlier-score", score=2)) in text


def test_a_download_names_nobody_through_its_files_fixes_or_copies(tmp_path, monkeypatch):
    slip = "import no_such_package\nimport sys\n\nprint(2 * int(sys.argv[1]))\n"
    download = {
        "mockridgeada_701_9001_AdaMockridge_double.py": f"# Ada Mockridge\n{COPIED}",
        "specimenbo_702_9002_double.py": f"# Ada Mockridge\n{COPIED}",
        "dummettcyrus_703_9003_cyrus_double.py": f"# By Dummett\n{slip}",
        "fakeleydora_704_9004_a.zip": zipped({"Dora hw/double.py": slip, "Dora hw/dfakeley notes.txt": ""}),
        "shamblinegon_705_9005_Egon Shamblin.zip": "damaged",
        "ersatzfinn_706_9006_finn-double.py": "print(1 / 0)\n",
    }
    toml = {"double/assignment.toml": FILES["double/assignment.toml"]}
    monkeypatch.chdir(write_files(tmp_path, toml | {"all.zip": zipped(download)}))
    write_files(tmp_path, {"grade.toml": 'assignment = "double"\nsubmissions = "all.zip"\n'})
    grade_course(monkeypatch)
    desk = OpenDesk(tmp_path)
    desk.decide("706", book="class", field="comment", file=tag("finn-double.py"), line="1", value="Why?")
    desk.decide("703", book="class", field="fix", value="1")
    desk.desk.report()

    screens = every_screen(desk)
    names = r"(?i)mockridge|specimen|dummett|cyrus|fakeley|dora|shamblin|egon|ersatz|finn|\b(ada|70[1-6])\b"
    assert {found[0] for each in screens.items() for found in re.finditer(names, "".join(each))} == set()
    everything, aliases = "".join(screens.values()), desk.desk.aliases()
    for shown in ("[hidden]_double.py", "The same fix", "Alike by", "ZeroDivisionError", "line 1: Why?"):
        assert shown in everything
    copy = desk.get(f"/in/class/students/{aliases.key('702')}", names="hidden")
    assert f"# {aliases.label('701')}" in words(copy)


@pytest.mark.parametrize(
    ("name", "path", "shown"),
    [
        ("Ada Mockridge", "hw1_amockridge/ADA-main.c", "hw1_[hidden]/[hidden]-main.c"),
        ("Sample, Bo", "BoSample2.java", "[hidden]2.java"),
        ("Alexander Sample", "alex/board.py", "[hidden]/board.py"),
        ("Δείγμα Ένα", "deigma_1115200042_sdi42.zip", "[hidden]_[hidden]_[hidden].zip"),
        ("Ada Sample", "https://github.com/nick7/hw/a.png", "https://github.com/[hidden]/hw/a.png"),
        ("Ada Sample", "ada.s@example.edu", "[hidden].s@example.edu"),
        ("Ada Romain", "adapter/main.py", "adapter/main.py"),
    ],
)
def test_any_part_of_a_name_is_hidden_in_a_files_name(name, path, shown):
    authors = Authors([StudentResult(id="sdi42", name=name)])
    assert (authors.in_path(path), authors.in_text(f"See {path}, then.")) == (shown, f"See {shown}, then.")


def test_a_name_is_hidden_in_code_but_a_word_that_is_part_of_one_is_not():
    authors = Authors([StudentResult(id="1115200042", name="Δείγμα Ένα"), StudentResult(name="Mark Price")])
    assert authors.in_text("# ΕΝΑ ΔΕΙΓΜΑ, 1115200042, MarkPrice\n") == "# [hidden], [hidden], [hidden]\n"
    code = "self.price = 100000 / total.mark\n"
    assert authors.in_text(code) == code


def test_a_branch_and_a_classmates_id_in_code_are_hidden_too(tmp_path, monkeypatch):
    place = reason("repo.on-branch", name="zoe-work", path="a.py")
    doubt = reason("class.program-elsewhere", name="a.py", place=place)
    entries = [
        Entry("s1", (WORK,), "Zoe Sample", about_repository=(doubt,)),
        Entry("st7001", (WORK,), "Sample Two"),
    ]
    desk = open_desk(class_of(entries), tmp_path, monkeypatch)
    sheet = desk.desk.books["class"].sheet()
    aliases, student = Aliases([sheet.index]), desk.student("s1", "class")
    told = aliases.masked(str(doubt), sheet, student)
    assert "zoe-work" in str(doubt)
    assert "[hidden]-work" in told
    assert aliases.in_work("# by st7001", student) == f"# by {aliases.label('st7001')}"
