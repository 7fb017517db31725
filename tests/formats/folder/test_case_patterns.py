"""One [[case]] for a folder of files, a command of a case's own, and standard error as an answer."""

import pytest

from grader.errors import InputError
from grader.formats.folder.reader import read_definition
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files

HEAD = 'name = "double"\nprogram = "double.py"\n'
PAIRS = '[[case]]\nstdin_file = "tests/*.in"\nanswer_file = "tests/*.out"\n'
FILES = {
    f"tests/{n}.{ending}": f"{n * factor}\n" for n in (1, 2, 10) for ending, factor in (("in", 1), ("out", 2))
}


def cases_of(folder, toml, files=FILES):
    return read_definition(write_assignment(folder, HEAD + toml, files)).cases


def test_each_match_is_a_case_with_its_own_answer_and_points(tmp_path):
    cases = cases_of(tmp_path, PAIRS + "points = 2", FILES | {"tests/._1.in": "a Mac's", "tests/3.in/x": ""})
    assert [(each.name, each.stdin, each.answers["-"].content, each.points) for each in cases] == [
        ("1", "1\n", b"2\n", 2),
        ("2", "2\n", b"4\n", 2),
        ("10", "10\n", b"20\n", 2),
    ]


@pytest.mark.parametrize(
    ("stdin", "answer", "more", "name"),
    [
        ("in/*.txt", "out/*.txt", "", "a"),
        ("input_*.txt", "output_*.txt", "", "input_a"),
        ("t/*/input", "t/*/output", "", "a"),
        ("t/*.txt", "t/*.out.txt", "", "a"),
        ("t[1]/*.in", "t[1]/*.out", 'name = "easy"', "easy a"),
        ("./*.in", "./*.out", 'name = "part * of 9"', "part a of 9"),
        ("t/*.in", "t/*.out", '[[case]]\nname = "A"\nanswer = "1"', "t/a"),
    ],
)
def test_a_case_is_named_after_its_file(tmp_path, stdin, answer, more, name):
    toml = f'[[case]]\nstdin_file = "{stdin}"\nanswer_file = "{answer}"\n{more}'
    first, *_ = cases_of(tmp_path, toml, {stdin.replace("*", "a"): "1", answer.replace("*", "a"): "2"})
    assert (first.name, first.stdin, first.answers["-"].content) == (name, "1", b"2")


def test_a_file_can_be_passed_by_name_and_other_stars_stay(tmp_path):
    toml = '[[case]]\nfiles = ["tests/*.in"]\nargs = ["*", "--from=tests/*.in"]\nanswer_file = "tests/*.out"'
    last = cases_of(tmp_path, f'verbatim = ["tests/*.out"]\n{toml}')[-1]
    assert (last.args, last.files) == (("*", "--from=tests/10.in"), {"tests/10.in": b"10\n"})
    assert last.comparison.compare == "exact"
    assert read_definition(tmp_path).unused_keys == ()


@pytest.mark.parametrize(
    ("toml", "files", "message"),
    [
        (PAIRS.replace("*.in", "*.txt"), {}, "case 1: stdin_file: no file matches tests/*.txt."),
        (PAIRS, {"tests/4.in": ""}, "answer_file: there is no tests/4.out to go with tests/4.in."),
        (PAIRS, {"tests/4.out": ""}, "stdin_file: there is no tests/4.in to go with tests/4.out."),
        (PAIRS.replace("tests/*.in", "*/*.in"), {}, "*/*.in may have only one *."),
        (PAIRS.replace("tests/*.in", "../*.in"), {}, "must be a relative path"),
        (PAIRS + '[[case]]\nanswer = "1"', {}, "case 2: name: is missing."),
        (PAIRS + '[[case]]\nname = "a"\ncommand = ["sh x"]', {}, "case 2: command: give each word by itself"),
        ('[[case]]\nfiles = ["*.toml"]\nanswer = "1"', {}, "would give assignment.toml away"),
        (
            '[[case]]\nname = "a"\noutput = "/dev/stderr"\nanswer_file = "long"',
            {"long": "a\n" * 20_000},
            "32 KB",
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, toml, files, message):
    with pytest.raises(InputError) as error:
        cases_of(tmp_path, toml, FILES | files)
    assert message in str(error.value)


COMMANDS = """\
reference = "solution.py"

[[case]]
name = "piped"
command = ["sh", "-c", "echo 4 | python {program} | python {program}"]

[[case]]
name = "scripted"
command = ["./twice.sh"]
args = ["5"]
files = ["twice.sh"]

[[case]]
name = "usage"
command = ["./double", "--help"]
output = ["-", "/dev/stderr"]
status = 1
"""
RIGHT = 'import sys\nif sys.argv[1:]:\n    sys.exit("usage: double")\nprint(2 * int(input()))\n'


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    files = {"solution.py": RIGHT, "twice.sh": "#!/bin/sh\necho $1 | python double.py\n"}
    return plan_for(write_assignment(tmp_path_factory.mktemp("commands"), HEAD + COMMANDS, files))


def test_commands_and_standard_error_are_judged_in_the_kit_too(plan, tmp_path):
    kit = plan_for(write_files(tmp_path, plan.source.kit_files()) / "assignment")
    assert causes(graded(kit, RIGHT)) == {}
    wrong = RIGHT.replace("2 *", "3 *").replace(
        'sys.exit("usage: double")', 'print("usage: double"); exit(1)'
    )
    result = graded(kit, wrong)
    assert causes(result) == {"piped": "wrong-answer", "scripted": "wrong-answer", "usage": "wrong-answer"}
    assert [each.command for each in result.failures] == [
        "sh -c 'echo 4 | python double.py | python double.py'",
        "./twice.sh 5",
        "python double.py --help",
    ]


def test_a_wrong_message_is_said_to_be_on_standard_error(plan):
    [failure] = graded(plan, RIGHT.replace("usage: double", "no")).failures
    assert "your standard error" in failure.message


def test_a_command_that_the_machine_lacks_is_not_the_students_fault(tmp_path):
    toml = HEAD + '[[case]]\nname = "a"\ncommand = ["no-such-tool"]\nanswer = "1"'
    result = graded(plan_for(write_assignment(tmp_path, toml)), RIGHT)
    assert (result.status, result.score) == ("grader-error", None)
    assert "no no-such-tool" in result.message
