"""From what a form sent to decisions in the markbook. Raises `InputError` if it cannot be done."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from grader.desk.books import Sheet
from grader.desk.groups import StudentGroup
from grader.desk.seat import Seat
from grader.desk.tags import tag
from grader.errors import InputError
from grader.marks.validation import OvertakenError, Sight, read_points
from grader.model.decisions import Decision, Kind
from grader.model.results import StudentResult
from grader.text import listed, one_line

Form = MultiDict[str, str]
SIDES = ("left-", "right-")  # what the ids of a student's forms begin with, side by side

_OUT_OF_DATE = "This page is out of date. Nothing was changed: copy what you typed, and load it again."
_OTHER_WORK = "Other work has been graded since you opened this page, and is shown now."


@dataclass(frozen=True)
class Saved:
    numbers: Sequence[int] = ()  # of the new decisions
    form: str = ""  # the id that a new comment's or note's form has from now on
    notice: str = ""


def points_fields(student: StudentResult) -> dict[str, Decision]:
    """By its name in a form, a blank decision for each number that can be given."""
    subjects: list[tuple[Kind, str]] = [("adjust", ""), ("score", ""), ("fix", "")]
    subjects += [("check", each.id) for each in student.checks]
    subjects += [("rubric", each.id) for each in student.rubric]
    return {field_name(kind, key): Decision(kind=kind, key=key, points=0) for kind, key in subjects}


def field_name(kind: Kind, key: str | int = "") -> str:
    return f"{kind}-{tag(key)}" if key else kind


def save_for_student(sheet: Sheet, student: StudentResult, form: Form, seat: Seat) -> Saved:
    """A decision is filed under the work and the reasons that the page showed, whatever was graded since."""
    work = form.get("work", "")
    sight = _sight(student, form, work)
    if "undo" in form:
        saved = _undo(sheet, form, [student.id], seat)
    elif "seen" in form:
        saved = _seen(sheet, student, sight, seat)
    elif "share" in form:
        saved = _record(sheet, [student.id], _all_that_waits(student, form), sight, seat)
    elif "restore" in form:
        restored = _restored(sheet, student, form)
        saved = _record(sheet, [student.id], [restored], _as_on(restored.commit, sight), seat)
    else:
        saved = _save_field(sheet, student, form, sight, seat)
    if work == (student.work or ""):
        return saved
    return Saved(saved.numbers, saved.form, f"{_OTHER_WORK} {saved.notice}".strip())


def save_for_pair(sheet: Sheet, students: Sequence[StudentResult], form: Form, seat: Seat) -> Saved:
    """A field belongs to one side. "Seen" is for both, and so is taking it back."""
    numbers = form.getlist("undo", type=int)
    if numbers and all(
        each.kind == "seen" for each in sheet.marks.decisions.decisions if each.number in numbers
    ):
        return _undo(sheet, form, [each.id for each in students], seat)
    for side, student in zip(SIDES, students, strict=False):
        if form.get("side") == side:
            saved = save_for_student(sheet, student, form, seat)
            return Saved(saved.numbers, saved.form and side + saved.form, saved.notice)
    works = form.getlist("work")
    if "seen" not in form or len(works) != len(students):
        raise InputError(_OUT_OF_DATE)
    sights = {each.id: _sight(each, form, work) for each, work in zip(students, works, strict=True)}
    if not (ids := [id for id in sights if sights[id].reasons]):
        return Saved()
    shown = {id: work for each in sights.values() for id, work in each.works.items()}
    both = Sight(_number(form, "latest"), shown, [key for each in sights.values() for key in each.reasons])
    return _record(sheet, ids, [Decision(kind="seen")], both, seat)


def _sight(student: StudentResult, form: Form, work: str) -> Sight:
    if not re.fullmatch(r"[\w-]{0,100}", work):
        raise InputError(_OUT_OF_DATE)
    reasons = [each for each in student.review_keys if tag(each) in form.getlist("reason")]
    return Sight(_number(form, "latest"), dict.fromkeys([student.id, *student.teammates], work), reasons)


def _as_on(work: str | None, sight: Sight) -> Sight:
    """For a decision that belongs to other work than the page shows."""
    if not work or work in sight.works.values():
        return sight
    return Sight(sight.latest, dict.fromkeys(sight.works, work))


def _seen(sheet: Sheet, student: StudentResult, sight: Sight, seat: Seat) -> Saved:
    """Nothing is recorded if those reasons have been answered meanwhile."""
    return _record(sheet, [student.id], [Decision(kind="seen")], sight, seat) if sight.reasons else Saved()


def _save_field(sheet: Sheet, student: StudentResult, form: Form, sight: Sight, seat: Seat) -> Saved:
    book, standing = sheet.book.markbook, sheet.decisions_on(student)
    blank, typed = _subject(sheet, student, form), seat.names.unmasked(_text(form, "value"))
    if not typed:
        if not blank.rewords and blank.points is None:
            return Saved()
        gone = book.withdraw(student.id, blank, seat.by, sight)
        return _taken_back([each for each in gone if not _is_own(each, seat)], seat)
    decision = _filled(blank, typed)
    sight = _as_on(blank.commit, sight)  # a comment stays on the lines that it was written about
    if has_other_readers := _changes_readers(blank, student, form):
        sight.require_latest(blank, standing)
        decision = replace(decision, team=not blank.team, rewords=None)
    if same := _already_made(decision, standing, sight, sight.works[student.id]):
        saved = Saved(form=field_name(*same.subject))
    else:
        made = _record(sheet, [student.id], [decision], sight, seat, is_in_view=True)
        subject = replace(decision, number=made.numbers[0]).subject
        saved = Saved(made.numbers, field_name(*subject), made.notice)
    if has_other_readers:
        book.withdraw(student.id, blank, seat.by, sight)
    return saved


def _changes_readers(blank: Decision, student: StudentResult, form: Form) -> bool:
    """Whether "For the whole team" was ticked or unticked on a comment that was already saved."""
    has_the_choice = blank.kind == "comment" and blank.rewords and not blank.file and student.teammates
    return bool(has_the_choice) and blank.team != ("team" in form)


def _record(
    sheet: Sheet,
    ids: Sequence[str],
    decisions: Sequence[Decision],
    sight: Sight,
    seat: Seat,
    *,
    is_in_view: bool = False,
) -> Saved:
    """Says what the decisions replace, unless that is one's own number, `is_in_view` in the very field."""
    numbers = sheet.book.markbook.record(ids, decisions, seat.by, sight)
    subjects = {each.subject for each in decisions if each.points is not None}
    replaced = [
        f"{seat.names.label(id)}’s {_told(old, seat)}"
        for id in ids
        for old in sheet.standing.get(id, ())
        if old.subject in subjects and not (is_in_view and not old.text and _is_own(old, seat))
    ]
    return Saved(
        numbers, notice=f"This replaced {listed(replaced)}. Undo brings that back." if replaced else ""
    )


