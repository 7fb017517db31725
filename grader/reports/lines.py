"""A result as lines of safe text. The terminal colours them; a text file takes them as they are."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from grader.model.findings import Figure
from grader.model.results import CheckResult, FixResult, StudentResult
from grader.reasons import say
from grader.reports import outline, wording
from grader.reports.outline import Explanation
from grader.text import one_line, printable

Span = tuple[str, str]  # a text, and its style as rich names it
Line = list[Span]

_STYLES = {
    "pass": "green",
    "fail": "bold red",
    "skip": "yellow",
    "wait": "bold yellow",
    "info": "blue",
    "note": "blue",
}
_WIDEST_ID = 28
_SHORT_BRACKETS = re.compile(r"\([^()]{1,12}\)")  # such as (3, 4), which is read as one word

_WIDTH = 88  # of plain text, which has no terminal to ask


def feedback_text(result: StudentResult, assignment: str) -> str:
    """One student's feedback as plain text, fit for an email. It shows no one else."""
    return _plain(_feedback(result, assignment))


def failure_text(check: CheckResult) -> str:
    """What happened, the evidence and what to try. It has no heading: its reader knows the check."""
    return textwrap.dedent(_plain(body_lines(Explanation(check), _WIDTH)))


def _feedback(result: StudentResult, assignment: str) -> Iterator[Line]:
    student = f"{result.name} ({result.id})" if result.name else result.id
    yield from verbatim(one_line(wording.heading(assignment, student), 400), "")
    yield []
    yield from mark_lines(result, _WIDTH)
    yield []
    yield from notice_lines(result, _WIDTH)
    yield from check_lines(result, _WIDTH)
    if sample := outline.sample(result):
        yield [(say("feedback.sample") + ":", "")]
        yield []
        yield from figure_lines(sample, _WIDTH)
        yield []
    facts = wording.provenance(result)
    room = max([10, *map(len, facts)]) + 2
    for label, value in facts.items():
        yield from verbatim(f"{label + ':':<{room}}{one_line(value, 400)}", "")


def prose(text: str, width: int, lead: Span = ("", ""), style: str = "") -> Iterator[Line]:
    """Wrapped text, indented to line up after `lead`. A long word, such as an address, stays whole."""
    room = max(width - len(lead[0]), 24)
    for paragraph in printable(text).splitlines() or [""]:
        for row in _wrapped(paragraph, room):
            yield [lead, (row, style)]
            lead = (" " * len(lead[0]), "")


def _wrapped(paragraph: str, room: int) -> list[str]:
    if len(paragraph) <= room:
        return [paragraph]
    glued = _SHORT_BRACKETS.sub(lambda found: found[0].replace(" ", "\0"), paragraph)
    rows = textwrap.wrap(glued, room, break_long_words=False, break_on_hyphens=False)
    return [row.replace("\0", " ") for row in rows]


def verbatim(text: str, lead: str = "    ", style: str = "") -> Iterator[Line]:
    """Never wrapped, so that a command can be copied and a drawing keeps its shape."""
    for row in printable(text.replace("\r\n", "\n")).splitlines():
        yield [(lead, "dim"), (row, style)]


def listing(heading: str, entries: Sequence[tuple[str, str]], width: int) -> Iterator[Line]:
    """A line for each id."""
    if not entries:
        return
    yield [(f"{heading} ({len(entries):,})", "bold yellow")]
    ids = [one_line(student_id, 64) for student_id, _ in entries]
    id_width = max(map(len, ids))
    for student_id, (_, text) in zip(ids, entries, strict=True):
        yield from prose(text, width, (f"  {student_id:<{id_width}}  ", "bold"))


def _plain(lines: Iterator[Line]) -> str:
    return "".join("".join(text for text, _ in line).rstrip() + "\n" for line in lines).strip("\n") + "\n"


def mark_lines(result: StudentResult, width: int) -> Iterator[Line]:
    style = "bold green" if result.score == result.max_score and not result.failures else "bold"
    score = say("feedback.none") if result.score is None else wording.score_of(result)
    tally = wording.tally(result)
    yield [_lead("feedback.mark", "bold"), (score, style), (f"  ({tally})" if tally else "", "dim")]
    for sentence in wording.adjustments(result):
        yield from prose(sentence, width)


