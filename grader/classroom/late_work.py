"""Which counts when a student has both a commit on time and a late one.

The better final mark does. That depends on what staff decide, so a result keeps the other commit as its
`rival`, and the two are compared again with each decision.
"""

from collections.abc import Sequence
from dataclasses import replace

from grader import marks
from grader.course.decisions import Decision, standing_of, work_of
from grader.results import Rival, RubricItem, StudentResult, mark

# These are about the student. The other fields are about one commit.
_PERSONAL = ("id", "name", "repo", "team", "teammates", "own_settings", "provisional", "former_ids")


def joined(on_time: StudentResult, late: StudentResult) -> StudentResult:
    # With one of the two marks unknown, the better one is unknown too.
    for result in (late, on_time):
        if marks.bounds(result) is None:
            return result
    # A commit without a program must not win by the rubric's points for the other.
    for empty, other in ((late, on_time), (on_time, late)):
        if empty.status == "no-submission":
            return other
    return counted(replace(on_time, rival=Rival(late, True, on_time.review)), (), ())


def attempts(student: StudentResult) -> list[StudentResult]:
    """Each commit's result before any decision. The one that counts comes first."""
    own = marks.without_decisions(student)
    if own.rival is None:
        return [own]
    other = own.rival.result
    personal = {name: getattr(own, name) for name in _PERSONAL}
    shared = tuple(reason for reason in own.review if reason not in own.rival.replaces)
    left = Rival(replace(own, review=own.rival.replaces, rival=None), not own.rival.is_late, other.review)
    return [own, replace(other, **personal, review=other.review + shared, rival=left)]


def counted(
    student: StudentResult, in_force: Sequence[Decision], rubric: Sequence[RubricItem]
) -> StudentResult:
    """With its decisions. While points wait for a person, it is the commit that can earn more."""
    results = [
        marks.with_decisions(each, _standing_for(each, in_force), rubric) for each in attempts(student)
    ]
    # A tie goes to the earlier commit.
    best, *rest = sorted(results, key=lambda each: (-_most(each), not (each.rival and each.rival.is_late)))
    if best.rival is None:
        return best
    return replace(best, rival=replace(best.rival, could_earn=mark(_most(rest[0]) * best.max_score)))


def _most(result: StudentResult) -> float:
    return (marks.bounds(result) or (0, 0))[1]


def _standing_for(result: StudentResult, in_force: Sequence[Decision]) -> list[Decision]:
    """A check's points are for the commit that was looked at. The rubric's also serve one that has none."""
    if result.rival is None:
        return standing_of(in_force)
    other = work_of(result.rival.result)
    lent = [each for each in in_force if each.commit == other and each.kind == "rubric"]
    own = [each for each in in_force if each.commit != other or each.kind not in ("check", "rubric")]
    return standing_of([*lent, *own])
