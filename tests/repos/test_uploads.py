"""From what a student uploaded to their files. Their archives are not trusted."""

import gzip
import stat
import struct
import tarfile
import tracemalloc
import unicodedata
import zlib
from zipfile import ZIP_BZIP2, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.repos.archives import Member
from grader.repos.errors import RepositoryError
from grader.repos.trees import is_safe
from grader.repos.uploads import Attempt, Expected, Uploads
from tests.uploads_support import tarred, zipped

WORK = {"main.py": b"import lib\n", "data/in.txt": b"1\n"}
WRAPPED = {f"my work/{path}": content for path, content in WORK.items()}
LITTER = {
    "__MACOSX/my work/._main.py": b"\0",
    "my work/.DS_Store": b"\0",
    "my work/.git/config": b"",
    "my work/node_modules/a/b.js": b"",
}


def unpack(files, program="main.py", home=None, headers=()):
    members = (Member(path, "file", len(data), lambda data=data: data) for path, data in files.items())
    attempt = Attempt(tuple(members))
    return Uploads("sample", (attempt,), Expected(program, home, headers)).unpack(attempt)


def refusal(files):
    with pytest.raises(RepositoryError) as raised:
        unpack(files)
    assert raised.value.status == "needs-review"
    return str(raised.value)


def entry(name, kind, target=""):
    made = tarfile.TarInfo(name)
    made.type, made.linkname = kind, target
    return made


