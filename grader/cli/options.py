"""The options that every grading command takes, and the settings that they add up to."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.course.settings import FILE_NAME, Settings, read_settings, students_share
from grader.course.term import Term, make_term
from grader.course.toml import within
from grader.errors import InputError
from grader.formats.catalogue import BUILT_IN, KIT_FOLDER
from grader.reasons import say
from grader.reasons.translation import find_catalogue
from grader.text import listed, printable

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


config_option = click.option("--config", type=PATH, metavar="FILE", help=f"Settings.  [default: {FILE_NAME}]")
pick_option = click.option("--assignment", metavar="NAME", help="One of the course's assignments.")
marks_option = click.option(
    "--out", type=PATH, metavar="DIR", help="The folder of the marks.  [default: grades]"
)
one_or_all_option = click.option(
    "--assignment", metavar="NAME|FOLDER", help="One assignment.  [default: the whole course]"
)
json_option = click.option(
    "--json", "json_file", type=PATH, metavar="FILE", help="Also write the result as JSON."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many at once.  [default: one a core]"
)
locale_option = click.option("--locale", metavar="en|el|pt", help="The language of what students read.")


grading_options = options(
    click.option(
        "--assignment",
        metavar="NAME|FOLDER",
        help=f"One of the course's, {', '.join(BUILT_IN)} or a folder.",
    ),
    config_option,
    click.option(
        "--match",
        type=click.Choice(["any", "exact"]),
        help="With exact, the reference's bytes earn points, if the assignment offers that.",
    ),
    click.option("--examples", type=click.IntRange(0), metavar="N", help="Generated cases.  [default: 100]"),
    click.option(
        "--seed",
        type=click.IntRange(0),
        metavar="N",
        help="Chooses the generated cases. 0 gives just the student kit's.",
    ),
    click.option("--python", metavar="PATH", help="An interpreter whose packages programs may use."),
    click.option(
        "--cpu-limit",
        type=click.FloatRange(0.1, 3600),
        metavar="SECONDS",
        help="For one run.  [default: 10]",
    ),
    click.option(
        "--patience",
        type=click.IntRange(1),
        metavar="N",
        help="Cases with full time if none ends.  [default: 4]",
    ),
    click.option("--no-sandbox", is_flag=True, help="Run programs unconfined."),
    locale_option,
)

roster_options = options(
    click.option(
        "--roster", type=PATH, metavar="FILE", help="The class: CSV, TSV or XLSX, with id and repo."
    ),
    click.option(
        "--submissions",
        type=PATH,
        metavar="ZIP|DIR",
        help="A download from Canvas, Moodle, eClass and the like, or a folder of students' work.",
    ),
    click.option("--out", type=PATH, metavar="DIR", help="For marks and reports.  [default: grades]"),
    click.option("--repos", type=PATH, metavar="DIR", help="For clones.  [default: student_repos/clones]"),
    jobs_option,
    click.option(
        "--repo-template", metavar="TEXT", help="Builds addresses from columns, as in .../hw-{username}."
    ),
    click.option("--timezone", metavar="ZONE", help="For times that name none, such as Europe/Athens."),
    click.option("--encoding", metavar="NAME", help="The roster's encoding, if the guess is wrong."),
)


def tell(text: str) -> None:
    """Print a notice on standard error, apart from the command's real output."""
    click.echo(printable(text), err=True)


def load_settings(flags: dict[str, Any]) -> Settings:
    """For a command that works on one assignment."""
    return load_term(flags).only_one()


def load_term(
    flags: dict[str, Any],
    is_students: Callable[[Path], bool] = lambda folder: False,
    *,
    use_folder: bool = True,
    allow_outsider: bool = False,
) -> Term:
    """The kit's settings, overridden by the file's, and those by the flags.

    `is_students` says whether a folder is a student's, whose grade.toml may set only some things.
    With `allow_outsider`, --assignment may name one that is not in the course.
    """
    flags = {key: value for key, value in flags.items() if value is not None}
    values = read_settings(KIT_FOLDER / FILE_NAME, BUILT_IN) if KIT_FOLDER.is_dir() else {}
    ignored: tuple[str, ...] = ()
    if config := flags.pop("config", None):
        values |= read_settings(config, BUILT_IN)
    elif use_folder and Path(FILE_NAME).exists():
        found = read_settings(Path(FILE_NAME), BUILT_IN)
        allowed = students_share(found) if is_students(Path.cwd()) else found
        values, ignored = values | allowed, tuple(sorted(found.keys() - allowed.keys()))
    if flags.pop("no_sandbox", False):
        flags["sandbox"] = "none"
    if "python" in flags:
        flags["python"] = Path(shutil.which(flags["python"]) or flags["python"])
    wanted = flags.pop("assignment", None)
    term = make_term(values, flags)
    for settings in term.chosen:  # an unknown language stops the command before anything runs
        find_catalogue(settings.locale, settings.translations)
    if ignored:
        with term.common.catalogue.in_use():
            tell(say("kit.settings-ignored", keys=ignored, file=FILE_NAME))
    if wanted is None:
        return term
    names = term.names_for(wanted)
    if len(names) == 1:
        return replace(term, picked=names[0])
    is_outsider = allow_outsider and not names and (wanted in BUILT_IN or Path(wanted).exists())
    if term.assignments and not is_outsider:
        raise InputError(f"--assignment {wanted}: give one of {listed(names or term.assignments)}.")
    return Term(replace(term.common, assignment=_assignment(wanted)))


def naming(settings: Settings) -> AbstractContextManager[None]:
    """In a course, an error raised within the block begins with the assignment's name."""
    return within(f"{settings.name}: " if settings.course else "")


def show_heading(settings: Settings) -> None:
    if settings.course:
        click.secho(f"\n== {settings.name} ==", bold=True)


def _assignment(text: str) -> str | Path:
    if text in BUILT_IN:
        return text
    if not Path(text).exists():
        raise InputError(f"--assignment: {text} is neither a folder nor one of {', '.join(BUILT_IN)}.")
    return Path(text)
