from tests.formats.folder.folders import DOUBLE, HEAD, MODULE, case, write_assignment
from tests.support import grade


def verify(folder):
    done = grade("verify", ".", "--examples", 0, cwd=folder)
    return done.returncode, done.stdout


def test_a_sound_assignment_holds(tmp_path):
    samples = {
        "samples/right/adds/hw/double.py": "n = int(input())\nprint(n + n)",
        "samples/two+one/echoes/hw/double.py": "print(input())",
        "samples/no-submission/readme/README": "A sample with no program.",
    }
    status, output = verify(write_assignment(tmp_path, HEAD + case("one", 1) + case("two", 2), samples))
    assert (status, output.splitlines()[-1]) == (0, "double: 7 of 7 hold.")


def test_a_misfiled_sample_and_a_check_that_junk_passes_are_named(tmp_path):
    lax = "@check(points=1)\ndef not_negative(case, run):\n    assert '-' not in run.text"
    files = {
        "checks.py": MODULE + lax,
        "samples/right/echoes/hw/double.py": "print(input())",
        "samples/twice/is-right/hw/double.py": DOUBLE,
    }
    status, output = verify(write_assignment(tmp_path, HEAD + 'module = "checks.py"', files))
    assert status == 1
    assert "FAIL  An empty program earns nothing\n      It passes not-negative." in output
    assert "FAIL  A program that writes junk earns nothing\n      It passes not-negative." in output
    assert "It is filed under right, but gets twice." in output
    assert "It is filed under twice, but gets right." in output


def test_a_reference_that_prints_a_set_is_not_repeatable(tmp_path):
    files = {"solution.py": "print(set(input()))"}
    status, output = verify(write_assignment(tmp_path, HEAD + case("letters", "abcdefgh"), files))
    assert status == 1
    assert "ok    The reference gets full marks\nFAIL  The reference is repeatable\n" in output
    assert "PYTHONHASHSEED=1: It gets 0 of 1, and does not pass letters." in output


def test_a_folder_that_is_no_assignment_is_one_message(tmp_path):
    done = grade("verify", ".", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (
        2,
        "grade: Cannot read assignment.toml: No such file or directory.\n",
    )


def test_answers_alone_need_no_reference(tmp_path):
    toml = HEAD.replace("reference", "#") + case("one", 1, 'answer_file = "one.txt"')
    status, output = verify(write_assignment(tmp_path, toml, {"one.txt": "2\n"}))
    assert (status, output.splitlines()[-1]) == (0, "double: 2 of 2 hold.")
    assert "There is no reference" in output
