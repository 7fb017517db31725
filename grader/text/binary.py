"""Telling binary data from text, and showing it in hexadecimal."""

import re

# Control characters that no text has. A bell, a backspace, a form feed or an escape may well be in one.
_CONTROLS = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_SAMPLE, _MOST_CONTROLS = 4096, 0.02  # a share; random bytes have 0.09
ROW = 16  # bytes


def as_bytes(content: bytes | str) -> bytes:
    return content if isinstance(content, bytes) else content.encode(errors="backslashreplace")


def is_binary(content: bytes | str) -> bool:
    sample = as_bytes(content[:_SAMPLE])
    return len(_CONTROLS.findall(sample)) > _MOST_CONTROLS * len(sample)


def hex_rows(content: bytes | str) -> str:
    data = as_bytes(content)
    return "\n".join(data[start : start + ROW].hex(" ") for start in range(0, len(data), ROW))
