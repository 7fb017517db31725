"""Settings that were given for one student, and stay theirs on later runs."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.course.roster import Student
from grader.course.settings import LIMITS
from grader.model.decisions import Decision, Decisions, stamp
from grader.plan.plan import KeepRuns, Plan, make_plan

_ALLOWANCES = (*LIMITS, "budget", "patience")
PERSONAL = ("python", *_ALLOWANCES, "deadline", "examples", "seed", "match")


def values_of(plan: Plan, deadline: datetime | None) -> dict[str, Any]:
    values = {key: getattr(plan.settings, key) for key in PERSONAL}
    return values | {
        "python": values["python"] and str(values["python"]),
        "deadline": deadline and deadline.isoformat(),
    }


def keep_own_settings(decisions: Decisions, values: Mapping[str, Any], students: Sequence[Student]) -> None:
    standing = decisions.standing()
    for key, value in values.items():
        lacking = [each.id for each in students if own_settings(standing[each.id]).get(key) != value]
        if lacking:
            decisions.add(
                [Decision(kind="setting", student=id, key=key, value=value) for id in lacking], stamp()
            )


def own_settings(standing: Iterable[Decision]) -> dict[str, Any]:
    in_order = sorted(standing, key=lambda each: each.number)
    return {each.key: each.value for each in in_order if each.kind == "setting" and each.key in PERSONAL}


def about_own_settings(student_id: str, own: Mapping[str, Any]) -> str:
    settings = ", ".join(f"{key} = {value}" for key, value in own.items())
    command = f"grade mark {shlex.quote(student_id)}"
    return f"{student_id} keeps their own {settings}. `{command}` says how to take that back."


def plan_with(plan: Plan, own: Mapping[str, Any], keep_runs: KeepRuns) -> Plan:
    """The same plan, where nothing differs. A student's own limit never leaves them less than the class."""
    values = {key: value for key, value in own.items() if key != "deadline"}
    values |= {key: max(own[key], getattr(plan.settings, key)) for key in _ALLOWANCES if key in own}
    if "python" in own:
        values["python"] = Path(own["python"])
    settings = replace(plan.settings, **values)
    if settings == plan.settings:
        return plan
    isolation = replace(plan.isolation, python=settings.python)
    own_plan = make_plan(settings, isolation, settings.out, keep_runs)
    return replace(own_plan, cores=plan.cores, for_staff=plan.for_staff)
