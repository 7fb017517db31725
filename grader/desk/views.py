"""The desk's addresses. A form is answered with the page that it is on, as that now stands."""

from collections.abc import Callable, Collection, Sequence
from http import HTTPStatus
from itertools import islice
from typing import Any, TypeVar

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.desk.books import Sheet
from grader.desk.desk import Desk
from grader.desk.evidence import evidence
from grader.desk.files import shown_files
from grader.desk.forms import Saved, save_for_group, save_for_pair, save_for_student, undo_for_group
from grader.desk.groups import StudentGroup
from grader.desk.markers import means
from grader.desk.pages import Page, page_of
from grader.desk.pairs import is_about_a_sample
from grader.desk.seat import CARRIED, Seat
from grader.desk.tags import tag
from grader.desk.term import StudentTerm
from grader.errors import InputError
from grader.marks.validation import OvertakenError
from grader.model.results import StudentResult
from grader.reasons import Words
from grader.reports.pages import student_page
from grader.text import folded

T = TypeVar("T")

_QUEUE_ROWS, _ROWS, _MOST_SUGGESTED = 50, 20, 8
# The student's page brings its own policy, which allows its style sheet and no script.
_PREVIEW_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

views = Blueprint("desk", __name__)


@views.url_defaults
def _keep_the_seat(endpoint: str, values: dict[str, Any]) -> None:
    for name, value in request.args.items():
        if name in CARRIED:
            values.setdefault(name, value)


@views.before_request
def _require_the_assignment() -> None:
    if only := request.args.get("only"):
        _sheet(only)


@views.get("/")
def queue() -> ResponseReturnValue:
    seat, words = _seat(), request.args.get("q", "").strip()
    show = "found" if words else request.args.get("show", "waiting")
    if words:
        entries = seat.queue.search(words)
    else:
        entries = getattr(seat.share, show if show in ("done", "everyone") else "waiting")
    return _render("queue.html", seat, show=show, page=_page(entries, _QUEUE_ROWS))


@views.get("/next")
def next_student() -> ResponseReturnValue:
    seat = _seat()
    if (entry := next(seat.share.after(_place()), None)) is None:
        return redirect(url_for(".queue"))
    return redirect(url_for(".student", book=entry.sheet.book.key, key=seat.names.key(entry.student.id)))


@views.get("/next-copy")
def next_copy() -> ResponseReturnValue:
    """The next likely copy, side by side, apart from the one just seen. With none left, the next student."""
    seat = _seat()
    for entry in seat.share.after(_place()):
        book, key = entry.sheet.book.key, seat.names.key(entry.student.id)
        if f"{book}/{key}" != request.args.get("besides") and entry.sheet.open_suspicions(entry.student):
            return redirect(url_for(".closest", book=book, key=key))
    return next_student()


@views.route("/in/<book>/students/<key>", methods=["GET", "POST"])
def student(book: str, key: str) -> ResponseReturnValue:
    def save(seat: Seat) -> Saved:
        sheet = _sheet(book)
        return save_for_student(sheet, _student(sheet, key), request.form, seat)

    def show(seat: Seat, **outcome: object) -> str:
        sheet = _sheet(book)
        student, work = _student(sheet, key), sheet.book.work
        standing, kept = sheet.decisions_on(student), work.files(str(student.content_id))
        opened = tuple(request.args.getlist("file"))
        files = kept and shown_files(student, kept, standing, opened, _in_work(seat, student))
        placed = [each for file in files or () for line in file.comments.values() for each in line]
        return _render(
            "student.html",
            seat,
            sheet=sheet,
            student=student,
            standing=standing,
            graded=(graded := sheet.for_staff(student)),
            evidence=seat.names.in_work(evidence(graded), student),
            files=files,
            opened=opened,
            placed=placed,
            **outcome,
        )

    return _with_form(save, show)


