"""What each platform's download is read into."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.course.columns import Columns
from grader.course.headings import heading_key
from grader.course.settings import Settings
from grader.reasons import Words
from grader.repos.archives import Member
from grader.repos.uploads import Attempt


@dataclass(frozen=True)
class Submitter:
    id: str  # the platform's own
    name: str = ""
    other_ids: tuple[str, ...] = ()  # by which a roster may know them, such as a student number


@dataclass(frozen=True)
class HandIn:
    submitters: tuple[Submitter, ...]  # those of a group that the download names
    attempts: tuple[Attempt, ...]  # the earliest first
    sources: tuple[Member, ...]  # all the files of the download that are theirs, under its names
    group: str = ""
    doubt: Words = ""  # as in `Uploads`

    def with_doubt(self, doubt: Words) -> "HandIn":
        attempts = tuple(replace(each, doubts=(*each.doubts, doubt)) for each in self.attempts)
        return replace(self, attempts=attempts)


@dataclass(frozen=True)
class Layout:
    """How one platform lays out its download."""

    platform: str
    # Takes the download's files, and the path of the assignment's program. Passes over what it does not know.
    read: Callable[[Sequence[Member], str], Iterator[HandIn]]
    own_files: tuple[str, ...] = ()  # which it adds
    class_list: str = "a list with each student's id"  # what to give as the roster
    # Its ids are serial numbers, which those of another list can equal by chance.
    has_serial_ids: bool = False
    spelling: Callable[[str], str] = str.casefold  # makes a roster's id and the download's comparable
    # If the roster is the platform's own list: adds what it knows to the work, and makes it an ordinary list.
    with_own_list: (
        Callable[[Sequence[HandIn], Columns, Settings], tuple[Sequence[HandIn], Columns]] | None
    ) = None

    def address(self, id: str) -> str:
        """What the results give in place of a repository. An export finds the student's row by it."""
        return f"{self.platform} {id}"

    def id_in(self, address: str) -> str | None:
        platform, _, id = address.partition(" ")
        return id if platform == self.platform and id else None


def could_be_named(in_download: str, name: str) -> bool:
    """Whether they have a word in common, or one is unknown. Canvas joins the others to the first."""
    theirs, ours = _words(in_download), tuple(_words(name))
    return not (theirs and ours) or any(word.startswith(ours) for word in theirs)


def _words(name: str) -> list[str]:
    """Without initials."""
    keys = map(heading_key, re.split(r"[\s,-]+", name))
    return [key for key in keys if len(key) > 1 or not key.isascii()]
