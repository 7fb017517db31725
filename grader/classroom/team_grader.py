"""One student's or one team's work to its findings."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from grader.classroom.code import KeptCode
from grader.classroom.commits import Candidate, CommitChooser, Work
from grader.classroom.kept_findings import KeptFindings, Keys
from grader.classroom.kept_work import KeptWork
from grader.classroom.teams import Team
from grader.judge.submission import judge_with_kept_runs, our_fault
from grader.model.findings import NO_PROGRAM, Findings
from grader.model.register import Entry, Submission
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.reasons import Words, reason
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.repos.source import Source


@dataclass(frozen=True)
class Graded:
    entry: Entry
    work_is_gone: bool = False  # the work that the last run graded is no longer in the repository


@dataclass(frozen=True)
class TeamGrader:
    plan: Plan
    pool: Pool
    kept: KeptFindings
    chooser: CommitChooser
    code: KeptCode
    keys: Keys
    earlier: Mapping[str, Entry]  # by id, from the last run
    own_settings: Mapping[str, Any] = field(default_factory=dict)

    def grade(self, team: Team) -> list[Graded]:
        """One for each member. Any error becomes this team's findings, so that the class is still graded."""
        try:
            with self.chooser.open(team) as work:
                found = [self._grade_commit(work.source, candidate) for candidate in work.candidates]
                too_late = Findings.stopped_by(
                    "no-submission", "after-deadline", reason("class.all-too-late")
                )
                entries = self._entries(team, *found or [Submission(too_late, self.plan.scheme)])
                return [
                    Graded(replace(each, about_repository=work.doubts), self._is_gone(each, work))
                    for each in entries
                ]
        except RepositoryError as error:
            return self.stopped(team, Findings.stopped_by(error.status, error.cause, error.message))
        except Exception as error:
            return self.stopped(team, our_fault(error, redact))

    def stopped(self, team: Team, findings: Findings) -> list[Graded]:
        entries = self._entries(team, Submission(findings, self.plan.scheme))
        return [Graded(each, work_is_gone=findings.status == "no-submission") for each in entries]

    def tree_of(self, team: Team, submission: Submission) -> Tree:
        """The files that were graded. Raises `KeyError` if a folder has changed since."""
        with self.chooser.open(team) as work:
            commits = {each.commit.content_id: each.commit for each in work.candidates}
            return work.source.tree(commits[str(submission.content_id)])

    def _entries(self, team: Team, *submissions: Submission) -> list[Entry]:
        return [
            Entry(each.id, submissions, each.name, redact(each.repo), own_settings=self.own_settings)
            for each in team.members
        ]

    def _grade_commit(self, source: Source, candidate: Candidate) -> Submission:
        commit = candidate.commit
        tree = cache(partial(source.tree, commit))
        findings = self.kept.findings(
            commit.content_id,
            self.keys,
            lambda runs: self.pool.call(judge_with_kept_runs, self.plan, tree(), runs),
        )
        KeptWork(self.kept.store).keep(commit.content_id, findings.program, tree)
        return Submission(
            findings.without_hidden_cases(),
            self.plan.scheme,
            commit.id,
            commit.content_id,
            candidate.share_lost,
            remarks=(candidate.note,) if candidate.note else (),
            doubts=self._program_elsewhere(source, candidate, findings),
            graded_by=self.keys.graded_by,
            fingerprint=self.code.keep(commit.content_id, findings.program, tree, self.plan.assignment),
        )

    def _program_elsewhere(
        self, source: Source, candidate: Candidate, findings: Findings
    ) -> tuple[Words, ...]:
        name, cause = (
            posixpath.basename(self.plan.assignment.program),
            findings.obstacle and findings.obstacle.cause,
        )
        lacks_it = cause == NO_PROGRAM or posixpath.basename(findings.program or name) != name
        if lacks_it and (place := source.elsewhere(name, candidate.commit)):
            return (reason("class.program-elsewhere", name=name, place=place),)
        return ()

    def _is_gone(self, new: Entry, work: Work) -> bool:
        if (old := self.earlier.get(new.id)) is None:
            return False
        if commits := [each.commit for each in old.submissions if each.commit]:
            return not all(map(work.grew_from, commits))
        # A plain folder has no history, so other files count as new work as long as they hold a program.
        # An upload that a late one has replaced is gone too.
        now, then = new.submissions[0], old.submissions[0]
        has_no_program = now.findings.status == "no-submission" and now.content_id != then.content_id
        is_replaced = now.late_share > then.late_share and now.content_id != then.content_id
        return has_no_program or is_replaced
