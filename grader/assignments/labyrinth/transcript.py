"""A program's text as a person would see it, whatever its colours and encoding."""

import re
import unicodedata

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z0-9]|[A-Za-z])")
_BLANKS = re.compile(r"[^\S\n]+")
_ACCENTS = re.compile("[\u0300-\u036f\ufeff]")


def plain_text(content: bytes) -> str:
    """Without escape codes or accents, and with single spaces."""
    text = "\n".join(map(_decode, content.splitlines()))
    return _BLANKS.sub(" ", without_accents(_ESCAPE.sub("", text)))


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _decode(line: bytes) -> str:
    # A line at a time, since one program's source files need not share an encoding.
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1")
