"""The `grade` command: finds the subcommand, and turns errors into exit statuses."""

import gc
import io
import os
import sys
import traceback
from importlib import import_module
from importlib.util import find_spec

import click

from grader import __version__
from grader.cli.signals import stop_as_for_ctrl_c
from grader.errors import GraderError
from grader.text import printable

# Each is `command` in the module of that name, imported only when used.
_COMMANDS = (
    "check",
    "fuzz",
    "draw",
    "snapshot",
    "similar",
    "fixes",
    "mark",
    "review",
    "deal",
    "export",
    "publish",
    "import",
    "init",
    "translate",
    "verify",
    "serve",
    "doctor",
)
_MODULES = {"import": "importer"}  # Python keeps that name for itself


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None


def _load(name: str) -> click.Command | None:
    """None for a command that the student kit leaves out."""
    module = f"grader.cli.{_MODULES.get(name, name)}"
    # Imported modules live until we exit, so collecting garbage among them only wastes time.
    gc.disable()
    try:
        return import_module(module).command if find_spec(module) else None
    finally:
        gc.freeze()
        gc.enable()


def _grade() -> click.Command:
    group = Commands(
        "grade", help="Check your program.", context_settings={"help_option_names": ["-h", "--help"]}
    )
    is_subcommand = len(sys.argv) > 1 and sys.argv[1] in _COMMANDS  # these start quicker without the roster
    if not is_subcommand and (roster := _load("roster")):
        group.params, group.callback, group.help = list(roster.params), roster.callback, roster.help
        group.invoke_without_command, group.no_args_is_help = True, False  # grade.toml may name the roster
    return click.version_option(__version__, prog_name="grade", message="%(prog)s %(version)s")(group)


def _restart_in_utf8() -> None:
    """File names and seeds can be in any alphabet, which an older locale cannot spell."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        as_before = {"PYTHONIOENCODING": sys.stdout.encoding}
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | as_before)


def main() -> None:
    _restart_in_utf8()
    stop_as_for_ctrl_c()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _grade().main(prog_name="grade", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except (GraderError, OSError) as error:
        click.echo(f"grade: {printable(str(error))}", err=True)
        status = 2
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        status = 130
    except Exception:
        traceback.print_exc()
        click.echo("grade: this is a fault in the grader. Please report the lines above.", err=True)
        status = 2
    sys.exit(status)
