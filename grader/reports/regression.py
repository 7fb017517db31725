"""A fuzz run's findings as a pytest file, which fails until the program is put right."""

from collections.abc import Mapping, Sequence

from grader.model.results import CheckResult

_TEMPLATE = '''\
"""Failures that `grade fuzz` found. Each test fails until its fault is fixed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SUBMISSION = {submission!r}
OPTIONS = {options!r}
SETTINGS = {settings!r}
FINDINGS = [
{findings}]


@pytest.mark.parametrize(("check", "case"), FINDINGS)
def test_finding(tmp_path, check, case):
    config, report = tmp_path / "grade.toml", tmp_path / "result.json"
    config.write_text(SETTINGS + case, encoding="utf-8")
    grade = [sys.executable, "-P", "-m", "grader", "check", "--examples", "0", *OPTIONS]
    subprocess.run([*grade, "--config", config, "--json", report, "--", SUBMISSION], cwd=HERE, check=False)
    (student,) = json.loads(report.read_bytes())["students"]
    (result,) = [each for each in student["checks"] if each["id"] == check]
    assert result["status"] == "pass", f"{{result['message']}} ({{result['command']}})"
'''


def regression_test(
    findings: Sequence[tuple[CheckResult, str]], submission: str, options: Mapping[str, str], settings: str
) -> str:
    """Each finding comes with its case in TOML. Paths start from the test file's folder."""
    rows = [
        f"    pytest.param({check.id!r}, {case!r}, id={f'{check.id}-{check.cause}'!r}),\n"
        for check, case in findings
    ]
    words = [f"--{name}={value}" for name, value in options.items()]
    return _TEMPLATE.format(submission=submission, options=words, settings=settings, findings="".join(rows))
