"""Binary input is described in feedback, and never dumped."""

import subprocess

from grader.api import Assignment, Case, Check, Failure, Program, Run, Trial
from grader.judge.findings import finding_of
from grader.marks.arithmetic import Part
from grader.text.binary import is_binary
from grader.toolchains.catalogue import language_of
from grader.words import check_result
from tests.support import tree


def explained(case):
    language = language_of(Program("p.py"), tree({"p.py": ""}))
    failure = Trial(case, Run()).shows(Failure("Wrong."))
    return check_result(finding_of(Assignment(checks=()), language, Check("it", 1, ""), failure), Part(1))


def test_a_binary_file_or_input_is_described():
    result = explained(Case(stdin="\0\1" * 500, files={"a.png": bytes(range(256))}))
    assert result.command == "python p.py"
    assert result.detail.splitlines() == [
        "a.png:",
        "256 bytes of binary data: 00 01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f …",
        "",
        "standard input:",
        "1,000 bytes of binary data: " + "00 01 " * 8 + "…",
    ]


def test_a_few_control_characters_can_be_typed():
    typed = explained(Case(stdin="a\x001\x1b\n")).command.partition(" | ")[0]
    assert subprocess.run(["sh", "-c", typed], capture_output=True, check=True).stdout == b"a\x001\x1b\n"


def test_text_in_an_old_code_page_or_with_colours_is_not_binary():
    assert not is_binary("Δώσε έναν αριθμό".encode("cp1253"))
    assert not is_binary("\x1b[31mred\x1b[0m\r\n")
