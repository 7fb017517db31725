"""Telling why a failed output is nearly right. It still fails, but a person should see it."""

import re
from dataclasses import dataclass, replace

from grader.api import Case, Failure, Words
from grader.formats.comparisons.comparison import Comparison
from grader.formats.comparisons.leniency import NUMBER, PROMPTS
from grader.formats.comparisons.prompts import without
from grader.text import normalized
from grader.text.differences import COLOUR, INVISIBLE, excerpt

# For staff. They quote nothing, since the case may be hidden.
PROMPT = "The output is right but for a prompt."
DEBUGGING = "The output is right but for extra lines, which look like debugging output."
UNSEEN = "The output is right but for characters that cannot be seen."

_ONLY_GIVEN_PROMPTS = "A prompt is output too. Print just those that the assignment gives, in its words."
_NO_DEBUGGING = "Remove debugging output, or send it to standard error."
_RETYPE = "Such characters come with pasted text, or with colours. Type the text anew, and print it plainly."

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

    def named(review: str, cause: str, hint: Words) -> Failure:
        message = f"{failure.text} The answer is right but for {cause}."
        return replace(failure, message=message, hint=hint, variety=review, review=review)

    def passes(expected: str, actual: str) -> bool:
        # It may matter how a text that is searched for ends, and a pattern is no text.
        return comparison.accepts(
            expected if comparison.way.searches else _as_seen(expected), _as_seen(actual)
        )

    if not output.unprompted.strip() or failure.needs_review:
        return failure
    if passes(answer.text, output.text):
        is_spacing = answer.text.split() == output.text.split()
        return named(UNSEEN, "characters that cannot be seen", failure.hint if is_spacing else _RETYPE)
    for right, given in _with_prompts_aside(comparison, case, answer, output):
        if passes(right, given):
            if given == output.text:
                return named(PROMPT, "a missing prompt", _ONLY_GIVEN_PROMPTS)
            return named(
                PROMPT, f'the prompt "{excerpt(_first_removed(output.text, given))}"', _ONLY_GIVEN_PROMPTS
            )
    if comparison.way.searches or not answer.text.strip():
        return failure
    for right, given in dict.fromkeys([(answer.text, output.text), (answer.unprompted, output.unprompted)]):
        kept, stray = _sorted_out(right, given, case)
        if stray and passes(right, kept):
            return named(DEBUGGING, f'extra lines, such as "{excerpt(stray[0])}"', _NO_DEBUGGING)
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


def _sorted_out(expected: str, actual: str, case: Case) -> tuple[str, list[str]]:
    """The output without its stray lines, and those. One more line like the answer's is a plain mistake."""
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
    """Such as "a: 0" for "Amount due: 25"."""
    return _NUMBERS.sub("0", _WORDS.sub("a", NUMBER.sub("0", line.strip())))
