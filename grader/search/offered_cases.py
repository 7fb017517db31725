"""Offering inputs that were found to matter, as cases that an instructor can paste."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import tomli_w

from grader.api import Case
from grader.course.settings import FILE_NAME, AddedCase
from grader.formats.functions.samples import calls_to_paste
from grader.model.checks import GENERATED
from grader.plan.plan import Plan
from grader.search.saved_cases import as_toml


def as_json(case: Case) -> dict[str, Any]:
    return vars(_bare(case))


def offer(plan: Plan, cases: Sequence[Case]) -> tuple[str, str]:
    """The file to add them to, and the text. Answers come from the reference only in `assignment.toml`."""
    if calls := list(calls_to_paste(cases)):
        others = [case for case in cases if not case.harness]
        place, text = offer(plan, others) if others else ("", "")
        return "assignment.toml", "\n".join([*calls, *([f"# In {place}:\n{text}"] if others else [])])
    if not any(check.id == GENERATED for check in plan.assignment.checks):
        return FILE_NAME, "\n".join(as_toml(_bare(case)) for case in cases)
    taken = {check.id for check in plan.assignment.checks} | {case.name for case in plan.cases}
    names = (f"found-{number}" for number in count(1) if f"found-{number}" not in taken)
    return "assignment.toml", "\n".join(map(_listed, cases, names))


def _bare(case: Case) -> AddedCase:
    files = case.files.items()
    texts = {name: each if isinstance(each, str) else each.decode(errors="replace") for name, each in files}
    return AddedCase(case.args, case.stdin, texts)


def _listed(case: Case, name: str) -> str:
    given = _bare(case)
    keys: dict[str, object] = {"name": name}
    keys |= {key: value for key, value in (("args", given.args), ("stdin", given.stdin)) if value}
    answers = (case.expected or {}).get(GENERATED, {}).values()
    if [answer.content.strip() for answer in answers] == [b""]:
        keys["answer"] = next(iter(answers)).content.decode()  # an empty answer has to be asked for
    files = {"case": {"file_texts": given.files}} if given.files else {}
    return "[[case]]\n" + tomli_w.dumps(keys) + tomli_w.dumps(files)
