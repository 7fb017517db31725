"""One test for each check, in place of whatever pytest would have collected."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.pytest_plugin.submission import GradedElsewhere, Submission
from grader.reports import wording
from grader.reports.feedback import failure_text
from grader.text import printable

_PACKED = "graded_submission"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    @cached_property
    def submission(self) -> Submission | GradedElsewhere:
        packed = getattr(self._config, "workerinput", {}).get(_PACKED)
        return GradedElsewhere(packed) if packed else Submission(self._config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        assert isinstance(self.submission, Submission)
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
    def __init__(self, *, submission: Submission | GradedElsewhere, **node: Any) -> None:
        super().__init__(**node)
        self._submission = submission

    def runtest(self) -> None:
        result = self._submission.result
        if result.status != "graded":
            pytest.fail(printable(wording.why(result)), pytrace=False)
        check = next(check for check in result.checks if check.id == self.name)
        if check.status == "fail":
            pytest.fail(failure_text(check), pytrace=False)
        if check.status == "skip":
            if result.score == result.max_score:
                pytest.skip(printable(check.message))
            # A skipped test leaves the run green, though this check has earned nothing.
            pytest.fail(printable(f"Not judged. {check.message}"), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.config.rootpath / self._submission.assignment, None, self.name
