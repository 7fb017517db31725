"""The example in docs/set-work/comparing.md, as it is written."""

import re

from tests.formats.folder.folders import causes, graded, plan_for
from tests.git_support import write_files
from tests.support import ROOT, grade

PAGE = (ROOT / "docs/set-work/comparing.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


def test_the_program_gets_full_marks(tmp_path):
    [command] = re.findall(r"^    grade (.*)$", PAGE, re.MULTILINE)
    done = grade(*command.split(), cwd=write_files(tmp_path, FILES))
    assert done.returncode == 0, done.stdout + done.stderr
    assert "3 / 3" in done.stdout


def test_each_case_can_fail_in_the_kit_too(tmp_path):
    plan = plan_for(write_files(tmp_path, FILES) / "share")
    kit = plan_for(write_files(tmp_path / "kit", plan.source.kit_files()) / "assignment")
    wrong = FILES["work/share.py"].replace("bill /", "bill //").replace('"Somebody has to pay."', "")
    expected = {"divides": "wrong-answer", "asks-again": "wrong-answer", "refuses-nobody": "wrong-status"}
    assert causes(graded(plan, wrong)) == causes(graded(kit, wrong)) == expected
