"""A case for each test file, and a check for each of its tests."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from grader.api import Assignment, Check, Failure, Pass, Trial, Words, reason
from grader.errors import InputError
from grader.formats.suites.failures import why_not_passed
from grader.formats.suites.suite import Suite, SuiteHarness
from grader.formats.suites.terms import points_of, title_of
from grader.text import one_line

_LONGEST_ID = 80
_NUMBERED = re.compile(r"\d{1,9}(\.\d{1,9})*(?=\))")  # as in "1.2) Subtracts"


def with_tests(assignment: Assignment, suites: Sequence[Suite]) -> Assignment:
    checks = sorted(_checks(suites, {check.id for check in assignment.checks}), key=_number)
    notices = [assignment.notice, *(notice for suite in suites for notice in suite.notices)]
    suites = [suite for suite in suites if suite.names or all(each.counts for each in suite.terms.values())]
    return replace(
        assignment,
        cases=(*assignment.cases, *(suite.case() for suite in suites)),
        outputs=(*assignment.outputs, *dict.fromkeys(suite.framework.report_file for suite in suites)),
        checks=(*assignment.checks, *checks),
        node_packages=_node_packages(suites),
        notice="\n".join(filter(None, notices)),
    )


def _node_packages(suites: Sequence[Suite]) -> tuple[tuple[str, str], ...]:
    needs = {tuple(suite.framework.node_packages(suite).items()) for suite in suites} - {()}
    if len(needs) > 1:
        raise InputError(
            "tests: those that list a package.json must all list it with its lock file, or none."
        )
    return next(iter(needs), ())


def _number(check: Check) -> list[float]:
    found = _NUMBERED.match(str(check.title))
    return list(map(int, found[0].split("."))) if found else [math.inf]


def _checks(suites: Sequence[Suite], taken: Collection[str]) -> Iterator[Check]:
    """`taken` are the ids of the assignment's other checks."""
    ids, hidden_numbers = set(taken), count(1)
    keys = _keys(suites)
    for suite in suites:
        for test, points in points_of(suite).items():
            title: Words
            if suite.hidden:  # its name may hold its input
                number = next(hidden_numbers)
                title, short = reason("title.hidden-test", number=number), f"hidden-test-{number}"
            else:
                title = one_line(
                    title_of(suite, test) or f"{suite.path}::{suite.framework.legible_name(test)}"
                )
                short = suite.framework.short_name(test)
            check_id = _unused(short, ids)
            ids.add(check_id)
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


def _judge(suite: Suite, test: str, trials: Sequence[Trial]) -> Failure | Pass | None:
    asked = [trial for trial in trials if trial.case.harness and test in trial.case.harness.tests]
    trial = (asked or trials)[-1]
    failure = why_not_passed(suite, test, trial, reason("common.your-program"))
    event = suite.framework.report(trial.run).latest.get(test)
    if event and event.share is not None and not event.doubt and not 0 <= event.share <= 1:
        review = reason("suite.out-of-range", test=one_line(test))
        failure = failure and replace(failure, review=review)
        if failure is None:
            return Pass(review=review)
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
