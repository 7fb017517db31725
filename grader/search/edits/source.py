"""One file's text, an edit to it, and what a failed run says about where to edit."""

import re
from bisect import bisect_right
from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from grader.errors import InputError
from grader.reasons import Reason, reason
from grader.text import one_line
from grader.text.encodings import Text, decode

# How often an edit of a kind turns out to be the fix, relative to the others. They set the order of trying.
CALLED_FOR, LIKELY, POSSIBLE, UNLIKELY = 10.0, 1.0, 0.3, 0.1

_LINE_END = re.compile(r"\r\n?|\n")
_LONGEST_QUOTE = 40


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    new: str
    what: Reason  # equal for the same slip in two programs
    odds: float = LIKELY
    # A guess changes what the program works out. Other edits let it start, or tidy what it prints.
    is_guess: bool = True
    depends_on: int | None = None  # the line that must run for it to matter, if not its own; 0 for none

    def called_for(self) -> Self:
        """The error or the output points at this very edit."""
        return replace(self, odds=CALLED_FOR, is_guess=False)


@dataclass(frozen=True)
class Clues:
    """What one failed run shows."""

    error: str = ""  # all that the judge says about it
    file: str | None = None
    line: int | None = None
    not_run: Set[int] = frozenset()  # lines
    is_unbuilt: bool = False
    printed: str = ""
    expected: str | None = None
    is_hidden: bool = False  # so no edit may take a word from it: the student may be shown the fix

    @property
    def prints_more(self) -> bool:
        return self.expected is not None and len(self.printed) > len(self.expected)


@dataclass(frozen=True)
class SourceText:
    path: str
    text: str
    saved: Text = field(compare=False, repr=False)

    @classmethod
    def read(cls, path: str, content: bytes) -> Self:
        """Raises `InputError` if it is not text."""
        saved = decode(content, path)
        return cls(path, saved.content, replace(saved, encoding=saved.encoding.replace("ascii", "utf-8")))

    @property
    def python(self) -> str:
        """What to parse, if it is Python. Each character is at the same place as in `text`."""
        return self.text

    @property
    def whole(self) -> str:
        """The text of the file."""
        return self.text

    @property
    def content(self) -> bytes:
        """Raises `InputError` if an edit has brought in a character that the file's encoding lacks."""
        try:
            return self.saved.encode(self.whole)
        except UnicodeEncodeError as error:
            raise InputError(f"{self.path} cannot be saved as {self.saved.encoding}.") from error

    def edited(self, edit: Edit) -> Self:
        return replace(self, text=self.text[: edit.start] + edit.new + self.text[edit.end :])

    def swap(self, start: int, end: int, new: str, odds: float = LIKELY) -> Edit:
        """An edit that is best described by its two texts."""
        before, after = (quoted(each) for each in (self.text[start:end], new))
        if before and after:
            return Edit(start, end, new, reason("slip.replace", old=before, new=after), odds)
        what = reason("slip.insert", new=after) if after else reason("slip.remove", old=before)
        return Edit(start, end, new, what, odds)

    def exchange(self, first: tuple[int, int], second: tuple[int, int], odds: float) -> Edit:
        text = self.text
        new = text[slice(*second)] + text[first[1] : second[0]] + text[slice(*first)]
        what = reason("slip.exchange", first=quoted(text[slice(*first)]), second=quoted(text[slice(*second)]))
        return Edit(first[0], second[1], new, what, odds)

    def removal(self, start: int, end: int, odds: float) -> Edit:
        """With its lines, if nothing else is on them."""
        first, last = self.line_at(start), self.line_at(end)
        if self.text[self.start_of(first) : start].strip():
            return self.swap(start, end, "", odds)
        if rest := self.text[end : self.end_of(last)].strip():
            return self.swap(start, self.text.index(rest, end), "", odds)
        return self.swap(self.start_of(first), self.start_of(last + 1), "", odds)

    def new_line(self, after: int, code: str, odds: float) -> Edit:
        """`code` has its indentation. With `after` 0, it is the first line."""
        if not after:
            return self.swap(0, 0, code + self.newline, odds)
        return self.swap(self.end_of(after), self.end_of(after), self.newline + code, odds)

    @cached_property
    def newline(self) -> str:
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

    @property
    def line_count(self) -> int:
        return len(self._starts)

    def line_at(self, offset: int) -> int:
        """Lines count from 1."""
        return bisect_right(self._starts, offset)

    def start_of(self, line: int) -> int:
        return self._starts[line - 1] if line <= self.line_count else len(self.text)

    def end_of(self, line: int) -> int:
        """Before its line ending."""
        return self.start_of(line) + len(self.line(line))

    def line(self, line: int) -> str:
        return self.text[self.start_of(line) : self.start_of(line + 1)].rstrip("\r\n")

    def indent_of(self, line: int) -> str:
        text = self.line(line)
        return text[: len(text) - len(text.lstrip())]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_END.finditer(self.text))]


def quoted(code: str) -> str:
    return one_line(" ".join(code.split()), _LONGEST_QUOTE)
