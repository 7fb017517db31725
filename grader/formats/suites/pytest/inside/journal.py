"""Writing the signed journal, which `grader.formats.suites.journal` describes and reads."""

from __future__ import annotations

import json
import os
from hashlib import blake2b
from pathlib import Path
from typing import Any

KEY_PREFIX = b"journal key "


def signature(key: bytes, state: str, name: str, doubt: str, share: float | None) -> str:
    """Of all that decides a mark."""
    state += "" if share is None else f" {share!r}"
    return blake2b(key + f"{state} {doubt} {name}".encode(errors="replace")).hexdigest()[:32]


class Journal:
    def __init__(self, path: Path) -> None:
        self._key, self._process = os.urandom(16).hex().encode(), os.getpid()
        self._file = path.open("w", encoding="utf-8", errors="replace", buffering=1)
        os.write(1, KEY_PREFIX + self._key + b"\n")

    def tell(self, state: str, name: str = "", doubt: str = "", **more: Any) -> None:
        if os.getpid() != self._process:
            os._exit(0)  # a program that forks gets no second try at a test
        signed = signature(self._key, state, name, doubt, more.get("share"))
        event = {"state": state, "name": name, "doubt": doubt, "signature": signed, **more}
        self._file.write(json.dumps(event, ensure_ascii=False) + "\n")
