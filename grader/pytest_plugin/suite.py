"""One test for each check, in place of what pytest would collect. The submission is graded only once."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pytest

from grader.cli.check import LocalWork, load_work
from grader.cli.options import grading_options
from grader.errors import GraderError
from grader.judge.submission import judge_submission
from grader.model.results import StudentResult
from grader.pytest_plugin import OPTIONS, PREFIX
from grader.reasons import say
from grader.reports import wording
from grader.reports.lines import failure_text
from grader.storage import to_json
from grader.text import printable

_PACKED = "graded_submission"


class GradedWork:
    """Graded when the result is first needed, so that listing the tests runs nothing."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            self._work: LocalWork = load_work(Path(config.getoption("submission")), _flags(config))
        except click.ClickException as error:
            raise pytest.UsageError(error.format_message().replace("'--", f"'{PREFIX}")) from None
        except (GraderError, OSError) as error:
            raise pytest.UsageError(str(error)) from None
        self.assignment = self._work.plan.assignment.name
        self.check_ids = [check.id for check in self._work.plan.assignment.checks]

    @cached_property
    def outcomes(self) -> dict[str, tuple[str, str]]:
        work = self._work
        findings = judge_submission(work.plan.on_all_cores(), work.tree, work.place.chosen)
        with work.plan.settings.catalogue.in_use():
            result = work.result(findings)
            return {check: _outcome(check, result) for check in self.check_ids}

    def packed(self) -> str:
        return to_json([self.assignment, self.check_ids, self.outcomes])


class GradedElsewhere:
    """What an xdist worker makes of `GradedWork.packed`."""

    def __init__(self, packed: str) -> None:
        self.assignment, self.check_ids, self.outcomes = json.loads(packed)


def _outcome(check_id: str, result: StudentResult) -> tuple[str, str]:
    """Whether its test is to pass, fail or be skipped, and why."""
    if result.status != "graded":
        return "fail", printable(wording.why(result))
    check = next(check for check in result.checks if check.id == check_id)
    if check.status == "fail":
        return "fail", failure_text(check)
    if check.status == "skip" and result.score != result.max_score:
        # A skipped test leaves the run green, though this check has earned nothing.
        return "fail", printable(say("feedback.not-judged", why=check.message))
    return check.status, printable(check.message)


def _flags(config: pytest.Config) -> dict[str, Any]:
    """Read by the same parser as those of `grade check`."""
    given = {name: config.getoption(PREFIX + name) for name in OPTIONS}
    words = [f"--{name}={value}" for name, value in given.items() if value is not None]
    if config.getoption(PREFIX + "no-sandbox"):
        words.append("--no-sandbox")
    return grading_options(click.Command("pytest")).make_context("pytest", words).params


class ChecksAsTests:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    @cached_property
    def submission(self) -> GradedWork | GradedElsewhere:
        packed = getattr(self._config, "workerinput", {}).get(_PACKED)
        return GradedElsewhere(packed) if packed else GradedWork(self._config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        assert isinstance(self.submission, GradedWork)
        node.workerinput[_PACKED] = self.submission.packed()

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport:
        submission = self.submission
        tests: list[pytest.Item | pytest.Collector] = [
            CheckTest.from_parent(
                collector, name=check, nodeid=f"{submission.assignment}::{check}", submission=submission
            )
            for check in submission.check_ids
        ]
        return pytest.CollectReport(collector.nodeid, "passed", None, tests)


class CheckTest(pytest.Item):
    def __init__(self, *, submission: GradedWork | GradedElsewhere, **node: Any) -> None:
        super().__init__(**node)
        self._submission = submission

    def runtest(self) -> None:
        outcome, why = self._submission.outcomes[self.name]
        if outcome == "fail":
            pytest.fail(why, pytrace=False)
        if outcome == "skip":
            pytest.skip(why)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.config.rootpath / self._submission.assignment, None, self.name
