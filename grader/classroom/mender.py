"""Searching for fixes in a class: on the pool, never twice, and with what worked for classmates first."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Lock

from grader.api import Case, Tree
from grader.classroom.kept_fixes import KeptFixes, KeptSearch, Searched, searched_in
from grader.model.findings import Findings
from grader.model.register import Submission
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.reasons import Reason
from grader.search.fixes.brief import Brief, Mended, could_gain

FOR_NEAR_MISSES = Brief(may_guess=False)


def is_near_miss(submission: Submission) -> bool:
    return bool(submission.findings.review) and could_gain(submission) and not submission.findings.has_hung


class Mender:
    """Many threads may use one."""

    def __init__(self, plan: Plan, pool: Pool, brief: Brief) -> None:
        """`plan` is the class's."""
        self._plan, self._pool, self._brief, self._kept = plan, pool, brief, KeptFixes(plan.settings.out)
        self._fresh: tuple[Case, ...] | None = None
        self._worked: Counter[Reason] = Counter()
        self._drawing, self._counting = Lock(), Lock()
        self._turns: dict[Searched, Lock] = {}

    def fix_for(self, plan: Plan, submission: Submission, tree: Callable[[], Tree]) -> Mended | None:
        """`plan` is the student's own."""
        searched = searched_in(submission)
        assert searched
        with self._turns.setdefault(searched, Lock()):  # students with the same files get the same fix
            kept = self._kept.get(searched)
            found = kept.found if kept else None
            if not (kept and kept.answers(self._brief)):
                new = self._search(plan, tree(), submission.findings)
                found = max(filter(None, [found, new]), key=lambda each: each.gain, default=None)
                self._kept.put(searched, KeptSearch(self._brief.seconds, self._brief.may_guess, found))
        with self._counting:
            self._worked.update(set(found.fix.slips) if found else ())
        return found

    def for_near_miss(self, plan: Plan, submission: Submission, tree: Callable[[], Tree]) -> None:
        """After a roster run, which an error here must not fail. `grade fixes` tells of it."""
        with suppress(Exception):
            self.fix_for(plan, submission, tree)

    def _search(self, plan: Plan, tree: Tree, findings: Findings) -> Mended | None:
        from grader.search.fixes import mending, proof  # slow to import, and most runs need no search

        with self._drawing:
            if self._fresh is None:
                self._fresh = self._pool.call(proof.fresh_cases, self._plan)
        own = {case.input for case in plan.cases}
        fresh = [case for case in self._fresh if case.input not in own]
        with self._counting:
            brief = replace(self._brief, fresh=fresh, worked=dict(self._worked))
        return self._pool.call(mending.mend, plan, tree, findings, brief)
