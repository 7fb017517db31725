"""What the instructor reads in the terminal when a roster run ends."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from grader.model.results import Results, StudentResult
from grader.reports import outline, overview, wording
from grader.reports.lines import Line, listing, prose
from grader.reports.output_folder import desk_command
from grader.reports.terminal import prose_width, show
from grader.text import counted, listed, one_line

# A longer table would push what needs doing off the screen.
_MOST_ROWS = 60
_MOST_REVIEWS = 20


def show_summary(results: Results, previous: Results | None, out: Path) -> None:
    width = prose_width()
    students = results.students
    sections = [
        _table(students, width),
        _totals(results, width),
        _no_score(students, width),
        _to_review(students, width),
        _changes(students, previous, width),
        _departures(results, previous, width),
        _files(students, out),
    ]
    spaced = [line for section in map(list, sections) if section for line in [[], *section]]
    show(spaced[1:])


def _table(students: Sequence[StudentResult], width: int) -> Iterator[Line]:
    if not students:
        return
    rows = [("Id", "Name", "Mark", "Failed")] + [
        (one_line(each.id, 32), one_line(each.name, 24), _mark(each), _trouble(each))
        for each in students[:_MOST_ROWS]
    ]
    ids, names, marks = (max(cell_len(row[column]) for row in rows) for column in range(3))
    named = any(student.name for student in students)
    styles = ["bold", *map(_mark_style, students)]
    for (student_id, name, mark, trouble), style in zip(rows, styles, strict=False):
        who = set_cell_size(student_id, ids + 2) + (set_cell_size(name, names + 2) if named else "")
        rest = one_line(trouble, max(width - cell_len(who) - marks - 2, 16))
        heading = style if style == "bold" else ""
        yield [(who, heading), (f"{mark:>{marks}}  ", style), (rest, heading or "dim")]
    if len(students) > _MOST_ROWS:
        yield [(f"and {len(students) - _MOST_ROWS:,} more, in grades.csv", "dim")]


def _mark(student: StudentResult) -> str:
    return _bare_mark(student, with_maximum=student.score is not None)


def _bare_mark(student: StudentResult, *, with_maximum: bool) -> str:
    points = wording.mark_so_far(student)
    if points is None:
        return "no mark"
    text = wording.out_of(points, student.max_score) if with_maximum else wording.points(points)
    return f"{text} so far" if student.score is None else text


def _trouble(student: StudentResult) -> str:
    is_usual = student.status == "graded" or student.cause == "rubric"
    status = "" if is_usual else f"({wording.status_of(student).lower()})"
    return f"{status} {outline.in_brief(student)}".strip()


def _mark_style(student: StudentResult) -> str:
    return "yellow" if student.score is None else "green" if student.score >= student.max_score else ""


def _totals(results: Results, width: int) -> Iterator[Line]:
    spread = overview.spread(results.students)
    marked = sum(student.score is not None for student in results.students)
    text = f"Marked {marked:,} of {counted(len(results.students), 'student')}."
    if spread:
        figures = (spread.median, spread.mean, spread.lowest, spread.highest)
        lead = (
            f"The checks alone, out of {wording.points(spread.maximum)}: median"
            if spread.checks_alone
            else "Median"
        )
        text += " {} {}, mean {}, from {} to {}.".format(lead, *map(wording.points, figures))
    yield from prose(text, width, style="bold")
    if results.former_students:
        former = counted(len(results.former_students), "student")
        yield from prose(f"results.json keeps the marks of {former} no longer in the roster.", width)
    if results.sandbox == "none":
        yield from prose("The programs ran with no sandbox.", width, ("Warning: ", "bold yellow"))


def _no_score(students: Sequence[StudentResult], width: int) -> Iterator[Line]:
    reasons = overview.reasons_for_no_score(students)
    if reasons:
        yield [(f"No score ({sum(map(len, reasons.values())):,})", "bold yellow")]
    for reason, concerned in reasons.items():
        if concerned[1:]:
            yield from _shared(reason, concerned, width)
        else:
            yield from prose(reason, width, (f"  {one_line(concerned[0].id, 64)}  ", "bold"))


def _shared(reason: str, concerned: Sequence[StudentResult], width: int) -> Iterator[Line]:
    ids = ", ".join(one_line(student.id, 64) for student in concerned[:_MOST_REVIEWS])
    more = f" and {len(concerned) - _MOST_REVIEWS:,} more" if len(concerned) > _MOST_REVIEWS else ""
    yield from prose(ids + more, width, ("  ", ""), "bold")
    yield from prose(reason, width, ("    ", ""))


def _to_review(students: Sequence[StudentResult], width: int) -> Iterator[Line]:
    reasons = list(overview.reasons_to_look(students).items())
    if reasons:
        yield [(f"Needs a look ({sum(bool(student.review) for student in students):,})", "bold yellow")]
    for reason, concerned in reasons[:_MOST_REVIEWS]:
        yield from _shared(reason, concerned, width)
    if len(reasons) > _MOST_REVIEWS:
        yield [(f"  and {counted(len(reasons) - _MOST_REVIEWS, 'more reason')}, in index.html", "dim")]


def _changes(students: Sequence[StudentResult], previous: Results | None, width: int) -> Iterator[Line]:
    if previous is None:
        return
    before = {student.id: student for student in previous.former_students + previous.students}
    moves = []
    for student in students:
        old = next((before[id] for id in (student.id, *student.former_ids) if id in before), None)
        if old and (move := _move(old, student)):
            moves.append(
                (student.id, move if old.id == student.id else f"{move} (as {one_line(old.id, 64)} then)")
            )
    if not moves:
        yield [("No marks changed since the last run.", "")]
    yield from listing("Marks changed since the last run", moves, width)


def _move(old: StudentResult, new: StudentResult) -> str:
    """A new maximum changes what the same points are worth."""
    sides = [_bare_mark(each, with_maximum=old.max_score != new.max_score) for each in (old, new)]
    return "" if sides[0] == sides[1] else " -> ".join(sides)


def _departures(results: Results, previous: Results | None, width: int) -> Iterator[Line]:
    """Those who have just left with decisions, and whom nobody in the roster resembles."""
    stayed = {each.id for each in previous.students} if previous else set()
    known = {id for each in results.students for id in each.former_ids}
    left = [
        each.id for each in results.former_students if each.id in stayed - known and wording.decided(each)
    ]
    if left:
        advice = "If an id was changed, `grade mark NEW --carry-from OLD` carries its decisions over."
        yield from prose(f"No longer in the roster, with decisions: {listed(left)}. {advice}", width)


def _files(students: Sequence[StudentResult], out: Path) -> Iterator[Line]:
    for label, name in (("Report", "index.html"), ("Marks", "grades.csv"), ("Feedback", "feedback")):
        yield [(f"{label:<10}", "bold"), (one_line(str(out / name), 4096), "cyan")]
    if any(map(overview.needs_a_look, students)):
        yield [(f"{'Next':<10}", "bold"), (one_line(desk_command(out), 4096), "cyan")]
