"""GitHub Actions: annotations, the step summary, and keeping a student's output from giving commands."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

from grader.model.results import CheckResult, StudentResult
from grader.reasons import say
from grader.reports import outline, wording
from grader.reports.markdown import LONGEST_TEXT, clipped, result_parts
from grader.text import printable

_SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of more than 1 MiB
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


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
    command = check.command and f"{say('feedback.see-it')}: {check.command}"
    parts = [check.message or check.cause, command, check.hint and f"{say('feedback.try')} {check.hint}"]
    return _error(properties, "\n".join(clipped(part, LONGEST_TEXT) for part in parts if part))


def _error(properties: dict[str, str], message: str) -> str:
    fields = ",".join(f"{key}={printable(text).translate(_IN_PROPERTY)}" for key, text in properties.items())
    line = f"::error {fields}::{printable(message).translate(_IN_MESSAGE)}\n"
    return line.replace("##[", "## [")  # the older form counts anywhere in a line


def step_summary(result: StudentResult, title: str = "", sharing: int = 1) -> str:
    """Markdown for `GITHUB_STEP_SUMMARY`, whose room is divided among `sharing` results."""
    kept, size = [f"\n# {title}\n"] if title else [], 0
    for part in result_parts(result):
        size += len(part.encode()) + 1
        if size > _SUMMARY_BYTES // sharing:
            kept.append("\n" + say("feedback.rest-in-the-log"))
            break
        kept.append(part)
    return "\n".join(kept) + "\n"
