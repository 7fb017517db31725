"""Mending Python that does not parse, at the line that the parser names or the one above it."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.reasons import reason
from grader.search.edits.python_names import spellings
from grader.search.edits.source import CALLED_FOR, Edit, SourceText
from grader.text.differences import INVISIBLE

_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|[=!<>]{2,3}|&&|\|\||\+\+|--|\S""")
_MISTAKEN = {"=": "==", "==": "=", "=<": "<=", "=>": ">=", "=!": "!=", "<>": "!=", "===": "==", ";": ":"}
_MISTAKEN |= {"&&": "and", "||": "or", "!": "not ", "++": " += 1", "--": " -= 1", "else": "elif"}
_MISTAKEN |= {")": "]", "]": ")", "}": ")", "elif": "else"}
_PRINT_STATEMENT = re.compile(r"\bprint +(?=[^ (])")
_LONGEST_LINE = 300


def syntax_edits(source: SourceText, error: SyntaxError) -> Iterator[Edit]:
    line = min(error.lineno or 1, source.line_count)
    above = next((each for each in range(line - 1, 0, -1) if source.line(each).strip()), line)
    for edit in (
        *_characters(source),
        *_indentation(source, line),
        *_tokens(source, line),
        *_tokens(source, above),
    ):
        yield replace(edit.called_for(), odds=CALLED_FOR * edit.odds)


def _characters(source: SourceText) -> Iterator[Edit]:
    """What a word processor or a web page leaves in code that was pasted from it."""
    for line in range(1, source.line_count + 1):
        old = source.line(line)
        new = INVISIBLE.sub("", old.translate(str.maketrans("“”‘’–−\xa0", "\"\"''-- ")))
        if new != old:
            yield Edit(source.start_of(line), source.end_of(line), new, reason("slip.pasted-characters"))


def _indentation(source: SourceText, line: int) -> Iterator[Edit]:
    start, old = source.start_of(line), source.indent_of(line)
    used = {source.indent_of(each) for each in range(1, source.line_count + 1) if source.line(each).strip()}
    for new in sorted({*used, old + "    "} - {old}, key=lambda each: (abs(len(each) - len(old)), each)):
        what = reason("slip.indent-more") if len(new) > len(old) else reason("slip.indent-less")
        yield Edit(start, start + len(old), new, what)


def _tokens(source: SourceText, line: int) -> Iterator[Edit]:
    start, end = source.start_of(line), source.end_of(line)
    tokens = [each for each in _TOKEN.finditer(source.text, start, end) if not each[0].startswith("#")]
    if not tokens or end - start > _LONGEST_LINE:
        return
    last = tokens[-1].end()
    if statement := _PRINT_STATEMENT.search(source.text, start, last):
        edit = source.swap(statement.start(), last, f"print({source.text[statement.end() : last]})")
        yield replace(edit, what=reason("slip.print-statement"))
    if spaced := re.compile(r"else +if\b").search(source.text, start, last):
        yield source.swap(*spaced.span(), "elif")
    for token in reversed(tokens):  # most often, what is missing is at the end of the line
        odds = 1 if token.end() >= last - 1 else 0.3
        yield from (source.swap(token.end(), token.end(), new, odds) for new in ":)]}\"',(")
        if not token[0].isalnum():
            yield source.swap(*token.span(), "", odds / 2)
        meant = [_MISTAKEN[token[0]]] if token[0] in _MISTAKEN else spellings(token[0], keyword.kwlist)
        yield from (source.swap(*token.span(), new) for new in meant)
