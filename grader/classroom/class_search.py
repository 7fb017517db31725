"""Searching a whole class for faults. An input that breaks one program is tried on all."""

import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec

from grader.api import Case, Tree
from grader.classroom.commits import CountedWork
from grader.classroom.own_settings import plan_with
from grader.classroom.teams import Team
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.errors import InputError
from grader.judge.examination import FaultKind
from grader.judge.submission import try_cases
from grader.model.checks import BUILDS
from grader.model.results import StudentResult, read_results
from grader.pipeline import grade_submission, result_of
from grader.plan.answers import Reference, answer_all
from grader.plan.draws import StoredCase, restored, stored
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.repos.errors import RepositoryError
from grader.search.cover import fewest_covering
from grader.search.fuzzer import can_draw, round_seed, search_cases, with_new_cases
from grader.storage import write_atomically

FILE_NAME = "fuzz-findings.json"

# Everyone is tried on every case of a round, so its size follows from the time that is left.
_SMALLEST_ROUND, _LARGEST_ROUND = 40, 400
_MOST_SECONDS_EACH = 60  # one slow program must not hold up the class


class _SavedSearch(msgspec.Struct):
    format: Literal[1]
    strategy: str  # the cases are for this version of the assignment's module
    drawn: int  # how many cases have been tried, so that a search carries on with others
    cases: list[StoredCase]


@dataclass
class ClassSearch:
    plan: Plan
    pool: Pool
    trees: Mapping[str, Path]  # by student id, each pickled in a file so that a large class fits in memory
    left_out: dict[str, str]  # by student id, why their program cannot be searched
    own_plans: Mapping[str, Plan]  # by student id, for those with settings of their own
    drawn: int = 0
    cases_run: int = 0
    found: list[Case] = field(default_factory=list)
    # By student id, the kinds of failure that each found case shows, by its position.
    shown: dict[str, dict[int, set[FaultKind]]] = field(default_factory=lambda: defaultdict(dict))
    known: dict[str, set[FaultKind]] = field(
        default_factory=lambda: defaultdict(set)
    )  # not to be shrunk again

    @property
    def file(self) -> Path:
        return self.plan.settings.out / FILE_NAME

    def run(self, seconds: float, on_change: Callable[[], None]) -> None:
        """What is found is kept in this object and in its file, even after Ctrl-C."""
        self._add(self._read())
        until = time.monotonic() + seconds
        count = _SMALLEST_ROUND
        while (started := time.monotonic()) < until and self._searchable() and can_draw(self.plan):
            self._search(count)
            on_change()
            affordable = count * (until - time.monotonic()) / (time.monotonic() - started)
            count = min(max(int(affordable), _SMALLEST_ROUND), _LARGEST_ROUND)

    def best(self) -> list[tuple[Case, list[str]]]:
        """The fewest inputs that show every student's faults, each with the students who fail on it."""
        faults = [
            {(student, kind) for student in self._searchable() for kind in self.shown[student].get(at, ())}
            for at in range(len(self.found))
        ]
        broken = [
            (self.found[at], [student for student in self._searchable() if at in self.shown[student]])
            for at in fewest_covering(self.found, faults)
        ]
        return sorted(broken, key=lambda each: -len(each[1]))

    def _searchable(self) -> list[str]:
        return [student for student in self.trees if student not in self.left_out]

    def tree(self, student: str) -> Tree:
        tree: Tree = pickle.loads(self.trees[student].read_bytes())
        return tree

    def _adapted(self, plan: Plan, student: str) -> Plan:
        """The same cases, under the student's own limits and interpreter."""
        own = self.own_plans.get(student)
        return replace(plan, settings=own.settings, isolation=own.isolation) if own else plan

    def _search(self, count: int) -> None:
        plan = with_new_cases(self.plan, round_seed(self.plan, self.drawn + 1), count)
        self.drawn += count
        new: list[tuple[Case, str, FaultKind]] = []

        def search(student: str) -> int:
            known = self.known[student].union(*self.shown[student].values())
            found, findings = self.pool.call(
                search_cases,
                self._adapted(plan, student),
                self.tree(student),
                None,
                known,
                _MOST_SECONDS_EACH,
            )
            result = result_of(plan, found)
            self.known[student] |= set(findings)
            if why := _why_left_out(result):
                self.left_out[student] = why
                return 0
            new.extend((each.case, student, kind) for kind, each in findings.items() if each.case)
            return result.cases_run

        def tally(cases_run: int) -> None:
            self.cases_run += cases_run

        try:
            for_each(self._searchable(), search, tally, self.pool.size, self.pool.close)
        except KeyboardInterrupt:
            self._write(case for case, _, _ in new)
            for case, student, kind in new:  # there is no time to try them on the others
                inputs = [each.input for each in self.found]
                at = inputs.index(case.input) if case.input in inputs else len(inputs)
                self.found[at : at + 1] = [case]
                self.shown[student].setdefault(at, set()).add(kind)
            raise
        self._add(case for case, _, _ in new)

    def _add(self, cases: Iterable[Case]) -> None:
        """Keep the cases that are new, and try them on everyone."""
        known = {case.input for case in self.found}
        new, first = (
            list({each.input: each for each in cases if each.input not in known}.values()),
            len(self.found),
        )
        self._write(new)
        self.found += new

        def tried(student: str) -> tuple[str, dict[int, set[FaultKind]]]:
            return student, self.pool.call(
                try_cases, self._adapted(self.plan, student), new, self.tree(student)
            )

        def note(outcome: tuple[str, dict[int, set[FaultKind]]]) -> None:
            student, kinds = outcome
            self.shown[student] |= {first + at: each for at, each in kinds.items()}

        for_each(self._searchable() if new else [], tried, note, self.pool.size, self.pool.close)

    def _read(self) -> list[Case]:
        if not self.file.exists():
            return []
        try:
            kept = msgspec.json.decode(self.file.read_bytes(), type=_SavedSearch)
        except ValueError as error:
            raise InputError(f"{self.file} cannot be read ({error}). Move it away to start anew.") from None
        is_current = kept.strategy == self.plan.source.strategy_identity()
        self.drawn = kept.drawn
        cases = []
        for case in kept.cases:
            try:  # once the module has changed, only the bare input can be trusted
                cases.append(restored(self.plan.assignment, case if is_current else case.bare()))
            except ValueError:
                continue
        with Reference(self.plan.assignment, self.plan.settings, self.plan.isolation) as reference:
            return list(answer_all(reference, cases)[0])

    def _write(self, new: Iterable[Case]) -> None:
        cases = [stored(self.plan.assignment, case) for case in (*self.found, *new)]
        kept = _SavedSearch(1, self.plan.source.strategy_identity(), self.drawn, cases)
        write_atomically(self.file, msgspec.json.format(msgspec.json.encode(kept), indent=1))


