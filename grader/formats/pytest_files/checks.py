"""A check for each test, and going on after a test that ends its run."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from grader.api import Assignment, Case, Check, Failure, Trial
from grader.formats.pytest_files.events import report_of
from grader.formats.pytest_files.failures import why_not_passed
from grader.formats.pytest_files.files import EVENTS, PytestCase, PytestFile
from grader.text import one_line

_LONGEST_ID = 80
_PATIENT_HANGS = 2
_BRIEF_SHARE, _BRIEFEST_SECONDS = 0.1, 2


def with_tests(assignment: Assignment, files: Sequence[PytestFile]) -> Assignment:
    if not files:
        return assignment
    return replace(
        assignment,
        cases=(*assignment.cases, *(file.case() for file in files)),
        resume=partial(_resume, files),
        outputs=(*assignment.outputs, EVENTS),
        checks=(*assignment.checks, *_checks(files, {check.id for check in assignment.checks})),
    )


def _checks(files: Sequence[PytestFile], taken: Collection[str]) -> Iterator[Check]:
    """`taken` are the ids of the assignment's other checks. A hidden test's name may hold its input."""
    ids, hidden_numbers = set(taken), count(1)
    keys = _keys(files)
    for file in files:
        for name in file.names:
            if file.hidden:
                title = short = f"Hidden test {next(hidden_numbers)}"
            else:
                title, short = one_line(f"{file.path}::{name}"), re.sub(r"^(\w+::)+", "", name)
            check_id = _unused(short, ids)
            ids.add(check_id)
            points = 1 if file.points is None else file.points / len(file.names)
            judge = partial(_judge, file, name)
            key = keys[file.path, name]
            yield Check(check_id, points, title, judge, when=file.is_run_by, many=True, crashes=True, key=key)


def _keys(files: Sequence[PytestFile]) -> dict[tuple[str, str], str]:
    """By file and name, what a decision follows. Any id can change, since a new namesake may take it."""
    lasting = {(file.path, name): file.lasting.get(name, name) for file in files for name in file.names}
    uses, keys = Counter(lasting.values()), {}
    for test, name in lasting.items():
        identity = name if uses[name] == 1 else test
        keys[test] = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
    return keys


def _resume(files: Sequence[PytestFile], trials: Sequence[Trial]) -> Case | None:
    """The tests that the last run did not finish. The one that ended it is blamed only if it came first."""
    last = trials[-1]
    file = next((file for file in files if file.is_run_by(last.case)), None)
    if file is None:
        return None
    # Always fewer than the last time, whatever the program has done to the report.
    unfinished = set(report_of(last.run).unfinished)
    rest = [name for name in _names(last)[1:] if name in unfinished]
    own = [trial for trial in trials if file.is_run_by(trial.case)]
    return file.case(rest, _time_left(own)) if rest else None


def _time_left(trials: Sequence[Trial]) -> float | None:
    """A program that hangs in every test is not waited for in full each time. None is the usual limit."""
    hangs = [
        trial.run.seconds
        for trial in trials
        if trial.run.limit in ("cpu-limit", "wall-limit")
        and _names(trial)[0] in report_of(trial.run).unfinished
    ]
    if len(hangs) < _PATIENT_HANGS or hangs[0] <= _BRIEFEST_SECONDS:
        return None
    return max(_BRIEFEST_SECONDS, round(hangs[0] * _BRIEF_SHARE))


def _judge(file: PytestFile, name: str, trials: Sequence[Trial]) -> Failure | None:
    asked = [trial for trial in trials if name in _names(trial)] or trials
    trial = asked[-1]
    failure = why_not_passed(name, trial)
    if failure is None:
        return None
    assert trial.case.driver is not None
    case = replace(trial.case, driver=replace(trial.case.driver, typed=file.command(name)))
    # As the run's crash, an error that fails many tests is told once.
    crash = None if failure.cause == "wrong-answer" else failure
    return replace(trial, case=case, crash=crash).shows(failure)


def _names(trial: Trial) -> tuple[str, ...]:
    assert isinstance(trial.case, PytestCase)
    return trial.case.names


def _unused(name: str, ids: Collection[str]) -> str:
    plain = "-".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_ID].rstrip("-")
    candidates = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
    return next(each for each in candidates if each not in ids)
