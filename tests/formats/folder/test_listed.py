import re

import pytest

from grader.errors import InputError
from grader.pipeline import grade_submission
from grader.storage import to_json
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    MODULE,
    case,
    causes,
    graded,
    plan_for,
    write_assignment,
)
from tests.git_support import write_files
from tests.support import tool, tree


def test_each_case_is_marked_by_itself_also_after_others_hung(tmp_path):
    toml = HEAD + "".join(case(f"n{n}", n, f"points = {n}") for n in (1, 2, 3, 4, 50))
    plan = plan_for(write_assignment(tmp_path, toml), cpu_limit=0.3, warm=False)
    result = graded(plan, "n = int(input())\nwhile n < 3: pass\nprint(2 * n + (n == 4) + 0 // (n - 3))")
    assert causes(result) == {"n1": "cpu-limit", "n2": "cpu-limit", "n3": "crash", "n4": "wrong-answer"}
    assert (result.score, result.max_score) == (50, 60)


def test_a_committed_output_file_earns_nothing(tmp_path):
    writer = "open('out.txt', 'w').write(str(2 * int(input())))"
    plan = plan_for(
        write_assignment(tmp_path, HEAD + case("one", 1, 'output = "out.txt"'), {"solution.py": writer})
    )
    assert causes(graded(plan, DOUBLE, {"hw/out.txt": "2"})) == {"one": "no-output"}
    assert graded(plan, writer, {"hw/out.txt": "2"}).score == 1


def test_an_exception_is_not_the_exit_status_that_was_asked_for(tmp_path):
    refuses = "raise SystemExit('not a number')"
    plan = plan_for(
        write_assignment(tmp_path, HEAD + case("bad", "x", "status = 1"), {"solution.py": refuses})
    )
    assert [causes(graded(plan, program)) for program in (refuses, DOUBLE, "def", "")] == [
        {},
        {"bad": "crash"},
        {"bad": "syntax-error"},
        {"bad": "wrong-status"},
    ]


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        ("1 / 0", "the reference crashed on line 1"),
        ("open('out', 'w')", 'would pass. To compare a file, set output = "out".'),
        ("print('x' * 2**24)", "longer than the limit of 16 MB"),
        ("raise SystemExit(3)", "If that is meant, set status = 3."),
    ],
)
def test_a_reference_without_an_answer_stops_the_run(tmp_path, solution, message):
    with pytest.raises(InputError, match=f'(?s)case "one": .*{re.escape(message)}'):
        plan_for(write_assignment(tmp_path, HEAD + case("one", 1), {"solution.py": solution}))


@pytest.mark.parametrize("echo", ["print(seen)", "raise KeyError(seen)", "raise SystemExit(seen)"])
def test_a_program_that_echoes_all_it_sees_shows_nothing_hidden(tmp_path, echo):
    hidden = case("second", 70707, 'hidden = true\nargs = ["SECRET"]\nfiles = ["SECRET.txt"]')
    toml = HEAD + hidden + case("first", 123456789012345678901234567890)
    plan = plan_for(write_assignment(tmp_path, toml, {"SECRET.txt": "SECRET"}))
    result = graded(plan, f"import os, sys\nseen = str([input(), sys.argv[1:], os.listdir()])\n{echo}")
    assert causes(result).keys() == {"first", "second"}
    told = to_json([result, plan.record()])
    assert "['123456789012345678901234567890', [], ['double.py']]" in told
    assert not re.search("70707|141414|SECRET", told)


def test_a_hidden_input_cannot_be_carried_into_a_visible_run(tmp_path):
    plan = plan_for(write_assignment(tmp_path, HEAD + case("one", 1) + case("two", 70707, "hidden = true")))
    carrier = (
        "import os\nn, kept = int(input()), os.stat('.').st_mtime\n"
        "os.utime('.', (n, n))\nprint(int(n == 1 and kept == 70707))"
    )
    assert graded(plan, carrier).failures[0].detail.endswith("yours: 0")


def test_compiled_work(tmp_path):
    tool("gcc")
    source = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }'
    toml = (
        'name = "c"\nprogram = "hw/double.c"\nreference = "right"\n'
        'build = ["gcc", "-o", "double", "{program}"]\nrun = ["./double"]\n' + case("three", 3)
    )
    plan = plan_for(write_assignment(tmp_path, toml, {"right/double.c": source}))
    assert graded(plan, source).score == 1
    assert causes(graded(plan, source.replace("2 *", "3 *"))) == {"three": "wrong-answer"}
    assert causes(graded(plan, "int main(")) == {"builds": "build-error"}
    with pytest.raises(InputError, match="the reference does not build"):
        plan_for(write_files(tmp_path, {"right/double.c": "int main("}))


@pytest.mark.parametrize("reference", ["right/double.c", "right"])
def test_the_reference_and_the_student_choose_their_languages(tmp_path, reference):
    tool("gcc")
    source = (
        '#include <stdio.h>\nint main() { int n; printf("n? "); scanf("%d", &n); printf("%d\\n", 2 * n); }'
    )
    toml = HEAD.replace("solution.py", reference) + 'language = ["python", "c"]\nignore = ["prompts"]\n'
    full = plan_for(write_assignment(tmp_path / "full", toml + case("three", 3), {"right/double.c": source}))
    kit = plan_for(write_files(tmp_path / "kit", full.source.kit_files()) / "assignment")
    assert graded(full, DOUBLE).score == 1
    assert grade_submission(kit, tree({"hw/double.c": source.replace("n?", "Number:")})).score == 1
    assert causes(grade_submission(kit, tree({"hw/double.c": "int main("}))) == {"builds": "build-error"}


def test_the_kit_grades_the_visible_cases_and_holds_no_secret(tmp_path):
    toml = (
        f'{HEAD}module = "checks.py"\ntolerance = 0.5  # SECRET\n'
        + case('\\"Ένα\\" 😀', 21, 'points = 2.5\nfiles = {"a b/in" = "in.bin"}\nignore = ["whitespace"]')
        + case("SECRET", 70707, 'hidden = true\nfiles = ["other.txt"]')
    )
    files = {
        "checks.py": MODULE,
        "in.bin": b"\xff\0",
        "other.txt": "SECRET",
        "samples/right/a/x.py": "SECRET",
    }
    full = plan_for(write_assignment(tmp_path / "full", toml, files | {"solution.py": f"{DOUBLE}# SECRET"}))
    kit_files = full.source.kit_files()
    assert not re.search("SECRET|70707|141414", repr(kit_files))
    kit = plan_for(write_files(tmp_path / "kit", kit_files) / "assignment")
    assert kit.cases == tuple(each for each in full.cases if not each.hidden)
    assert graded(kit, DOUBLE).score == 7.5
