"""Printing results, styled lines and progress on any console or pipe, whatever its encoding."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.text import Text

from grader.model.results import CheckResult, StudentResult
from grader.reports import lines
from grader.reports.lines import Line
from grader.reports.outline import Explanation
from grader.text import one_line

SECONDS_BETWEEN_LINES = 15.0  # of progress, in a log

_WIDEST_PROSE = 100
# One character for one, so that a drawing keeps its shape.
_LOOKALIKES = dict(zip("─│–—×·…‘’“”", "-|--x.~''\"\"", strict=True)) | {
    chr(code): "+" for code in range(0x250C, 0x2580)
}


def show_result(result: StudentResult) -> None:
    """The mark comes last, where the eye is when the output stops."""
    width = prose_width()
    sections = (lines.notice_lines, lines.check_lines, lines.mark_lines)
    show(line for section in sections for line in section(result, width))


def show_failure(check: CheckResult) -> None:
    show([*lines.explanation_lines(Explanation(check), prose_width()), []])


def console(*, stderr: bool = False) -> Console:
    """It reads no markup, so nothing in a text can style it."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def prose_width() -> int:
    return min(console().width, _WIDEST_PROSE)


def show(styled: Iterable[Line]) -> None:
    out = console()
    texts = [
        Text.assemble(*((_encodable(text, out.encoding), style) for text, style in line)) for line in styled
    ]
    for text in texts:
        text.rstrip()
    out.print(Text("\n").join(texts), soft_wrap=True)


def _encodable(text: str, encoding: str) -> str:
    """What the encoding lacks becomes its ASCII lookalike, or else is spelt out."""
    if text.isascii() or encoding.startswith("utf"):
        return text
    kept = (each if each.encode(encoding, "ignore") else _LOOKALIKES.get(each, each) for each in text)
    return "".join(kept).encode(encoding, "backslashreplace").decode(encoding)


@contextmanager
def progress(title: str, total: float) -> Iterator[Callable[[float, str], None]]:
    """A bar on a terminal, or else a line now and then. Gives a function that any thread may call."""
    if not sys.stderr.isatty():
        with _logged_progress(title, total) as log:
            yield log
        return

    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    out = console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", style="bold", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", style="dim", markup=False),
        console=out,
        transient=True,
        refresh_per_second=5,
        redirect_stdout=sys.stdout.isatty(),  # rich would send a piped stdout to the terminal
    )
    task = bar.add_task(_encodable(one_line(title), out.encoding), total=total, note="")

    def update(done: float, note: str) -> None:
        room = max(out.width - len(title) - 40, 10)
        bar.update(task, completed=done, note=_encodable(one_line(note, room), out.encoding))

    with bar:
        yield update


@contextmanager
def _logged_progress(title: str, total: float) -> Iterator[Callable[[float, str], None]]:
    started, ended = time.monotonic(), threading.Event()
    so_far = 0.0

    def update(done: float, note: str) -> None:
        nonlocal so_far
        so_far = done

    def log() -> None:
        while not ended.wait(SECONDS_BETWEEN_LINES):
            elapsed = timedelta(seconds=round(time.monotonic() - started))
            print(f"{one_line(title)}: {so_far:,.0f} of {total:,.0f}, after {elapsed}", file=sys.stderr)

    thread = threading.Thread(target=log, daemon=True)
    thread.start()
    try:
        yield update
    finally:
        ended.set()
        thread.join()
