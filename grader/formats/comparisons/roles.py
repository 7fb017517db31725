"""Whether a string literal is a prompt or output. The code around it decides, and not its words."""

import re
from enum import IntEnum
from functools import cached_property

from grader.formats.comparisons.literals import BLANK, Code, Literal

# The end of a question or a label, in Latin, Greek, Arabic or East Asian writing.
_PUNCTUATED = re.compile(r"(?:[:?>\u037e\u061f\uff1a\uff1f]|[^\x00-\x7f];)\s*$")
_LETTER = re.compile(r"[^\W\d_]|[\udc80-\udcff\ufffd]")  # also one in another encoding
_NAME = re.compile(r"[A-Za-z_]\w*")

ASKS = re.compile(r"\b(?:input|question|prompt|readLine|get_(?:string|int|long|float|double|char))\(\s*f?$")
_PRINT = r"\b(?:f?print(?:f|ln)?!? ?\(|f?puts ?\(|write\(|log\(|cout\s*<<)"
_READ = (
    r"\b(?:input|f?scanf(?:_s)?|cin|f?get(?:line|char|s)|(?:hasN|n)ext(?:[A-Z]\w*)?|stdin|question"
    r"|read(?:_?[lL]ine|FileSync)|for await)\b|\.on(?:ce)?\("
)
PRINTS = re.compile(rf"{_PRINT}\s*f?$")
_NOTHING_ELSE = re.compile(
    r'\s*(?:[);]|,\s*(?:end|flush|stdout)\b|<<\s*(?:(?:std::)?(?:endl|flush)|" +"\s*;))'
)
_HANDED_TO = re.compile(r"(?:\b(?P<function>\w{1,40})\(|[\w\]] ?=)\s*f?$")
_BY_ITSELF = re.compile(r" *[);\n]")
_FUNCTION = re.compile(r"\b(\w{1,40}) ?\([^(){};]{0,200}\)[^(){};\n]{0,60}(?::\n|\s{0,40}\{)")
_FUNCTION_END = re.compile(r"\n[^\s{]|\n\s*\} *\n\s*(?:public|private|static)\b")
_SHOWS_A_VALUE = re.compile(rf'(?:{_PRINT}|\b(?:input|question)\() *(?:" *", *)?\w')
_START_OF_A_FUNCTION, _MOST_READERS = 300, 20

_BODY_OF_A_TEST = re.compile(r"(?:\b(?:if|while|for)\s*\([^{}\n]*\)|\belse)\s*[\w.:]*$")
_LEAVES = re.compile(r"\b(?:else|break|continue|return)\b")
_BLOCK_WORD = re.compile(
    r"\b(?:(?:el)?if|else|except|catch|case|default|switch|match|while|for|do|try|loop)\b"
)
_COUNTER = re.compile(r"\bfor\b[ (]{1,3}(?:\w{1,9} )?(\w+) *(?:=|in +(?:range|\d))")
_COUNTED_UP = re.compile(r"\b(\w+)(?:\+\+| ?\+= ?1\b)")
_CHANGED = re.compile(r"\b(\w+)(?: ?[-+*/%]=|--| ?=(?!=| ?\d+ *(?:[;,]|$)))")
_ALWAYS_ENTERED = ("for", "do", "try", "loop")
_NO_VALUES = {"f", "str", "std", "endl", "flush", "end", "True", "true", "int", "len"}


class Role(IntEnum):
    OUTPUT = 0
    PERHAPS_PROMPT = 1  # or a message, as "Invalid" is before a second try
    PROMPT = 2


def is_punctuated(text: Literal) -> bool:
    return bool(_PUNCTUATED.search(text.value))


