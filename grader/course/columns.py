"""Which column of a table plays which role."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from grader.course.headings import Kinds, heading_key
from grader.course.quotes import shown
from grader.course.tables import Table
from grader.errors import InputError
from grader.text import listed


def recognizer(roles: Mapping[str, Kinds], others: Iterable[str] = ()) -> Callable[[str], bool]:
    """A function that says whether a cell is a known heading."""
    known = {key for kinds in roles.values() for kind in kinds for key in kind}
    known.update(filter(None, map(heading_key, others)))
    return lambda cell: heading_key(cell) in known


@dataclass(frozen=True)
class Columns:
    table: Table
    roles: Mapping[str, Kinds]
    chosen: Mapping[str, str] | None = None  # headings by role; None if the settings cannot choose

    def find(self, role: str) -> int | None:
        if self.chosen and role in self.chosen:
            return self._chosen(role, self.chosen[role])
        taken = set(map(heading_key, (self.chosen or {}).values()))
        for kind in self.roles[role]:
            if rivals := self.headed(kind - taken):
                return self.only(rivals, f"the {role}", self._advice(role))
        return None

    def require(self, role: str, alternative: str = "") -> int:
        column = self.find(role)
        if column is None:
            raise self.missing(f'no column "{role}"', self._advice(role) + alternative)
        return column

    def headed(self, keys: Collection[str]) -> list[int]:
        headings = self.table.header.cells
        return [column for column, heading in enumerate(headings) if heading and heading_key(heading) in keys]

    def only(self, rivals: list[int], purpose: str, advice: str) -> int:
        """Pick one of several candidate columns. Raises if two that are not empty differ."""
        rows = self.table.rows
        first, *others = [column for column in rivals if any(row[column] for row in rows)] or rivals
        for row in rows:
            if any(row[other] != row[first] for other in others):
                names = listed(f"{shown(self.table.header[c])} (column {c + 1})" for c in [first, *others])
                cause = f"{names} could each be {purpose}, and they differ in row {row.number}. {advice}"
                raise self.table.error(self.table.header, cause)
        return first

    def missing(self, what: str, advice: str) -> InputError:
        found = listed(shown(heading) for heading in self.table.header.cells if heading)
        return self.table.error(self.table.header, f"the header has {what}, only {found}. {advice}")

    def _chosen(self, role: str, heading: str) -> int | None:
        if not heading:
            return None
        exact = [column for column, cell in enumerate(self.table.header.cells) if cell == heading]
        if rivals := exact or self.headed({heading_key(heading)}):
            return self.only(rivals, f"the {role}", "Rename one of them.")
        raise self.missing(f"no column {shown(heading)}", f"Correct {role} under [columns] in grade.toml.")

    def _advice(self, role: str) -> str:
        if self.chosen is None:
            return f'Head exactly one column "{role}".'
        return f'Name the column under [columns] in grade.toml: {role} = "its heading".'
