"""For `grade check`: where a small change would mend the work, without saying what it is."""

import time
from contextlib import suppress
from dataclasses import replace

from grader.api import Tree
from grader.errors import GraderError
from grader.judge.examination import Effort
from grader.judge.submission import inquire
from grader.model.findings import Findings
from grader.model.register import Submission
from grader.plan.plan import Plan
from grader.reasons import Reason, reason
from grader.search.fixes.brief import Brief, could_gain
from grader.search.fixes.mending import mend
from grader.search.fixes.proof import fresh_cases
from grader.text.notebooks import is_notebook, read_notebook

_SECONDS = 10


def where_to_look(plan: Plan, tree: Tree, graded: Findings, chosen: str | None) -> Reason | None:
    """The hidden cases are left out from the start, so not even the lack of a hint tells of them."""
    if not could_gain(Submission(graded, plan.scheme)) or plan.ends_at - time.time() < 3 * _SECONDS:
        return None
    points = {**plan.points, **dict.fromkeys(plan.hidden_checks, 0)}
    plan = replace(plan, cases=tuple(case for case in plan.cases if not case.hidden), points=points)
    findings, mended = inquire(plan, tree, Effort("nothing", seconds=_SECONDS), chosen).findings, None
    if could_gain(Submission(findings, plan.scheme)):
        with suppress(GraderError):  # the mark is known, and must be given
            mended = mend(plan, tree, findings, Brief(_SECONDS, fresh=fresh_cases(plan)), chosen)
    if not (mended and mended.is_full):
        return None
    places = tuple(_place(tree, file, line) for file, line in mended.places)
    return reason("fix.where-to-look", count=mended.fix.edits, places=places)


def _place(tree: Tree, file: str, line: int) -> Reason:
    if not is_notebook(file):
        return reason("fix.place", file=file, line=line)
    cell, line = read_notebook(tree.read(file) or b"").cell_and_line(line)
    return reason("fix.place-in-a-cell", file=file, cell=cell, line=line)
