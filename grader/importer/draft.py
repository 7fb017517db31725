"""The one record that every reader makes, and that the writer writes."""

from dataclasses import dataclass, field

from grader.formats.folder.keys import CaseKeys
from grader.formats.suites.tables import TestsKeys
from grader.importer.material import Material
from grader.importer.selections import Selection

NO_BUILD = ("true",)  # as `build`, where each case or test does its own compiling


@dataclass(frozen=True)
class Award:
    """Points for some of the tests. They are shared out once the tests have been listed."""

    name: str
    points: float | None  # None for one each
    selection: Selection
    hidden: bool = False
    seconds: float | None = None


@dataclass
class Draft:
    """Paths are from the material's home, and the files keep them in the assignment's folder."""

    material: Material
    origin: str  # what it was read from, to follow "Imported from"
    program: str = ""
    language: str = ""  # where the program's ending does not say
    likely_programs: list[str] = field(default_factory=list)  # that the source says are handed in
    build: tuple[str, ...] = ()
    tools: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # to lay over the student's
    cases: list[CaseKeys] = field(default_factory=list)
    tests: list[TestsKeys] = field(default_factory=list)
    awards: list[Award] = field(default_factory=list)  # none if every test counts, for its usual points
    case_files: set[str] = field(default_factory=set)  # those that the cases' patterns stand for
    has_stand_ins: bool = False  # for the student's modules, in place of a starter that the tests cannot load
    # Whole sentences, for the instructor.
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def file_of(self, tests: TestsKeys) -> str:
        """The file in which these tests are written."""
        holder = tests.file or tests.doctest or tests.notebook
        return holder if isinstance(holder, str) else self.program

    @property
    def given(self) -> set[str]:
        """The instructor's files that replace a student's copies."""
        of_tests = (path for each in self.tests for path in (each.file, *each.files) if path)
        return {*self.files, *of_tests, *(path for case in self.cases for path in case.files)}

    def leave_out(self, name: str, points: float | None, why: str) -> None:
        worth = f" ({points:g} point{'s' * (points != 1)})" if points else ""
        self.left_out.append(f'"{name}"{worth}: {why}.')
