"""`grade review`: the desk, in a browser."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlencode

import click

from grader.classroom.records import RESULTS_FILE, require_assignment
from grader.cli.options import config_option, load_term, locale_option, marks_option, one_or_all_option
from grader.cli.port import listen
from grader.course.term import Term
from grader.desk.desk import Desk
from grader.errors import InputError
from grader.formats.catalogue import find_source
from grader.markbook.book import Markbook
from grader.text import counted, one_line


@click.command("review")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--by", metavar="NAME", help="Who decides, and whose share is shown.  [default: your login]")
@click.option("--hide-names", is_flag=True, help="Show an alias in place of each student's name and id.")
@marks_option
@one_or_all_option
@locale_option
@config_option
def command(port: int, no_browser: bool, by: str | None, hide_names: bool, **flags: Any) -> None:
    """Read the work that needs a person, and mark it, in a browser.

    The desk listens on this machine alone, and runs no student's code.
    """
    from grader.desk.app import serve  # `grade --help` has no need of Flask

    desk = open_desk(flags, by)
    for settings in desk.term.chosen:
        if flags["locale"] and (settings.out / RESULTS_FILE).exists():
            Markbook(settings.out, settings.rubric).use_locale(settings)
    queue, token = desk.queue(), secrets.token_urlsafe(24)
    with listen("127.0.0.1", port, "--port") as listener:
        query = urlencode({"token": token} | ({"names": "hidden"} if hide_names else {}))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/?{query}"
        try:
            desk.report_soon()
            click.echo(f"The desk is at {address}")
            click.echo(f"{counted(len(queue.waiting), 'submission')} in the queue. Ctrl-C closes the desk.")
            for marker in filter(None, (share.marker for share in queue.shares.values())):
                click.echo(f"  For {one_line(marker)}: {address}&{urlencode({'as': marker})}")
            with _browser(None if no_browser else address, desk.term.common.out):
                serve(desk, token, listener)
        finally:
            desk.report()
    raise click.Abort  # waitress returns only after Ctrl-C, which it swallows


def _term(flags: dict[str, Any]) -> Term:
    """In a course, --out may also be one assignment's folder, as its class report says."""
    term, out = load_term(flags), flags["out"]
    if out and out.name in term.assignments and (out / RESULTS_FILE).exists():
        return load_term(flags | {"out": out.parent, "assignment": out.name})
    return term


def open_desk(flags: dict[str, Any], by: str | None = None) -> Desk:
    term = _term(flags)
    desk = Desk(term, by)
    graded = [book.settings for book in desk.books.values() if book.is_graded]
    if not graded:
        raise InputError(
            f"There is no {term.chosen[0].out / RESULTS_FILE}. Grade the class first, or give --out."
        )
    for settings in graded:
        if settings.assignment:
            require_assignment(settings.out, find_source(settings).assignment().name)
    return desk


@contextmanager
def _browser(address: str | None, folder: Path) -> Iterator[None]:
    """Open the browser through a private file, since other users could read the token in a command line."""
    has_a_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not (address and has_a_screen and sys.stdout.isatty()):
        yield
        return
    with NamedTemporaryFile("w", prefix="desk-", suffix=".html", dir=folder) as page:
        page.write(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        page.flush()
        click.launch(page.name)
        yield
