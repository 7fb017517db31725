"""What the grader found in a student's work, laid out for a person to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from grader.model.checks import STDOUT
from grader.model.findings import Excerpt, RunExcerpt
from grader.model.results import CheckResult, StudentResult
from grader.reports import outline
from grader.text import printable
from grader.text.differences import COLOUR, INVISIBLE, shared_length


@dataclass(frozen=True)
class Exhibit:
    check: CheckResult  # before any decision
    also: Sequence[str]  # other checks that fail or wait for the same reason
    run: RunExcerpt | None
    detail: str
    command: str | None  # where no run was kept


@dataclass(frozen=True)
class Line:
    number: int
    before: str
    differing: str
    after: str


@dataclass(frozen=True)
class LinePair:
    expected: Line | None
    actual: Line | None
    differs: bool


def evidence(found: StudentResult) -> list[Exhibit]:
    """What waits for a person, then the faults, the costliest first. Nothing is shown twice."""
    waiting: dict[tuple[str, str], list[CheckResult]] = {}
    for check in found.checks:
        if check.unjudged:
            waiting.setdefault((check.message, check.detail), []).append(check)
    told = [(first, [each.id for each in rest]) for first, *rest in waiting.values()]
    told.sort(key=lambda each: not each[0].cause)
    told += [(each.check, list(each.also)) for each in outline.explanations(found) if not each.check.unjudged]
    shown: list[Exhibit] = []
    for check, also in told:
        run = check.run
        is_new = all(run != each.run for each in shown)
        shown.append(Exhibit(check, also, run if is_new else None, _detail(check, run), check.command))
    return shown


def skipped(found: StudentResult, shown: Sequence[Exhibit]) -> dict[str, list[str]]:
    """By their reason, the skipped checks that carry points and that nothing in `shown` explains."""
    scored, told = {check.id for check in found.checks if check.max_points}, {each.check.id for each in shown}
    reasons = outline.skipped(found).items()
    return {reason: ids for reason, ids in reasons if scored.intersection(ids) and told.isdisjoint(ids)}


def _detail(check: CheckResult, run: RunExcerpt | None) -> str:
    """Without what the run shows: the input files that it ends with, or a traceback."""
    if run is None:
        return check.detail
    detail = f"\n\n{check.detail}"
    if files := [each.name for each in run.inputs if each.name != STDOUT]:
        detail = detail.rsplit(f"\n\n{files[0]}:\n", 1)[0]
    return "" if detail.strip() in run.errors else detail[2:]


def beside(output: Excerpt) -> Iterator[LinePair]:
    """Equal lines are put level, so that one added line shows as one."""
    sides = [text.split("\n") if text else [] for text in (output.expected, output.text)]
    if all(not lines or not lines[-1] for lines in sides):
        sides = [lines[:-1] for lines in sides]

    def line(side: int, place: int | None, other: int | None) -> Line | None:
        if place is None:
            return None
        text, rival = sides[side][place], "" if other is None else sides[1 - side][other]
        start = shared_length(text, rival)
        end = len(text) - shared_length(text[start:][::-1], rival[start:][::-1])
        return Line(output.first_line + place, text[:start], _spelt_out(text[start:end]), text[end:])

    for change, *ends in SequenceMatcher(None, sides[0], sides[1], autojunk=False).get_opcodes():
        for left, right in zip_longest(range(*ends[:2]), range(*ends[2:])):
            yield LinePair(line(0, left, right), line(1, right, left), change != "equal")


def uncoloured(text: str) -> str:
    """For output that is only read. Beside an expected one, a colour code is a difference."""
    return COLOUR.sub("", text)


def _spelt_out(text: str) -> str:
    return printable(INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text))
