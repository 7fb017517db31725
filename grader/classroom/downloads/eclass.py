"""Open eClass: `Name AM (username).ext`, or a folder of `1.ext`, `2.ext`... See `submit_work` in its source.

Only `index.html` has the files' own names and the times. Recent versions do not write it for a download,
so it may be missing, or left from an earlier day.
"""

import html
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import unquote

from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.reasons import Words, reason
from grader.repos.archives import Member, split_ending
from grader.repos.trees import MAX_FILE_BYTES
from grader.repos.uploads import Attempt
from grader.text.encodings import readable
from grader.toolchains.catalogue import language_by_ending

_INDEX = "index.html"
_NAME = re.compile(r"(?P<name>[^/]*) \((?P<username>[^()/]+)\)(?:(?:\.\w+)*|/\d+(?:\.\w+)*)")
_CELL = re.compile(r"<td[^<>]*>(.*?)</td>", re.DOTALL)
_LINK = re.compile(r"""<a href=(?P<quote>['"])(?P<path>.*?)(?P=quote)>(?P<name>[^<>]*)""")
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_GROUP_ROW = re.compile(r"<tr><td colspan='6'>[^<>]* \d+</td></tr>")
_PUBLIC_TYPE = re.compile(rb"^public (?:\w+ )*?(?:class|interface|enum|record) (\w+)", re.MULTILINE)
_LONGEST_ROW = 10_000
_TIME_TO_UNPACK = timedelta(minutes=2)  # some tools date each file as they write it


@dataclass(frozen=True)
class _IndexRow:
    name: str
    number: str
    time: datetime | None
    is_late: bool
    is_for_a_group: bool
    file_name: str  # the student's own, if it is known


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    by_user = defaultdict(list)
    for file in files:
        if found := _NAME.fullmatch(file.path):
            by_user[found["username"]].append((found["name"], file))
    index = next((each for each in files if each.path == _INDEX and each.size <= MAX_FILE_BYTES), None)
    # "hw (1).zip" is a browser's second copy, and no username.
    if not index and all(re.fullmatch(r"\d\d?", each) for each in by_user):
        return
    rows = _index_rows(index) if index else {}
    for username, theirs in by_user.items():
        name, sources = theirs[0][0], tuple(file for _, file in theirs)
        row = rows.get(sources[0].path)
        is_current = index and all(each.changed() <= index.changed() + _TIME_TO_UNPACK for each in sources)
        named, doubts = _named(sources, program, rows if is_current else {})
        submitter = Submitter(username, row.name, (row.number,)) if row else Submitter(username, name)
        time, is_late = (row.time, row.is_late) if row and is_current else (None, None)
        group = name if row and row.is_for_a_group else ""
        yield HandIn((submitter,), (Attempt(named, time, is_late, doubts),), sources, group)


def _index_rows(index: Member) -> dict[str, _IndexRow]:
    """By path. eClass prints students' comments as they are, so a file that is there twice is forged."""
    found = []
    for part in readable(index.read() or b"").split('<tr class="sep">')[1:]:
        if len(cells := _CELL.findall(part[:_LONGEST_ROW])) < 4:
            continue
        name, number = (html.unescape(cell).strip() for cell in cells[:2])
        about = name, number, _time(cells[3]), "<" in cells[3], bool(_GROUP_ROW.search(part))
        for link in _LINK.finditer(cells[2]):
            path, shown = unquote(html.unescape(link["path"])), html.unescape(link["name"])
            found.append((path, _IndexRow(*about, "" if shown == path else posixpath.basename(shown))))
    paths = Counter(path for path, _ in found)
    return {path: row for path, row in found if paths[path] == 1}


def _time(cell: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(found[0]) if (found := _TIME.match(cell)) else None
    return None


def _named(
    files: Sequence[Member], program: str, rows: Mapping[str, _IndexRow]
) -> tuple[tuple[Member, ...], tuple[Words, ...]]:
    """With or without the index, a Java file is named after its class, and a lone source is the program."""
    stem, own_ending = split_ending(posixpath.basename(program) or "main")
    endings = [split_ending(posixpath.basename(each.path))[1] for each in files]
    is_source = [bool(language_by_ending(each) or (each and each in (own_ending, ".h"))) for each in endings]
    names: list[str] = []
    doubts: tuple[Words, ...] = ()
    for number, (file, ending, source) in enumerate(zip(files, endings, is_source, strict=True), 1):
        if (own := _java_name(file)) and own not in names:
            names.append(own)
        elif len(files) == 1 or (source and sum(is_source) == 1):
            names.append(stem + ending)
        elif (row := rows.get(file.path)) and row.file_name not in ("", *names):
            names.append(row.file_name)
        else:
            names.append(f"{number}{ending}")
            doubts = (reason("upload.names-lost"),) if source else doubts
    return tuple(map(Member.at, files, names)), doubts


def _java_name(file: Member) -> str | None:
    if not file.path.endswith(".java") or file.size > MAX_FILE_BYTES:
        return None
    found = _PUBLIC_TYPE.search(file.read() or b"")
    return found and f"{found[1].decode()}.java"


def _spelling(username: str) -> str:
    """As in a file's name, where eClass has `_` for a dot and the like."""
    return re.sub(r"""[?*<>/\\"|:'.]""", "_", username.casefold())


ECLASS = Layout("eClass", _read, (_INDEX,), "the course's list of users, with usernames", spelling=_spelling)
