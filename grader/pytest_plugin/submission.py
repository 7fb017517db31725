"""The submission that pytest's options name, graded once however many processes run the tests."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pytest

from grader.cli.check import Work, load_work
from grader.cli.options import grading_options
from grader.errors import GraderError
from grader.judge.submission import grade_submission
from grader.pytest_plugin import OPTIONS, PREFIX
from grader.results import StudentResult, to_json


class Submission:
    """Graded when the result is first needed, so that listing the tests runs nothing."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            self._work: Work = load_work(Path(config.getoption("submission")), _flags(config))
        except click.ClickException as error:
            raise pytest.UsageError(error.format_message().replace("'--", f"'{PREFIX}")) from None
        except (GraderError, OSError) as error:
            raise pytest.UsageError(str(error)) from None
        self.assignment = self._work.plan.assignment.name
        self.check_ids = [check.id for check in self._work.plan.assignment.checks]

    @cached_property
    def result(self) -> StudentResult:
        return grade_submission(self._work.plan, self._work.tree, self._work.place.chosen)

    def packed(self) -> str:
        return to_json([self.assignment, self.check_ids, self.result])


class GradedElsewhere:
    """What an xdist worker makes of `Submission.packed`."""

    def __init__(self, packed: str) -> None:
        self.assignment, self.check_ids, result = json.loads(packed)
        self.result = StudentResult.from_json(result)


def _flags(config: pytest.Config) -> dict[str, Any]:
    """Read by the same parser as those of `grade check`."""
    given = {name: config.getoption(PREFIX + name) for name in OPTIONS}
    words = [f"--{name}={value}" for name, value in given.items() if value is not None]
    if config.getoption(PREFIX + "no-sandbox"):
        words.append("--no-sandbox")
    return grading_options(click.Command("pytest")).make_context("pytest", words).params
