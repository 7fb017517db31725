"""The string literals in a program's source, each with the code around it, in any of our languages."""

import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from grader.text.encodings import encoding_of, readable

BLANK = re.compile(r"\$?\{[^{}]{0,80}\}|%[-\d.]{0,8}l{0,2}[dsfiuc]")  # where a value is filled in

_LARGEST_SOURCE, _MOST_BLANKS, _CONTEXT, _MOST_CONSTANTS = 200_000, 4, 600, 40

_COMMENT = r"#.*|/\*(?s:.*?)(?:\*/|\Z)|(?<=[\n;{}])[ \t]*//.*"  # elsewhere, // may be Python's division
_COMMENT_OR_TEXT = re.compile(_COMMENT + r"""|(?P<quote>["'`])(?P<text>(?:\\.|[^\\\n]){0,300}?)(?P=quote)""")
_JOINED = re.compile(r"""["'] *(?:\+|<<)([^"'\n;{}]{1,78})(?:\+|<<) *["']""")  # "Number " + str(n) + ": "
_JOINED_IN_FRONT = re.compile(r"""\binput\([\w.()\[\]]{1,80} *\+ *(["'])""")  # input(name + ": ")
_CONSTANT = re.compile(
    r"""(?:#define +(\w{1,40}) +|\b(\w{1,40})(?:\[\]|: *&?str)? *= *)(["'][^"'\n]{1,300}["']) *(?:;|$)""",
    re.M,
)
_ESCAPE = re.compile(r"\\(?:u\{?([\da-fA-F]{3,4})\}?|(.))")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]+")  # bytes, as "surrogateescape" keeps them
_ESCAPES = {"n": "\n", "t": "\t"}


@dataclass(frozen=True)
class Literal:
    value: str
    # The code on either side. In it, comments are blanked out and so is the inside of every text.
    before: str
    after: str


@dataclass(frozen=True)
class Code:
    bare: str  # with comments and texts blanked out
    literals: tuple[Literal, ...]


def readings_of(source: bytes) -> list[Code]:
    """The source as each language would decode it. They all agree if it is valid UTF-8."""
    source = source[:_LARGEST_SOURCE]
    texts = [source.decode(errors="surrogateescape")]  # C prints the file's own bytes
    if texts[0] != (replaced := source.decode(errors="replace")):
        texts += [replaced, readable(source)]  # as Node reads it, and as the student's editor did
        with suppress(SyntaxError, ValueError, LookupError):
            texts.append(source.decode(tokenize.detect_encoding(BytesIO(source).readline)[0]))  # Python
    return [_read(text.replace("\r\n", "\n")) for text in dict.fromkeys(texts)]


def as_shown(output: str, source: bytes) -> str:
    """The output as the student saw it, if the program prints text in the code page of its source."""
    if not (_NOT_UTF8.search(output) and _NOT_UTF8.search(source.decode(errors="surrogateescape"))):
        return output
    encoding = encoding_of(source[:_LARGEST_SOURCE]) or "utf-8"
    return _NOT_UTF8.sub(
        lambda found: found[0].encode(errors="surrogateescape").decode(encoding, "replace"), output
    )


def _read(text: str) -> Code:
    text = _JOINED_IN_FRONT.sub(r"input(\1{}", _JOINED.sub(r"{\1}", _with_constants_in_place(text)))
    bare = _COMMENT_OR_TEXT.sub(_blanked, text)
    return Code(bare, tuple(_literals(text, bare)))


def _with_constants_in_place(text: str) -> str:
    """Replace constants by their texts, as in `input(PROMPT)` and `printf("%s", PROMPT)`."""
    given: dict[str, list[str]] = {}
    for defined, assigned, literal in _CONSTANT.findall(text):
        given.setdefault(defined or assigned, []).append(literal)
    constants = {
        name: literals[0]
        for name, literals in list(given.items())[:_MOST_CONSTANTS]
        if len(re.findall(rf"\b{name}\b(?:\[\]|: *&?str)? *[+]?=(?!=)", text)) <= 1
    }
    used = re.compile(r'(\(|<<) *(?:"(?:%s|\{\})(\\n)?", *)?(\w+) *(?=\)|;|<<|, *\w)')

    def in_place(found: re.Match[str]) -> str:
        literal = constants.get(found[3])
        return f"{found[1]}{literal[:-1]}{found[2] or ''}{literal[-1]}" if literal else found[0]

    return used.sub(in_place, text) if constants else text


def _blanked(found: re.Match[str]) -> str:
    quote = '"' if found["quote"] else ""
    return quote + re.sub(r".", " ", found[0][len(quote) : len(found[0]) - len(quote)]) + quote


def _literals(text: str, bare: str) -> Iterator[Literal]:
    for found in _COMMENT_OR_TEXT.finditer(text):
        value = _ESCAPE.sub(_unescaped, found["text"] or "")
        if value.strip() and len(BLANK.findall(value)) <= _MOST_BLANKS:
            *earlier, last = value.splitlines(keepends=True)
            # Earlier lines that show a value are output, as in input(f"Due: {due}\nCoin: ").
            yield Literal(
                last if BLANK.search("".join(earlier)) else value,
                bare[max(0, found.start() - _CONTEXT) : found.start()],
                bare[found.end() : found.end() + _CONTEXT],
            )


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[2])
