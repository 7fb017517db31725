"""The tutorial, followed as it is written."""

import json
import re
import shlex

from tests.git_support import write_files
from tests.support import ROOT, grade

PAGE = (ROOT / "docs/start/tutorial.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
COMMANDS = re.findall(r"^```console\n\$ grade (.*?)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_first_assignment_has_no_check_of_its_own():
    assert [name for name, text in FILES.items() if "@check" in text] == ["toposort/checks.py"]


def test_the_second_assignment_is_under_60_lines():
    lengths = [text.count("\n") for name, text in FILES.items() if name.startswith("toposort/")]
    assert len(lengths) == 3
    assert sum(lengths) < 60


def test_the_commands_print_what_the_page_shows_and_grade_the_class(tmp_path):
    # The draws that are always run find the faults that the page shows.
    write_files(tmp_path, FILES | {"grade.toml": "examples = 0\n"})
    statuses = []
    for command, shown in COMMANDS:
        done = grade(*shlex.split(command), cwd=tmp_path, env={"COLUMNS": "80"})
        statuses.append(done.returncode)
        assert shown in done.stdout, done.stderr
    assert statuses == [0, 1, 0, 0, 1]
    right, counts = json.loads((tmp_path / "grades" / "results.json").read_bytes())["students"]
    assert (right["score"], counts["score"]) == (10, 2)


def test_verify_names_the_line_of_the_broken_check(tmp_path):
    broken = re.sub(r'.*is missing\."\n', "", FILES["toposort/checks.py"])
    write_files(tmp_path, FILES | {"toposort/checks.py": broken})
    done = grade("verify", "toposort", "--examples", 0, cwd=tmp_path)
    assert done.returncode == 1
    assert "checks.py, line 29: the check rules-obeyed raised ValueError" in done.stdout
