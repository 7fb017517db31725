"""Keeping files with a secret's name from visible tests and cases, whose files students get."""

from dataclasses import replace
from typing import TypeVar

from grader.formats.folder.keys import CaseKeys
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import Draft
from grader.importer.material import is_named, is_secret, words_of
from grader.text import listed

Table = TypeVar("Table", TestsKeys, CaseKeys)


def withhold_secrets(draft: Draft) -> None:
    """Each table was given all that it may read."""
    draft.cases = [replace(each, hidden=True) if _asks_for_secrets(each) else each for each in draft.cases]
    tables: list[TestsKeys | CaseKeys] = [*draft.tests, *draft.cases]
    for_hidden = {path for each in tables if each.hidden for path in each.files}

    def lean(table: Table, text: str | bytes) -> Table:
        secret, words = [path for path in table.files if is_secret(path) and not table.hidden], words_of(text)
        withheld = [path for path in secret if path in for_hidden and not is_named(path, words)]
        if withheld:
            draft.assumed.append(f"Only hidden tests read {listed(withheld)}.")
        if shown := [path for path in secret if path not in withheld]:
            draft.assumed.append(f"Students may see {listed(shown)}, which a visible test may read.")
        return replace(table, files=tuple(path for path in table.files if path not in withheld))

    draft.tests = [lean(each, draft.material.source.get(each.file or "", b"")) for each in draft.tests]
    draft.cases = [lean(each, _line_of(each)) for each in draft.cases]


def _asks_for_secrets(case: CaseKeys) -> bool:
    """As does `sh run.sh hidden`."""
    return is_secret(_line_of(case)) and any(map(is_secret, case.files))


def _line_of(case: CaseKeys) -> str:
    return " ".join([*case.command, *case.args])
