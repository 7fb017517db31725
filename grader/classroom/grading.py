"""One student's or one team's work to its result."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from grader import marks
from grader.classroom.cache import Cache
from grader.classroom.choosing import Candidate, CommitChooser
from grader.classroom.code import CodeCache
from grader.classroom.kept_work import KeptWork
from grader.classroom.teams import Team
from grader.judge.plan import Plan
from grader.judge.pool import Pool
from grader.judge.submission import NO_PROGRAM, assess_submission, our_fault, ungraded
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.repos.source import Source
from grader.results import StudentResult


@dataclass(frozen=True)
class TeamGrader:
    plan: Plan
    pool: Pool
    cache: Cache
    chooser: CommitChooser
    code: CodeCache
    identities: tuple[str, str]  # of the machine and of the plan, for the cache
    own_settings: Mapping[str, Any] = field(default_factory=dict)

    def grade(self, team: Team) -> list[StudentResult]:
        """A result for each member. One team's trouble is their result, and never stops the class."""
        try:
            with self.chooser.open(team) as work:
                results = [self._grade_commit(work.source, candidate) for candidate in work.candidates]
                result = self._best(results)
                result = replace(result, review=(*result.review, *work.doubts))
        except RepositoryError as error:
            result = ungraded(self.plan, error.status, error.cause, error.message)
        except Exception as error:
            result = our_fault(self.plan, error)
            result = replace(result, message=redact(result.message))
        return team.sharing(replace(result, own_settings=self.own_settings))

    def _best(self, results: list[StudentResult]) -> StudentResult:
        if not results:
            return ungraded(
                self.plan, "no-submission", "after-deadline", "Every commit was made after the deadline."
            )
        return _better(*results) if results[1:] else results[0]

    def _grade_commit(self, source: Source, candidate: Candidate) -> StudentResult:
        commit = candidate.commit
        tree = cache(partial(source.tree, commit))
        result = self.cache.assessment(
            commit.content_id,
            *self.identities,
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
        result = replace(result, commit=commit.id, content_id=commit.content_id)
        result = KeptWork(self.code.folder).keep(result, tree)
        result = self.code.keep(result, tree, self.plan.assignment)
        result = replace(result, notes=(*filter(None, [candidate.note]), *result.notes))
        return marks.with_late_penalty(result, candidate.share_lost)


def _better(on_time: StudentResult, late: StudentResult) -> StudentResult:
    """Where points wait for a person, the one that can earn more."""
    on_time_bounds, late_bounds = marks.bounds(on_time), marks.bounds(late)
    # With one of the two marks unknown, the better one is unknown too.
    if late_bounds is None:
        return late
    if on_time_bounds is None:
        return on_time
    if late_bounds[1] >= on_time_bounds[1]:
        best, least, other, rival = late, late_bounds[0], on_time, on_time_bounds[1]
    else:
        earned = f"at most {late_bounds[1]}" if late.score is None else late.score
        note = f"A late commit would have earned {earned} after the penalty, so this one counts."
        best = replace(on_time, notes=(*on_time.notes, note))
        least, other, rival = on_time_bounds[0], late, late_bounds[1]
    if rival <= least:
        return best
    doubt = f"Commit {str(other.commit)[:7]} can earn up to {rival}. If this one comes to less, give a score."
    return replace(best, review=(*best.review, doubt))
