"""Snapshots: a copy of each student's work at one moment, which later pushes cannot change."""

import json
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from grader.errors import InputError, MachineError
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.repos.address import parse_address, redact
from grader.repos.errors import RepositoryError
from grader.repos.git import Git, make_bare
from grader.repos.git_source import GitSource
from grader.repos.history import Commit, History
from grader.repos.remote import BRANCHES_AND_TAGS, FETCH, LOCAL_UPLOAD_PACK, Refs
from grader.repos.source import FolderSource, Source, open_work
from grader.repos.uploads import Uploads
from grader.storage import locked, read_json, remove_unfinished, to_json, write_atomically
from grader.text import file_stem

FORMAT = 1

_MANIFEST = "manifest.json"
_COPIES = "copies"
_TREE_FILE = "tree.json"


@dataclass(frozen=True)
class Record:
    """What a snapshot says about one student."""

    state: Literal["recorded", "empty", "not-recorded"]
    repo: str  # without credentials. Blank for an upload
    taken: datetime
    commit: Commit | None = None
    kept: bool = False  # from an earlier snapshot, because the latest try failed
    cause: str | None = None  # of the latest try, if that gave no commit
    message: str = ""
    notices: tuple[str, ...] = ()
    copy: str | None = None  # a name in the snapshot's folder of copies
    refs: Refs | None = None  # None for a plain folder
    # `message` and `notices` are English, for whoever reads the manifest. The grader uses these if it can.
    reason: Words = ""
    notice_reasons: tuple[Words, ...] = ()


@dataclass(frozen=True)
class _Manifest:
    format: int
    taken: datetime
    students: dict[str, Record]
    assignment: str | None = None


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    taken: datetime
    records: Mapping[str, Record]  # by student id
    assignment: str | None = None  # if the settings named one

    def source(self, student_id: str, *, timeout: float = 120) -> Source:
        """The work as recorded, with no network. If none was, raises the error from that time."""
        record = self.records.get(student_id)
        if record is None:
            raise RepositoryError("not-in-snapshot", reason("repo.not-in-snapshot"))
        if record.state == "empty":
            no_commits = reason("repo.empty-in-snapshot", address=record.repo)
            raise RepositoryError("empty", no_commits if record.repo else record.reason)
        if record.commit is None or record.copy is None:
            raise RepositoryError(
                str(record.cause), reason("repo.no-commit-in-snapshot", why=record.reason or record.message)
            )
        copy = self.folder / _COPIES / record.copy
        if record.refs is None:
            return FolderSource(_read_tree(copy, record.commit.content_id), record.notice_reasons)
        history = History(Git(copy, timeout), cause_of_damage="snapshot-damaged")
        return GitSource(history, record.refs, record.notice_reasons or record.notices, record.commit)


class Draft:
    """A snapshot being taken. Several threads may record at once, each a different student."""

    def __init__(self, folder: Path, earlier: Mapping[str, Record]) -> None:
        self._copies = folder / _COPIES
        self.taken = _now()
        self.records = dict(earlier)

    def record(
        self, student_id: str, work: str | Uploads, base: Path, clones: Path, *, timeout: float = 120
    ) -> Record:
        """Fetch and keep the work, as for `open_work`. A `RepositoryError` is recorded, not raised."""
        shown, now = redact(work.strip()) if isinstance(work, str) else "", _now()
        try:
            shown = parse_address(work, base).shown if isinstance(work, str) else ""
            with open_work(work, base, clones, student_id, timeout) as source:
                commit = source.head()
                copy = self._copy(student_id, source, commit)
                refs = source.refs if isinstance(source, GitSource) else None
                record = Record("recorded", shown, now, commit, copy=copy, refs=refs)
                record = replace(
                    record, notices=tuple(map(str, source.notices)), notice_reasons=source.notices
                )
        except RepositoryError as error:
            record = _after_error(error, shown, now, self.records.get(student_id))
        self.records[student_id] = record
        return record

    def _copy(self, student_id: str, source: Source, commit: Commit) -> str:
        # A new name each time: the earlier copy must stay whole until the manifest has been replaced.
        name = f"{file_stem(student_id)}.{secrets.token_hex(4)}"
        if isinstance(source, GitSource):
            _copy_repository(source, self._copies / name)
        else:
            write_atomically(self._copies / name / _TREE_FILE, to_json(source.tree(commit)))
        return name


def read_snapshot(folder: Path) -> Snapshot | None:
    if not (folder / _MANIFEST).exists():
        return None
    manifest = read_json(folder / _MANIFEST, _Manifest, FORMAT, "Restore it, or move its folder away.")
    return Snapshot(folder, manifest.taken, manifest.students, manifest.assignment)


@contextmanager
def take_snapshot(folder: Path, *, replace: bool = False, assignment: str | None = None) -> Iterator[Draft]:
    """The draft becomes the snapshot, in one step, if the block ends without an exception."""
    with locked(folder / ".lock", wait=False):
        earlier = read_snapshot(folder)
        if earlier and not replace:
            when = f"{earlier.taken:%Y-%m-%d %H:%M} UTC"
            raise InputError(
                f"{folder} already holds a snapshot, taken {when}. Another assignment needs another --out. "
                "To replace this one's snapshot for good, add --replace."
            )
        draft = Draft(folder, earlier.records if earlier else {})
        yield draft
        manifest = _Manifest(FORMAT, draft.taken, dict(sorted(draft.records.items())), assignment)
        write_atomically(folder / _MANIFEST, to_json(manifest, indent=1) + "\n")
        _remove_unused(folder, draft.records)


def _after_error(error: RepositoryError, repo: str, now: datetime, earlier: Record | None) -> Record:
    """The record after a failed fetch. Work that an earlier snapshot recorded is kept."""
    if earlier and earlier.state == "recorded":
        record = replace(earlier, kept=True)
    else:
        # An earlier "empty" is not kept: it scores 0, and the student may have pushed since.
        record = Record("empty" if error.cause == "empty" else "not-recorded", repo, now)
    return replace(record, cause=error.cause, message=str(error), reason=error.message)


def _remove_unused(folder: Path, records: Mapping[str, Record]) -> None:
    remove_unfinished(folder)
    used = {record.copy for record in records.values()}
    for copy in (folder / _COPIES).glob("*." + "[0-9a-f]" * 8):
        if copy.name not in used:
            shutil.rmtree(copy, ignore_errors=True)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _copy_repository(source: GitSource, folder: Path) -> None:
    """Copy by fetching, which checks every object. Copying files would copy any damage too."""
    try:
        make_bare(folder, sha256=source.refs.sha256)
    except OSError as error:
        raise MachineError(f"Cannot write {folder}: {error.strerror}.") from error
    clone = source.history.git
    # Only protocol 2 lets us ask for a commit by its id.
    fetch = ["-c", "protocol.version=2", *FETCH, LOCAL_UPLOAD_PACK, "--", str(clone.folder.absolute())]
    refspecs = [*BRANCHES_AND_TAGS, f"+{source.head().id}:refs/default"]
    source.history.repairing(lambda: Git(folder, clone.timeout).run(*fetch, *refspecs, tether=True))


def _read_tree(folder: Path, digest: str) -> Tree:
    with suppress(OSError, ValueError, msgspec.ValidationError):
        tree = msgspec.convert(json.loads((folder / _TREE_FILE).read_bytes()), Tree)
        if tree.digest() == digest:
            return tree
    raise RepositoryError("snapshot-damaged", reason("repo.snapshot-damaged", folder=str(folder)))
