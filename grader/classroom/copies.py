"""Pointing out programs that are like one another, or the same as a sample or the reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.api import Assignment
from grader.classroom.code import KeptCode, Lexed, lexed, starter_code, unread_files
from grader.formats.source import Source, filed_programs
from grader.model.register import Entry
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.reasons import Reason, Value, reason
from grader.repos.folder import read_folder
from grader.search.claims import Sample, find_samples
from grader.similarity.pairs import SimilarityIndex
from grader.text import one_line

_MOST_NAMED = 12
_FEWEST_RUNS = 60  # of tokens. Two shorter programs can be the same by chance


def not_compared(paths: Sequence[str]) -> Reason:
    return reason("copies.not-compared", paths=_named([one_line(path) for path in paths]))


@dataclass(frozen=True)
class Copies:
    plan: Plan
    roster_folder: Path
    authors: Mapping[str, str]
    starter: Tree
    kept: KeptCode

    def noted(self, entries: Sequence[Entry], students: Sequence[StudentResult]) -> tuple[Entry, ...]:
        """The entries with their fingerprints, and any reasons to suspect copying."""
        found = ((each.id, self.kept.program_of(each, self.plan.assignment)) for each in students)
        programs = {id: program for id, program in found if program}
        students = [
            replace(each, fingerprint=programs[each.id].fingerprint) if each.id in programs else each
            for each in students
        ]
        published = self._as_published(students)
        work = [(each.id, each.content_id, each.program, each.fingerprint) for each in students]
        key = work, list(programs), self.authors, self.starter.digest(), published
        # The class is compared again only if someone's work has changed.
        reasons = self.kept.remembered(
            key, dict[str, list[Reason]], lambda: self._reasons(students, programs, published)
        )
        # A program that the store has dropped cannot be compared again, so the reasons about it stay.
        pairs = list(zip(entries, students, strict=True))
        standing = {
            why
            for entry, each in pairs
            if each.program and each.id not in programs
            for why in entry.about_copying
        }

        def noted(entry: Entry, student: StudentResult) -> Entry:
            kept = [why for why in entry.about_copying if why in standing]
            submissions = tuple(
                replace(each, fingerprint=student.fingerprint) if each.commit == student.commit else each
                for each in entry.submissions
            )
            about_copying = tuple(dict.fromkeys([*kept, *reasons.get(entry.id, ())]))
            return replace(entry, submissions=submissions, about_copying=about_copying)

        return tuple(noted(*pair) for pair in pairs)

    def _reasons(
        self,
        students: Sequence[StudentResult],
        programs: Mapping[str, Lexed],
        published: Mapping[str, Reason],
    ) -> dict[str, list[Reason]]:
        assignment = self.plan.assignment
        given = starter_code(self.starter, assignment)
        index = SimilarityIndex(((id, each.code) for id, each in programs.items()), self.authors, given)
        starter = lexed(self.starter, assignment).fingerprint
        begun = [each for each in students if each.fingerprint not in (None, starter)]
        short = {id for id, size in index.sizes().items() if size < _FEWEST_RUNS}
        substantial = [each for each in begun if each.id not in short]
        copied = [each.id for each in (substantial if starter else begun) if each.id in published]
        reasons = defaultdict(list)
        for id, why in (
            *_the_same(substantial, index),
            *((id, published[id]) for id in copied),
            *_alike(students, index),
            *((id, not_compared(paths)) for id, paths in unread_files(programs, self.starter).items()),
        ):
            reasons[id].append(why)
        return reasons

    def _as_published(self, students: Sequence[StudentResult]) -> dict[str, Reason]:
        """By id, the reference or the sample that has their fingerprint."""
        if not any(each.fingerprint for each in students):
            return {}
        assignment = self.plan.assignment
        trees = published_programs(self.plan.source, assignment)
        fingerprints = self.kept.remembered(
            (assignment.program, [tree.digest() for tree in trees.values()]),
            list[str],
            lambda: [lexed(tree, assignment).fingerprint or "" for tree in trees.values()],
        )
        found = {}
        for student in students:
            names = [
                name for name, its in zip(trees, fingerprints, strict=True) if its == student.fingerprint
            ]
            folder = self.roster_folder / student.repo
            if names and not (_same_as_sample(Sample(folder).name) in names and folder.is_dir()):
                found[student.id] = names[0]
        return found


def published_programs(source: Source, assignment: Assignment) -> dict[Reason, Tree]:
    """The reference and the samples, by the reason that a copy of each is listed with."""
    trees = {reason("copies.same-as-reference"): assignment.reference()}
    trees |= {_same_as_sample(each.name): read_folder(each.folder) for each in find_samples(source.samples)}
    return trees | {_same_as_sample(each.name): each.tree for each in filed_programs(source)}


def _same_as_sample(name: str) -> Reason:
    return reason("copies.same-as-sample", name=name)


def _the_same(students: Sequence[StudentResult], index: SimilarityIndex) -> Iterator[tuple[str, Reason]]:
    groups = defaultdict(list)
    for student in students:
        groups[student.fingerprint].append(student.id)
    for group in groups.values():
        if len({index.authors[id] for id in group}) > 1:
            yield from ((id, reason("copies.same", ids=_named(group))) for id in group)


def _alike(students: Sequence[StudentResult], index: SimilarityIndex) -> Iterator[tuple[str, Reason]]:
    """Pairs that have a student in common make one group, so that reports list it once."""
    if not (pairs := index.standing_out()):
        return
    import networkx  # slow to import

    fingerprints = {student.id: student.fingerprint or student.id for student in students}
    graph: networkx.Graph[str] = networkx.Graph([(pair.a, pair.b) for pair in pairs])
    for group in networkx.connected_components(graph):
        if len({fingerprints[id] for id in group}) > 1:  # or they are listed as the same
            why = reason("copies.alike", ids=_named(sorted(group)))
            yield from ((id, why) for id in group)


def _named(names: Sequence[str]) -> Value:
    if len(names) <= _MOST_NAMED:
        return tuple(names)
    return reason("common.and-more", names=tuple(names[:_MOST_NAMED]), count=len(names) - _MOST_NAMED)
