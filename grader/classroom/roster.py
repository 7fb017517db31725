"""The roster that the settings name, and the folders on this machine that hold its students' work."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.course.roster import Roster, read_roster
from grader.course.settings import FILE_NAME, Settings
from grader.errors import InputError
from grader.repos.address import parse_address
from grader.repos.errors import RepositoryError


def load_roster(settings: Settings, *, trusted_config: bool) -> Roster:
    if settings.roster is None:
        raise InputError("Give a roster with --roster FILE.")
    roster = read_roster(
        settings.roster,
        template=settings.repo_template,
        encoding=settings.encoding,
        timezone=settings.timezone,
        columns=settings.columns,
    )
    if not trusted_config and Path(FILE_NAME).exists():
        here = Path.cwd()
        if any(here.is_relative_to(folder) for folder in local_folders(roster)):
            raise InputError(
                f"The {FILE_NAME} here lies inside a student's work. Run from elsewhere, or use --config."
            )
    return roster


def local_folders(roster: Roster) -> Iterator[Path]:
    for student in roster.students:
        with suppress(RepositoryError):
            if path := parse_address(student.repo, roster.folder).path:
                yield path.resolve()