def plans_by_student(plan: Plan, work: CountedWork) -> dict[str, Plan]:
    """For those with settings of their own, the plan that a roster run would use."""
    plans: dict[str, Plan] = {}
    for team in work.teams:
        if own := work.own_settings_of(team):
            own_plan = plan_with(plan, own, lambda *_: nullcontext())
            plans |= {member.id: own_plan for member in team.members}
    return plans


def fetch_trees(work: CountedWork, folder: Path) -> tuple[dict[str, Path], dict[str, str]]:
    """Pickle each team's work into `folder`. Gives each student's file, and why some have no work."""
    teams = work.teams
    files = {member.id: folder / str(number) for number, team in enumerate(teams) for member in team.members}
    missing: dict[str, str] = {}

    def fetch(team: Team) -> dict[str, str]:
        try:
            tree = work.tree_of(team)
        except RepositoryError as error:
            return {member.id: str(error) for member in team.members}
        files[team.members[0].id].write_bytes(pickle.dumps(tree))
        return {}

    for_each(teams, fetch, missing.update, SPARE_THREADS)
    return files, missing


def with_full_marks(search: ClassSearch, students: set[str], *, may_grade: bool) -> set[str]:
    """Those with all of the checks' points. Anyone who has no result yet is graded, but not stored."""
    path = search.plan.settings.out / "results.json"
    results = {each.id: each for each in read_results(path).students} if path.exists() else {}

    def graded(student: str) -> StudentResult:
        plan = search.own_plans.get(student, search.plan)
        return replace(search.pool.call(grade_submission, plan, search.tree(student)), id=student)

    def note(result: StudentResult) -> None:
        results[result.id] = result

    if may_grade:
        for_each(students - results.keys(), graded, note, search.pool.size, search.pool.close)
    marked = (results[student] for student in students & results.keys())
    # With a rubric, the result's own maximum includes the points that a person gives.
    return {each.id for each in marked if each.auto_score == (each.automatic or each).max_score}


def _why_left_out(result: StudentResult) -> str:
    """Every input breaks a program that never starts, which says nothing about the input."""
    if result.status in ("grader-error", "no-submission") or not result.checks:
        return result.message
    never_starts = (each for each in result.failures if each.id == BUILDS or each.cause == "syntax-error")
    return next((check.message for check in never_starts), "")