def claiming(size, archive):
    """The zip's one file, with that size in the list."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


@pytest.mark.parametrize(
    "files",
    [
        WORK,
        WRAPPED,
        {"a.zip": zipped(WORK)},
        {"A.ZIP": zipped(WRAPPED | LITTER)},
        {"a.zip": zipped({path.replace("/", "\\"): content for path, content in WRAPPED.items()})},
        {"a.tar.gz": tarred({f"./{path}": content for path, content in (WRAPPED | LITTER).items()})},
        {"a.tar.xz": tarred(WRAPPED, "xz", preset=0)},
        {"a.tbz2": tarred(WORK, "bz2")},
        {"really a tar.zip": tarred(WORK, "")},
        {"a.zip": zipped({"b/c.zip": zipped({"d.tgz": tarred(WRAPPED)})})},
        {"no ending": zipped(WRAPPED)},
        {"a.zip": zipped(WORK), "a (copy).zip": zipped(WRAPPED)},
    ],
    ids=range(12),
)
def test_however_it_was_packed_the_work_is_the_same(files):
    tree, doubts = unpack(files)
    assert (tree.files, tree.digest(), doubts) == (WORK, unpack(WORK)[0].digest(), [])


def test_a_lone_file_with_no_ending_gets_the_programs():
    assert list(unpack({"mine": b"print(1)"})[0].files) == ["mine.py"]


def test_a_folder_that_the_assignment_asks_for_stays():
    assert list(unpack({"a.zip": zipped({"me/src/main.py": ""})}, "src/main.py")[0].files) == ["src/main.py"]


@pytest.mark.parametrize(
    ("uploaded", "graded"),
    [
        ("main.c two.c two.h in.txt", "src/app/main.c src/app/two.c src/app/two.h in.txt"),
        ("app/main.c include/two.h tests/t.c", "src/app/main.c include/two.h tests/t.c"),
        ("main.c util/two.c util/two.h", "src/app/main.c src/app/util/two.c src/app/util/two.h"),
        ("code/main.c report.pdf", "code/src/app/main.c report.pdf"),
        ("code/main.c in.txt", None),
        ("src/app/main.c two.c", None),
        ("main.c Makefile", None),
        ("main.c old/main.c", None),
    ],
)
def test_lost_folders_are_put_back(uploaded, graded):
    files = dict.fromkeys(uploaded.split(), b"cc main.c")
    assert unpack(files, "hw/src/app/main.c", home="hw")[0].files.keys() == set((graded or uploaded).split())
    assert unpack(files, "hw/src/app/main.c")[0].files == files


def test_a_loose_header_goes_where_the_assignment_has_it():
    files = dict.fromkeys(["calc.c", "calc.h", "own.h"], b"")
    unpacked, _ = unpack(files, "src/calc.c", home="", headers=("include/calc/calc.h",))
    assert unpacked.files.keys() == {"src/calc.c", "include/calc/calc.h", "src/own.h"}


def test_a_name_that_winrar_gives_twice():
    entry = ZipInfo("sa_da.txt")
    field = struct.pack("<BI", 1, zlib.crc32(b"sa_da.txt")) + "saída.txt".encode()
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert list(unpack({"a.zip": zipped({entry: ""})})[0].files) == ["saída.txt"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("δεδομένα της άσκησης.txt", "cp737"),
        ("relatório de programação.txt", "cp850"),
        ("исходные данные.txt", "cp866"),
        (unicodedata.normalize("NFD", "ação.txt"), "utf-8"),
    ],
)
def test_names_in_old_encodings(name, encoding):
    files, expected = {"main.py": "", name: ""}, {"main.py", unicodedata.normalize("NFC", name)}
    assert unpack({"a.zip": zipped(files, encoding)})[0].files.keys() == expected
    for kind in ({"format": tarfile.GNU_FORMAT, "encoding": encoding}, {"format": tarfile.PAX_FORMAT}):
        assert unpack({"a.tgz": tarred(files, **kind)})[0].files.keys() == expected


def test_an_archive_beside_the_program_replaces_nothing_and_costs_nothing():
    data, old = zipped({"data/in.txt": "1\n"}), zipped({"main.py": "old"})
    files = {"main.py": b"new", "data.zip": data, "old.zip": old, "bad.zip": b"PK", "lib/kept.zip": data}
    tree, doubts = unpack(files)
    assert tree.files == files | {"data/in.txt": b"1\n"}
    assert [each.code for each in doubts] == ["upload.damaged", "upload.two-versions"]


def test_a_script_can_be_run_though_uploads_have_no_permissions():
    assert unpack({"main.py": b"", "run.sh": b"#!/bin/sh\n"})[0].executable == {"run.sh"}


def test_no_path_or_link_leads_out(tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("secret")
    link = ZipInfo("out")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    tree, _ = unpack({"a.zip": zipped({"main.py": "", "../up.py": "", "/root.py": "", link: str(canary)})})
    assert (tree.files.keys(), tree.links) == ({"main.py", "root.py"}, {})
    assert tree.left_out == {"../up.py": "unsafe-path", "out": "outside-link"}

    files = {
        "main.py": "",
        entry("out", tarfile.SYMTYPE, str(canary)): "",
        entry("up", tarfile.LNKTYPE, "../canary"): "",
        entry("both", tarfile.SYMTYPE, ".."): "",
        "both/through.py": "",
        entry("sub/same.py", tarfile.LNKTYPE, "main.py"): "",
        entry("pipe", tarfile.FIFOTYPE): "",
    }
    tree, _ = unpack({"a.tar": tarred(files, "")})
    assert (list(tree.files), tree.links) == (["main.py"], {"sub/same.py": "main.py"})
    assert tree.left_out == {
        "out": "outside-link",
        "up": "outside-link",
        "both": "outside-link",
        "pipe": "unreadable",
    }


def header(name, size, kind=tarfile.REGTYPE):
    made = entry(name, kind)
    made.size = size
    return made.tobuf(tarfile.GNU_FORMAT)


def test_what_is_past_a_limit_is_refused_without_being_unpacked():
    zeros = zipped({"main.py": bytes(8_000_000)})
    part = claiming(90_000_000, zipped({"a": ""}))
    deep = zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(WORK)})})})
    archives = {
        "may hold 200 MB": [
            {"a.zip": claiming(4_000_000_000, zeros)},
            {"a.tgz": gzip.compress(header("a", 10**10))},
            {"a.zip": zipped({f"{n}/part.zip": part for n in range(3)})},
        ],
        "may hold 50,000 files": [{"a.zip": b"PK\x01\x02" * 50_001}],
        "at most 3 deep": [{"a.zip": deep}],
        "is damaged": [
            {"a.zip": claiming(5, zeros)},
            {"a.zip": zeros[:-30]},
            {"a.zip": b""},
            {"a.zip": b"Rar!\x1a\x07"},
            {"a.tgz": gzip.compress(header("name", 10**9, tarfile.GNUTYPE_LONGNAME) + bytes(4_000_000))},
        ],
        "unusual way": [{"a.zip": zipped(WORK, method=ZIP_BZIP2)}],
        "needs a password": [{"a.zip": zeros.replace(b"\x14\x00\x00\x00\x08", b"\x14\x00\x01\x00\x08")}],
    }
    tracemalloc.start()
    try:
        for words, uploads in archives.items():
            for files in uploads:
                assert words in refusal(files)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@settings(max_examples=150)
@given(st.sampled_from([zipped(WRAPPED), tarred(WRAPPED), tarred(WRAPPED, "")[:2560]]), st.data())
def test_a_damaged_archive_gives_safe_files_or_a_reason(archive, data):
    damaged = bytearray(archive)
    for at, byte in data.draw(st.lists(st.tuples(st.integers(0, len(archive) - 1), st.integers(0, 255)))):
        damaged[at] = byte
    try:
        paths, message = unpack({"a.zip": bytes(damaged)})[0].files, "a.zip"
    except RepositoryError as error:
        paths, message = (), str(error)
    assert all(map(is_safe, paths))
    assert message.startswith("a.zip")
