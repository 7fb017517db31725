"""Everything that is the same for the whole class, settled before any student runs."""

import hashlib
import math
import pickle
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import grader
from grader import marks
from grader.api import Assignment, Case, Trial
from grader.assignments.catalogue import find_source, kit_folder
from grader.assignments.source import SHIPPED, Source
from grader.course.settings import LIMITS, MARKING, AddedCase, Settings
from grader.errors import InputError
from grader.judge.answering import Reference, answer_all, limits_for, with_kits_answers
from grader.judge.draws import Draws, find_draws
from grader.judge.verdicts import Judge
from grader.results import mark, to_json
from grader.sandbox.arguments import require_passable
from grader.sandbox.facts import Isolation, Limits
from grader.sandbox.interpreter import find_interpreter
from grader.sandbox.packages import package_versions
from grader.toolchains.self_test import compiler_versions, languages_used, packages_of, require_packages

MOST_EXAMPLES = 10_000


@dataclass(frozen=True)
class Plan:
    """A plain value: it travels with each submission to a process or a machine."""

    source: Source
    settings: Settings
    isolation: Isolation
    points: Mapping[str, float]
    cases: tuple[Case, ...]
    draws: Draws  # the cases that Hypothesis drew
    ends_at: float = math.inf  # the time.time() by which grading must end
    notice: str = ""  # for the instructor, about inputs on which the reference fails
    with_fingerprint: bool = True  # loading a lexer takes time, which `grade check` need not spend
    for_staff: bool = False  # results hold excerpts of the runs, hidden ones too

    @cached_property
    def assignment(self) -> Assignment:
        return self.source.assignment()

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.assignment.checks, self.points)

    @property
    def hidden_checks(self) -> set[str]:
        """The checks with only hidden cases."""
        judging = (check for check in self.assignment.checks if check.judge)
        return {
            check.id
            for check in judging
            if {case.hidden for case in self.cases if check.applies(case)} == {True}
        }

    def limits(self, case: Case) -> Limits:
        return limits_for(self.settings, case)

    def __reduce__(self) -> tuple[object, ...]:
        rest = [getattr(self, field.name) for field in fields(self)[1:]]
        return _received, (self.source, pickle.dumps(rest))

    @property
    def max_score(self) -> float:
        return marks.maximum(self.points)

    def record(self) -> dict[str, Any]:
        """All that it takes to reproduce a mark."""
        settings, packages = self.settings, package_versions(self.isolation.packages, self.isolation.python)
        return {
            "versions": {
                "grader": grader.__version__,
                "python": find_interpreter(settings.python).version.split()[0],
                "hypothesis": self.draws.hypothesis,
                **compiler_versions(languages_used(self.assignment), self.isolation),
            },
            **({"packages": packages} if packages else {}),
            "drawn": self.draws.file_name if self.draws.cases else None,
            **{key: getattr(settings, key) for key in MARKING if key != "case"},
            "case": [vars(case) for case in settings.case],
            "weights": {check: mark(points) for check, points in self.points.items()},
            "limits": vars(settings.limits) | {"wall_seconds": settings.limits.wall_seconds},
            "warm": settings.warm,
            "python": settings.python and str(settings.python),
        }

    def identity(self) -> str:
        """Changes with anything, other than the submission, that can change a result."""
        settings = self.settings
        parts = [
            {key: getattr(settings, key) for key in (*MARKING, *LIMITS, "warm")},
            [self.isolation.backend, self.isolation.user, *map(str, self.isolation.readable)],
            ascii([case.input for case in self.cases]),
            self.source.identity(),
            machine_identity(self.isolation, languages_used(self.assignment)),
        ]
        return hashlib.sha256(to_json(parts).encode()).hexdigest()


def _received(source: Source, rest: bytes) -> Plan:
    source.assignment()  # loads the instructor's module, whose classes the cases may hold
    return Plan(source, *pickle.loads(rest))


def make_plan(settings: Settings, isolation: Isolation, kept_in: Path | None = None) -> Plan:
    """Cases that were drawn before and kept in the folder `kept_in` are used again."""
    if settings.examples > MOST_EXAMPLES:
        raise InputError(f"--examples can be at most {MOST_EXAMPLES:,}. For longer searches, use grade fuzz.")
    source = find_source(settings).prepared(settings, isolation, partial(_run_reference, settings, isolation))
    assignment = source.assignment()
    settings = replace(
        settings,
        cpu_limit=settings.cpu_limit or assignment.cpu_limit or Limits.cpu_seconds,
        memory_limit=settings.memory_limit or assignment.memory_limit or Limits.memory_mb,
    )
    _require_passable(assignment, assignment.cases, "case")
    isolation = replace(isolation, packages=packages_of(assignment))
    require_packages(settings.limits, isolation)
    source = source.answered(partial(_run_reference, settings, isolation))
    assignment = source.assignment()
    points = marks.weights(assignment, settings)  # the reference may have added checks
    cases = list(assignment.cases)
    for number, added in enumerate(settings.case, 1):
        require_passable(added.args, f"The settings' case {number}")
        try:
            cases.append(parse_case(assignment, added))
        except ValueError as error:
            raise InputError(f"The settings' case {number}: {error}.") from None
    draws = find_draws(source, settings.seed, settings.examples, kept_in or kit_folder(settings))
    _require_passable(assignment, draws.cases, "generated case")
    with Reference(assignment, settings, isolation) as reference:
        usable, notice = answer_all(
            reference, with_kits_answers([*cases, *draws.cases], kit_folder(settings))
        )
    for check in assignment.checks:
        if check.from_reference and (notice or not reference.exists) and not any(map(check.applies, usable)):
            notice = notice or "It needs a reference."
            raise InputError(
                f"{assignment.name}: nothing is left for the check {check.id} to judge. {notice}"
            )
    return Plan(source, settings, isolation, points, usable, draws, notice=notice)


def _require_passable(assignment: Assignment, cases: Sequence[Case], kind: str) -> None:
    for number, case in enumerate(cases, 1):
        require_passable(case.args, f"{assignment.name}, {kind} {repr(case.name) if case.name else number}")


def parse_case(assignment: Assignment, added: AddedCase) -> Case:
    """A case from the settings or from an earlier fuzz run. Raises ValueError with the cause."""
    case = Case(added.args, added.stdin, added.files)
    return assignment.parse(case) if assignment.parse else case


def _run_reference(
    settings: Settings, isolation: Isolation, assignment: Assignment, cases: Sequence[Case]
) -> list[Trial]:
    with Reference(assignment, settings, isolation) as reference:
        return list(map(reference.run, cases))


def machine_identity(isolation: Isolation, languages: Sequence[str]) -> dict[str, str]:
    """What must be the same on two machines for them to give the same results."""
    code = hashlib.sha256()
    for package in (Path(grader.__file__).parent, SHIPPED / "reference"):
        for path in sorted(package.rglob("*.py")):
            code.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return {
        "grader": f"{grader.__version__} ({code.hexdigest()[:16]})",
        "Python": sys.version.split()[0],
        "students' Python": find_interpreter(isolation.python).identity(),
        "set of packages": str(package_versions(isolation.packages, isolation.python)),
        **{library: version(library) for library in ("hypothesis", "networkx")},
        **compiler_versions(languages, isolation),
    }
