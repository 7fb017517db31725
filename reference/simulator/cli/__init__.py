"""The `labyrinth` command: finds the subcommand, and turns errors and signals into exit statuses."""

import signal
import sys
from typing import NoReturn

import click

from reference.simulator.cli.generate import generate
from reference.simulator.cli.odds import odds
from reference.simulator.cli.play import play
from reference.simulator.errors import LabyrinthError


@click.group(commands=[play, generate, odds], context_settings={"help_option_names": ["-h", "--help"]})
def labyrinth() -> None:
    """The recurring labyrinth: a boy walks at random through a series of matrices."""


def main() -> None:
    _unwind_on_termination()
    try:
        status = labyrinth.main(prog_name="labyrinth", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except (LabyrinthError, OSError) as error:
        click.echo(f"labyrinth: {_printable(str(error))}", err=True)
        status = 2
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        status = 130
    sys.exit(status)


def _unwind_on_termination() -> None:
    """Leave by an exception, as on Ctrl-C, so that drafts are removed and the cursor comes back."""

    def leave(number: int, _frame: object) -> NoReturn:
        sys.exit(128 + number)

    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, leave)


def _printable(text: str) -> str:
    """A file's name may hold control codes, which the terminal must not obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
