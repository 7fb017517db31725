"""The prompts with which a program asks for input: finding them in its source, and taking them out of output.

The output alone cannot tell them from the answer: "not " in "not prime" looks like one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

_LARGEST_SOURCE, _MOST_PROMPTS, _MOST_BLANKS, _CONTEXT = 200_000, 40, 4, 300

_COMMENT = r"#.*|[\n;{}][ \t]*//.*"  # elsewhere, // may be Python's division
_COMMENT_OR_TEXT = re.compile(_COMMENT + r"""|(?P<quote>["'`])(?P<text>(?:\\.|[^\\\n]){0,300}?)(?P=quote)""")
_JOINED = re.compile(r"""["'] *(?:\+|<<)[^"'\n;]{1,80}(?:\+|<<) *["']""")  # "Number " + str(n) + ": "
_JOINED_IN_FRONT = re.compile(r"""\binput\([\w.()\[\]]{1,80} *\+ *(["'])""")  # input(name + ": ")
_BLANK = re.compile(r"\$?\{[^{}]{0,80}\}|%[-\d.]{0,8}l{0,2}[dsfiuc]")  # where a value is filled in
_ESCAPES = {"n": "\n", "t": "\t"}
_WORDED_AS_A_PROMPT = re.compile(r"^\W*(?:please|enter|type|input|insert|give)\b|[:?>]\s*$", re.IGNORECASE)

# What stands before and after a text in the code, in any of our languages.
_ASKS = re.compile(r"\b(?:input|question|prompt|readLine|get_(?:string|int|long|float|double|char))\(\s*f?$")
_PRINT = r"\b(?:f?print(?:f|ln)?!?\(|f?puts\(|write\(|log\(|cout\s*<<)"
_READ = r"\b(?:input|f?scanf|cin|f?get(?:line|char|s)|next(?:[A-Z]\w*)?|stdin|read(?:_?[lL]ine|FileSync))\b"
_PRINTS = re.compile(rf"{_PRINT}\s*f?$")
_NOTHING_ELSE = re.compile(r"\s*(?:[);]|,\s*(?:end|flush|stdout)\b|<<\s*(?:std::)?(?:endl|flush))")
_PRINT_OR_READ = re.compile(rf"(?P<read>{_READ})|{_PRINT}")
_HANDED_ON, _BY_ITSELF = re.compile(r"(?:\w\(|[\w\]] ?=)\s*f?$"), re.compile(r" *[);\r\n]")


@dataclass(frozen=True)
class _Text:
    """A text in quotes, and the code around it."""

    value: str
    before: str
    after: str

    @property
    def has_blank(self) -> bool:
        return bool(_BLANK.search(self.value))

    @property
    def is_prompt(self) -> bool:
        is_worded_so = bool(_WORDED_AS_A_PROMPT.search(self.value))
        if _ASKS.search(self.before):  # input("Number: "), but not input(f"Due: {due}\n")
            return is_worded_so or not (self.has_blank and self.value.endswith("\n"))
        if _PRINTS.search(self.before):  # printf("Number: "); scanf(...)
            following = _PRINT_OR_READ.search(self.after)
            if not (following and following["read"]):
                return False
            if self.has_blank:
                return is_worded_so
            return bool(_NOTHING_ELSE.match(self.after)) and (is_worded_so or self.value.endswith(" "))
        is_alone = bool(_HANDED_ON.search(self.before) and _BY_ITSELF.match(self.after))
        return is_alone and is_worded_so and self.value.endswith(" ")  # ask("Number: ")

    @property
    def pattern(self) -> str:
        first, *others = map(re.escape, _BLANK.split(self.value))
        pattern = first + "".join(f"(?>.{{0,40}}?{piece})" for piece in others)
        if not _PRINTS.search(self.before):
            return pattern
        return pattern + ("\n?" if self.value[-1].isspace() else "[ \n]?")  # what printing may add


def without_prompts(output: str, source: bytes, stdin: str) -> str:
    """What is left of the output of the program with this source."""
    patterns, is_label_too = _prompts_in(source)
    # A program may ask with "Name: " and answer "Name: Ada". Then each line of input has one prompt.
    return without(output, patterns, len(stdin.splitlines()) if is_label_too else len(output))


def without(output: str, patterns: Sequence[str], most: int) -> str:
    """Less the first `most` matches that begin a line or follow another."""
    if not patterns:
        return output
    anywhere = re.compile("|".join(patterns))
    on_a_new_line = re.compile(f"^(?:{anywhere.pattern})", re.MULTILINE)
    kept, place = [], 0
    for _ in range(most):
        if not (found := anywhere.match(output, place) or on_a_new_line.search(output, place)):
            break
        kept.append(output[place : found.start()])
        place = found.end()
    return "".join([*kept, output[place:]])


@lru_cache(maxsize=8)
def _prompts_in(source: bytes) -> tuple[list[str], bool]:
    """Their patterns, the longest first, and whether the program prints something else that begins alike."""
    code = source[:_LARGEST_SOURCE].decode(errors="replace")
    texts = list(_texts(_JOINED_IN_FRONT.sub(r"input(\1{}", _JOINED.sub("{}", code))))
    # One that ends in a blank would take the answer after it too.
    prompts = [text for text in texts if _BLANK.split(text.value)[-1] and text.is_prompt][:_MOST_PROMPTS]
    starts = tuple(_BLANK.split(text.value)[0].rstrip() for text in prompts)
    is_label_too = any(text.value.startswith(starts) and not text.is_prompt for text in texts)
    return sorted(dict.fromkeys(text.pattern for text in prompts), key=len, reverse=True), is_label_too


def _texts(code: str) -> Iterator[_Text]:
    for found in _COMMENT_OR_TEXT.finditer(code):
        value = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), found["text"] or "")
        if value.strip() and len(_BLANK.findall(value)) <= _MOST_BLANKS:
            *earlier, last = value.splitlines(keepends=True)
            # Earlier lines that show a value are output, as in input(f"Due: {due}\nCoin: ").
            yield _Text(
                last if _BLANK.search("".join(earlier)) else value,
                code[max(0, found.start() - _CONTEXT) : found.start()],
                code[found.end() : found.end() + _CONTEXT],
            )