def _undo(sheet: Sheet, form: Form, ids: Sequence[str] | None, seat: Seat) -> Saved:
    """What has been undone already, as by a request that is sent twice, is no failure."""
    numbers = set(_numbers(form))
    meant = [
        each
        for each in sheet.marks.decisions.decisions
        if each.number in numbers and (ids is None or each.student in ids)
    ]
    numbers -= {each.number for each in meant} - {each.number for each in meant if not each.undone}
    return _taken_back(sheet.book.markbook.undo(numbers, ids, seat.by), seat) if numbers else Saved()


def _taken_back(decisions: Sequence[Decision], seat: Seat) -> Saved:
    """It is said, since one key does it, and the list of decisions may be out of sight."""
    told = dict.fromkeys(_told(each, seat) for each in decisions)
    return Saved(notice=f"Taken back: {listed(told)}." if told else "")


def _told(decision: Decision, seat: Seat) -> str:
    words = f" (“{one_line(seat.names.masked(decision.text), 80)}”)" if decision.text else ""
    return seat.names.described(decision) + words + (f" by {decision.made.by}" if decision.made else "")


def _is_own(decision: Decision, seat: Seat) -> bool:
    return decision.made is not None and decision.made.by == seat.by


def _all_that_waits(student: StudentResult, form: Form) -> list[Decision]:
    waiting = [check for check in student.checks if check.unjudged]
    if not waiting:
        raise OvertakenError("No points wait any more. Nothing was changed.")
    is_full = form["share"] == "all"
    return [Decision(kind="check", key=each.id, points=each.max_points * is_full) for each in waiting]


def _restored(sheet: Sheet, student: StudentResult, form: Form) -> Decision:
    for each in sheet.restorable(student):
        if each.number == _number(form, "restore"):
            return replace(each, number=0, undone=None, rewords=None, group="", from_overrides=False)
    raise InputError(_OUT_OF_DATE)


