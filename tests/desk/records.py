"""Classes made from records, so that nothing has to be graded."""

from grader.classroom.records import save_register
from grader.markbook.marks import Marks
from grader.model.decisions import Decision, Decisions
from grader.model.findings import Finding, Findings
from grader.model.register import Register, RubricItem, Scheme, Submission
from grader.reports.output_folder import write_reports
from tests.desk.course import OpenDesk

WORK = Submission(Findings((Finding("t", "", "pass", 1),)), Scheme({"t": 10}), "c0ffee0")


def class_of(entries, markers=(), marked=()):
    """Each waits for the rubric, unless they are among the `marked`."""
    log = Decisions("hw", markers=dict(markers))
    log.add([Decision(kind="rubric", key="style", points=1, student=id) for id in marked], None)
    return Marks.of(Register("hw", "", students=tuple(entries), rubric=(RubricItem("style", 10),)), log)


def open_desk(marks, folder, monkeypatch):
    write_reports(marks.results, folder / "grades")
    save_register(marks.register, folder / "grades")
    monkeypatch.chdir(folder)
    desk = OpenDesk(folder)
    monkeypatch.setattr(desk.desk, "report_soon", lambda: None)
    return desk
