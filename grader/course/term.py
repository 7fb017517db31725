"""A course of several assignments: from the `[assignments.NAME]` tables to one `Settings` for each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.course.headings import heading_key
from grader.course.quotes import shown
from grader.course.settings import Membership, Settings
from grader.course.toml import mistake, within
from grader.errors import InputError
from grader.text import listed

SPREADSHEET, PAGE = "term.csv", "index.html"

# A name is also that of a folder, a feedback file and a column.
_NAME = re.compile(r"\w(?:[\w .+-]{0,58}[\w+])?")
_TAKEN = ("id", "name", "total", SPREADSHEET, PAGE, "results.json", "decisions.json", "grade.toml")


@dataclass(frozen=True)
class Term:
    common: Settings  # the keys at the top of the file
    assignments: Mapping[str, Settings] = field(default_factory=dict)  # empty without [assignments]
    picked: str | None = None  # by --assignment

    @property
    def chosen(self) -> list[Settings]:
        """What a command works on."""
        if self.picked:
            return [self.assignments[self.picked]]
        return list(self.assignments.values()) or [self.common]

    def only_one(self, why: str = "This command is for one assignment") -> Settings:
        if self.chosen[1:]:
            raise InputError(f"{why}. Give --assignment with one of {listed(self.assignments)}.")
        return self.chosen[0]

    def names_for(self, text: str) -> list[str]:
        """An assignment is known by its name in the course, or else by its folder or built-in name."""
        if text in self.assignments:
            return [text]
        return [
            name
            for name, each in self.assignments.items()
            if text == each.assignment
            or (isinstance(each.assignment, Path) and Path(text).resolve() == each.assignment.resolve())
        ]


def make_term(values: Mapping[str, Any], flags: Mapping[str, Any]) -> Term:
    """`values` come from `read_settings`. An assignment's keys win over the top's, and flags over both."""
    top = {key: value for key, value in values.items() if key != "assignments"}
    tables: Mapping[str, Mapping[str, Any]] = values.get("assignments", {})
    common = _settings(top | dict(flags))
    plain: dict[str, Settings] = {}
    if "overrides" in top and len(tables) > 1:
        raise mistake("overrides", "its scores are for one assignment, so put it under [assignments.NAME]")
    if "submissions" in top and len(tables) > 1:
        raise mistake("submissions", "a download is for one assignment, so put it under [assignments.NAME]")
    for name, own in tables.items():
        _require_usable_name(name, list(plain))
        with within(f"assignments.{name}: "):
            if "out" in own:
                raise mistake("out", f"belongs at the top. This assignment's folder is {common.out / name}")
            if "assignment" not in own and "assignment" not in top:
                raise mistake("assignment", "is missing")
            columns = {"columns": {**common.columns, **own.get("columns", {})}}
            settings = _settings(top | dict(own) | columns | dict(flags))
        # Clones are filed by student, so other addresses for the same students need another folder.
        has_own_addresses = {"roster", "repo_template"} & own.keys() or "repo" in own.get("columns", {})
        repos = settings.repos / name if has_own_addresses else settings.repos
        plain[name] = replace(settings, out=common.out / name, repos=repos)
    if plain and not any(each.weight for each in plain.values()):
        raise mistake("assignments", "their weights add up to 0")
    return Term(
        common, {name: replace(each, course=_membership(name, plain, common)) for name, each in plain.items()}
    )


def _settings(values: dict[str, Any]) -> Settings:
    values.setdefault("ignore_folders", "submissions" in values)  # an upload has no folders
    settings = Settings(**values)
    return replace(settings, python=settings.python and settings.python.absolute())


def _require_usable_name(name: str, earlier: list[str]) -> None:
    if not _NAME.fullmatch(name) or not heading_key(name) or name.casefold() in _TAKEN:
        raise mistake(
            "assignments", f"{shown(name)} cannot name a folder and a column. Use a word such as hw1"
        )
    for other in earlier:
        if other.casefold() == name.casefold():
            raise mistake("assignments", f"{other} and {name} would share a folder on some systems")


def _membership(name: str, everyone: Mapping[str, Settings], common: Settings) -> Membership:
    files = [common.out, common.repos, *(path for each in everyone.values() for path in each.class_files)]
    folders = tuple(each.assignment for each in everyone.values() if isinstance(each.assignment, Path))
    roster = everyone[name].roster
    sharing = tuple(other for other, each in everyone.items() if other != name and each.roster == roster)
    others = tuple((other, each.assignment) for other, each in everyone.items() if other != name)
    return Membership(name, sharing, tuple(dict.fromkeys(files)), folders, others)