def _subject(sheet: Sheet, student: StudentResult, form: Form) -> Decision:
    field = form.get("field", "")
    if blank := points_fields(student).get(field):
        return blank
    if field not in ("comment", "note"):
        raise InputError(_OUT_OF_DATE)
    kind: Kind = "comment" if field == "comment" else "note"
    if "rewords" in form:
        meant = student.id, kind, _number(form, "rewords")
        for each in sheet.marks.decisions.decisions:
            if (each.student, each.kind, each.number) == meant:
                place = Decision(kind=kind, file=each.file, line=each.line, team=each.team)
                return replace(place, rewords=each.number, commit=each.commit if each.file else None)
        raise InputError(_OUT_OF_DATE)
    if "file" not in form:
        return Decision(kind=kind, team=kind == "comment" and "team" in form)
    for path in sheet.book.work.files(str(student.content_id)) or ():
        if tag(path) == form["file"]:
            return Decision(kind="comment", file=path, line=_number(form, "line"))
    raise InputError(_OUT_OF_DATE)


def _filled(blank: Decision, typed: str) -> Decision:
    if blank.points is None:
        return replace(blank, text=typed)
    if any(map(str.isalpha, typed)):  # 1e1 is a number in a spreadsheet, and here a slip
        raise InputError(f'"{one_line(typed, 40)}" is not a plain number of points, such as 8 or 7.5.')
    try:
        return replace(blank, points=read_points(blank.kind, typed))
    except ValueError as error:
        raise InputError(str(error)) from None


def _already_made(new: Decision, standing: Sequence[Decision], sight: Sight, work: str) -> Decision | None:
    """A request that is sent twice decides once. A total is given again to answer new reasons."""
    for each in standing:
        is_same = each.content == new.content and (each.commit or "") == work
        if is_same and (not new.rewords or each.subject == new.subject):
            return None if new.kind == "score" and sight.reasons else each
    return None


def save_for_group(
    sheet: Sheet, group: StudentGroup, shown: Sequence[StudentResult], form: Form, seat: Seat
) -> Saved:
    """For the ticked members among those `shown`, and if asked for the open ones on other pages."""
    if form.get("edition") != group.edition:
        raise OvertakenError("The group has changed since this page was shown. Look at it, and apply again.")
    latest, ticked = _number(form, "latest"), form.getlist("member")
    ids = [each.id for each in shown if tag(each.id) in ticked]
    if "others" in form:
        ids += sheet.undecided(group, seat.ticked_share, shown)
    decisions = [replace(each, group=group.key) for each in _for_group(group, form, seat)]
    if not ids or not decisions:
        raise InputError("Tick at least one student." if decisions else "Fill in at least one field.")
    works = {each.id: each.work or "" for each in group.members}
    contents = {each.content for each in decisions}

    def has_them(id: str) -> bool:
        theirs = (each for each in sheet.standing.get(id, ()) if (each.commit or "") == works[id])
        return contents <= {each.content for each in theirs if each.group == group.key}

    if not (lacking := [id for id in ids if not has_them(id)]):  # it was sent twice
        return Saved()
    return _record(sheet, lacking, decisions, Sight(latest, works, group.reasons), seat)


def _for_group(group: StudentGroup, form: Form, seat: Seat) -> Iterator[Decision]:
    blanks = [Decision(kind="check", key=each.id, points=0) for each in group.checks]
    for blank in (
        *blanks,
        *[Decision(kind="fix", points=0)] * group.has_one_fix,
        Decision(kind="adjust", points=0),
        Decision(kind="comment"),
        Decision(kind="note"),
    ):
        if typed := _text(form, field_name(blank.kind, blank.key)):
            yield _filled(blank, seat.names.unmasked(typed))
    if "seen" in form:
        yield Decision(kind="seen")


def undo_for_group(sheet: Sheet, form: Form, seat: Seat) -> Saved:
    return _undo(sheet, form, None, seat)


def _text(form: Form, name: str) -> str:
    return form.get(name, "").replace("\r\n", "\n").strip()


def _number(form: Form, name: str) -> int:
    if (number := form.get(name, type=int)) is None:
        raise InputError(_OUT_OF_DATE)
    return number


def _numbers(form: Form) -> list[int]:
    if not (numbers := form.getlist("undo", type=int)):
        raise InputError(_OUT_OF_DATE)
    return numbers
