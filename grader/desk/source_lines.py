"""Source code as lines of HTML."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.similarity.tokens import language_of_file
from grader.text import printable
from grader.text.syntax import TooSlowError, pieces

MOST_LINES = 5000
_CLASSES = {
    Comment.Preproc: "keyword",
    Comment.PreprocFile: "string",
    Comment: "remark",
    Keyword: "keyword",
    Operator.Word: "keyword",
    String: "string",
    Number: "number",
    Name.Function: "defined",
    Name.Class: "defined",
}


@lru_cache(256)
def highlighted(path: str, text: str) -> tuple[Markup, ...]:
    """The first `MOST_LINES`, numbered as a compiler does."""
    source = re.split(r"\r\n?|\n", text)
    source = source[: min(MOST_LINES, len(source) - (not source[-1]))]
    lines: list[list[str]] = [[]]
    for name, run in groupby(_pieces(path, printable("\n".join(source))), key=lambda piece: piece[0]):
        for place, part in enumerate("".join(piece for _, piece in run).split("\n")):
            if place:
                lines.append([])
            lines[-1].append(f'<span class="{name}">{escape(part)}</span>' if name and part else escape(part))
    return tuple(Markup("".join(line)) for line in lines[: len(source)])


def _pieces(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Together they are all of the text, also where the lexer is given up on."""
    language = "make" if posixpath.basename(path).lower() == "makefile" else language_of_file(path)
    done = 0
    with suppress(TooSlowError):
        for token, piece in pieces(text, language or "text"):
            if not text.startswith(piece, done):
                break
            yield next((_CLASSES[each] for each in reversed(token.split()) if each in _CLASSES), ""), piece
            done += len(piece)
    yield "", text[done:]
