"""Everything that is the same for the whole class, settled before any student runs."""

import hashlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import grader
from grader.assignments.base import REFERENCE, SHIPPED, Assignment
from grader.assignments.catalogue import load_assignment
from grader.assignments.interface import Case
from grader.course.settings import LIMITS, MARKING, Settings
from grader.errors import InputError
from grader.judge.bench import Bench
from grader.judge.reference_runs import run_solution
from grader.results import mark, to_json
from grader.sandbox.facts import Isolation
from grader.sandbox.interpreter import find_interpreter

MOST_EXAMPLES = 10_000
_EXACT_SHARE = 0.2


@dataclass(frozen=True)
class Plan(Bench):
    """A plain value: it travels with each submission to a process or a machine."""

    points: Mapping[str, float]
    cases: tuple[Case, ...]

    @property
    def max_score(self) -> float:
        return mark(sum(self.points.values()))

    def record(self) -> dict[str, Any]:
        """All that it takes to reproduce a mark."""
        settings = self.settings
        return {
            "versions": {
                "grader": grader.__version__,
                "python": find_interpreter(settings.python).version.split()[0],
                "hypothesis": version("hypothesis"),
            },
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
            self.assignment.identity(),
            machine_identity(self.isolation),
        ]
        return hashlib.sha256(to_json(parts).encode()).hexdigest()


def make_plan(settings: Settings, isolation: Isolation) -> Plan:
    if settings.examples > MOST_EXAMPLES:
        raise InputError(f"--examples can be at most {MOST_EXAMPLES:,}. For longer searches, use grade fuzz.")
    assignment = load_assignment(settings)
    points = _points(assignment)
    assignment.record_answers(partial(run_solution, Bench(assignment, isolation)))
    cases = assignment.fixed_cases()
    for number, added in enumerate(settings.case, 1):
        try:
            cases.append(assignment.added_case(added))
        except ValueError as error:
            raise InputError(f"The settings' case {number}: {error}.") from None
    cases += assignment.generated_cases(settings.seed, settings.examples)
    return Plan(assignment, isolation, points, tuple(cases))


def machine_identity(isolation: Isolation) -> dict[str, str]:
    """What must be the same on two machines for them to give the same results."""
    code = hashlib.sha256()
    for package in (Path(grader.__file__).parent, SHIPPED / "reference"):
        for path in sorted(package.rglob("*.py")):
            code.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return {
        "grader": f"{grader.__version__} ({code.hexdigest()[:16]})",
        "Python": sys.version.split()[0],
        "students' Python": find_interpreter(isolation.python).identity(),
        **{library: version(library) for library in ("hypothesis", "networkx")},
    }


def _points(assignment: Assignment) -> dict[str, float]:
    settings = assignment.settings
    points = {check.id: check.points for check in assignment.checks}
    for check in settings.weights.keys() - points.keys():
        known = get_close_matches(check, points, 1) or points
        raise InputError(f"weights.{check}: {assignment.name} has no such check. It has {', '.join(known)}.")
    points |= settings.weights
    if REFERENCE in points:
        given = points.pop(REFERENCE)
        if settings.match != "exact" and given:
            raise InputError(f'weights.{REFERENCE} counts only with match = "exact".')
        total = sum(points.values())
        share = (given or total * _EXACT_SHARE) if settings.match == "exact" else 0
        if share > total:
            raise InputError(
                f"weights.{REFERENCE} is taken out of the others' {total:g} points, so it cannot be more."
            )
        if share:
            points = {check: each * (total - share) / total for check, each in points.items()}
        points[REFERENCE] = share
    if not any(points.values()):
        raise InputError("The checks' points add up to 0.")
    return points
