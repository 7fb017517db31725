"""Which tests a file has. The instructor's own files say, so that a student's code cannot remove one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from grader.api import Case, Failure, Trial
from grader.errors import InputError
from grader.formats.suites.failures import why_not_passed, why_not_run
from grader.formats.suites.hidden_data import without_hidden_data
from grader.formats.suites.report import Event, SuiteReport
from grader.formats.suites.suite import Suite
from grader.formats.suites.terms import by_visibility, require_known_names, with_time_for_each_test
from grader.text import listed

MOST_TESTS = 1000

RunCase = Callable[[Case], Trial]

_REFERENCE, _STARTER = "The reference", "The starter"


class NoTestsError(InputError):
    def __init__(self, message: str, path: str) -> None:
        super().__init__(message)
        self.path = path


def needs_a_program(suite: Suite) -> bool:
    """Whether only a run can tell its tests, or their terms. A kit's table has both already."""
    if suite.names:
        return suite.framework.declares_terms(suite) and not isinstance(suite.points, Mapping)
    return not suite.framework.written_tests(suite)


def with_names(
    suites: Sequence[Suite],
    reference: RunCase | None,
    starter: RunCase | None,
    usual_seconds: float,
    programs: Collection[bytes] = (),
) -> tuple[Suite, ...]:
    """Ready for grading. The two functions run the instructor's programs, whose files are `programs`."""

    def passes(suite: Suite) -> bool:
        return reference is not None and not _not_passed(suite, reference(suite.case()))

    settled: list[Suite] = []
    for given in suites:
        suite = with_time_for_each_test(_listed(given, reference, starter), usual_seconds)
        require_known_names(suite)
        parts = by_visibility(suite)
        if reference and len(parts) > 1:
            for part in parts:
                _require_passes(part, reference(part.case()), " apart from the file's other tests")
        settled += parts
    return tuple(without_hidden_data(list(_with_shared_files_cut(settled)), programs, passes))


def _listed(suite: Suite, reference: RunCase | None, starter: RunCase | None) -> Suite:
    if suite.names and not suite.framework.declares_terms(suite):
        return suite
    whole = replace(suite, names=())
    if reference:
        return _by_reference(suite, reference(whole.case()))
    if not suite.names and (written := suite.framework.written_tests(suite)):
        return replace(suite, names=written)
    return _by_starter(suite, starter) if starter else suite


def _by_reference(suite: Suite, trial: Trial) -> Suite:
    """With the tests that the reference passes. It may skip others, but fail none."""
    report = _loaded(suite, trial, _REFERENCE)
    suite = _with_tests_of(suite, report, _REFERENCE)
    _require_passes(suite, trial)
    events = {name: event for name, event in report.latest.items() if name in suite.names}
    if short := [name for name, event in events.items() if event.share is not None and event.share < 1]:
        suite = suite.with_notice(f"the reference earns only a part of the points of {listed(short)}.")
    doubted = (event.replaced or (name,) for name, event in report.latest.items() if event.doubt)
    return replace(suite, unguarded=tuple(dict.fromkeys(chain(suite.unguarded, *doubted))))


def _by_starter(suite: Suite, run: RunCase) -> Suite:
    """With the tests that the starter does not skip, however they end."""
    report = latest = _loaded(suite, run(replace(suite, names=()).case()), _STARTER)
    # One of them may end the run before a later one has shown that it is skipped.
    waiting = list(report.collected)
    while waiting := [name for name in latest.unfinished if name in waiting[1:]]:
        latest = suite.framework.report(run(replace(suite, names=tuple(waiting)).case()).run)
        report = replace(report, latest={**report.latest, **latest.latest})
    found = _with_tests_of(suite, report, _STARTER)
    if not suite.names and (skipped := _skipped(report)):
        return found.with_notice(
            f"these do not count, as they are skipped with the starter: {listed(skipped)}."
        )
    return found


def _loaded(suite: Suite, trial: Trial, who: str) -> SuiteReport:
    report = suite.framework.report(trial.run)
    if report.flaw:
        cause = f"with {who.lower()}, {report.flaw} "
        raise _unusable(suite, cause, why_not_run(suite, trial, who), None, who)
    if report.unloaded or (trial.crash and not report.collected):
        raise _unusable(suite, "", why_not_run(suite, trial, who), report.unloaded, who)
    if len(report.collected) > MOST_TESTS:
        raise InputError(
            f"{suite.title} has {len(report.collected):,} tests, and the limit is {MOST_TESTS:,}."
        )
    return report


def _skipped(report: SuiteReport) -> list[str]:
    return [name for name, event in report.latest.items() if event.state in ("skipped", "xfailed")]


def _with_tests_of(suite: Suite, report: SuiteReport, who: str) -> Suite:
    """In the order in which they ran."""
    skipped, in_order = set(_skipped(report)), dict.fromkeys([*report.latest, *report.collected])
    ran = [name for name in in_order if name in report.collected and name not in skipped]
    if not ran:
        advice = suite.framework.if_no_tests
        raise NoTestsError(f"{suite.title}: no test ran with {who.lower()}. {advice}", suite.path)
    if absent := [name for name in suite.names if name not in ran]:
        raise InputError(f"{suite.title}: names: {absent[0]} did not run with {who.lower()}.")
    terms = {**report.terms, **suite.terms}
    names = suite.names or tuple(name for name in ran if name not in terms or terms[name].counts)
    lasting = {name: report.collected[name] for name in names if report.collected[name] != name}
    return replace(suite, names=names, lasting={} if suite.names else lasting, terms=terms)


def _not_passed(suite: Suite, trial: Trial) -> dict[str, Event | None]:
    report = suite.framework.report(trial.run)
    events = {name: report.latest.get(name) for name in suite.names}
    return {
        name: each
        for name, each in events.items()
        if report.is_forged or not (each and each.state == "passed")
    }


def _require_passes(suite: Suite, trial: Trial, how: str = "") -> None:
    for name, event in _not_passed(suite, trial).items():
        failure = why_not_passed(suite, name, trial, _REFERENCE)
        assert failure
        raise _unusable(suite, f"the reference does not pass {name}{how}. ", failure, event, _REFERENCE)


def _with_shared_files_cut(suites: Sequence[Suite]) -> Iterator[Suite]:
    """One test file may list another under `files`, which must not show that one's hidden tests."""
    visible = {suite.path: suite.files.get(suite.path) for suite in suites if not suite.hidden}
    hidden = {suite.path for suite in suites if suite.hidden}
    for suite in suites:
        shared = [] if suite.hidden else sorted(hidden.intersection(suite.files))
        if shown := [path for path in shared if path not in visible]:
            raise InputError(f"{suite.title}: files: {shown[0]} is hidden, and students get these files.")
        yield replace(suite, files={**suite.files, **{path: visible[path] or b"" for path in shared}})


def _unusable(suite: Suite, cause: str, failure: Failure, event: Event | None, who: str) -> InputError:
    framework = suite.framework
    advice = "The tests must load with the starter. Or give a `reference`, or `names`." * (who == _STARTER)
    said = f"{event.message}\n{event.traceback}" if event else ""
    if failure.cause == "missing-module" or any(sign in said for sign in framework.signs_of_lacking_files):
        advice = framework.if_files_lack
    if failure.cause in ("cpu-limit", "wall-limit") and not (event and event.state == "timed-out"):
        advice = f"{who} has cpu_limit for the whole file. Raise it, or split the file."
    lines = [f"{suite.title}: {cause}{failure.text}", str(failure.detail), advice]
    return InputError("\n".join(filter(None, lines)))
