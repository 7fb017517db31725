"""`grade fixes` for a class: whose work is searched, and what came of each search."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, partial

from grader.classroom.class_search import plans_by_student
from grader.classroom.commits import CountedWork
from grader.classroom.kept_fixes import KeptFixes, searched_in
from grader.classroom.mender import Mender
from grader.classroom.teams import Team
from grader.classroom.threads import for_each
from grader.judge.submission import judge_submission, our_fault
from grader.model.register import Identities, Register, Submission
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.repos.address import redact
from grader.search.fixes.brief import Brief, Mended, could_gain


@dataclass(frozen=True)
class TeamSearch:
    ids: list[str]
    submission: Submission | None = None  # None if there was nothing to search
    found: Mended | None = None
    is_ungraded: bool = False  # the marks are for other work, or by another assignment or other options
    trouble: str = ""


class ClassFixes:
    def __init__(self, plan: Plan, work: CountedWork, register: Register, only: Collection[str]) -> None:
        self._plan, self._work, self._register = plan, work, register
        self._own_plans, self._identity = plans_by_student(plan, work), plan.identity()
        self.teams = [
            team for team in work.teams if not only or any(each.id in only for each in team.members)
        ]
        self.done: list[TeamSearch] = []

    def run(self, pool: Pool, seconds: float, on_done: Callable[[], None]) -> None:
        """Fills in `done` as it goes. Each search is kept as it ends, so Ctrl-C loses none."""

        def note(search: TeamSearch) -> None:
            self.done.append(search)
            on_done()

        search = partial(self._search, pool, Mender(self._plan, pool, Brief(seconds)))
        for_each(self.teams, search, note, pool.size + 1, pool.close)
        graded = (each for entry in self._register.everyone.values() for each in entry.submissions)
        current = [*graded, *(each.submission for each in self.done if each.submission)]
        KeptFixes(self._plan.settings.out).drop_all_but([*filter(None, map(searched_in, current))])

    def _search(self, pool: Pool, mender: Mender, team: Team) -> TeamSearch:
        ids, tree = [member.id for member in team.members], cache(partial(self._work.tree_of, team))
        plan = self._own_plans.get(ids[0], self._plan)
        identity = self._identity if plan is self._plan else plan.identity()
        if (result := self._work.result_of(team)) is None:
            return TeamSearch(ids)
        graded = submission = self._register.everyone[result.id].submission(result.commit)
        try:
            # A folder can change at any time. A commit is the one that was graded.
            content = graded.content_id if graded.commit else tree().digest()
            if searched_in(graded) != (content, identity):
                findings = pool.call(judge_submission, plan, tree())
                submission = Submission(
                    findings, plan.scheme, None, content, graded_by=Identities("", identity)
                )
            if not could_gain(submission):
                return TeamSearch(ids)
            found = mender.fix_for(plan, submission, tree)
        except Exception as error:  # the rest of the class is still searched
            fault = our_fault(error, redact).obstacle
            return TeamSearch(ids, trouble=str(fault and fault.reason))
        return TeamSearch(ids, submission, found, is_ungraded=submission is not graded)
