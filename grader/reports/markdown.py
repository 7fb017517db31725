"""A result as Markdown, in which nobody's text can act as markup."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from grader.model.findings import Figure
from grader.model.results import CheckResult, StudentResult
from grader.reasons import say
from grader.reports import outline, wording
from grader.reports.outline import Explanation
from grader.text import one_line, printable

LONGEST_TEXT = 4_000
_LONGEST_BLOCK = 20_000
_ICONS = {"pass": "✅", "fail": "❌", "skip": "⏭️", "wait": "⏳", "info": "ℹ️", "note": "ℹ️"}
# Only what can be markup is escaped, since the file is also read as it is.
_MARKUP = re.compile(
    r"""  [\\`*_\[\]<>&|~$#@{}]
        | ^[-+=]                       # begins a list or a rule
        | (?<!\d):(?=\S) | (?<=www)\.  # makes a link or an emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def feedback_files(result: StudentResult, assignment: str, page: str, folder: str) -> dict[str, bytes]:
    """One student's feedback in the file `page`, and its pictures in `folder`. It shows no one else."""
    files: dict[str, bytes] = {}

    def draw(figure: Figure) -> str:
        if not figure.svg:
            return _as_text(figure)
        name = f"{folder}/{len(files) + 1}.svg"
        files[name] = figure.svg.encode(errors="replace")
        return f"![{_inline(one_line(str(figure.caption)))}]({quote(name)})"

    parts = [f"# {_inline(wording.heading(assignment, wording.who(result)))}\n"]
    parts += result_parts(result, draw)
    if sample := outline.sample(result):
        parts += [f"\n## {say('feedback.sample')}\n", draw(sample), f"\n{_inline(str(sample.caption))}"]
    if facts := wording.provenance(result):
        parts += ["\n---\n", *(f"- {label}: {_inline(value)}" for label, value in facts.items())]
    return {page: ("\n".join(parts) + "\n").encode(), **files}


def _as_text(figure: Figure) -> str:
    return _block(figure.text)


def result_parts(result: StudentResult, draw: Callable[[Figure], str] = _as_text) -> Iterator[str]:
    """To be joined by line breaks. The text may be cut short after any of them."""
    score = say("feedback.none") if result.score is None else wording.score_of(result)
    yield f"## {say('feedback.mark')} {score}\n"
    notice = wording.notice(result)
    opening = [wording.tally(result), notice, outline.where_to_start(result), *wording.adjustments(result)]
    for text in filter(None, [*opening, *result.notes]):
        yield f"{_inline(text)}\n"
    for comment in result.comments:
        yield f"**{say('feedback.from-staff')}** {_inline(comment, most=len(comment))}\n"
    if fix := result.accepted_fix:
        yield f"{_inline(fix.message)}\n\n{_block(fix.diff, 'diff')}\n"
    if result.checks:
        yield f"| | {say('feedback.check')} | {say('feedback.points')} | |\n|:-:|:--|--:|:--|"
    for check in result.checks:
        about = "<br>".join(_inline(text) for text in (check.title, outline.remark(check)) if text)
        yield f"| {_icon(check)} | {_inline(check.id)} | {wording.points_of(check)} | {about} |"
    for reason, ids in outline.skipped(result).items():
        yield f"\n**{say('feedback.skipped')}** {_inline(', '.join(ids))}<br>{_inline(reason)}"
    for explanation in outline.explanations(result):
        yield "\n" + "\n\n".join(_explained(explanation, draw))


def _explained(explanation: Explanation, draw: Callable[[Figure], str]) -> Iterator[str]:
    check = explanation.check
    yield f"### {_icon(check)} {_inline(check.id)}"
    yield from map(_inline, filter(None, [check.message, wording.place(check)]))
    yield from map(_block, filter(None, [check.command, check.detail]))
    if check.figure:
        yield draw(check.figure)
        yield _inline(str(check.figure.caption))
    yield from map(_inline, explanation.pointers)
    if check.hint:
        yield f"**{say('feedback.try')}** {_inline(check.hint)}"


def _icon(check: CheckResult) -> str:
    return _ICONS.get(wording.outcome(check)) or _inline(check.status)


def _inline(text: str, most: int = LONGEST_TEXT) -> str:
    rows = printable(clipped(text, most).replace("\r\n", "\n")).strip().split("\n")
    escaped = "<br>".join(_MARKUP.sub(r"\\\g<0>", row.strip()) for row in rows)
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _block(text: str, language: str = "text") -> str:
    text = printable(clipped(text, _LONGEST_BLOCK).replace("\r\n", "\n")).rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
