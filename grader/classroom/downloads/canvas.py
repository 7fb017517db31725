"""Canvas: `lastfirst[_LATE]_USER_FILE_name.ext`. See `ContentZipper` in its source."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.reasons import Words, reason
from grader.repos.archives import ENDINGS, OTHER_ENDINGS, Member, split_ending
from grader.repos.uploads import Attempt
from grader.text import one_line
from grader.toolchains.catalogue import language_by_ending

_AFTER_THE_NAME = r"(?P<late>late_)?(?P<user>\d+|anon_[a-z0-9]{5})_"
_AFTER_THE_NAME += r"(?:(?P<file>\d+)_(?P<original>[^/]+)|(?P<entry>text|link)\.html)"
# Its idea of a word takes in the vowel signs of scripts such as Devanagari, which \w does not.
_NAME = re.compile(rf"(?:(?P<name>[\w\u0080-\U0010ffff]*?)_)??{_AFTER_THE_NAME}", re.IGNORECASE)
_NUMBERED_GROUP = re.compile(rf"(?P<name>[^\W\d]+_\d\d?)_{_AFTER_THE_NAME}", re.IGNORECASE)  # team_1
# See `make_unique_filename`. It goes before all the endings, and from the eighth time it is a UUID.
_REPEATS = re.compile(r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+")
_ENDINGS = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]*)*\.[A-Za-z0-9]*$|$")
_NEVER_DATA = (*ENDINGS, *OTHER_ENDINGS, ".ipynb", ".h", "")
_LONGEST_SEARCHED = 200_000


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    by_user = defaultdict(list)
    for found, file in _parsed(files):
        by_user[found["user"]].append((found, file))
    for user, theirs in by_user.items():
        theirs.sort(key=lambda each: int(each[0]["file"] or 0))  # files are numbered as they arrive
        named = [file.at(found["original"] or f"{found['entry']}.html") for found, file in theirs]
        latest, (kept, doubts) = theirs[-1][0], _as_uploaded(named, program)
        attempt = Attempt(kept, is_late=bool(latest["late"]), doubts=doubts)
        yield HandIn((Submitter(user, latest["name"] or ""),), (attempt,), tuple(file for _, file in theirs))


def _parsed(files: Sequence[Member]) -> list[tuple[re.Match[str], Member]]:
    """In team_1_101_9001_a.py the 1 is the group's, unless other files show that ids can be so small."""
    matches = ((_NAME.fullmatch(file.path), file) for file in files)
    parsed = [(found, file) for found, file in matches if found and _names_someone(found)]
    if all(_NUMBERED_GROUP.fullmatch(file.path) for found, file in parsed if len(found["user"]) < 3):
        return [(_NUMBERED_GROUP.fullmatch(file.path) or found, file) for found, file in parsed]
    return parsed


def _names_someone(found: re.Match[str]) -> bool:
    return found["name"] is not None or not found["user"].isdecimal()


def _as_uploaded(files: Sequence[Member], program: str) -> tuple[tuple[Member, ...], tuple[Words, ...]]:
    """Canvas calls a second main.py main-1.py. But a file may really be called that, as data often is."""
    kept: dict[str, Member] = {}
    doubts: list[Words] = []
    for file in files:
        plain = _first_name(file.path, program)
        if plain == file.path or _is_used(file, files):
            kept[file.path] = file
        elif language_by_ending(plain) or split_ending(plain)[1].lower() in _NEVER_DATA:
            if plain in kept:
                doubts.append(reason("upload.newer-file", name=one_line(file.path), older=one_line(plain)))
            kept[plain] = file.at(plain)
        else:
            kept = {plain: file.at(plain)} | kept | {file.path: file}
    return tuple(kept.values()), tuple(doubts)


def _first_name(name: str, program: str) -> str:
    """Without what Canvas added. The program's own name may end in a number too."""
    stem, asked_for = _stem(name), _stem(posixpath.basename(program))
    start = len(asked_for) if stem.startswith(asked_for) else 0
    cut = next((at for at in range(start or 1, len(stem)) if _REPEATS.fullmatch(stem, at)), len(stem))
    return stem[:cut] + name[len(stem) :]


def _stem(name: str) -> str:
    return _ENDINGS.sub("", name)


def _is_used(file: Member, files: Sequence[Member]) -> bool:
    """Whether another of the student's sources names it."""
    stem = _stem(file.path).encode(errors="replace")
    others = (each for each in files if each is not file and each.size <= _LONGEST_SEARCHED)
    return any(stem in (each.read() or b"") for each in others if _may_name_files(each.path))


def _may_name_files(name: str) -> bool:
    """A report or a README that speaks of main-1.py does not make the program need that name."""
    return bool(language_by_ending(name)) or split_ending(name)[1].lower() in (".ipynb", ".h", "")


CANVAS = Layout("Canvas", _read, class_list="the gradebook's export", has_serial_ids=True)
