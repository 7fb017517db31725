"""`grade check`: the roster run's checks, on one working tree."""

import math
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from grader.api import Program
from grader.cli.isolation import choose_isolation
from grader.cli.options import (
    PATH,
    grading_options,
    jobs_option,
    json_option,
    load_term,
    naming,
    show_heading,
    tell,
)
from grader.course.settings import Settings
from grader.course.term import Term
from grader.errors import GraderError, InputError
from grader.finder import find_program
from grader.formats.catalogue import find_source
from grader.judge.submission import judge_submission
from grader.model.findings import Findings
from grader.model.results import Results, StudentResult
from grader.model.tree import Tree
from grader.pipeline import result_of
from grader.plan.plan import Plan, make_plan
from grader.reasons import say
from grader.reports import github, wording
from grader.reports.gradescope import REVEALS, gradescope_json
from grader.reports.junit import junit_xml
from grader.reports.terminal import show_result
from grader.repos.working_tree import WorkingTree, find_working_tree
from grader.similarity.fingerprint import fingerprint
from grader.storage import write_atomically
from grader.student.survey import Attempt, CourseSurvey
from grader.text import printable

reveal_option = click.option(
    "--reveal",
    type=click.Choice(REVEALS),
    default=REVEALS[0],
    show_default=True,
    help="When Gradescope shows students how hidden cases went.",
)


@dataclass(frozen=True)
class LocalWork:
    """What `check`, `fuzz` and the pytest plug-in start from: one working tree, and a plan for it."""

    plan: Plan
    place: WorkingTree
    tree: Tree

    @property
    def name(self) -> str:
        return self.plan.settings.name or self.plan.assignment.name

    def result(self, findings: Findings) -> StudentResult:
        return replace(result_of(self.plan, findings), id=self.place.root.name)


@click.command("check")
@click.argument("path", type=PATH, default=".")
@json_option
@click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
@click.option("--gradescope", type=PATH, metavar="FILE", help="Also write Gradescope's results.json.")
@reveal_option
@click.option("--time-limit", type=click.FloatRange(1), metavar="SECONDS", help="For the whole command.")
@click.option("--if-begun", is_flag=True, help="Pass over work that has not been begun.")
@jobs_option
@grading_options
def command(
    path: Path,
    json_file: Path | None,
    junit: Path | None,
    gradescope: Path | None,
    reveal: str,
    time_limit: float | None,
    if_begun: bool,
    **flags: Any,
) -> int:
    """Check one program: give its repository, its folder or the file.

    In a course, the folder or the file says which assignment. From the root, each one that you have begun.
    """
    ends_at = time.time() + (time_limit or math.inf)
    checked: list[tuple[LocalWork, StudentResult]] = []  # in English, for --json
    results: dict[str, StudentResult] = {}  # in the student's language
    if gradescope and if_begun:
        raise click.UsageError("Gradescope needs a result, so --if-begun cannot go with --gradescope.")
    with students_text():
        term = _load_term(path, flags)
        catalogue = term.chosen[0].catalogue
        if gradescope:
            term = replace(term, picked=term.only_one("--gradescope is for one assignment").name)
        chosen, waiting = _choose(path, term, if_begun)
        for work in chosen:
            show_heading(work.plan.settings)
            is_saved = json_file is not None
            plan = replace(work.plan, ends_at=ends_at, with_picture=is_saved)
            findings = judge_submission(plan.on_all_cores(), work.tree, work.place.chosen)
            findings = _with_hint(findings, plan, work)
            checked.append((work, work.result(findings)))
            with catalogue.in_use():
                results[work.name] = work.result(findings)
                show_result(results[work.name])
        with catalogue.in_use():
            _sum_up(results, waiting)
    if json_file:
        write_json(json_file, *checked)
    with catalogue.in_use():
        if junit:
            write_atomically(junit, junit_xml(results))
        for work in chosen:
            result = results[work.name]
            if gradescope:
                write_atomically(gradescope, gradescope_json(result, work.plan.hidden_checks, reveal))
            if on_github():
                _tell_github(work, result, len(chosen))
    if any(result.status == "grader-error" for result in results.values()):
        return 2
    return int(any(result.score != result.max_score or result.failures for result in results.values()))


def _with_hint(findings: Findings, plan: Plan, work: LocalWork) -> Findings:
    if not plan.settings.fix_hints:
        return findings
    from grader.search.fixes.hints import where_to_look  # slow to import

    hint = where_to_look(plan, work.tree, findings, work.place.chosen)
    return replace(findings, remarks=(*findings.remarks, hint)) if hint else findings


