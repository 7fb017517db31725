"""Each submission's result, kept as soon as it is known. This is also how an interrupted run carries on."""

import hashlib
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.results import FORMAT, StudentResult, read_json, to_json
from grader.storage import remove_unfinished, write_atomically


@dataclass(frozen=True)
class _Entry:
    format: int
    run: str | None
    result: StudentResult


class Cache:
    def __init__(self, folder: Path, plan_identity: str, *, reuse: bool) -> None:
        """Without `reuse`, only what an unfinished run of the same kind left is used."""
        self._folder, self._plan = folder, plan_identity
        self._marker = folder / "unfinished-run"
        self._run: str | None = None
        remove_unfinished(folder)
        if not reuse:
            if not self._marker.exists():
                write_atomically(self._marker, secrets.token_hex(8))
            self._run = self._marker.read_text()

    def get(self, content_id: str) -> StudentResult | None:
        try:
            entry = read_json(self._path(content_id), _Entry, FORMAT)
        except InputError:
            return None  # it can always be worked out again
        return entry.result if self._run in (None, entry.run) else None

    def put(self, content_id: str, result: StudentResult) -> None:
        if result.status != "grader-error":
            write_atomically(self._path(content_id), to_json(_Entry(FORMAT, self._run, result)))

    def finish(self) -> None:
        self._marker.unlink(missing_ok=True)

    def _path(self, content_id: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._plan} {content_id}'.encode()).hexdigest()}.json"


def state_of(folders: Iterable[Path]) -> str:
    """Changes when a file in them does. A toolchain can be gigabytes, so it goes by sizes and times."""
    digest = hashlib.sha256()
    for top in folders:
        below = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
        for path in sorted([top] if top.is_file() else below):
            with suppress(OSError):  # such as a link to nothing
                facts = path.stat()
                digest.update(
                    ascii((str(path), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)).encode()
                )
    return digest.hexdigest()
