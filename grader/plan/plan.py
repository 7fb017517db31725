"""Everything that is the same for the whole class, settled before any student runs."""

import math
import pickle
import secrets
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import grader
from grader.api import Assignment, Case, Failure, Program, Tree
from grader.course.settings import LIMITS, MARKING, AddedCase, Settings
from grader.course.weights import weights
from grader.errors import InputError
from grader.finder import find_program
from grader.finder.surroundings import Surroundings
from grader.formats.catalogue import find_source, kit_folder
from grader.formats.source import Incomplete, Source, WithCode
from grader.model.checks import REFERENCE
from grader.model.points import rounded
from grader.model.register import Scheme
from grader.model.run import Isolation, Limits
from grader.plan.answers import Reference, answer_all, limits_for, with_kits_answers
from grader.plan.draws import Draws, find_draws
from grader.plan.starter import surroundings_of
from grader.sandbox.arguments import require_passable
from grader.sandbox.interpreter import find_interpreter
from grader.sandbox.kept import KeptRuns
from grader.sandbox.packages import package_versions
from grader.storage import digest
from grader.toolchains.prerequisites import with_prerequisites
from grader.toolchains.self_test import compiler_versions, languages_used, packages_of, require_packages

MOST_EXAMPLES = 10_000
_LIMITS_RECORDED = ("cpu_seconds", "memory_mb", "processes", "disk_mb", "output_mb", "wall_seconds")
_STAND_INS = 20  # about so many

KeepRuns = Callable[[Assignment, Isolation], AbstractContextManager[KeptRuns | None]]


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
    notice: str = ""  # for the instructor, such as about inputs on which the reference fails
    with_picture: bool = True  # of the first case's output, which only pages show
    for_staff: bool = False  # results hold excerpts of the runs, hidden ones too
    cores: Callable[[], int] | None = None  # how many one submission may use just now, if ever more than one
    # The starter code, and the course's other assignments.
    surroundings: Surroundings = field(default_factory=Surroundings)
    # Part of the key under which a judgement is kept. It is new each time if checks may read anything on this
    # machine, so that the kept runs are judged again.
    judging_id: str = ""

    @cached_property
    def assignment(self) -> Assignment:
        return self.source.assignment()

    @cached_property
    def crash_takers(self) -> list[str]:
        """The checks, such as `runs`, that lose their points for a crash in place of all the others."""
        return [check.id for check in self.assignment.checks if check.crashes and self.points[check.id]]

    @cached_property
    def listed_inputs(self) -> Mapping[str, Set[object]]:
        """By check, the cases that earn its `listed_share`. If none is listed, some fixed draws stand in."""
        given = {case.input for case in self.assignment.cases}
        inputs = {}
        for check in (check for check in self.assignment.checks if check.listed_share):
            fixed = [case.input for case in self.cases if case.origin == "fixed" and check.applies(case)]
            drawn = [each for each in fixed if each not in self.draws.private]
            inputs[check.id] = given.intersection(fixed) or set(drawn[1 :: len(drawn) // _STAND_INS or 1])
        return inputs

    @property
    def hidden_checks(self) -> set[str]:
        """The checks with only hidden cases."""
        judging = (check for check in self.assignment.checks if check.judge)
        return {
            check.id
            for check in judging
            if {case.hidden for case in self.cases if check.applies(case)} == {True}
        }

    def is_sample(self, case: Case) -> bool:
        """Whether its run is the one that pages show as a sample: the first listed, unless that is hidden."""
        return any(not first.hidden and first.input == case.input for first in self.cases[:1])

    def program_in(self, tree: Tree, chosen: str | None = None) -> Program | Failure:
        """`tree` is a student's, without their work for other assignments."""
        ignore_folders, companions = self.settings.ignore_folders, self.surroundings.companions
        return find_program(
            self.assignment, tree, chosen, ignore_folders=ignore_folders, companions=companions
        )

    def limits(self, case: Case) -> Limits:
        return limits_for(self.settings, case)

    def on_all_cores(self) -> "Plan":
        """For grading one submission in this process."""
        cores = self.settings.cores
        return replace(self, cores=lambda: cores)

    def __reduce__(self) -> tuple[object, ...]:
        rest = [getattr(self, each.name) for each in fields(self)[1:]]
        return _received, (self.source, pickle.dumps(rest))

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.points, self.settings.misplaced == "zero")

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
            "weights": {check: rounded(points) for check, points in self.points.items()},
            "limits": {key: getattr(settings.limits, key) for key in _LIMITS_RECORDED},
            "warm": settings.warm,
            "python": settings.python and str(settings.python),
        }

    def identity(self) -> str:
        """Changes with all that can change the findings, other than the submission and the machine."""
        judging = [key for key in (*MARKING, *LIMITS, "warm") if key not in ("weights", "misplaced")]
        return digest(
            [getattr(self.settings, key) for key in judging],
            self.crash_takers,
            [case.input for case in self.cases],
            self.source.identity(),
            repr(self.surroundings),
        )


