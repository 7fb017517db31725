"""The prompts with which a program asks for input, and taking them out of its output.

The output alone cannot tell them from the answer: "not " in "not prime" looks like one. The source can.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader.formats.comparisons.literals import BLANK, Literal, readings_of
from grader.formats.comparisons.roles import ASKS, PRINTS, Role, Roles, is_punctuated

_MOST_PROMPTS, _MOST_LITERALS = 40, 2000


@dataclass(frozen=True)
class Prompts:
    patterns: tuple[str, ...]  # the longest first
    are_labels_too: bool  # the program prints something else that begins as one of them does
    begin_answers: bool  # a right answer begins as one of them does, so a prompt could pass for it

    def removed_from(self, output: str, stdin: str) -> str:
        # A program may ask with "Name: " and answer "Name: Ada". Then each line of input has one prompt.
        return without(output, self.patterns, len(stdin.splitlines()) if self.are_labels_too else len(output))


@lru_cache(maxsize=8)
def prompts_in(source: bytes, answers: str = "", least: Role = Role.PERHAPS_PROMPT) -> Prompts:
    """The texts whose role is at least `least`. `answers` holds lines of right answers.

    A text that begins such a line is no prompt. Otherwise a program could always print "not " as a prompt,
    and pass some cases with its prompts left in and the rest with them taken out.
    """
    roles = _roles_in(source)
    prompts = [text for text, role in roles if role >= least][:_MOST_PROMPTS]
    asked = {text.value.strip() for text in prompts}  # a variable that holds one is no other text
    others = [
        text.value
        for text, role in roles
        if role < least and (text.value.strip() not in asked or PRINTS.search(text.before))
    ]
    patterns, are_labels_too, begin_answers = [], False, False
    for text in prompts:
        start = BLANK.split(text.value)[0].rstrip()
        is_label = any(other.startswith(start) for other in others)
        begins_answer = bool(re.search(rf"^{_pattern(text.value.strip())}(?!\w)", answers, re.MULTILINE))
        if is_label or not begins_answer:
            patterns.append(_pattern(text.value) + _added_by_printing(text))
            are_labels_too |= is_label
            begin_answers |= begins_answer and not is_punctuated(text)
    return Prompts(
        tuple(sorted(dict.fromkeys(patterns), key=len, reverse=True)), are_labels_too, begin_answers
    )


def without_prompts(output: str, source: bytes, stdin: str) -> str:
    """The output without the prompts that the program's source shows."""
    return prompts_in(source).removed_from(output, stdin)


def printed_texts(source: bytes) -> Iterable[str]:
    """What the program prints that may be part of an answer."""
    return (
        text.value for text, role in _roles_in(source) if role < Role.PROMPT and PRINTS.search(text.before)
    )


def without(output: str, patterns: Sequence[str], most: int) -> str:
    """Remove the first `most` matches that begin a line or directly follow another match."""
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
def _roles_in(source: bytes) -> list[tuple[Literal, Role]]:
    """A doubtful text is a prompt if it begins with the same word as one that is not in doubt."""
    found = []
    for code in readings_of(source):
        roles = Roles(code)
        found += [(text, roles.of(text)) for text in code.literals[:_MOST_LITERALS]]
    openings = {text.value.split()[0] for text, role in found if role == Role.PROMPT}
    return [
        (text, Role.PROMPT if role == Role.PERHAPS_PROMPT and text.value.split()[0] in openings else role)
        for text, role in found
    ]


def _pattern(value: str) -> str:
    first, *others = map(re.escape, BLANK.split(value))
    return first + "".join(f"(?>.{{0,40}}?{piece})" for piece in others)


def _added_by_printing(text: Literal) -> str:
    if ASKS.search(text.before):
        return ""
    if text.value[-1].isspace():
        return "\n?"
    # Without a gap after it, "Give" would be found in "Given".
    return "[ \n]?" if is_punctuated(text) or not text.value[-1].isalpha() else r"(?:[ \n]|(?![^\W\d]))"
