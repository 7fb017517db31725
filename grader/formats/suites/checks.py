"""A case for each test file, and a check for each of its tests."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from grader.api import Assignment, Check, Failure, Trial, reason
from grader.formats.suites.failures import why_not_passed
from grader.formats.suites.suite import Suite, SuiteHarness
from grader.text import one_line

_LONGEST_ID = 80


def with_tests(assignment: Assignment, suites: Sequence[Suite]) -> Assignment:
    return replace(
        assignment,
        cases=(*assignment.cases, *(suite.case() for suite in suites)),
        outputs=(*assignment.outputs, *dict.fromkeys(suite.framework.report_file for suite in suites)),
        checks=(*assignment.checks, *_checks(suites, {check.id for check in assignment.checks})),
    )


def _checks(suites: Sequence[Suite], taken: Collection[str]) -> Iterator[Check]:
    """`taken` are the ids of the assignment's other checks."""
    ids, hidden_numbers = set(taken), count(1)
    keys = _keys(suites)
    for suite in suites:
        for test in suite.names:
            if suite.hidden:  # its name may hold its input
                title = short = f"Hidden test {next(hidden_numbers)}"
            else:
                title, short = one_line(f"{suite.path}::{test}"), suite.framework.short_name(test)
            check_id = _unused(short, ids)
            ids.add(check_id)
            points = 1 if suite.points is None else suite.points / len(suite.names)
            judge, key = partial(_judge, suite, test), keys[suite.path, test]
            yield Check(
                check_id, points, title, judge, when=suite.is_run_by, many=True, crashes=True, key=key
            )


def _keys(suites: Sequence[Suite]) -> dict[tuple[str, str], str]:
    """By file and test, the key that staff's decisions follow. An id will not do: a new test may take it."""
    lasting = {(suite.path, test): suite.lasting.get(test, test) for suite in suites for test in suite.names}
    uses, keys = Counter(lasting.values()), {}
    for test, name in lasting.items():
        identity = name if uses[name] == 1 else test
        keys[test] = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
    return keys


def _judge(suite: Suite, test: str, trials: Sequence[Trial]) -> Failure | None:
    asked = [trial for trial in trials if trial.case.harness and test in trial.case.harness.tests]
    trial = (asked or trials)[-1]
    failure = why_not_passed(suite, test, trial, reason("common.your-program"))
    if failure is None:
        return None
    # Only the command that is shown changes. With other tests it would be a new case, and be run again.
    assert isinstance(trial.case.harness, SuiteHarness)
    case = replace(trial.case, harness=replace(trial.case.harness, typed=suite.framework.typed(suite, test)))
    # The judge tells a crash once, however many checks it fails.
    crash = None if failure.cause == "wrong-answer" else failure
    return replace(trial, case=case, crash=crash).shows(failure)


def _unused(name: str, ids: Collection[str]) -> str:
    plain = "-".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_ID].rstrip("-") or "test"
    candidates = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
    return next(each for each in candidates if each not in ids)