def _received(source: Source, rest: bytes) -> Plan:
    source.assignment()  # loads the instructor's module, whose classes the cases may hold
    return Plan(source, *pickle.loads(rest))


def make_plan(
    settings: Settings,
    isolation: Isolation,
    kept_in: Path | None = None,
    keep_runs: KeepRuns = lambda *_: nullcontext(),
) -> Plan:
    """Reuses the drawn cases in the folder `kept_in`, and the reference's runs from `keep_runs`."""
    if settings.examples > MOST_EXAMPLES:
        raise InputError(f"--examples can be at most {MOST_EXAMPLES:,}. For longer searches, use grade fuzz.")
    source = find_source(settings)
    assignment = source.assignment()
    _refuse_unused(settings, assignment)
    _require_passable(assignment, assignment.cases, "case")
    isolation = replace(with_prerequisites(isolation, assignment), packages=packages_of(assignment))
    require_packages(_with_limits(settings, assignment).limits, isolation)
    with keep_runs(assignment, isolation) as kept:
        if isinstance(source, Incomplete):
            with Reference(assignment, _with_limits(settings, assignment), isolation, kept) as reference:
                source = source.completed(reference, settings)
        return _answered_plan(source, settings, isolation, kept_in or kit_folder(settings), kept)


def _with_limits(settings: Settings, assignment: Assignment) -> Settings:
    """A limit comes from the settings, or else from the assignment, or else is the default."""
    return replace(
        settings,
        cpu_limit=settings.cpu_limit or assignment.cpu_limit or Limits.cpu_seconds,
        memory_limit=settings.memory_limit or assignment.memory_limit or Limits.memory_mb,
    )


def _answered_plan(
    source: Source, settings: Settings, isolation: Isolation, drawn_in: Path, kept: KeptRuns | None
) -> Plan:
    assignment = source.assignment()
    settings = _with_limits(settings, assignment)
    points = weights(assignment, settings)
    cases = list(assignment.cases)
    for number, added in enumerate(settings.case, 1):
        require_passable(added.args, f"The settings' case {number}")
        try:
            cases.append(parse_case(assignment, added))
        except ValueError as error:
            raise InputError(f"The settings' case {number}: {error}.") from None
    draws = find_draws(source, settings.seed, settings.examples, drawn_in)
    _require_passable(assignment, draws.cases, "generated case")
    with Reference(assignment, settings, isolation, kept) as reference:
        usable, notice = answer_all(
            reference, with_kits_answers([*cases, *draws.cases], kit_folder(settings))
        )
    for check in assignment.checks:
        if check.from_reference and (notice or not reference.exists) and not any(map(check.applies, usable)):
            notice = notice or "It needs a reference."
            raise InputError(
                f"{assignment.name}: nothing is left for the check {check.id} to judge. {notice}"
            )
    judges_anew = isinstance(source, WithCode) and source.has_own_checks()
    notice = "\n".join(filter(None, [assignment.notice, notice]))
    return Plan(
        source,
        settings,
        isolation,
        points,
        usable,
        draws,
        notice=notice,
        surroundings=surroundings_of(settings, assignment),
        judging_id=secrets.token_hex(8) if judges_anew else "",
    )


def _refuse_unused(settings: Settings, assignment: Assignment) -> None:
    """A setting that is meant to change marks must not be passed over in silence."""
    if settings.match == "exact" and all(check.id != REFERENCE for check in assignment.checks):
        where = " In a course, set it under the assignment that it is for." if settings.course else ""
        raise InputError(
            f'match = "exact" gives points to the check {REFERENCE}, which {assignment.name} lacks.{where} '
            'To compare bytes in your own assignment, put compare = "exact" in assignment.toml.'
        )
    # A course may give them once, for whichever of its assignments reads them.
    if settings.labels and not settings.course and isinstance(settings.assignment, Path):
        raise InputError(f"labels are for a built-in assignment, and {assignment.name} has no use for them.")


def _require_passable(assignment: Assignment, cases: Sequence[Case], kind: str) -> None:
    for number, case in enumerate(cases, 1):
        require_passable(case.args, f"{assignment.name}, {kind} {repr(case.name) if case.name else number}")


def parse_case(assignment: Assignment, added: AddedCase) -> Case:
    """A case from the settings or from an earlier fuzz run. Raises ValueError with the cause."""
    case = Case(added.args, added.stdin, added.files)
    return assignment.parse(case) if assignment.parse else case
