"""Source code as lines of HTML."""

import posixpath
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.judge.lexing import language_of_file
from grader.text import printable

MOST_LINES = 5000
_MOST_CPU_SECONDS = 1  # a lexer takes quadratic time on some text that is no program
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
    done, give_up = 0, time.thread_time() + _MOST_CPU_SECONDS
    for token, piece in get_lexer_by_name(language or "text", stripnl=False).get_tokens(text):
        if time.thread_time() > give_up or not text.startswith(piece, done):
            break
        yield next((_CLASSES[each] for each in reversed(token.split()) if each in _CLASSES), ""), piece
        done += len(piece)
    yield "", text[done:]
