"""Pointing out programs that are like one another, or the same as a sample or the reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.code import CodeCache, lexed, starter_code
from grader.classroom.similarity import Comparison
from grader.judge.plan import Plan
from grader.judge.verifying import Sample, find_samples
from grader.repos.folder import read_folder
from grader.results import StudentResult
from grader.tree import Tree

# The reasons hold no score, so that one which staff have seen stays the same when the class changes.
_SAME = "The same program, apart from comments and names, "
_ALIKE = "Far more alike than is usual in this class: "
WHERE_TO_COMPARE = " `grade similar` shows them side by side."
_MOST_NAMED = 12
_FEWEST_RUNS = 60  # with less of their own, two can write the same without having met


def is_about_copying(reason: str) -> bool:
    return reason.startswith((_SAME, _ALIKE))


@dataclass(frozen=True)
class Copies:
    plan: Plan
    roster_folder: Path
    authors: Mapping[str, str]
    starter: Tree
    cache: CodeCache

    def noted(self, students: Sequence[StudentResult]) -> list[StudentResult]:
        """The class is compared again only if someone's work has changed."""
        published = self._as_published(students)
        work = [(each.id, each.content_id, each.program, each.fingerprint) for each in students]
        at_hand = [id for id, _ in self.cache.programs(students)]
        key = work, at_hand, self.authors, self.starter.digest(), published
        reasons = self.cache.remembered(key, dict[str, list[str]], lambda: self._reasons(students, published))

        def noted(student: StudentResult) -> StudentResult:
            others = [reason for reason in student.review if not is_about_copying(reason)]
            return replace(student, review=(*others, *reasons.get(student.id, ())))

        return list(map(noted, students))

    def _reasons(
        self, students: Sequence[StudentResult], published: Mapping[str, str]
    ) -> dict[str, list[str]]:
        assignment = self.plan.assignment
        given = starter_code(self.starter, assignment)
        comparison = Comparison(self.cache.programs(students), self.authors, given)
        starter = lexed(self.starter, assignment).fingerprint
        begun = [each for each in students if each.fingerprint not in (None, starter)]
        short = {id for id, size in comparison.sizes().items() if size < _FEWEST_RUNS}
        substantial = [each for each in begun if each.id not in short]
        copied = [each.id for each in (substantial if starter else begun) if each.id in published]
        reasons = defaultdict(list)
        for id, reason in (
            *_the_same(substantial, comparison),
            *((id, f"{_SAME}as {published[id]}.") for id in copied),
            *_alike(students, comparison),
        ):
            reasons[id].append(reason)
        return reasons

    def _as_published(self, students: Sequence[StudentResult]) -> dict[str, str]:
        """By id, the reference or the sample that has their fingerprint."""
        if not any(each.fingerprint for each in students):
            return {}
        assignment, source = self.plan.assignment, self.plan.source
        trees = {"the reference": assignment.reference()}
        trees |= {
            f"the sample {each.name}": read_folder(each.folder) for each in find_samples(source.samples)
        }
        trees |= {f"the sample {each.name}": each.tree for each in source.filed()}
        fingerprints = self.cache.remembered(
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
            if names and not (f"the sample {Sample(folder).name}" in names and folder.is_dir()):
                found[student.id] = names[0]
        return found


def _the_same(students: Sequence[StudentResult], comparison: Comparison) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for student in students:
        groups[student.fingerprint].append(student.id)
    for group in groups.values():
        if len({comparison.authors[id] for id in group}) > 1:
            yield from ((id, f"{_SAME}was handed in by {_named(group)}.") for id in group)


def _alike(students: Sequence[StudentResult], comparison: Comparison) -> Iterator[tuple[str, str]]:
    """Pairs that have a student in common make one group, so that reports list it once."""
    if not (pairs := comparison.standing_out()):
        return
    import networkx  # slow to import

    fingerprints = {student.id: student.fingerprint or student.id for student in students}
    graph: networkx.Graph[str] = networkx.Graph([(pair.a, pair.b) for pair in pairs])
    for group in networkx.connected_components(graph):
        if len({fingerprints[id] for id in group}) > 1:  # or they are listed as the same
            reason = f"{_ALIKE}{_named(sorted(group))}.{WHERE_TO_COMPARE}"
            yield from ((id, reason) for id in group)


def _named(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more
