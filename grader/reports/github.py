"""GitHub Actions: annotations, the step summary, and keeping a student's output from giving commands."""

import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

from grader.reports import outline, wording
from grader.reports.outline import Explanation
from grader.results import CheckResult, StudentResult
from grader.text import one_line, printable

_SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of more than 1 MiB
_LONGEST_TEXT = 4_000
_LONGEST_BLOCK = 20_000
_ICONS = {"pass": "✅", "fail": "❌", "skip": "⏭️", "wait": "⏳", "info": "ℹ️", "note": "ℹ️"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Nothing printed inside is read as a workflow command, whether `::name::` or the older `##[name]`."""
    token = secrets.token_hex(16)
    sys.stderr.flush()
    print(f"::stop-commands::{token}", flush=True)
    try:
        # The runner reads the two streams in no fixed order, so a line on stderr could fall outside.
        with redirect_stderr(sys.stdout):
            yield
    finally:
        print(f"\n::{token}::", flush=True)


def annotations(result: StudentResult, prefix: str = "") -> str:
    """An `::error` line for each failure. `prefix` leads from the workspace to the tree that was checked."""
    errors = [_annotation(check, prefix) for check in outline.faults(result)]
    if result.score is None or (result.status != "graded" and not errors):
        errors.insert(0, _error({"title": wording.status_of(result)}, wording.why(result)))
    return "".join(errors)


def _annotation(check: CheckResult, prefix: str) -> str:
    properties = {}
    if check.file:
        properties["file"] = f"{prefix.rstrip('/')}/{check.file}" if prefix else check.file
        if check.line:
            properties["line"] = str(check.line)
    properties["title"] = f"{check.id}: {check.title}" if check.title else check.id
    command = check.command and f"To see it yourself: {check.command}"
    parts = [check.message or check.cause, command, check.hint and f"Try: {check.hint}"]
    return _error(properties, "\n".join(_clipped(part, _LONGEST_TEXT) for part in parts if part))


def _error(properties: dict[str, str], message: str) -> str:
    fields = ",".join(f"{key}={printable(text).translate(_IN_PROPERTY)}" for key, text in properties.items())
    line = f"::error {fields}::{printable(message).translate(_IN_MESSAGE)}\n"
    return line.replace("##[", "## [")  # the older form counts anywhere in a line


def step_summary(result: StudentResult) -> str:
    """Markdown for `GITHUB_STEP_SUMMARY`."""
    kept, size = [], 0
    for part in _summary_parts(result):
        size += len(part.encode()) + 1
        if size > _SUMMARY_BYTES:
            kept.append("\nThe rest is in the log.")
            break
        kept.append(part)
    return "\n".join(kept) + "\n"


def _summary_parts(result: StudentResult) -> Iterator[str]:
    yield f"## Mark: {'none' if result.score is None else wording.score_of(result)}\n"
    notice = wording.notice(result)
    opening = [wording.tally(result), notice, outline.where_to_start(result), *wording.adjustments(result)]
    for text in filter(None, [*opening, *result.notes]):
        yield f"{_inline(text)}\n"
    if result.checks:
        yield "| | Check | Points | |\n|:-:|:--|--:|:--|"
    for check in result.checks:
        about = "<br>".join(_inline(text) for text in (check.title, outline.remark(check)) if text)
        yield f"| {_icon(check)} | {_inline(check.id)} | {wording.points_of(check)} | {about} |"
    for reason, ids in outline.skipped(result).items():
        yield f"\n**Skipped:** {_inline(', '.join(ids))}<br>{_inline(reason)}"
    for explanation in outline.explanations(result):
        yield "\n" + "\n\n".join(_explained(explanation))


def _explained(explanation: Explanation) -> Iterator[str]:
    check = explanation.check
    yield f"### {_icon(check)} {_inline(check.id)}"
    yield from map(_inline, filter(None, [check.message, wording.place(check)]))
    yield from map(_block, filter(None, [check.command, check.detail]))
    if check.figure:
        yield _block(check.figure.text)
        yield _inline(check.figure.caption)
    yield from map(_inline, explanation.pointers)
    if check.hint:
        yield f"**Try:** {_inline(check.hint)}"


def _icon(check: CheckResult) -> str:
    return _ICONS.get(wording.outcome(check)) or _inline(check.status)


def _inline(text: str) -> str:
    rows = _clipped(text, _LONGEST_TEXT).strip().split("\n")
    escaped = (_PUNCTUATION.sub(r"\\\g<0>", one_line(row.strip(), _LONGEST_BLOCK)) for row in rows)
    return "<br>".join(escaped)


def _block(text: str) -> str:
    text = printable(_clipped(text, _LONGEST_BLOCK)).rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