def notice_lines(result: StudentResult, width: int) -> Iterator[Line]:
    notice = wording.notice(result)
    if notice:
        yield from prose(notice, width, style="bold")
    if start := outline.where_to_start(result):
        yield from prose(start, width, style="bold")
    for note in result.notes:
        yield from prose(note, width, _lead("feedback.note", "blue"))
    for comment in result.comments:
        yield from prose(comment, width, _lead("feedback.from-staff", "blue"))
    if fix := result.accepted_fix:
        yield from prose(fix.message, width)
        yield from diff_lines(fix)
    if notice or start or result.notes or result.comments or fix:
        yield []


def diff_lines(fix: FixResult) -> Iterator[Line]:
    for path, lines in fix.hunks:
        yield [(f"  {one_line(path)}", "dim")]
        for sign, number, text in lines:
            style = {"-": "red", "+": "green"}.get(sign, "")
            yield [(f"  {number or '':>4} ", "dim"), (f"{sign} {printable(text.expandtabs(4))}", style)]


def check_lines(result: StudentResult, width: int) -> Iterator[Line]:
    """Each check, why any were skipped, and then each failure in full."""
    if not result.checks:
        return
    id_width = min(max(len(one_line(check.id)) for check in result.checks), _WIDEST_ID)
    label_width = max(len(_label(check)) for check in result.checks)
    points_width = max(len(_fraction(check)) for check in result.checks)
    for check in result.checks:
        outcome = wording.outcome(check)
        quiet = "dim" if outcome == "skip" else ""
        label = (f"{_label(check):<{label_width}}  ", _STYLES.get(outcome, ""))
        name = f"{one_line(check.id):<{id_width}}  {_fraction(check):>{points_width}}  "
        about = "\n".join(filter(None, [check.title, outline.remark(check)]))
        lead = (name, "bold" if outcome == "fail" else quiet)
        for row, line in enumerate(prose(about, width - len(label[0]), lead, quiet)):
            yield [(" " * len(label[0]), "") if row else label, *line]
    for reason, ids in outline.skipped(result).items():
        yield []
        yield from prose(", ".join(ids), width, _lead("feedback.skipped", _STYLES["skip"]))
        yield from prose(reason, width, ("  ", ""))
    for explanation in outline.explanations(result):
        yield []
        yield from explanation_lines(explanation, width)
    yield []


def explanation_lines(explanation: Explanation, width: int) -> Iterator[Line]:
    check = explanation.check
    points = wording.points_of(check)
    heading = f"{_label(check)} {one_line(check.id)}" + (f" ({points})" if points else "")
    style = _STYLES.get(wording.outcome(check), "")
    yield [("── ", "dim"), (heading, style), (" " + "─" * (width - len(heading) - 4), "dim")]
    yield from body_lines(explanation, width)


def body_lines(explanation: Explanation, width: int) -> Iterator[Line]:
    check, indent = explanation.check, ("  ", "")
    yield from prose(check.message or check.cause or check.title, width, indent)
    if place := wording.place(check):
        yield from verbatim(say("feedback.at", place=place), "  ", "dim")
    if check.command:
        yield []
        yield [indent, (say("feedback.see-it") + ":", "dim")]
        yield from verbatim(check.command, style="cyan")
    if check.detail:
        yield []
        yield from verbatim(check.detail, "  │ ")
    if check.figure:
        yield []
        yield from figure_lines(check.figure, width)
    if explanation.pointers:
        yield []
    for pointer in explanation.pointers:
        yield from prose(pointer, width, indent, "dim")
    if check.hint:
        yield []
        yield from prose(check.hint, width, (f"  {say('feedback.try')} ", "bold green"))


def figure_lines(figure: Figure, width: int) -> Iterator[Line]:
    yield from verbatim(figure.text, "  ")
    yield from prose(str(figure.caption), width, ("  ", ""), "dim")


def _label(check: CheckResult) -> str:
    outcome = wording.outcome(check)
    return say(f"feedback.label-{outcome}") if outcome in _STYLES else one_line(outcome, 12)


def _lead(code: str, style: str) -> Span:
    return f"{say(code)} ", style


def _fraction(check: CheckResult) -> str:
    return wording.points_of(check).replace(" ", "")