def load_work(path: Path, flags: dict[str, Any]) -> LocalWork:
    """The work at `path`, for a command that takes just one assignment."""
    term = _load_term(path, flags)
    if len(term.chosen) == 1:
        return _work(path, term.only_one())
    survey = CourseSurvey(path, term.chosen)
    meant = survey.pointed_at() or survey.begun()
    settings = (
        meant[0].settings if len(meant) == 1 else term.only_one("Go to one assignment's folder, or name it")
    )
    return _work(path, settings, survey.place)


def _load_term(path: Path, flags: dict[str, Any]) -> Term:
    def is_students(folder: Path) -> bool:
        # The assignment decides where the student's tree begins. So find it without this folder's
        # grade.toml, which may be the student's own.
        try:
            programs = _programs(flags)
        except InputError:  # --assignment may be a name that only the file knows
            programs = _programs(flags | {"assignment": None})
        return any(folder.is_relative_to(find_working_tree(path, program).root) for program in programs)

    return load_term(flags, is_students, allow_outsider=True)


def _programs(flags: dict[str, Any]) -> list[str]:
    term = load_term(flags, use_folder=False, allow_outsider=True)
    return [find_source(settings).assignment().program for settings in term.chosen]


def _choose(path: Path, term: Term, if_begun: bool) -> tuple[list[LocalWork], list[Attempt]]:
    """What to check, and what is passed over because it has not been begun."""
    if not if_begun and (term.picked or not term.assignments):
        return [_work(path, term.only_one())], []
    survey = CourseSurvey(path, list(term.assignments.values()) or term.chosen)
    pointed_at = [survey.attempts[term.picked]] if term.picked else survey.pointed_at()
    if survey.place.chosen and not pointed_at:
        pointed_at = [survey.attempts[term.only_one(f"{path} could be for any assignment").name]]
    meant, begun = pointed_at or list(survey.attempts.values()), survey.begun()
    if len(pointed_at) == 1 and not if_begun:
        begun = pointed_at
    works = [_work(path, each.settings, survey.place) for each in meant if each in begun]
    return works, [each for each in meant if each not in begun]


def _work(path: Path, settings: Settings, place: WorkingTree | None = None) -> LocalWork:
    with naming(settings):
        plan = make_plan(settings, choose_isolation(settings, required=False))
    place = place or find_working_tree(path, plan.assignment.program)
    return LocalWork(plan, place, place.read())


def _sum_up(results: Mapping[str, StudentResult], waiting: list[Attempt]) -> None:
    if len(results) > 1 or waiting:
        click.echo()
        for name, result in results.items():
            click.echo(printable(f"{name}: {wording.score_of(result)}"))
    for each in waiting:
        name = each.settings.name or each.assignment.name
        click.echo(printable(say("kit.not-begun", assignment=name, place=each.place)))


@contextmanager
def students_text() -> Iterator[None]:
    """Goes around output that may quote a student, so that GitHub takes none of it for a command."""
    with github.commands_stopped() if on_github() else nullcontext():
        try:
            yield
        except GraderError as error:
            tell(f"grade: {error}")
            raise click.exceptions.Exit(2) from error


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def write_json(path: Path, *checked: tuple[LocalWork, StudentResult]) -> None:
    """Write the results as JSON. With several assignments, each gets a row that is named after it."""
    checked = tuple((work, replace(result, fingerprint=_fingerprint(work))) for work, result in checked)
    if len(checked) == 1:
        [(work, result)] = checked
        results = Results(
            work.plan.assignment.name, work.plan.isolation.backend, work.plan.record(), (result,)
        )
    else:
        sandboxes = dict.fromkeys(work.plan.isolation.backend for work, _ in checked)
        records = {work.name: work.plan.record() for work, _ in checked}
        rows = tuple(replace(result, id=work.name) for work, result in checked)
        results = Results(", ".join(records), ", ".join(sandboxes), records, rows)
    write_atomically(path, results.to_json())


def _fingerprint(work: LocalWork) -> str | None:
    program = find_program(work.plan.assignment, work.tree, work.place.chosen)
    return fingerprint(work.tree, program) if isinstance(program, Program) else None


def _tell_github(work: LocalWork, result: StudentResult, sharing: int) -> None:
    workspace, root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), work.place.root
    inside = root.relative_to(workspace).parts if root.is_relative_to(workspace) else ()
    click.echo(github.annotations(result, "/".join(inside)), nl=False)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(github.step_summary(result, work.plan.settings.name, sharing))
