"""`grade mark`: record what a person decided about one student."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

import click

from grader.classroom.own_settings import own_settings
from grader.classroom.records import require_assignment
from grader.cli.options import config_option, load_term, locale_option, marks_option
from grader.errors import InputError
from grader.formats.catalogue import find_source
from grader.markbook.book import Markbook
from grader.marks.validation import read_points
from grader.model.decisions import Decision, Decisions, Kind, describe
from grader.model.results import StudentResult
from grader.reports import wording
from grader.reports.lines import diff_lines
from grader.termbook import write_term
from grader.text import one_line


@click.command("mark")
@click.argument("student_id", metavar="ID")
@click.option("--rubric", multiple=True, metavar="KEY=POINTS", help="Points for an item of the rubric.")
@click.option(
    "--check", multiple=True, metavar="CHECK=POINTS", help="Points for a check, in place of its own."
)
@click.option("--adjust", metavar="POINTS", help="Add to the mark, or with a minus take from it.")
@click.option("--score", metavar="POINTS", help="The whole mark, whatever the rest comes to.")
@click.option(
    "--with-fix", metavar="COST", help="Accept the fix that was found: its mark, less these points."
)
@click.option("--comment", metavar="TEXT", help="For the student, in their feedback.")
@click.option("--at", metavar="FILE:LINE", help="The line of code that --comment is about.")
@click.option("--note", metavar="TEXT", help="For staff. No student sees it.")
@click.option("--seen", is_flag=True, help="What is listed for review now needs no further look.")
@click.option("--undo", type=int, multiple=True, metavar="N", help="Take back the decision with this number.")
@click.option("--clear", is_flag=True, help="Take back every decision about this student.")
@click.option("--carry-from", metavar="OLD", help="Carry over the decisions made under a former id.")
@click.option("--by", metavar="NAME", help="Who decides.  [default: your login]")
@marks_option
@click.option("--assignment", metavar="NAME|FOLDER", help="The assignment that is marked.")
@locale_option
@config_option
def command(
    student_id: str, undo: tuple[int, ...], clear: bool, carry_from: str | None, by: str | None, **flags: Any
) -> None:
    """Decide a mark or a part of it. With only an ID, list what was decided."""
    locale = flags["locale"]
    term = load_term({key: flags.pop(key) for key in ("out", "assignment", "config", "locale")})
    settings = term.only_one()
    decisions, book = list(_decisions(**flags)), Markbook(settings.out, settings.rubric)
    if sum(map(bool, (decisions, undo, clear, carry_from))) > 1:
        raise click.UsageError("--undo, --clear and --carry-from each go alone.")
    if settings.assignment and settings.out.is_dir():
        require_assignment(settings.out, find_source(settings).assignment().name)
    if locale:
        book.use_locale(settings)
    undone = []
    if decisions:
        book.record([student_id], decisions, by)
    elif carry_from:
        book.carry(carry_from, student_id)
    elif undo or clear:
        undone = book.undo(undo, [student_id], by) if undo else book.clear([student_id], by)
    else:
        book.refresh()
    write_term(term)
    results, log = book.read()
    student = next(
        (each for each in results.students + results.former_students if each.id == student_id), None
    )
    if student is None:
        raise InputError(f"There is no student {one_line(student_id)} in the results.")
    for line in [*_account(student, log), *_after_undoing(student_id, undone)]:
        click.echo(one_line(line, 2000))


def _decisions(
    rubric: tuple[str, ...],
    check: tuple[str, ...],
    adjust: str | None,
    score: str | None,
    with_fix: str | None,
    comment: str | None,
    at: str | None,
    note: str | None,
    seen: bool,
) -> Iterator[Decision]:
    yield from _by_key("rubric", rubric)
    yield from _by_key("check", check)
    if adjust is not None:
        yield Decision(kind="adjust", points=_points("adjust", adjust))
    if score is not None:
        yield Decision(kind="score", points=_points("score", score))
    if with_fix is not None:
        yield Decision(kind="fix", points=_points("fix", with_fix, "--with-fix"))
    place = re.fullmatch(r"(.+):([0-9]{1,9})", at or "")
    if at is not None and (place is None or comment is None):
        raise click.UsageError("--at takes FILE:LINE, and goes with --comment.")
    if comment is not None:
        file, line = (place[1], int(place[2])) if place else (None, None)
        yield Decision(kind="comment", text=comment, file=file, line=line)
    if note is not None:
        yield Decision(kind="note", text=note)
    if seen:
        yield Decision(kind="seen")


def _by_key(kind: Kind, pairs: tuple[str, ...]) -> Iterator[Decision]:
    keys = set()
    for pair in pairs:
        key, _, points = (part.strip() for part in pair.rpartition("="))
        if not key:
            raise InputError(f"--{kind} {one_line(pair)}: write a name, then =, then the points.")
        if key in keys:
            raise InputError(f"--{kind} names {one_line(key)} twice.")
        keys.add(key)
        yield Decision(kind=kind, key=key, points=_points(kind, points))


def _points(kind: Kind, text: str, option: str = "") -> float:
    try:
        return read_points(kind, text)
    except ValueError as error:
        raise InputError(f"{option or '--' + kind}: {error}") from None


def _account(student: StudentResult, log: Decisions) -> Iterator[str]:
    yield f"{student.id}: {wording.score_of(student)}"
    if student.score is None:
        yield wording.why(student)
    yield from (f"Needs a look: {reason}" for reason in student.review)
    if (fix := student.found_fix) and not student.accepted_fix:
        yield from [fix.message, *("".join(text for text, _ in line) for line in diff_lines(fix)), fix.proof]
        yield "Add `--with-fix COST` to accept it."
    theirs = log.standing()[student.id]
    if own_settings(theirs).keys() - student.own_settings.keys():
        yield f"Their own settings count once they are regraded: `grade --only {shlex.quote(student.id)}`."
    if standing := sorted(theirs, key=lambda each: each.number):
        yield "Decisions (`--undo N` takes one back):"
        yield from (f"  {each.number}  {_told(each, student)}" for each in standing)
    if changes := [each for each in log.history if each.student == student.id]:
        yield "Changes of mark:"
    for change in changes:
        before, after = ("no mark" if each is None else each for each in (change.before, change.after))
        yield f"  {change.at:%Y-%m-%d %H:%M %Z}  {before} -> {after}  ({change.why})"


def _told(decision: Decision, student: StudentResult) -> str:
    told = str(describe(decision))
    if decision.text:
        who = "private" if decision.kind == "note" or decision.private else "the student sees it"
        told += f' "{decision.text}" ({who})'
    if decision.is_for_the_team and student.teammates:
        told += ", for the whole team"
    return f"{told}, by {decision.made.by} on {decision.made.at:%Y-%m-%d %H:%M %Z}" if decision.made else told


def _after_undoing(student_id: str, undone: list[Decision]) -> Iterator[str]:
    if any(each.kind == "setting" for each in undone):
        yield f"The mark changes when they are graded again: `grade --only {shlex.quote(student_id)}`."
    if any(each.from_overrides for each in undone):
        yield "Remove their row from the overrides file, or the next run with it gives the score again."
