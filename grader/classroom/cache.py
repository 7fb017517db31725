"""Each submission's result, kept as soon as it is known. This is also how an interrupted run carries on."""

import hashlib
import json
import secrets
from pathlib import Path

from grader.results import FORMAT, StudentResult, to_json
from grader.storage import remove_unfinished, write_atomically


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
            entry = json.loads(self._path(content_id).read_bytes())
            usable = entry["format"] == FORMAT and self._run in (None, entry["run"])
            return StudentResult.from_json(entry["result"]) if usable else None
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None  # it can always be worked out again

    def put(self, content_id: str, result: StudentResult) -> None:
        if result.status != "grader-error":
            write_atomically(
                self._path(content_id), to_json({"format": FORMAT, "run": self._run, "result": result})
            )

    def finish(self) -> None:
        self._marker.unlink(missing_ok=True)

    def _path(self, content_id: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._plan} {content_id}'.encode()).hexdigest()}.json"