class Roles:
    def __init__(self, code: Code) -> None:
        self._bare = code.bare

    def of(self, text: Literal) -> Role:
        has_blank = bool(BLANK.search(text.value))
        if not BLANK.split(text.value)[-1]:
            return Role.OUTPUT  # a pattern that ends in a blank would take the answer after it too
        if ASKS.search(text.before):  # input("Number: "), but not input(f"Due: {due}\n")
            is_output = has_blank and text.value.endswith("\n") and not is_punctuated(text)
            return Role.OUTPUT if is_output else Role.PROMPT
        if printing := PRINTS.search(text.before):  # printf("Number: "); scanf(...)
            return self._of_printed(text, text.before[: printing.start()])
        if handed := _HANDED_TO.search(text.before):  # ask("Number: ")
            is_like_one = is_punctuated(text) and text.value.endswith(" ") and _BY_ITSELF.match(text.after)
            if is_like_one or self._readers.get(handed["function"]):
                return Role.PROMPT
        return Role.OUTPUT

    def _of_printed(self, text: Literal, before: str) -> Role:
        following, has_blank = self._print_or_read.search(text.after), bool(BLANK.search(text.value))
        if not (following and following["read"]) or not (has_blank or _NOTHING_ELSE.match(text.after)):
            return Role.OUTPUT
        if is_punctuated(text):
            return Role.PROMPT
        between, is_open = text.after[: following.start()], text.value.endswith(" ") and not has_blank
        if not _leads_straight_on(before, between):
            return Role.PERHAPS_PROMPT if is_open else Role.OUTPUT
        if is_open:
            return Role.PROMPT
        # A prompt may show a counter, or what was typed in. Any other value may be an answer.
        shown = self._names_shown(text) if has_blank else set()
        if not _LETTER.search(BLANK.sub("", text.value)) or shown - self._counters - self._plain_values:
            return Role.OUTPUT
        read = between.rpartition("\n")[2] + text.after[following.start() :].partition("\n")[0]
        is_doubtful = _depends_on_input(before, read) or not shown <= self._counters
        return Role.PERHAPS_PROMPT if is_doubtful else Role.PROMPT

    @staticmethod
    def _names_shown(text: Literal) -> set[str]:
        filled_in = [blank for blank in BLANK.findall(text.value) if not blank.startswith("%")]
        return set(_NAME.findall(" ".join([*filled_in, re.split(r"[;\n]", text.after)[0]]))) - _NO_VALUES

    @cached_property
    def _counters(self) -> set[str]:
        return set(_COUNTER.findall(self._bare))

    @cached_property
    def _plain_values(self) -> set[str]:
        """The names that get their values from the input, or by counting, and in no other way."""
        read, changed = set(), set()
        for line in self._bare.split("\n"):
            if re.search(_READ, line):
                read.update(_NAME.findall(line))
            else:
                read.update(_COUNTED_UP.findall(line))
                changed.update(_CHANGED.findall(_COUNTED_UP.sub("", line)))
        return read - changed

    @cached_property
    def _readers(self) -> dict[str, bool]:
        """The program's own functions that read near their start, and whether each shows a value first."""
        readers = {}
        for found in _FUNCTION.finditer(self._bare):
            start = _FUNCTION_END.split(self._bare[found.end() : found.end() + _START_OF_A_FUNCTION])[0]
            read = re.search(_READ, start)
            if read and not _BLOCK_WORD.fullmatch(found[1]) and found[1] != "main":
                up_to_the_read = start[: read.end()] + start[read.end() :].partition("\n")[0]
                readers[found[1]] = bool(_SHOWS_A_VALUE.search(up_to_the_read))
        return readers

    @cached_property
    def _print_or_read(self) -> re.Pattern[str]:
        own = "".join(rf"|\b{name} ?\(" for name in list(self._readers)[:_MOST_READERS])
        return re.compile(rf"(?P<read>{_READ}{own})|{_PRINT}")


def _leads_straight_on(before: str, between: str) -> bool:
    """Whether the read, which `between` leads up to, is in the print's own block or in one inside it."""
    if _LEAVES.search(between) or _unmatched(between, "}", "{") is not None:
        return False
    if ";" in between:
        return not _BODY_OF_A_TEST.search(before)
    line = before.rpartition("\n")[2]
    later = (_indent(each) for each in f"{between}.".split("\n")[1:] if each.strip())
    return not line.rstrip().endswith(":") and all(indent >= _indent(line) for indent in later)


def _depends_on_input(before: str, read: str) -> bool:
    """Whether what was typed decides that the print's block is entered."""
    header = _header(before)
    word = next(reversed(list(_BLOCK_WORD.finditer(header))), None)
    if word is None or word[0] in _ALWAYS_ENTERED or "__name__" in header:
        return False
    condition = header[word.end() :]
    shares_a_name = (set(_NAME.findall(condition)) - _NO_VALUES) & set(_NAME.findall(read))
    return word[0] != "while" or bool(shares_a_name or re.search(r"!(?!=)|\bnot\b", condition))


def _header(before: str) -> str:
    """The line that opens the innermost block."""
    *lines, own = before.split("\n")
    outer = next((line for line in reversed(lines) if line.strip() and _indent(line) < _indent(own)), "")
    if outer.rstrip().endswith(":"):
        return outer
    opening = _unmatched(before[::-1], "{", "}")
    return "" if opening is None else re.split(r"[\n{}]", before[: -opening - 1].rstrip())[-1]


def _unmatched(code: str, sign: str, partner: str) -> int | None:
    """The place of the first `sign` that no `partner` came before."""
    depth = 0
    for place, each in enumerate(code):
        depth += (each == partner) - (each == sign)
        if depth < 0:
            return place
    return None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
