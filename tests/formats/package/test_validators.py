import pytest

from grader.api import Run
from grader.errors import InputError
from grader.formats.package.default_validator import compare
from grader.formats.package.problem import ProblemCase
from grader.storage import to_json
from tests.formats.folder.folders import plan_for
from tests.formats.package.packages import CASES, LEGACY, NEWER, RIGHT, graded, write_package, wrong_on
from tests.support import tool

CUSTOM = LEGACY + "validation: custom\n"
OPENING = """\
import pathlib, sys
given, answer = (int(open(name).read()) for name in sys.argv[1:3])
output = sys.stdin.read()
def write(name, text):
    pathlib.Path(sys.argv[3] + name).write_text(str(text))
write("judgemessage.txt", f"STAFF {answer}")
write("teammessage.txt", f"Think again about {given}.")
"""
NEAR = OPENING + "sys.exit(42 if abs(int(output) - answer) <= int(sys.argv[4]) else 43)\n"
ACCEPTING_IN_C = "int main(void) { return 42; }\n"


@pytest.mark.parametrize(
    ("flags", "answer", "output", "is_right"),
    [
        ("", "Yes 1\n2\n", " yES\r\n1\v2", True),
        ("", "é", "É", False),
        ("", "a b", "a\xa0b", False),
        ("", "1.0", "1", False),
        ("", "1", "1 1", False),
        ("case_sensitive", "Yes", "yes", False),
        ("space_change_sensitive", "a b\n", "A B\n", True),
        ("space_change_sensitive", "a b\n", "a  b\n", False),
        ("space_change_sensitive", "a b\n", "a b", False),
        ("space_change_sensitive", "a b", "a b\n", False),
        ("space_change_sensitive", "a", " a", False),
        ("space_change_sensitive", "", "\n", False),
        ("float_tolerance 1e-6", "0.0314 inf NaN", "3.14000000e-2 INF nan", True),
        ("float_tolerance 0.1", "1000 0", "1090 0.1", True),
        ("float_tolerance 0.1", "1", "nan", False),
        ("float_tolerance 0.1", "x=1.0", "x=1.01", False),
        ("float_absolute_tolerance 0.1", "1000", "1001", False),
        ("float_relative_tolerance 0.1", "0", "0.01", False),
    ],
)
def test_the_default_validator(flags, answer, output, is_right):
    case = ProblemCase(answer=answer, flags=tuple(flags.split()))
    assert (compare(case, Run(stdout=output.encode())).failure is None) == is_right


def test_every_validator_must_accept_and_a_student_reads_only_what_is_theirs(tmp_path):
    tool("gcc")
    validators = {"output_validators/a/main.c": ACCEPTING_IN_C, "output_validators/near.py": NEAR}
    plan = plan_for(write_package(tmp_path, CUSTOM + "validator_flags: 1", CASES | validators))
    assert graded(plan, "print(2 * int(input()) + 1)").score == 100
    wrong = graded(plan, "print(2 * int(input()) + 2)")
    assert wrong.score == 0
    assert "Think again about 1." in wrong.failures[0].detail
    assert not [word for word in ("STAFF", "7171", "8282", "14342") if word in to_json(wrong)]


@pytest.mark.parametrize("ending", ["sys.exit(0)", "1 / 0", "while True: pass"])
def test_any_other_ending_gives_no_mark(tmp_path, ending):
    validator = {"output_validator/v.py": f"{OPENING}if given == 1: sys.exit(42)\n{ending}\n"}
    plan = plan_for(write_package(tmp_path, NEWER + "  validation_time: 1\n", CASES | validator))
    result = graded(plan, RIGHT)
    assert (result.status, result.cause, result.score) == ("grader-error", "assignment", None)
    assert "neither 42 nor 43" in result.message
    assert "STAFF" not in result.message
    assert "STAFF 14342" in result.review[0]


def test_scripts_build_and_run_a_validator_in_the_sandbox(tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("private")
    reaching = f"cat {canary} && exit 1; echo changed > {canary}\n"
    scripts = {
        "output_validator/build": reaching + "cp template run && chmod +x run\n",
        "output_validator/template": reaching + '[ "$(cat)" = "$(cat "$2")" ] && exit 42\nexit 43\n',
    }
    plan = plan_for(write_package(tmp_path, NEWER, CASES | scripts))
    assert [graded(plan, program).score for program in (RIGHT, wrong_on(8282))] == [100, 0]
    assert canary.read_text() == "private"


def test_a_validator_that_does_not_build_stops_the_run(tmp_path):
    tool("gcc")
    with pytest.raises(InputError, match=r"output_validators/v\.c does not build"):
        plan_for(write_package(tmp_path, CUSTOM, CASES | {"output_validators/v.c": "int main( {"}))


@pytest.mark.parametrize(
    ("problem", "file", "value", "score"),
    [
        (NEWER, "score_multiplier.txt", 0.25, 25),
        (NEWER, "score.txt", 10, 20),
        (NEWER, "score.txt", 51, None),
        (LEGACY + "validation: custom score\n", "score.txt", 10, 20),
        (LEGACY + "validation: custom score\n", "score.txt", 51, None),
    ],
)
def test_a_validator_may_give_the_score(tmp_path, problem, file, value, score):
    files = {"output_validators/v.py": f"{OPENING}write({file!r}, {value})\nsys.exit(42)\n"}
    if problem != NEWER:
        files["data/testdata.yaml"] = "grader_flags: ignore_sample\nrange: 0 100"
    result = graded(plan_for(write_package(tmp_path, problem + "type: scoring", CASES | files)), RIGHT)
    assert (result.score, result.max_score) == (score, 100)
