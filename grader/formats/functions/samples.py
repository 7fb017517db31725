"""Calls for an instructor to read: some that were drawn, and those that a search found."""

import re
from collections.abc import Iterator, Sequence

import tomli_w

from grader.api import Case
from grader.formats.functions.cases import CallCase, RightCall
from grader.model.case import in_batches
from grader.text import counted, one_line

_CALLS_SHOWN, _SEQUENCES_SHOWN = 8, 4
# What a task often rules out without saying so: a negative number, a 0, and an empty collection or text.
_DOUBTFUL = tuple(
    map(re.compile, (r"[(\[{ ]-\d", r"[(\[{ ]0(\.0)?[,)\]}]", r"[( ](\[\]|\(\)|\{\}|set\(\)|'')"))
)


def sample_calls(drawn: Sequence[Case]) -> Iterator[str]:
    """For each target, a few of the doubtful and the smaller ones, with what the reference does."""
    for batch in in_batches(drawn):
        cases = sorted(
            {case.input: case for case in batch if isinstance(case, CallCase)}.values(),
            key=lambda case: case.bulk,
        )
        count = _SEQUENCES_SHOWN if any(case.lines[1:] for case in cases) else _CALLS_SHOWN
        yield f"{cases[0].name} is tried on {counted(len(cases), 'drawn input')}, such as:"
        doubtful = (
            next((at for at, case in enumerate(cases) if each.search(case.stdin)), 0) for each in _DOUBTFUL
        )
        spread = (step * len(cases) // (2 * count) for step in range(count))  # large ones are hard to read
        for place in sorted(list(dict.fromkeys([*doubtful, *spread]))[:count]):
            yield "  " + one_line("; ".join(_with_result(*each) for each in cases[place].answered_lines), 400)
    if any(isinstance(case, CallCase) for case in drawn):
        yield "If the task does not allow some of these, begin the reference's function with an `assert`."


def _with_result(line: str, right: RightCall) -> str:
    record = right.record
    if record.ending == "raised":
        return f"{line} raises {record.facts[1]}"
    if right.result == "any" or " = " in line.partition("(")[0]:
        return f"{line} prints {one_line(record.printed, 60)}" if right.is_printed else line
    return f"{line} -> {one_line(record.text, 60)}"


def calls_to_paste(cases: Sequence[Case]) -> Iterator[str]:
    """For each target, its calls as `assignment.toml` lists them."""
    for batch in in_batches(cases):
        calls = ["; ".join(case.lines) for case in batch if isinstance(case, CallCase)]
        yield f"# Among the calls of {batch[0].name}:\n{tomli_w.dumps({'calls': calls})}"
