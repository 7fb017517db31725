"""Cutting hidden tests out of a file that students get."""

import re
from collections.abc import Callable, Collection

from grader.formats.suites.source_text import cut, spaces_for

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_TEXT = r"""R"(?P<mark>\w*)\(.*?\)(?P=mark)"|"(?:\\.|[^"\\\n])*"|(?<!\d)'(?:\\.|[^'\\\n])*'"""
_TOKEN = re.compile(rf"(?P<comment>{_COMMENT})|{_TEXT}|[{{}};]", re.DOTALL)
_COMMENTS_ABOVE = re.compile(
    r"(?:^[ \t]*//.*\n|^[ \t]*/\*(?:[^*]|\*(?!/))*\*/[ \t\r]*\n)+[ \t]*\Z", re.MULTILINE
)


def cut_out(
    code: str, test: re.Pattern[str], name_in: Callable[[re.Match[str]], str], names: Collection[str]
) -> str | None:
    """Without those tests and the comments just above them. None unless all were found, and found whole.

    `test` matches where a test is defined or called. The other lines keep their numbers.
    """
    bare = _TOKEN.sub(lambda token: spaces_for(token[0]) if token["comment"] else token[0], code)
    spans = {
        (found.start(), _end_of_statement(bare, found.start())): name_in(found)
        for found in test.finditer(bare)
        if name_in(found) in names
    }
    defined = {name for (_, end), name in spans.items() if bare[end - 1 : end] == "}"}
    if defined != set(names) or not all(end for _, end in spans):
        return None
    return cut(code, ((_with_comments_above(code, start), end) for start, end in spans))


def _with_comments_above(code: str, start: int) -> int:
    above = _COMMENTS_ABOVE.search(code, 0, start)
    return above.start() if above else start


def _end_of_statement(code: str, start: int) -> int:
    """Just after its semicolon, or the brace that closes its body. 0 if there is none."""
    depth = 0
    for token in _TOKEN.finditer(code, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0 and token[0] in ("}", ";"):
            return token.end()
    return 0
