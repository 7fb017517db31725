"""A progress bar for a person who is watching, and nothing for a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from grader.text import one_line


class Update(Protocol):
    def __call__(self, done: float, note: str = "") -> None: ...


@contextmanager
def progress(title: str, total: float) -> Iterator[Update]:
    """Gives a function that any thread may call. The bar is gone when the block ends."""
    if not sys.stderr.isatty():
        yield lambda done, note="": None
        return

    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    from grader.reports.terminal import console, encodable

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
    task = bar.add_task(encodable(one_line(title), out.encoding), total=total, note="")

    def update(done: float, note: str = "") -> None:
        room = max(out.width - len(title) - 40, 10)
        bar.update(task, completed=done, note=encodable(one_line(note, room), out.encoding))

    with bar:
        yield update
