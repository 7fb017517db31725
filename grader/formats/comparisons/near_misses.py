"""Near misses: outputs that are right but for a prompt, debugging lines or invisible characters.

They still fail, but the student is told the real cause and a person is asked to look.
"""

import re
from dataclasses import dataclass, replace

from grader.api import Case, Failure, Reason, Words, joined, reason
from grader.formats.comparisons.comparison import Comparison
from grader.formats.comparisons.leniency import NUMBER, PROMPTS
from grader.formats.comparisons.prompts import without
from grader.text import normalized
from grader.text.differences import COLOUR, INVISIBLE, excerpt

# Reasons for review. They quote nothing, since the case may be hidden.
PROMPT = reason("compare.review-prompt")
DEBUGGING = reason("compare.review-debugging")
UNSEEN = reason("compare.review-invisible")

_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u205f]")
_LIKELY_PROMPT = r"(?:[^\W\d][^\n:?>]{0,80}[:?>]|>+) ?"
_DEBUGGING_WORD = re.compile(r"\b(?:debug\w*|dbg|here|test(?:ing)?|trace)\b", re.IGNORECASE)
_WORDS, _NUMBERS = re.compile(r"[^\W\d]+(?: +[^\W\d]+)*"), re.compile(r"0(?:[ ,]+0)+")
_MOST_LINES_SORTED = 100_000  # in a longer output, nobody looks for the stray ones


@dataclass(frozen=True)
class Printed:
    text: str
    unprompted: str  # without the prompts that the program's source shows


def explained(
    failure: Failure, comparison: Comparison, case: Case, answer: Printed, output: Printed
) -> Failure:
    """The failure with its real cause, if it is a near miss."""

    def named(review: Reason, cause: Reason, hint: Words = "") -> Failure:
        message = joined(failure.words, cause)
        return replace(failure, message=message, hint=hint, variety=review.code, review=review)

    def passes(expected: str, actual: str) -> bool:
        # A text or pattern that is searched for is left as it is, since its trailing blanks may count.
        return comparison.accepts(
            expected if comparison.way.searches else _as_seen(expected), _as_seen(actual)
        )

    if not output.unprompted.strip() or failure.needs_review:
        return failure
    if passes(answer.text, output.text):
        is_spacing = answer.text.split() == output.text.split()
        return named(UNSEEN, reason("compare.but-for-invisible"), failure.hint if is_spacing else "")
    for right, given in _with_prompts_aside(comparison, case, answer, output):
        if passes(right, given):
            if given == output.text:
                return named(PROMPT, reason("compare.but-for-missing-prompt"))
            prompt = excerpt(_first_removed(output.text, given))
            return named(PROMPT, reason("compare.but-for-prompt", prompt=prompt))
    if comparison.way.searches or not answer.text.strip():
        return failure
    for right, given in dict.fromkeys([(answer.text, output.text), (answer.unprompted, output.unprompted)]):
        kept, stray = _split_off_strays(right, given, case)
        if stray and passes(right, kept):
            return named(DEBUGGING, reason("compare.but-for-extra-lines", line=excerpt(stray[0])))
    return failure


def _with_prompts_aside(
    comparison: Comparison, case: Case, answer: Printed, output: Printed
) -> list[tuple[str, str]]:
    """The answer and the output without their known prompts, and without what only looks like one."""
    pairs = [(answer.unprompted, output.unprompted)]
    if case.stdin and output.unprompted == output.text:
        pairs.append((answer.unprompted, without(output.text, [_LIKELY_PROMPT], most=1)))
    if PROMPTS in comparison.ignore and output.unprompted != output.text and not comparison.way.searches:
        pairs.append((without(answer.text, [_LIKELY_PROMPT], most=1), output.unprompted))
    return [pair for pair in dict.fromkeys(pairs) if pair != (answer.text, output.text)]


def _as_seen(text: str) -> str:
    """Without what a reader of the output would not notice."""
    text = normalized("NFC", INVISIBLE.sub("", _ODD_SPACE.sub(" ", COLOUR.sub("", text))))
    if " \n" in text or "\t\n" in text:
        text = "\n".join(map(str.rstrip, text.split("\n")))
    return text.rstrip() + "\n"


def _first_removed(text: str, rest: str) -> str:
    """What is gone from the first line that is no longer whole."""
    pairs = zip(text.split("\n"), [*rest.split("\n"), ""], strict=False)
    line, left = next((pair for pair in pairs if pair[0] != pair[1]), (text, rest))
    return line.removesuffix(left)


def _split_off_strays(expected: str, actual: str, case: Case) -> tuple[str, list[str]]:
    """The output without its stray lines, and those lines. A line shaped like the answer's is not stray."""
    if max(expected.count("\n"), actual.count("\n")) > _MOST_LINES_SORTED:
        return actual, []
    right = set(expected.splitlines())
    forms = set(map(_form, right))
    echoes = {*case.stdin.splitlines(), *case.args}

    def is_stray(line: str) -> bool:
        return line not in right and bool(
            _form(line) not in forms or line in echoes or _DEBUGGING_WORD.search(line)
        )

    lines = actual.splitlines()
    stray = dict.fromkeys(filter(is_stray, lines))
    return "".join(f"{line}\n" for line in lines if line not in stray), list(stray)


def _form(line: str) -> str:
    """The line's shape, such as "a: 0" for "Amount due: 25"."""
    return _NUMBERS.sub("0", _WORDS.sub("a", NUMBER.sub("0", line.strip())))
