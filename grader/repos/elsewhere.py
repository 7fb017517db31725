"""Finding a program that was pushed to another branch, or deleted."""

import time
from collections.abc import Iterator

from grader.repos.assembly import select
from grader.repos.history import Commit, History
from grader.repos.refs import BRANCHES, Refs, short_name
from grader.text import one_line

_MAX_TIPS = 50
_MAX_OLD_COMMITS = 20


def search(history: History, refs: Refs, file_name: str, graded: Commit, seconds: float) -> str | None:
    name = file_name.rpartition("/")[2]
    deadline = time.monotonic() + seconds
    known = _paths(history, graded, name)
    for commit, place in _places(history, refs, name):
        if time.monotonic() > deadline:
            break
        if commit.content_id != graded.content_id and (paths := _paths(history, commit, name) - known):
            return one_line(place.replace("\0", min(paths)), 400)
    return None


def _places(history: History, refs: Refs, file_name: str) -> Iterator[tuple[Commit, str]]:
    """Commits to look in, likeliest first, each with its description. NUL stands for the file's path."""
    names = sorted(refs.ids.keys() - {"HEAD"}, key=lambda name: (name != refs.default, name))[:_MAX_TIPS]
    tips = {commit.id: commit for commit in history.commits(refs.ids[name] for name in names)}
    for name in names:
        if tip := tips.get(refs.ids[name]):
            where = "on the branch" if name.startswith(BRANCHES) else "under the tag"
            yield tip, f"{where} {short_name(name)}, at \0"
    for commit in history.changing(file_name, refs.ids.values(), _MAX_OLD_COMMITS):
        yield commit, f"in commit {str(commit.id)[:7]}, at \0, since deleted"


def _paths(history: History, commit: Commit, name: str) -> set[str]:
    items = (item for item, _ in select(history.items(commit)) if item.kind != "folder")
    return {item.path for item in items if item.path.rpartition("/")[2] == name}