@views.get("/in/<book>/students/<key>/feedback")
def feedback(book: str, key: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    with sheet.readers().reading(_student(sheet, key)) as [theirs]:
        shown = _seat().names.in_feedback(sheet, sheet.index.classmates.hidden_from(theirs))
        return student_page(shown, sheet.name), {"Content-Security-Policy": _PREVIEW_POLICY}


@views.get("/in/<book>/students/<key>/term")
def term(book: str, key: str) -> ResponseReturnValue:
    student = _student(_sheet(book), key)
    return _render("term.html", _seat(), student=student, term=StudentTerm(_desk().whole_term, student.id))


@views.get("/markers")
def markers() -> ResponseReturnValue:
    seat = _seat()
    return _render("markers.html", seat, means={sheet: [*means(sheet)] for sheet in seat.queue.sheets})


@views.route("/groups", methods=["GET", "POST"])
def groups() -> ResponseReturnValue:
    return _with_form(
        lambda seat: undo_for_group(_sheet(request.form["book"]), request.form, seat),
        lambda seat, **outcome: _render("groups.html", seat, page=_page(seat.queue.groups), **outcome),
    )


@views.route("/in/<book>/groups/<key>", methods=["GET", "POST"])
def group(book: str, key: str) -> ResponseReturnValue:
    def save(seat: Seat) -> Saved:
        sheet = _sheet(book)
        if "undo" in request.form:
            return undo_for_group(sheet, request.form, seat)
        group = _group(sheet, key)
        return save_for_group(sheet, group, _page(group.members).items, request.form, seat)

    def show(seat: Seat, **outcome: object) -> str:
        sheet = _sheet(book)
        group = _group(sheet, key)
        first = group.members[0]
        found = [each for each in evidence(sheet.for_staff(first)) if each.check.id == group.check]
        examples = seat.names.in_work(found, first)
        page = _page(group.members)
        return _render("group.html", seat, sheet=sheet, group=group, page=page, examples=examples, **outcome)

    return _with_form(save, show)


@views.get("/in/<book>/similar")
def similar(book: str) -> ResponseReturnValue:
    sheet, key = _sheet(book), request.args.get("student")
    student, pairs = _student(sheet, key) if key else None, sheet.index.pairs
    ranked = pairs.of(student) if student else pairs.ranked
    return _render("similar.html", _seat(), sheet=sheet, student=student, pairs=pairs, page=_page(ranked))


@views.get("/in/<book>/students/<key>/closest")
def closest(book: str, key: str) -> ResponseReturnValue:
    """Beside whoever, or whatever, the reason names."""
    sheet = _sheet(book)
    student = _student(sheet, key)
    suspicions = sheet.suspicions(student)
    asked = [each for each in suspicions if tag(each) == request.args.get("reason")]
    chosen = next(iter([*asked, *sheet.open_suspicions(student), *suspicions]), "")
    if chosen and is_about_a_sample(suspicions[chosen]):
        return redirect(url_for(".sample", book=book, key=key, reason=tag(chosen)))
    if other := sheet.index.pairs.closest(student, suspicions.get(chosen)):
        return redirect(url_for(".pair", book=book, a=key, b=_seat().names.key(other)))
    return redirect(url_for(".similar", book=book, student=key))


@views.route("/in/<book>/similar/<a>/<b>", methods=["GET", "POST"])
def pair(book: str, a: str, b: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    left, right = (sheet.suspicions(_student(sheet, key)) for key in (a, b))
    return _side_by_side(
        book, (a, b), [key for key in left if key in right and not is_about_a_sample(left[key])]
    )


@views.route("/in/<book>/students/<key>/beside/<reason>", methods=["GET", "POST"])
def sample(book: str, key: str, reason: str) -> ResponseReturnValue:
    sheet = _sheet(book)
    for each, words in sheet.suspicions(_student(sheet, key)).items():
        if tag(each) == reason:
            return _side_by_side(book, [key], [each], words)
    return abort(HTTPStatus.NOT_FOUND, "This work is no longer listed as a copy of that program.")


def _side_by_side(
    book: str, keys: Sequence[str], reasons: Collection[str], about_sample: Words | None = None
) -> ResponseReturnValue:
    """Two students, or one and a sample. `reasons` are the keys of those that this page can settle."""

    def save(seat: Seat) -> Saved:
        sheet = _sheet(book)
        return save_for_pair(sheet, [_student(sheet, key) for key in keys], request.form, seat)

    def show(seat: Seat, **outcome: object) -> str:
        sheet = _sheet(book)
        pairs, students = sheet.index.pairs, [_student(sheet, key) for key in keys]
        left = pairs.programs.get(students[0].id)
        right = pairs.sample(about_sample) if about_sample else pairs.programs.get(students[1].id)
        if not (left and right):
            abort(HTTPStatus.NOT_FOUND, "One of these two programs is no longer at hand. Grade again.")
        masked = _in_work(seat, *students)
        sides = pairs.side(left, right, masked), pairs.side(right, left, masked)
        return _render(
            "pair.html", seat, sheet=sheet, students=students, sides=sides, reasons=reasons, **outcome
        )

    return _with_form(save, show)


@views.get("/comments")
def comments() -> ResponseReturnValue:
    seat, words = _seat(), folded(request.args.get("q", "")).split()
    found = (
        {"text": seat.names.masked(text), "uses": uses}
        for plain, text, uses in seat.course.comments
        if all(word in plain for word in words)
    )
    return list(islice(found, _MOST_SUGGESTED))


def _with_form(save: Callable[[Seat], Saved], show: Callable[..., str]) -> ResponseReturnValue:
    """A seat keeps the queue that it first saw, so the page is shown from a new one."""
    if request.method != "POST":
        return show(_seat())
    try:
        saved = save(_seat())
    except InputError as error:
        status = HTTPStatus.CONFLICT if isinstance(error, OvertakenError) else HTTPStatus.BAD_REQUEST
        return show(_seat(), refusal=str(error)), status
    _desk().report_soon()
    return show(_seat(), saved=saved)


def _render(template: str, seat: Seat, **values: object) -> str:
    usual = {"desk": seat.desk, "seat": seat, "names": seat.names, "queue": seat.queue, "share": seat.share}
    return render_template(template, **(usual | {"saved": Saved(), "refusal": "", "side": ""} | values))


def _in_work(seat: Seat, *authors: StudentResult) -> Callable[[str], str]:
    return lambda text: seat.names.in_work(text, *authors)


def _desk() -> Desk:
    desk: Desk = current_app.config["DESK"]
    return desk


def _seat() -> Seat:
    return Seat(_desk(), request.args)


def _place() -> tuple[int, ...]:
    return tuple(request.args.getlist("after", type=int))


def _page(items: Sequence[T], size: int | None = None) -> Page[T]:
    return page_of(items, request.args.get("page", 1, int), size or _ROWS)


def _sheet(key: str) -> Sheet:
    book = _desk().books.get(key)
    return book.sheet() if book else abort(HTTPStatus.NOT_FOUND, "This desk has no such assignment.")


def _student(sheet: Sheet, key: str) -> StudentResult:
    student = sheet.marks.results.everyone.get(_seat().names.id_at(key, sheet.index) or "")
    return student or abort(HTTPStatus.NOT_FOUND, "That student is not in the results now.")


def _group(sheet: Sheet, key: str) -> StudentGroup:
    group = sheet.index.groups.by_key.get(key)
    return group or abort(HTTPStatus.NOT_FOUND, "The class has been graded again, and that group is gone.")
