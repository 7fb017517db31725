"""Pointing out programs that are like one another, or the same as a sample or the reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.api import Assignment, Program
from grader.classroom.similarity import Comparison
from grader.judge.beginning import starter_tree
from grader.judge.fingerprint import fingerprint
from grader.judge.plan import Plan
from grader.judge.verifying import Sample, find_samples
from grader.repos.folder import read_folder
from grader.results import StudentResult
from grader.toolchains.finding import find_program
from grader.tree import Tree

# The reasons hold no score, so that one which staff have seen stays the same when the class changes.
_SAME = "The same program, apart from comments and names, "
_ALIKE = "Far more alike than is usual in this class: "
_MOST_NAMED = 12
_FEWEST_RUNS = 60  # with less of their own, two can write the same without having met


def with_copies_noted(
    students: Sequence[StudentResult], plan: Plan, roster_folder: Path, comparison: Comparison
) -> list[StudentResult]:
    starter = _fingerprint(plan.assignment, starter_tree(plan.settings))
    begun = [each for each in students if each.fingerprint not in (None, starter)]
    short = {id for id, size in comparison.sizes().items() if size < _FEWEST_RUNS}
    substantial = [each for each in begun if each.id not in short]
    reasons = defaultdict(list)
    for id, reason in (
        *_the_same(substantial, comparison),
        *_as_published(substantial if starter else begun, plan, roster_folder),
        *_alike(students, comparison),
    ):
        reasons[id].append(reason)

    def noted(student: StudentResult) -> StudentResult:
        others = [reason for reason in student.review if not reason.startswith((_SAME, _ALIKE))]
        return replace(student, review=(*others, *reasons[student.id]))

    return list(map(noted, students))


def _the_same(students: Sequence[StudentResult], comparison: Comparison) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for student in students:
        groups[student.fingerprint].append(student.id)
    for group in groups.values():
        if len({comparison.authors[id] for id in group}) > 1:
            yield from ((id, f"{_SAME}was handed in by {_named(group)}.") for id in group)


def _as_published(
    students: Sequence[StudentResult], plan: Plan, roster_folder: Path
) -> Iterator[tuple[str, str]]:
    if not students:
        return
    assignment = plan.assignment
    published: dict[str | None, list[str]] = defaultdict(list)
    published[_fingerprint(assignment, assignment.reference())].append("the reference")
    for sample in find_samples(plan.source.samples):
        published[_fingerprint(assignment, read_folder(sample.folder))].append(f"the sample {sample.name}")
    for filed in plan.source.filed():
        published[_fingerprint(assignment, filed.tree)].append(f"the sample {filed.name}")
    for student in students:
        sources, folder = published[student.fingerprint], roster_folder / student.repo
        is_the_sample = f"the sample {Sample(folder).name}" in sources and folder.is_dir()
        if sources and not is_the_sample:
            yield student.id, f"{_SAME}as {sources[0]}."


def _alike(students: Sequence[StudentResult], comparison: Comparison) -> Iterator[tuple[str, str]]:
    """Pairs that have a student in common make one group, so that reports list it once."""
    if not (pairs := comparison.standing_out()):
        return
    import networkx  # slow to import

    fingerprints = {student.id: student.fingerprint or student.id for student in students}
    graph: networkx.Graph[str] = networkx.Graph([(pair.a, pair.b) for pair in pairs])
    for group in networkx.connected_components(graph):
        if len({fingerprints[id] for id in group}) > 1:  # or they are listed as the same
            reason = f"{_ALIKE}{_named(sorted(group))}. `grade similar` shows them side by side."
            yield from ((id, reason) for id in group)


def _named(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more


def _fingerprint(assignment: Assignment, tree: Tree) -> str | None:
    program = find_program(assignment, tree)
    return fingerprint(tree, program) if isinstance(program, Program) else None
