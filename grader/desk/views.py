"""The desk's addresses. A form is answered with the page that it is on, as that now stands."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from itertools import islice
from typing import Any, TypeVar

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.desk.books import Sheet
from grader.desk.desk import Desk
from grader.desk.evidence import evidence
from grader.desk.files import shown_files
from grader.desk.forms import Saved, save_for_group, save_for_student, undo_for_group
from grader.desk.groups import StudentGroup
from grader.desk.pages import Page, page_of
from grader.desk.queue import Queue
from grader.errors import InputError
from grader.marks.validation import OvertakenError
from grader.model.results import StudentResult
from grader.reports.pages import student_page
from grader.text import file_stem

T = TypeVar("T")

_QUEUE_ROWS, _ROWS, _MOST_SUGGESTED = 50, 20, 8
# The student's page brings its own policy, which allows its style sheet and no script.
_PREVIEW_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

views = Blueprint("desk", __name__)


@views.url_defaults
def _keep_to_the_assignment(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("only", request.args.get("only"))


@views.get("/")
def queue() -> ResponseReturnValue:
    queue, words = _queue(), request.args.get("q", "").casefold().split()
    show = "everyone" if words else request.args.get("show", "waiting")
    entries = {"done": queue.done, "everyone": queue.everyone}.get(show, queue.waiting)
    for word in words:
        entries = [each for each in entries if word in each.words]
    return _render("queue.html", show=show, page=_page(entries, _QUEUE_ROWS), course=_desk().queue())


@views.get("/next")
def next_student() -> ResponseReturnValue:
    entry = _queue().after(tuple(request.args.getlist("after", type=int)))
    if entry is None:
        return redirect(url_for(".queue"))
    return redirect(url_for(".student", book=entry.sheet.book.key, key=file_stem(entry.student.id)))


@views.route("/in/<book>/students/<key>", methods=["GET", "POST"])
def student(book: str, key: str) -> ResponseReturnValue:
    def save() -> Saved:
        sheet = _sheet(book)
        return save_for_student(sheet, _student(sheet, key), request.form, _desk().by)

    def show(**outcome: object) -> str:
        sheet = _sheet(book)
        student, work = _student(sheet, key), sheet.book.work
        standing, kept = sheet.decisions_on(student), work.files(str(student.content_id))
        files = kept and shown_files(student, kept, standing, request.args.getlist("file"))
        placed = [each for file in files or () for line in file.comments.values() for each in line]
        return _render(
            "student.html",
            sheet=sheet,
            student=student,
            standing=standing,
            graded=(graded := sheet.for_staff(student)),
            evidence=evidence(graded),
            files=files,
            placed=placed,
            **outcome,
        )

    return _with_form(save, show)


@views.get("/in/<book>/students/<key>/feedback")
def feedback(book: str, key: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    shown = sheet.index.classmates.hidden_from(_student(sheet, key))
    return student_page(shown, sheet.marks.results.assignment), {"Content-Security-Policy": _PREVIEW_POLICY}


@views.route("/groups", methods=["GET", "POST"])
def groups() -> ResponseReturnValue:
    return _with_form(
        lambda: undo_for_group(_sheet(request.form["book"]), request.form, _desk().by),
        lambda **outcome: _render("groups.html", page=_page(_queue().groups), **outcome),
    )


@views.route("/in/<book>/groups/<key>", methods=["GET", "POST"])
def group(book: str, key: str) -> ResponseReturnValue:
    def save() -> Saved:
        sheet = _sheet(book)
        if "undo" in request.form:
            return undo_for_group(sheet, request.form, _desk().by)
        group = _group(sheet, key)
        return save_for_group(sheet, group, _page(group.members).items, request.form, _desk().by)

    def show(**outcome: object) -> str:
        sheet = _sheet(book)
        group = _group(sheet, key)
        examples = [
            each for each in evidence(sheet.for_staff(group.members[0])) if each.check.id == group.check
        ]
        return _render(
            "group.html", sheet=sheet, group=group, page=_page(group.members), examples=examples, **outcome
        )

    return _with_form(save, show)


@views.get("/in/<book>/similar")
def similar(book: str) -> ResponseReturnValue:
    sheet, key = _sheet(book), request.args.get("student")
    student, pairs = _student(sheet, key) if key else None, sheet.index.pairs
    ranked = pairs.of(student) if student else pairs.ranked
    return _render("similar.html", sheet=sheet, student=student, pairs=pairs, page=_page(ranked))


@views.get("/in/<book>/students/<key>/closest")
def closest(book: str, key: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    student = _student(sheet, key)
    for pair in sheet.index.pairs.of(student):
        other = pair.b if pair.a == student.id else pair.a
        return redirect(url_for(".pair", book=book, a=key, b=file_stem(other)))
    return redirect(url_for(".similar", book=book, student=key))


@views.get("/in/<book>/similar/<a>/<b>")
def pair(book: str, a: str, b: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    pairs, students = sheet.index.pairs, (_student(sheet, a), _student(sheet, b))
    if any(each.id not in pairs.programs for each in students):
        abort(HTTPStatus.NOT_FOUND, "The last run kept no program for one of these two.")
    return _render("pair.html", sheet=sheet, pairs=pairs, students=students)


@views.get("/comments")
def comments() -> ResponseReturnValue:
    words = request.args.get("q", "").casefold().split()
    found = (
        {"text": text, "uses": uses}
        for folded, text, uses in _desk().queue().comments
        if all(word in folded for word in words)
    )
    return list(islice(found, _MOST_SUGGESTED))


def _with_form(save: Callable[[], Saved], show: Callable[..., str]) -> ResponseReturnValue:
    if request.method != "POST":
        return show()
    try:
        saved = save()
    except InputError as error:
        is_overtaken = isinstance(error, OvertakenError)
        return show(refusal=str(error)), HTTPStatus.CONFLICT if is_overtaken else HTTPStatus.BAD_REQUEST
    _desk().report_soon()
    return show(saved=saved)


def _render(template: str, **values: object) -> str:
    usual = {"desk": _desk(), "queue": _queue(), "saved": Saved(), "refusal": ""}
    return render_template(template, **(usual | values))


def _desk() -> Desk:
    desk: Desk = current_app.config["DESK"]
    return desk


def _queue() -> Queue:
    only = request.args.get("only")
    return _desk().queue(_sheet(only).book.key if only else None)


def _page(items: Sequence[T], size: int | None = None) -> Page[T]:
    return page_of(items, request.args.get("page", 1, int), size or _ROWS)


def _sheet(key: str) -> Sheet:
    book = _desk().books.get(key)
    return book.sheet() if book else abort(HTTPStatus.NOT_FOUND, "This desk has no such assignment.")


def _student(sheet: Sheet, key: str) -> StudentResult:
    return sheet.student(key) or abort(HTTPStatus.NOT_FOUND, "That student is not in the results now.")


def _group(sheet: Sheet, key: str) -> StudentGroup:
    group = sheet.index.groups.by_key.get(key)
    return group or abort(HTTPStatus.NOT_FOUND, "The class has been graded again, and that group is gone.")
