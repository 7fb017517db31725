"""A package under the real commands."""

import json
import os
import re
import subprocess
import sys
from zipfile import ZipFile

import pytest

from grader.errors import InputError
from tests.formats.folder.folders import plan_for
from tests.formats.package.packages import CASES, LEGACY, NEWER, RIGHT, graded, write_package, wrong_on
from tests.git_support import make_repo, write_files
from tests.support import ROOT, grade

ACCEPTED = {"submissions/accepted/a.py": RIGHT + "# the model answer\n"}
HANGING = "n = int(input())\nwhile n == 7171: pass\nprint(2 * n)\n"
EQUAL = "import sys\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)\n"


def test_the_manuals_example(tmp_path):
    page = (ROOT / "docs/set-work/problem-packages.md").read_text(encoding="utf-8")
    write_files(tmp_path, dict(re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL)))
    verified, checked = (
        grade(*command.split(), cwd=tmp_path)
        for command in re.findall(r"^    grade (.*)$", page, re.MULTILINE)
    )
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert "5 / 10" in checked.stdout


def test_verify_holds_submissions_to_their_folders_and_names_the_rest(tmp_path):
    filed = {
        "wrong_answer/a.py": wrong_on(8282),
        "time_limit_exceeded/a.py": HANGING,
        "run_time_error/two/a.py": "import b",
        "run_time_error/two/b.py": "1 / 0",
        "mixed/a.py": "1 / 0",
        "submissions.yaml": "mixed:\n  required: [RTE]\n",
        "accepted/wrong.py": wrong_on(8282),
        "wrong_answer/right.py": RIGHT,
        "wrong_answer/crash.py": "1 / 0",
        "partially_accepted/right.py": RIGHT,
        "accepted/old.py": "print 2 * input()\n",
        "accepted/a.hs": "",
        "slow/a.py": RIGHT,
    }
    files = CASES | ACCEPTED | {f"submissions/{name}": text for name, text in filed.items()}
    done = grade("verify", write_package(tmp_path, "limits: {time_limit: 0.5}", files), cwd=tmp_path)
    assert done.returncode == 1
    assert dict(re.findall(r"FAIL  The submission (\S+) .*\n +(.*)", done.stdout)) == {
        "accepted/wrong.py": "On secret/2 it is a wrong answer.",
        "partially_accepted/right.py": "It gets 100 of 100.",
        "wrong_answer/crash.py": "On sample/1 it is a run-time error.",
        "wrong_answer/right.py": "On no case is it a wrong answer.",
    }
    assert dict(re.findall(r"skip  The submission (\S+) is not tried: (.*)", done.stdout)) == {
        "accepted/a.hs": "it is in Haskell",
        "accepted/old.py": "it is in Python 2",
        "slow/a.py": "slow is not a verdict",
    }
    assert "9 of 13 hold" in done.stdout


def test_one_hang_leaves_the_other_scored_cases_their_time(tmp_path):
    plan = plan_for(write_package(tmp_path, NEWER + "type: scoring"), cpu_limit=1)
    busy = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\n"
    assert graded(plan, HANGING + busy).score == 50


def test_output_past_the_limit_fails(tmp_path):
    plan = plan_for(write_package(tmp_path, NEWER + "  output: 1\n"))
    assert graded(plan, RIGHT + "print(' ' * 2**20)").failures[0].cause == "output-limit"


def test_a_roster_run_measures_the_limit_once_and_shows_no_secret(tmp_path):
    sleeping = {"submissions/accepted/slow.py": "import time\ntime.sleep(0.6)\n" + RIGHT}
    write_package(tmp_path, "", CASES | ACCEPTED | sleeping)
    make_repo(tmp_path / "one", {"mine.py": RIGHT})
    make_repo(tmp_path / "two", {"double.py": "n = int(input())\nassert n == 1, n\nprint(2)\n"})
    write_files(tmp_path, {"class.csv": "id,repo\ns1,one\ns2,two\n"})

    def run():
        done = grade("--roster", "class.csv", "--assignment", "double", cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        results = json.loads((tmp_path / "grades/results.json").read_bytes())
        assert [student["score"] for student in results["students"]] == [100, 0]
        return results["settings"]["limits"]["cpu_seconds"]

    measured = run()
    [kept] = (tmp_path / "grades/time-limits").iterdir()
    assert measured > 1
    assert json.loads(kept.read_bytes()) == {"format": 1, "seconds": measured}
    kept.write_text('{"format": 1, "seconds": 77}')
    assert run() == 77
    feedback = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "grades/feedback").iterdir())
    assert "On a hidden case, your program crashes." in feedback
    assert not re.search("7171|8282", feedback)


def test_without_a_roster_the_limit_is_kept_in_the_cache_until_the_inputs_change(tmp_path):
    folder = write_package(tmp_path, "", CASES | ACCEPTED)
    plan_for(folder)
    [kept] = (tmp_path / "cache/time-limits").iterdir()
    kept.write_text('{"format": 1, "seconds": 777}')
    assert plan_for(folder).settings.cpu_limit == 777
    (folder / "data/secret/1.in").write_text("5\n")
    assert plan_for(folder).settings.cpu_limit != 777


def test_with_nothing_to_measure_the_limit_must_be_given(tmp_path):
    folder = write_package(tmp_path, "", CASES | {"submissions/accepted/a.py": "1 / 0"})
    with pytest.raises(InputError, match="--cpu-limit"):
        plan_for(folder)
    assert plan_for(folder, cpu_limit=3).settings.cpu_limit == 3


def test_the_kit_checks_the_samples_and_holds_no_secret(tmp_path):
    shown = {"data/secret/1.yaml": "full_feedback: true", "output_validator/v.py": EQUAL}
    write_package(tmp_path, NEWER, CASES | ACCEPTED | shown)
    write_files(tmp_path, {"grade.toml": 'assignment = "double"\nweights = { secret = 10 }\n'})
    work = make_repo(tmp_path / "work", {"double.py": wrong_on(8282), "other.py": ""})
    done = grade("init", "github", work, cwd=tmp_path)
    assert "source of the output validator" in done.stderr
    [wheel] = work.glob(".grader/*.whl")
    with ZipFile(wheel) as kit:
        kit.extractall(tmp_path / "kit")
        own = b"".join(kit.read(name) for name in kit.namelist() if "kit_files" in name)
    assert not re.search(rb"7171|8282|14342|model answer", own)

    def check():
        command, path = [sys.executable, "-m", "grader", "check"], {"PYTHONPATH": str(tmp_path / "kit")}
        return subprocess.run(
            command, cwd=work, env=os.environ | path, capture_output=True, text=True, check=False
        )

    passed = check()
    assert "100 / 100" in passed.stdout, passed.stderr
    (work / "double.py").write_text(wrong_on(1))
    assert check().returncode == 1


def test_the_gradescope_zip_keeps_the_problems_name_and_leaves_out_its_submissions(tmp_path):
    write_package(tmp_path, LEGACY, CASES | ACCEPTED)
    assert grade("init", "gradescope", "--assignment", "double", cwd=tmp_path).returncode == 0
    with ZipFile(tmp_path / "autograder.zip") as archive:
        own = {name for name in archive.namelist() if name.startswith("assignment/")}
        assert own == {f"assignment/double/{name}" for name in ("problem.yaml", *CASES)}
        assert 'assignment = "assignment/double"' in archive.read("grade.toml").decode()
