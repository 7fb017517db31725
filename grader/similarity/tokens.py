"""A program's source files as tokens, without comments and layout. Pygments knows the languages."""

import hashlib
import posixpath
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pygments.token import Comment, Name, Number, String

from grader.api import Program
from grader.model.tree import Tree
from grader.text import normalized
from grader.text.encodings import readable
from grader.text.notebooks import as_read, is_notebook
from grader.text.syntax import TooSlowError, pieces, without_padding
from grader.toolchains.catalogue import ENDINGS, language_by_ending
from grader.toolchains.language import C_HEADERS

LARGEST_SOURCE = 200_000  # bytes, in all of a program's files
_MOST_SECONDS = 30  # after which no more of a program's files are begun
_C_FAMILY = (*ENDINGS["c"], *ENDINGS["cpp"], *C_HEADERS)
_WORD = re.compile(r"\w+|\S")
_LINE_END = re.compile(r"\r\n?")
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t].*", re.MULTILINE)
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")

Kind = Literal["name", "builtin", "string", "newline", "other"]


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int  # from 1
    column: int

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "builtin")


class SourceFile(NamedTuple):
    path: str
    text: str
    tokens: tuple[Token, ...]


class RawSource(NamedTuple):
    """One of a program's files, before it is lexed."""

    path: str
    language: str
    content: bytes | None  # None if it would take the program past the limit of size
    digest: str


def sources_of(tree: Tree, program: Program) -> list[RawSource]:
    """The student's files that make up the program."""
    language = language_by_ending(program.path) or str(program.toolchain.language)
    if language == "python":
        paths = _with_own_modules(tree, program)
    else:
        is_c_like = language in ("c", "cpp") or language not in ENDINGS
        endings = _C_FAMILY if is_c_like else ENDINGS[language]
        folder = posixpath.join(program.folder, "")
        paths = [path for path in sorted(tree.files) if path.startswith(folder) and path.endswith(endings)]
    contents = {
        path: as_read(path, tree.read(path) or b"") for path in paths if path not in program.laid_over
    }
    fitting, room = {}, LARGEST_SOURCE
    # A library that was copied in must not crowd out the student's own code.
    for path in sorted(contents, key=lambda path: (path != program.path, path.count("/"))):
        if len(contents[path]) <= room:
            fitting[path], room = contents[path], room - len(contents[path])
    return [
        RawSource(path, language_of_file(path) or language, fitting.get(path), content_digest(content))
        for path, content in contents.items()
    ]


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def read_sources(sources: Sequence[RawSource]) -> list[SourceFile]:
    """Lex the sources, leaving out those that are too large or take too long."""
    files, give_up = [], time.monotonic() + _MOST_SECONDS
    for source in sources:
        if source.content is not None and time.monotonic() < give_up:
            files.append(read_file(source.path, source.content, source.language))
    return list(filter(None, files))


def language_of_file(path: str) -> str | None:
    """C is read as C++, so that a header gives the same tokens in both."""
    if is_notebook(path):
        return "python"
    return "cpp" if path.endswith(_C_FAMILY) else language_by_ending(path)


def _with_own_modules(tree: Tree, program: Program) -> list[str]:
    paths, seen = [program.path], {program.path}
    for path in paths:  # which grows, as modules import others
        imports = b" ".join(_IMPORT.findall(as_read(path, tree.read(path) or b"")[:LARGEST_SOURCE]))
        for name in re.findall(r"[\w.]+", imports.decode(errors="replace")):
            module = posixpath.join(program.folder, name.strip(".").replace(".", "/") + ".py")
            if module in tree.files and module not in seen:
                seen.add(module)
                paths.append(module)
    return paths


@lru_cache(maxsize=32)  # many in a class may have the starter's files
def read_file(path: str, content: bytes, language: str) -> SourceFile | None:
    """None if lexing it takes too long."""
    text = normalized("NFC", without_padding(_LINE_END.sub("\n", readable(content))))
    text = text.removesuffix("\n") + "\n"
    try:
        found = list(_lexed(text, language))
    except TooSlowError:
        return None
    if language == "python":
        found = list(_with_blocks(_statements(found)))
    return SourceFile(path, text, tuple(token for token in found if token.kind != "newline"))


def _lexed(text: str, language: str) -> Iterator[Token]:
    line, column = 1, 0
    for kind, piece in _pieces(text, language):
        if kind == "string":
            yield Token("string", '"' + piece.strip("\"'`") + '"', line, column)
        elif kind == "number":
            yield Token("other", piece, line, column)
        elif kind != "comment":
            for word in _WORD.finditer(piece):
                yield Token(_kind_of(word[0], kind), word[0], line, column + word.start())
            if "\n" in piece and "\\" not in piece:
                yield Token("newline", "", line, column)
        line += piece.count("\n")
        column = len(piece.rpartition("\n")[2]) if "\n" in piece else column + len(piece)


def _kind_of(word: str, piece: str) -> Kind:
    if not word.isidentifier() or piece == "other":
        return "other"
    return "builtin" if piece == "builtin" else "name"


def _pieces(text: str, language: str) -> Iterator[tuple[str, str]]:
    """A lexer gives a string in parts: its quotes, its escapes and the rest. Here it is one piece."""
    classified = ((_class_of(token_type, language), piece) for token_type, piece in pieces(text, language))
    for kind, run in groupby(classified, key=lambda each: each[0]):
        if kind == "string":
            yield kind, "".join(piece for _, piece in run)
        else:
            yield from run


@cache
def _class_of(token_type: Any, language: str) -> str:
    kinds = {
        Comment.PreprocFile: "string",
        Comment.Preproc: "name",  # such as a #define, which is code
        Comment: "comment",
        String.Doc: "string" if language == "python" else "comment",
        String: "string",
        Number: "number",
        Name.Builtin: "builtin",
        Name: "name",
    }
    return next((kinds[each] for each in reversed(token_type.split()) if each in kinds), "other")


def _statements(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Python's logical lines, without docstrings and the commas that a formatter adds."""
    statement: list[Token] = []
    depth = 0
    for token in tokens:
        if token.kind != "newline":
            depth = max(0, depth + (token.text in _OPENING) - (token.text in _CLOSING))
            if token.text in _CLOSING and statement and statement[-1].text == ",":
                statement.pop()
            if token.text != "\\":
                statement.append(token)
        elif depth == 0:
            if any(each.kind != "string" for each in statement):
                yield statement
            statement = []
    if statement:
        yield statement


def _with_blocks(statements: Iterable[list[Token]]) -> Iterator[Token]:
    """In Python, where a block ends is part of the program. How far it is indented is not."""
    indents = [0]
    for statement in statements:
        first = statement[0]
        while first.column < indents[-1]:
            indents.pop()
            yield first._replace(kind="other", text="end of block")
        if first.column > indents[-1]:
            indents.append(first.column)
        yield from statement
