"""The README's example and the manual's, through the commands that an instructor and a student use."""

import re
import subprocess
import sys
import zipfile

import pytest

from tests.git_support import write_files
from tests.support import ROOT, grade

NO_MORE_DRAWS = "--examples", "0", "--seed", "0"  # than the fixed ones, which the tests then share


def files_in(page, folder):
    text = (ROOT / page).read_text("utf-8")
    return dict(re.findall(rf"`({folder}/\S+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL))


@pytest.fixture(scope="module")
def shipping(tmp_path_factory):
    files = files_in("README.md", "shipping")
    assert len(files["shipping/assignment.toml"].strip().split("\n")) <= 6
    wrong = files["shipping/solution.py"].replace(">=", ">")
    return write_files(tmp_path_factory.mktemp("readme"), files | {"work/shipping.py": wrong})


def test_the_readme_finds_the_boundary_fault(shipping):
    said = grade("check", "work", "--assignment", "shipping", cwd=shipping).stdout
    [shown] = re.findall(r"(?m)^    (fee\(.*expected.*)$", (ROOT / "README.md").read_text("utf-8"))
    assert shown in said
    assert "Mark: 5 / 10" in said


def test_verify_shows_sample_calls(shipping):
    done = grade("verify", "shipping", cwd=shipping)
    assert done.returncode == 0, done.stdout
    assert len(re.findall(r"(?m)^  fee\(-?\d+\) -> [05]$", done.stdout)) == 8
    assert "  fee(-1) -> 5" in done.stdout


def test_a_fuzzed_call_is_kept(shipping):
    grade("fuzz", "work", "--assignment", "shipping", "--time", "0", "--findings", "found.toml", cwd=shipping)
    assert 'stdin = "fee(50)"' in (shipping / "found.toml").read_text()


@pytest.fixture(scope="module")
def stats(tmp_path_factory):
    files = files_in("docs/set-work/functions.md", "stats")
    one_fault = files["stats/solution.py"].replace("pop(0)", "pop()")
    two_faults = one_fault.replace("ordered[-middle - 1]", "ordered[middle]")
    works = {"queue/stats.py": one_fault, "work/stats.py": two_faults, "template/a": ""}
    return write_files(tmp_path_factory.mktemp("manual"), files | works)


def test_a_fault_of_a_class_is_shown_in_the_fewest_steps(stats):
    said = grade("check", "queue", "--assignment", "stats", *NO_MORE_DRAWS, cwd=stats).stdout
    steps = re.findall(r"(?m)^  │ (.*)$", said)
    assert sorted(steps) == ["queue = Queue()", "queue.get()", "queue.put(0)", "queue.put(1)"]


def test_the_kit_finds_the_faults_with_no_reference_and_no_hidden_call(stats):
    grade("init", "github", "template", "--assignment", "stats", *NO_MORE_DRAWS, cwd=stats)
    [wheel] = (stats / "template/.grader").glob("*.whl")
    with zipfile.ZipFile(wheel) as kit:
        kit.extractall(stats / "kit")
        everything = b"".join(map(kit.read, kit.namelist()))
    assert b"ordered[middle]" not in everything
    assert b"4, 4, 9, 1" not in everything
    command = [sys.executable, "-m", "grader", "check", "../work"]
    said = subprocess.run(command, cwd=stats / "kit", capture_output=True, text=True, check=False).stdout
    assert re.findall(r"(?m)^FAIL  (\w+)", said) == ["median", "queue"]
