"""From what a form sent to decisions in the markbook. Raises `InputError` if it cannot be done."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from grader.desk.books import Sheet
from grader.desk.groups import StudentGroup
from grader.desk.tags import tag
from grader.errors import InputError
from grader.marks.validation import OvertakenError, Sight, read_points
from grader.model.decisions import Decision, Kind
from grader.model.results import StudentResult

Form = MultiDict[str, str]

_OUT_OF_DATE = "This page is out of date. Nothing was changed: copy what you typed, and load it again."


@dataclass(frozen=True)
class Saved:
    numbers: Sequence[int] = ()  # of the new decisions
    form: str = ""  # the id that a new comment's or note's form has from now on
    notice: str = ""


def points_fields(student: StudentResult) -> dict[str, Decision]:
    """By its name in a form, a blank decision for each number that can be given."""
    subjects: list[tuple[Kind, str]] = [("adjust", ""), ("score", "")]
    subjects += [("check", each.id) for each in student.checks]
    subjects += [("rubric", each.id) for each in student.rubric]
    return {field_name(kind, key): Decision(kind=kind, key=key, points=0) for kind, key in subjects}


def field_name(kind: Kind, key: str | int = "") -> str:
    return f"{kind}-{tag(key)}" if key else kind


def save_for_student(sheet: Sheet, student: StudentResult, form: Form, by: str | None) -> Saved:
    """A decision is filed under the work and the reasons that the page showed, whatever was graded since."""
    book, work = sheet.book.markbook, form.get("work", "")
    if not re.fullmatch(r"[\w-]{0,100}", work):
        raise InputError(_OUT_OF_DATE)
    reasons = [each for each in student.review_keys if tag(each) in form.getlist("reason")]
    sight = Sight(_number(form, "latest"), dict.fromkeys([student.id, *student.teammates], work), reasons)
    is_current = work == (student.work or "")
    notice = "" if is_current else "Other work has been graded since you opened this page, and is shown now."
    if "undo" in form:
        book.undo(_numbers(form), [student.id], by)
        return Saved(notice=notice)
    if "seen" in form:
        return Saved(book.record([student.id], [Decision(kind="seen")], by, sight), notice=notice)
    if "share" in form:
        return Saved(book.record([student.id], _all_that_waits(student, form), by, sight), notice=notice)
    if "restore" in form:
        return Saved(book.record([student.id], [_restored(sheet, student, form)], by, sight), notice=notice)
    blank, typed = _subject(sheet, student, form), _text(form, "value")
    if not typed:
        if blank.rewords or blank.points is not None:
            book.withdraw(student.id, blank, by, sight)
        return Saved(notice=notice)
    decision = _filled(blank, typed)
    same = _already_made(decision, sheet.decisions_on(student), sight, work)
    numbers = [] if same else book.record([student.id], [decision], by, sight)
    subject = (same or replace(decision, number=numbers[0])).subject
    return Saved(numbers, field_name(*subject), notice)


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
                return Decision(
                    kind=kind, file=each.file, line=each.line, team=each.team, rewords=each.number
                )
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
    sheet: Sheet, group: StudentGroup, shown: Sequence[StudentResult], form: Form, by: str | None
) -> Saved:
    """For the ticked members among those `shown`, and if asked for the open ones on other pages."""
    if form.get("edition") != group.edition:
        raise OvertakenError("The group has changed since this page was shown. Look at it, and apply again.")
    latest, ticked, on_page = _number(form, "latest"), form.getlist("member"), {each.id for each in shown}
    ids = [each.id for each in shown if tag(each.id) in ticked]
    if "others" in form:
        ids += [id for id in sheet.undecided(group, group.members) if id not in on_page]
    decisions = [replace(each, group=group.key) for each in _for_group(group, form)]
    if not ids or not decisions:
        raise InputError("Tick at least one student." if decisions else "Fill in at least one field.")
    works = {each.id: each.work or "" for each in group.members}
    return Saved(sheet.book.markbook.record(ids, decisions, by, Sight(latest, works, group.reasons)))


def _for_group(group: StudentGroup, form: Form) -> Iterator[Decision]:
    blanks = [Decision(kind="check", key=each.id, points=0) for each in group.checks]
    for blank in (
        *blanks,
        Decision(kind="adjust", points=0),
        Decision(kind="comment"),
        Decision(kind="note"),
    ):
        if typed := _text(form, field_name(blank.kind, blank.key)):
            yield _filled(blank, typed)
    if "seen" in form:
        yield Decision(kind="seen")


def undo_for_group(sheet: Sheet, form: Form, by: str | None) -> Saved:
    sheet.book.markbook.undo(_numbers(form), None, by)
    return Saved()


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
