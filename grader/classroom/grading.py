"""One student's or one team's work to its result."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from grader import marks
from grader.classroom.cache import Cache
from grader.classroom.choosing import Candidate, CommitChooser, Work
from grader.classroom.code import CodeCache
from grader.classroom.kept_work import KeptWork
from grader.classroom.late_work import attempts, joined
from grader.classroom.teams import Team
from grader.judge.plan import Plan
from grader.judge.pool import Pool
from grader.judge.submission import NO_PROGRAM, assess_submission, our_fault, ungraded
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.repos.source import Source
from grader.results import Identities, StudentResult


@dataclass(frozen=True)
class Graded:
    result: StudentResult
    work_is_gone: bool = False  # that which the last run graded


@dataclass(frozen=True)
class TeamGrader:
    plan: Plan
    pool: Pool
    cache: Cache
    chooser: CommitChooser
    code: CodeCache
    identities: Identities
    earlier: Mapping[str, StudentResult]  # by id, the last run's results
    own_settings: Mapping[str, Any] = field(default_factory=dict)

    def grade(self, team: Team) -> list[Graded]:
        """For each member. One team's trouble is their result, and never stops the class."""
        earlier = {each.id: self.earlier[each.id] for each in team.members if each.id in self.earlier}
        try:
            with self.chooser.open(team) as work:
                results = [self._grade_commit(work.source, candidate) for candidate in work.candidates]
                result = self._best(results)
                result = replace(result, review=(*result.review, *work.doubts))
                gone = {id for id, old in earlier.items() if _is_gone(old, result, work)}
        except RepositoryError as error:
            result, gone = ungraded(self.plan, error.status, error.cause, error.message), set(earlier)
        except Exception as error:
            result, gone = our_fault(self.plan, error), set()
            result = replace(result, message=redact(result.message))
        results = team.sharing(replace(result, own_settings=self.own_settings))
        return [Graded(each, each.id in gone) for each in results]

    def _best(self, results: list[StudentResult]) -> StudentResult:
        if not results:
            return ungraded(
                self.plan, "no-submission", "after-deadline", "Every commit was made after the deadline."
            )
        return joined(*results) if results[1:] else results[0]

    def _grade_commit(self, source: Source, candidate: Candidate) -> StudentResult:
        commit = candidate.commit
        tree = cache(partial(source.tree, commit))
        result = self.cache.assessment(
            commit.content_id,
            self.identities.machine,
            self.identities.plan + self.plan.judging_id,
            lambda runs: self.pool.call(assess_submission, self.plan, tree(), runs),
        ).marked(self.plan)
        name = posixpath.basename(self.plan.assignment.program)
        lacks_it = result.cause == NO_PROGRAM or posixpath.basename(result.program or name) != name
        if lacks_it and (place := source.elsewhere(name, commit)):
            found = f"There is a {name} {place}. Only the graded commit counts."
            result = replace(result, review=(*result.review, found))
            if result.cause == NO_PROGRAM:
                result = replace(result, message=f"{result.message} {found}")
            else:
                result = replace(result, notes=(*result.notes, found))
        result = replace(result, commit=commit.id, content_id=commit.content_id, graded_by=self.identities)
        result = KeptWork(self.cache.folder, self.cache.write).keep(result, tree)
        result = self.code.keep(result, tree, self.plan.assignment)
        result = replace(result, notes=(*filter(None, [candidate.note]), *result.notes))
        return marks.with_late_penalty(result, candidate.share_lost)


def _is_gone(old: StudentResult, new: StudentResult, work: Work) -> bool:
    if old.commit:
        return not all(work.grew_from(str(each.commit)) for each in attempts(old))
    # A plain folder has no history, so other files count as new work as long as they hold a program.
    return new.status == "no-submission" and new.content_id != old.content_id
