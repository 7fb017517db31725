"""Pointing out programs that are the same as one another, as a sample or as the reference."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.api import Assignment, Program
from grader.judge.fingerprint import fingerprint
from grader.judge.plan import Plan
from grader.judge.verifying import Sample, find_samples
from grader.repos.folder import read_folder
from grader.results import StudentResult
from grader.toolchains.finding import find_program
from grader.tree import Tree

_OPENING = "The same program, apart from comments and names, "
_MOST_NAMED = 12


def with_copies_noted(
    students: Sequence[StudentResult], plan: Plan, roster_folder: Path, authors: Mapping[str, str]
) -> list[StudentResult]:
    """Students with the same entry in `authors` work together, so theirs are no copies of each other."""
    assignment = plan.assignment
    published: dict[str | None, list[str]] = defaultdict(list)
    published[_fingerprint(assignment, assignment.reference())].append("the reference")
    for sample in find_samples(plan.source.samples):
        published[_fingerprint(assignment, read_folder(sample.folder))].append(f"the sample {sample.name}")
    for filed in plan.source.filed():
        published[_fingerprint(assignment, filed.tree)].append(f"the sample {filed.name}")
    groups = defaultdict(list)
    for student in students:
        groups[student.fingerprint].append(student.id)
    copied = {key for key, group in groups.items() if len({authors[each] for each in group}) > 1}

    def noted(student: StudentResult) -> StudentResult:
        review = [reason for reason in student.review if not reason.startswith(_OPENING)]
        if student.fingerprint is not None:
            group, sources = groups[student.fingerprint], published[student.fingerprint]
            if student.fingerprint in copied:
                more = f" and {len(group) - _MOST_NAMED:,} more" if len(group) > _MOST_NAMED else ""
                review.append(f"{_OPENING}was handed in by {', '.join(group[:_MOST_NAMED])}{more}.")
            folder = roster_folder / student.repo
            is_the_sample = f"the sample {Sample(folder).name}" in sources and folder.is_dir()
            if sources and not is_the_sample:
                review.append(f"{_OPENING}as {sources[0]}.")
        return replace(student, review=tuple(review))

    return list(map(noted, students))


def _fingerprint(assignment: Assignment, tree: Tree) -> str | None:
    program = find_program(assignment, tree)
    return fingerprint(tree, program) if isinstance(program, Program) else None
