"""Choosing among a repository's commits, and finding a program that the graded commit lacks."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from grader.model.tree import Tree
from grader.reasons import Reason, Words, reason
from grader.repos.errors import RepositoryError
from grader.repos.history import Commit, History
from grader.repos.remote import BRANCHES, Refs, short_name
from grader.repos.trees import select
from grader.text import one_line

_SEARCH_SECONDS = 10
_COMMIT_ID = re.compile(r"[0-9a-fA-F]{4,64}")
_SURELY_AN_ID = 7  # digits: "2025" and "face" are more likely to be names

_WIDTH_OF_BRANCHES = 186
_MAX_TIPS = 50
_MAX_OLD_COMMITS = 20


class GitSource:
    """The `Source` of a clone, or of a snapshot's copy of one."""

    def __init__(self, history: History, refs: Refs, notices: tuple[Words, ...], head: Commit | None = None):
        self.history = history
        self.refs = refs
        self.notices = notices  # for the instructor: history rewritten, address changed...
        self._head = head
        self._line: list[Commit] = []

    def follow(self, browsed: str) -> None:
        """Use the ref in a web page's address instead of the default branch. A path may follow the ref."""
        parts = browsed.split("/")
        for length in range(len(parts), 0, -1):
            if found := self._lookup("/".join(parts[:length])):
                self._head = found[0]
                return
        notice = reason("repo.page-on-no-branch", page=one_line(browsed))
        self.notices += (notice,)

    def head(self) -> Commit:
        """The tip of the branch that a browser address shows, or else of the default branch."""
        if self._head is None:
            if self.refs.default is None:
                message = reason("repo.no-default-branch", branches=self._choices())
                raise RepositoryError("no-default-branch", message)
            self._head = self.resolve("HEAD")
        return self._head

    def resolve(self, ref: str) -> Commit:
        """A branch, a tag or a commit."""
        found = self._lookup(ref)
        if not found:
            message = reason("repo.unknown-ref", ref=one_line(ref), branches=self._choices())
            raise RepositoryError("unknown-ref", message)
        if len(found) > 1:
            raise RepositoryError("ambiguous-ref", reason("repo.ambiguous-ref", ref=one_line(ref)))
        return found[0]

    def last_before(self, time: datetime) -> Commit | None:
        """The first of `head` and its first parents that was committed at or before `time`."""
        self._line = self._line or self.history.first_parents(str(self.head().id))
        found = next((commit for commit in self._line if commit.time and commit.time <= time), None)
        if found is None and self.history.is_shallow:
            message = reason("repo.shallow")
            raise RepositoryError("shallow", message)
        return found

    def tree(self, commit: Commit) -> Tree:
        return self.history.tree(commit)

    def elsewhere(self, file_name: str, commit: Commit) -> Reason | None:
        """Where a file that `commit` lacks can be found, such as "on the branch dev, at src/x.py"."""
        hurried = History(replace(self.history.git, timeout=_SEARCH_SECONDS))
        name = file_name.rpartition("/")[2]
        deadline = time.monotonic() + _SEARCH_SECONDS
        with suppress(RepositoryError):  # it is only a hint
            known = _paths(hurried, commit, name)
            for other, place in _places(hurried, self.refs, name):
                if time.monotonic() > deadline:
                    break
                if other.content_id != commit.content_id and (paths := _paths(hurried, other, name) - known):
                    return place(path=one_line(min(paths), 400))
        return None

    def _lookup(self, ref: str) -> list[Commit]:
        """Every commit that `ref` can mean. A branch named after a commit's id cannot take its place."""
        names = self.refs.named(ref)
        as_id = _COMMIT_ID.fullmatch(ref) and (len(ref) >= _SURELY_AN_ID or not names)
        if as_id and (found := self.history.beginning_with(ref)):
            return found
        return self.history.commits(self.refs.ids[name] for name in names) if names else []

    def _choices(self) -> Reason:
        branches = [short_name(name) for name in self.refs.ids if name.startswith(BRANCHES)]
        names = one_line(", ".join(branches), _WIDTH_OF_BRANCHES)
        return reason("repo.branches", names=names) if names else reason("repo.no-branches")


def _places(history: History, refs: Refs, file_name: str) -> Iterator[tuple[Commit, partial[Reason]]]:
    """Commits to look in, likeliest first, each with a description that lacks only the file's `path`."""
    names = sorted(refs.ids.keys() - {"HEAD"}, key=lambda name: (name != refs.default, name))[:_MAX_TIPS]
    tips = {commit.id: commit for commit in history.commits(refs.ids[name] for name in names)}
    for name in names:
        if tip := tips.get(refs.ids[name]):
            code = "repo.on-branch" if name.startswith(BRANCHES) else "repo.under-tag"
            yield tip, partial(reason, code, name=one_line(short_name(name)))
    for commit in history.changing(file_name, refs.ids.values(), _MAX_OLD_COMMITS):
        yield commit, partial(reason, "repo.in-old-commit", commit=str(commit.id)[:7])


def _paths(history: History, commit: Commit, name: str) -> set[str]:
    items = (item for item, _ in select(history.items(commit)) if item.kind != "folder")
    return {item.path for item in items if item.path.rpartition("/")[2] == name}
