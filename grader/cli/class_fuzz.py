"""Carrying out `grade fuzz --roster`."""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from grader.api import Case
from grader.classroom.class_search import ClassSearch, fetch_trees, plans_by_student, with_full_marks
from grader.classroom.commits import CountedWork
from grader.classroom.run import load_roster, open_pool
from grader.cli.options import load_settings, tell
from grader.cli.roster import plan_for_a_search
from grader.reports.terminal import progress
from grader.search.offered_cases import as_json, offer
from grader.storage import locked, to_json, write_atomically
from grader.text import counted, listed, one_line, printable


def fuzz_class(flags: dict[str, Any], seconds: float, json_file: Path | None) -> int:
    settings = load_settings(flags)
    roster = load_roster(settings, trusted_config=flags["config"] is not None)
    plan = plan_for_a_search(settings, roster)
    with (
        locked(settings.out / ".fuzz-lock", wait=False),
        tempfile.TemporaryDirectory() as folder,
        closing(open_pool(plan)) as pool,
    ):
        work = CountedWork(settings, roster, plan.assignment.name)
        trees, missing = fetch_trees(work, Path(folder))
        search = ClassSearch(plan, pool, trees, missing, plans_by_student(plan, work))
        started = time.monotonic()
        try:
            with progress("Fuzzing", seconds) as update:
                search.run(
                    seconds, lambda: update(time.monotonic() - started, counted(search.cases_run, "run"))
                )
        except KeyboardInterrupt:
            _report(search, json_file, may_grade=False)
            tell(f"What was found is kept in {search.file}. The same command carries on.")
            raise
        return _report(search, json_file, may_grade=True)


def _report(search: ClassSearch, json_file: Path | None, *, may_grade: bool) -> int:
    best = search.best()
    full = with_full_marks(search, {student for _, broken in best for student in broken}, may_grade=may_grade)
    _show(search, best, full)
    if json_file:
        cases = [
            {"case": as_json(case), "fails": broken, "full_marks": [s for s in broken if s in full]}
            for case, broken in best
        ]
        write_atomically(json_file, to_json({"cases": cases}, indent=1) + "\n")
    return int(bool(best))


def _show(search: ClassSearch, best: list[tuple[Case, list[str]]], full: set[str]) -> None:
    lines = [
        f"Left out {one_line(student)}: {one_line(why, 300)}" for student, why in search.left_out.items()
    ]
    lines.append(
        f"Made {counted(search.cases_run, 'run')}, and found {counted(len(best), 'input')} worth keeping."
    )
    for number, (case, broken) in enumerate(best, 1):
        given = ", ".join(
            f"{key} {one_line(repr(value), 300)}" for key, value in as_json(case).items() if value
        )
        lines += ["", f"{number}. {given or 'No input'}", f"   Breaks {len(broken):,}: {listed(broken)}"]
        if unpunished := [student for student in broken if student in full]:
            lines.append(f"   Of those, with full marks now: {listed(unpunished)}")
    if best:
        file_name, text = offer(search.plan, [case for case, _ in best])
        lines += ["", f"No mark has changed. To make these count, add them to {file_name}:", "", text]
    click.echo(printable("\n".join(lines)))
