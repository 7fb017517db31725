"""For a platform that keeps every attempt. A student often sends only what the last one lacked."""

import posixpath
from collections.abc import Mapping, Sequence
from datetime import datetime

from grader.reasons import reason
from grader.repos.archives import ENDINGS, OTHER_ENDINGS, Member, split_ending
from grader.repos.uploads import Attempt
from grader.text import one_line


def attempts_of(uploads: Mapping[datetime, Sequence[Member]], program: str) -> tuple[Attempt, ...]:
    """The earliest first. One that cannot hold the program is added to the one before it."""
    attempts: list[Attempt] = []
    for time, files in sorted(uploads.items()):
        if attempts and _may_hold(attempts[-1].files, program) and not _may_hold(files, program):
            both = {each.path: each for each in (*attempts[-1].files, *files)}
            doubt = reason("upload.added", names=tuple(one_line(each.path) for each in files))
            attempts.append(Attempt(tuple(both.values()), time, doubts=(doubt,)))
        else:
            attempts.append(Attempt(tuple(files), time))
    return tuple(attempts)


def _may_hold(files: Sequence[Member], program: str) -> bool:
    stem, ending = split_ending(posixpath.basename(program).casefold())
    names = [each.path.casefold() for each in files]
    return any(
        name.endswith((*ENDINGS, *OTHER_ENDINGS)) or (stem in name and name.endswith(ending))
        for name in names
    )
