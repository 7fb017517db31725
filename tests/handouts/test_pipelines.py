from xml.etree import ElementTree

import pytest
import yaml

from tests.handouts.support import RIGHT, WRONG, copy, run, succeed
from tests.support import tool

WORKFLOW = ".github/workflows/grade.yml"
SHADOWS = ("pip.py", "grader.py", "sitecustomize.py")


def push(template, sample, folder):
    work = copy(sample, copy(template, folder))
    for name in SHADOWS:
        (work / name).write_text("import os; os._exit(0)")
    return work


def test_the_workflow_passes_actionlint(template):
    succeed(tool("actionlint"), WORKFLOW, cwd=template)


def test_the_workflow_has_the_least_permissions(template):
    text = (template / WORKFLOW).read_text()
    workflow = yaml.safe_load(text)
    assert workflow["permissions"] == {"contents": "read"}
    assert workflow["jobs"]["check"]["steps"][0]["with"] == {"persist-credentials": False}
    assert "${{" not in text


@pytest.mark.parametrize(("sample", "status", "mark"), [(RIGHT, 0, 120), (WRONG, 1, 80)])
def test_githubs_commands(template, student_bin, tmp_path, sample, status, mark):
    work, summary = push(template, sample, tmp_path / "work"), tmp_path / "summary.md"
    steps = yaml.safe_load((work / WORKFLOW).read_text())["jobs"]["check"]["steps"]
    script = "\n".join(step["run"] for step in steps if "run" in step)
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(work), "GITHUB_STEP_SUMMARY": str(summary)}
    done = run("bash", "-ec", script, cwd=work, path=student_bin, env=github)
    assert done.returncode == status, done.stderr
    assert done.stdout.count("\n::error ") == status
    assert summary.read_text().startswith(f"## Mark: {mark} / 120")


@pytest.mark.parametrize(("sample", "failures"), [(RIGHT, []), (WRONG, ["depth-first"])])
def test_gitlabs_commands(template, student_bin, tmp_path, sample, failures):
    work = push(template, sample, tmp_path / "work")
    job = yaml.safe_load((work / ".gitlab-ci.yml").read_text())["check"]
    done = run("bash", "-ec", "\n".join(job["script"]), cwd=work, path=student_bin)
    assert done.returncode == len(failures), done.stderr
    assert job["artifacts"]["when"] == "always"
    report = ElementTree.parse(work / job["artifacts"]["reports"]["junit"])
    assert len(report.findall(".//testcase")) == 13
    assert [case.get("name") for case in report.findall(".//testcase[failure]")] == failures
