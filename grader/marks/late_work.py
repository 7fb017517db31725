"""Which counts when a student has both a commit on time and a late one: that with the better final mark."""

from collections.abc import Sequence

from grader.marks.arithmetic import Mark, mark_of
from grader.model.decisions import Decision, standing_of
from grader.model.register import Entry, RubricItem, Submission


def ranked(entry: Entry, in_force: Sequence[Decision] = (), rubric: Sequence[RubricItem] = ()) -> list[Mark]:
    """The mark that counts, then the other commit's, if there is one."""
    marks = [mark_of(each, standing_for(each, entry, in_force), rubric) for each in entry.submissions]
    return sorted(marks, key=_rank)  # which keeps the earlier commit first in a tie


def _rank(mark: Mark) -> tuple[bool, bool, float]:
    """With one mark unknown, the better is unknown too. While points wait, it is the one that can earn more.

    A commit without a program comes last, or it could win by the points that the rubric gave to the other.
    """
    return mark.is_known, mark.submission.findings.status == "no-submission", -mark.bounds[1]


def standing_for(submission: Submission, entry: Entry, in_force: Sequence[Decision]) -> list[Decision]:
    """A check's points are for the commit that was looked at. The rubric's also serve one that has none."""
    lent, own = _lent_and_own(submission.work, entry, in_force)
    return standing_of([*lent, *own])


def shown_with(work: str, entry: Entry, on_one_subject: Sequence[Decision]) -> list[Decision]:
    """Those that are behind a field on this commit's page."""
    lent, own = _lent_and_own(work or None, entry, on_one_subject)
    return own or lent


def _lent_and_own(
    work: str | None, entry: Entry, in_force: Sequence[Decision]
) -> tuple[list[Decision], list[Decision]]:
    others = [each.work for each in entry.submissions if each.work != work and entry.submissions[1:]]
    lent = [each for each in in_force if each.commit in others and each.kind == "rubric"]
    own = [
        each for each in in_force if each.commit not in others or each.kind not in ("check", "rubric", "fix")
    ]
    return lent, own
