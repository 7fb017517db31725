"""The fixes of a class, for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from grader.model.results import FixResult
from grader.reports import wording
from grader.reports.lines import Line, diff_lines
from grader.text import one_line

_MOST_DIFFS = 20  # more would push the rest off the screen


def _changed_lines(fix: FixResult) -> tuple[str, ...]:
    """One kind of edit, such as > to >=, may mend different functions."""
    return tuple("".join(line.text.split()) for _, lines in fix.hunks for line in lines if line.sign != " ")


def fix_lines(fixes: Mapping[str, FixResult]) -> Iterator[Line]:
    """By student id. Those with the same change to the same code are listed under one diff."""
    groups = defaultdict(list)
    for student, fix in fixes.items():
        groups[fix.title, _changed_lines(fix)].append(student)
    for place, ((title, _), students) in enumerate(sorted(groups.items(), key=lambda each: -len(each[1]))):
        yield [(f"Fix: {one_line(title)}", "bold")]
        yield from diff_lines(fixes[students[0]]) if place < _MOST_DIFFS else ()
        for student in students:
            fix = fixes[student]
            before = wording.points(max(fix.score - fix.gain, 0))
            marks = f"{before} -> {wording.out_of(fix.score, fix.max_score)}"
            doubt = "" if fix.is_proved else "  (too few fresh cases to be sure)"
            yield [(f"  {one_line(student)}  ", "bold"), (marks, "green"), (doubt, "yellow")]
        yield []
