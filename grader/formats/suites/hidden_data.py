"""Keeping the files that only hidden tests read away from the visible tests, and so out of the kit."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from grader.formats.suites.suite import Suite
from grader.text import listed


def without_hidden_data(
    suites: Sequence[Suite], programs: Collection[bytes], passes: Callable[[Suite], bool]
) -> Iterator[Suite]:
    """`programs` are the instructor's own, and what they name is part of the task.

    A test may put a file's name together as it runs, so files go only if the reference `passes` without them.
    """
    hidden = [suite for suite in suites if suite.hidden]
    for suite in suites:
        secret = [] if suite.hidden else _only_for(hidden, suite, programs)
        lean = replace(suite, files={path: each for path, each in suite.files.items() if path not in secret})
        if not secret or passes(lean):
            yield lean
        else:
            yield suite.with_notice(
                f"students get {listed(secret)}, which only hidden tests name. To prevent that, give those "
                "tests and their `files` a table of their own."
            )


def _only_for(hidden: Sequence[Suite], visible: Suite, programs: Collection[bytes]) -> list[str]:
    def is_named(path: str, suite: Suite, *more: bytes) -> bool:
        name = posixpath.basename(path)
        stem, ending = posixpath.splitext(name)
        is_code = ending == posixpath.splitext(suite.path)[1]  # which is imported without its ending
        word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape((stem if is_code else name).encode()))
        texts = (content for other, content in suite.files.items() if other != path)
        return any(map(word.search, (suite.path.encode(), *texts, *more)))

    return [
        path
        for path in visible.files
        if path not in visible.framework.own_files([path])
        if any(path in each.files and is_named(path, each) for each in hidden)
        if not is_named(path, visible, *programs)
    ]
