"""How the cost of the review desk's pages, and of saving, grows when the class is ten times as large.

python benchmarks/desk.py [--students 100] [--assignments 5]
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median

from costs import grade_class
from sample_class import make_class

from grader.classroom.records import read_records, save_decisions, save_register
from grader.course.term import make_term
from grader.desk.app import create_app
from grader.desk.desk import Desk
from grader.desk.forms import field_name
from grader.markbook.book import Markbook
from grader.marks.review import assess_class
from grader.model.decisions import Decision, Decisions, stamp
from grader.model.register import RubricItem
from grader.words import class_results

FACTOR, MOST_GROWTH = 10, 2
PAGE_ROUNDS, WRITING_ROUNDS = 41, 5


def prepare(graded: Path, out: Path, copies: int) -> None:
    """Each student `copies` times over, with a rubric. Every other one has its points and two comments."""
    register = read_records(graded).register
    students = [
        replace(each, id=f"{each.id}-{copy}", name=f"Sample {each.id}-{copy}", repo=f"{each.repo}-{copy}")
        for copy in range(copies)
        for each in register.students
    ]
    log = Decisions(register.assignment)
    for student in students[1::2]:
        about = {"student": student.id, "commit": student.submissions[0].work}
        program = student.submissions[0].findings.program
        log.add([Decision(kind="rubric", key="style", points=7, **about)], stamp())
        log.add([Decision(kind="comment", text=f"Written for {student.id} alone.", **about)], stamp())
        log.add([Decision(kind="comment", text="Name it.", file=program, line=1, **about)], stamp())
    shutil.copytree(graded / ".cache", out / ".cache")
    register = replace(register, students=tuple(students), rubric=(RubricItem("style", 10),))
    save_register(register, out)
    save_decisions(log, out)
    (out / "results.json").write_text(class_results(assess_class(register, log)).to_json(), "utf-8")
    Markbook(out).refresh()


class Marker:
    def __init__(self, prepared: Path, assignments: int) -> None:
        """At a course of that many copies of one marked assignment."""
        tables = {f"hw{number}": {"assignment": "maze"} for number in range(1, assignments + 1)}
        term = make_term({"assignments": tables}, {"out": prepared.with_suffix(".course")})
        for settings in term.chosen:
            shutil.copytree(prepared, settings.out)
        self.out, self.desk = term.chosen[0].out, Desk(term, "sample")
        self.desk.report_soon = lambda: None  # the reports are timed by themselves
        self.client = create_app(self.desk, "token").test_client()
        self.group = self.desk.queue("hw1").groups[0][1]
        self.student, self.points = self.desk.queue().everyone[2].student, count()
        self.screen = f"/in/hw1/students/{self.student.id}"

    def ask(self, path: str, form: dict | None = None, **query: str) -> None:
        method, query = "POST" if form else "GET", query | {"token": "token"}
        reply = self.client.open(path, method=method, data=form, query_string=query)
        if reply.status_code != 200:
            sys.exit(f"{path} gave {reply.status}")

    def save(self) -> None:
        seen = {"latest": self.desk.sheets()[0].latest, "work": self.student.work}
        self.ask(
            self.screen, seen | {"field": field_name("rubric", "style"), "value": next(self.points) % 10}
        )

    def be_graded_again(self) -> None:
        for name in ("findings.json", "results.json"):
            (self.out / name).touch()

    def be_overtaken(self) -> None:
        Markbook(self.out).record([self.student.id], [Decision(kind="note", text="From elsewhere.")])


Step = Callable[[Marker], object]


def nothing(marker: Marker) -> None:
    pass


# What is timed, and what comes before it.
PAGES: dict[str, tuple[Step, Step]] = {
    "The queue": (lambda marker: marker.ask("/"), nothing),
    "The queue, searched": (lambda marker: marker.ask("/", q="sample"), nothing),
    "The queue, with names hidden": (lambda marker: marker.ask("/", names="hidden"), nothing),
    "A student": (lambda marker: marker.ask(marker.screen), nothing),
    "A student, just after a save": (lambda marker: marker.ask(marker.screen), Marker.save),
    "The groups": (lambda marker: marker.ask("/groups"), nothing),
    "A group": (lambda marker: marker.ask(f"/in/hw1/groups/{marker.group.key}"), nothing),
    "Similar pairs": (lambda marker: marker.ask("/in/hw1/similar"), nothing),
}
WRITING: dict[str, tuple[Step, Step]] = {
    "Saving a field": (Marker.save, nothing),
    "The reports after that": (lambda marker: marker.desk.report(), Marker.save),
    "The first page after another desk's decision": (lambda marker: marker.ask("/"), Marker.be_overtaken),
    "The first page after a run": (lambda marker: marker.ask("/"), Marker.be_graded_again),
    "Similar pairs, the first time": (
        lambda marker: marker.ask("/in/hw1/similar"),
        lambda marker: (marker.be_graded_again(), marker.ask("/")),
    ),
}


def compare(markers: list[Marker], name: str, step: Step, before: Step, rounds: int) -> float:
    """The two classes take turns, since a shared machine's speed drifts."""
    times: list[list[float]] = [[] for _ in markers]
    for _ in range(rounds):
        for marker, taken in zip(markers, times, strict=True):
            before(marker)
            started = time.process_time()
            step(marker)
            taken.append(1000 * (time.process_time() - started))
    small, large = map(median, times)
    print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.2f} |")
    return large / small


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--assignments", type=int, default=5)
    options = parser.parse_args()
    students = options.students
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_class(folder, students, mixed=True)
        grade_class(folder, "graded", "--examples", "0")
        for copies in (1, FACTOR):
            prepare(folder / "graded", folder / f"times-{copies}", copies)
        markers = [Marker(folder / f"times-{copies}", options.assignments) for copies in (1, FACTOR)]
        print(f"| CPU ms | {students} students | {FACTOR * students} students | Growth |")
        growth = max(compare(markers, name, *steps, PAGE_ROUNDS) for name, steps in PAGES.items())
        for name, steps in WRITING.items():
            compare(markers, name, *steps, WRITING_ROUNDS)
    print(f"Growth of a page (at most {MOST_GROWTH}): {growth:.2f}")
    sys.exit(growth > MOST_GROWTH)


if __name__ == "__main__":
    main()
