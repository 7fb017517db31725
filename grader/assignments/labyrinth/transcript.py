"""A program's text as a person would see it, whatever its colours and encoding."""

import re

from grader.api import Run
from grader.text import normalized

PRINTED, ERRORS = "standard output", "standard error"  # the names of the two texts that are not files

_CUT = b"cut by the grader ...]\n"
_LAST_BYTES = 100_000  # of each text: the end of a game is all that is read
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z0-9]|[A-Za-z])")
_BLANKS = re.compile(r"[^\S\n]+")
_ACCENTS = re.compile("[\u0300-\u036f\ufeff]")


def texts_left(run: Run) -> dict[str, list[str]]:
    """The lines that a run printed, and those of each file that it wrote, if the file's end was kept."""
    files = {
        name: content
        for name, content in sorted(run.files.items())
        if b"\0" not in content and not content.endswith(_CUT)
    }
    texts = {PRINTED: run.tail, **files, ERRORS: run.stderr}
    return {name: _last_lines(content) for name, content in texts.items() if content}


def is_cut(run: Run) -> bool:
    """Whether the run wrote more to files than is kept, so that its report may be among what was lost."""
    return any(content.endswith(_CUT) for content in run.files.values())


def _last_lines(content: bytes) -> list[str]:
    lines = [line.strip() for line in plain_text(content[-_LAST_BYTES:]).split("\n")]
    return lines[1:] if len(content) > _LAST_BYTES else lines


def plain_text(content: bytes) -> str:
    """Without escape codes or accents, and with single spaces."""
    text = "\n".join(map(_decode, content.splitlines()))
    return _BLANKS.sub(" ", without_accents(_ESCAPE.sub("", text)))


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", normalized("NFD", text))


def _decode(line: bytes) -> str:
    # A line at a time, since one program's source files need not share an encoding. chardet will not do for
    # lines so short: it reads the "ñ" (not) of "casas ñ exploradas" as Cyrillic, which changes the mark.
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1")
