"""Pointing out programs that are like one another, or the same as a sample or the reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.code import CodeCache, Lexed, lexed, starter_code, unread_files
from grader.classroom.similarity import Comparison
from grader.judge.plan import Plan
from grader.judge.verifying import Sample, find_samples
from grader.repos.folder import read_folder
from grader.results import StudentResult
from grader.text import one_line
from grader.tree import Tree

# The reasons hold no score, so that one which staff have seen stays the same when the class changes.
_SAME = "The same program, apart from comments and names, "
_ALIKE = "Far more alike than is usual in this class: "
_NOT_COMPARED = "Too large or too slow to read, so not compared with other programs: "
WHERE_TO_COMPARE = " `grade similar` shows them side by side."
_MOST_NAMED = 12
_FEWEST_RUNS = 60  # with less of their own, two can write the same without having met


def is_about_copying(reason: str) -> bool:
    return reason.startswith((_SAME, _ALIKE, _NOT_COMPARED))


def not_compared(paths: Sequence[str]) -> str:
    return f"{_NOT_COMPARED}{_named([one_line(path) for path in paths])}."


@dataclass(frozen=True)
class Copies:
    plan: Plan
    roster_folder: Path
    authors: Mapping[str, str]
    starter: Tree
    cache: CodeCache

    def noted(self, students: Sequence[StudentResult]) -> list[StudentResult]:
        """With their fingerprints too. The class is compared again only if someone's work has changed."""
        found = ((each.id, self.cache.program_of(each, self.plan.assignment)) for each in students)
        programs = {id: program for id, program in found if program}
        students = [
            replace(each, fingerprint=programs[each.id].fingerprint) if each.id in programs else each
            for each in students
        ]
        published = self._as_published(students)
        work = [(each.id, each.content_id, each.program, each.fingerprint) for each in students]
        key = work, list(programs), self.authors, self.starter.digest(), published
        reasons = self.cache.remembered(
            key, dict[str, list[str]], lambda: self._reasons(students, programs, published)
        )
        # What was found against a program that is no longer in the cache cannot be found again, so it stays.
        standing = {
            why for each in students if each.program and each.id not in programs for why in each.review
        }

        def noted(student: StudentResult) -> StudentResult:
            kept = [reason for reason in student.review if reason in standing or not is_about_copying(reason)]
            return replace(student, review=tuple(dict.fromkeys([*kept, *reasons.get(student.id, ())])))

        return list(map(noted, students))

    def _reasons(
        self, students: Sequence[StudentResult], programs: Mapping[str, Lexed], published: Mapping[str, str]
    ) -> dict[str, list[str]]:
        assignment = self.plan.assignment
        given = starter_code(self.starter, assignment)
        comparison = Comparison(((id, each.code) for id, each in programs.items()), self.authors, given)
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
            *((id, not_compared(paths)) for id, paths in unread_files(programs, self.starter).items()),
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


def _named(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
