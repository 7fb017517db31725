import csv
import hashlib
import json
import re
import textwrap
import tomllib
from base64 import urlsafe_b64decode
from importlib.metadata import version
from zipfile import ZipFile

import pytest

from tests.formats.folder.folders import DOUBLE, assignment_with_data
from tests.git_support import write_files
from tests.handouts.support import (
    PROGRAM,
    RIGHT,
    SAMPLES,
    SECRET_SEED,
    SHOUT,
    WRONG,
    copy,
    course,
    init,
    run,
    student_in,
    succeed,
    thrifty_install,
)
from tests.maze_support import generated_cases
from tests.package_support import HALF_RIGHT, SCALE, offer_package
from tests.support import ROOT, grade

ELSEWHERE = """
import sys
import click, concurrent.futures.process, hypothesis, networkx, psutil, rich.console  # these cannot be fooled
sys.platform = "darwin"
for name in ("resource", "pwd", "termios", "grader.sandbox.launcher", "grader.sandbox.seccomp"):
    sys.modules[name] = None
"""
IMPORT_ALL = """
import importlib, pkgutil, grader
for module in pkgutil.walk_packages(grader.__path__, "grader."):
    importlib.import_module(module.name)
"""


def wheel_in(repository):
    [wheel] = repository.glob(".grader/*.whl")
    return wheel


def contents(repository):
    with ZipFile(wheel_in(repository)) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


def marks(student):
    return (
        student["score"],
        student["cases_run"],
        [(c["id"], c["points"], c["command"]) for c in student["checks"]],
    )


def test_holds_no_solution_and_nothing_of_the_instructors(template):
    files = contents(template)
    unwanted = r"solutions|reference|samples?\b|labyrinth|/folder/|upload(?!\.toml)"
    unwanted += "|roster|handouts|classroom|gradebooks"
    assert [name for name in files if re.search(unwanted, name)] == []
    # No maze can be generated without one of these.
    generator = rb"(?m)^\s*(import|from) (random|reference)\b"
    warms_up_random = "grader/sandbox/inside/warm.py"  # on a list of four numbers
    assert [name for name, content in files.items() if re.search(generator, content)] == [warms_up_random]
    chance = rb"\brandom\.\w+\(|shuffle\("
    in_a_hint = (f"grader/reasons/{name}" for name in ("en/maze.toml", "locales/el.po", "locales/pt.po"))
    assert {name for name in files if re.search(chance, files[name])} == {warms_up_random, *in_a_hint}
    private = b"secret case|secret-roster|%d|%b" % (SECRET_SEED, re.escape(bytes(template.parent)))
    assert [name for name, content in files.items() if re.search(private, content)] == []


def test_holds_the_marking_settings(template):
    settings = tomllib.loads(contents(template)["grader/formats/kit_files/grade.toml"].decode())
    assert (settings["examples"], settings["cpu_limit"], settings["weights"]) == (5, 30, {"depth-first": 40})


def test_is_a_valid_wheel_that_pins_hypothesis(template):
    files = contents(template)
    [about] = {name.partition("/")[0] for name in files} - {"grader"}
    assert f"Requires-Dist: hypothesis=={version('hypothesis')}\n" in files[f"{about}/METADATA"].decode()
    rows = list(csv.reader(files.pop(f"{about}/RECORD").decode().splitlines()))[:-1]
    recorded = {name: urlsafe_b64decode(digest.removeprefix("sha256=") + "=") for name, digest, _ in rows}
    assert recorded == {name: hashlib.sha256(content).digest() for name, content in files.items()}


def test_is_reproducible(tmp_path):
    init("github", "first", cwd=course(tmp_path))
    init("gitlab", "second", "--seed", 1, cwd=tmp_path, fresh=True)
    assert wheel_in(tmp_path / "first").read_bytes() == wheel_in(tmp_path / "second").read_bytes()


def test_stands_alone(student_bin, tmp_path):
    succeed(student_bin / "python", "-c", IMPORT_ALL, cwd=tmp_path)
    assert (
        "No module named 'reference'"
        in run(student_bin / "python", "-c", "import reference", cwd=tmp_path).stderr
    )
    commands = succeed(student_bin / "grade", "--help", cwd=tmp_path).partition("Commands:")[2]
    assert re.findall(r"^  (\w+)", commands, re.MULTILINE) == ["check", "fuzz", "draw"]


@pytest.mark.parametrize(
    ("sample", "score", "label"),
    [(RIGHT, 120, "identical"), (SAMPLES / "maze/right/choice", 120, None), (WRONG, 80, None)],
)
def test_marks_as_the_roster_run_does(student_bin, tmp_path, sample, score, label):
    run(student_bin / "grade", "check", sample, "--json", "kit.json", cwd=tmp_path)
    write_files(tmp_path, {"roster.csv": f"id,repo\ns1,{sample}\n"})
    write_files(tmp_path, {"grade.toml": "examples = 5\nweights = { depth-first = 40 }"})
    grade("--roster", "roster.csv", cwd=tmp_path)
    kits = student_in(tmp_path / "kit.json")
    assert (kits["score"], kits["reference"]) == (score, label)
    assert marks(kits) == marks(student_in(tmp_path / "grades/results.json"))


def test_a_seed_draws_the_same_cases(student_bin, tmp_path):
    code = (
        "from grader.api import Options; from grader.plan.draws import generate;"
        "from grader.formats.catalogue import BuiltIn;"
        "print(ascii([case.args for case in generate(BuiltIn('maze', Options()), 7, 100)]))"
    )
    drawn = succeed(student_bin / "python", "-c", code, cwd=tmp_path)
    assert drawn.strip() == ascii([case.args for case in generated_cases(7, 100)])


def test_fuzzes_draws_and_runs_under_pytest(student_bin, tmp_path):
    work = copy(WRONG, tmp_path / "work")
    assert run(student_bin / "grade", "fuzz", "--time", 1, "--jobs", 1, cwd=work).returncode == 1
    assert "1 failed, 12 passed" in run(student_bin / "pytest", "--submission", ".", cwd=work).stdout
    succeed(student_bin / "python", RIGHT / PROGRAM, 4, 0, 0, 1, "maze.txt", cwd=tmp_path)
    for picture in ("maze.pdf", "maze.png"):
        succeed(student_bin / "grade", "draw", "maze.txt", "--start", 0, 0, "-o", picture, cwd=tmp_path)


def test_checks_on_a_simulated_mac(student_bin, tmp_path):
    code = ELSEWHERE + "from grader.cli.main import main; main()"
    done = run(student_bin / "python", "-c", code, "check", WRONG, "--json", "out.json", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    results = json.loads((tmp_path / "out.json").read_bytes())
    assert (results["sandbox"], results["students"][0]["score"]) == ("none", 80)


def test_imports_nothing_that_windows_lacks(student_bin, tmp_path):
    code = ELSEWHERE + "sys.platform, sys.modules['fcntl'] = 'win32', None\n"
    code += "import grader.cli.main, grader.cli.check, grader.cli.fuzz, grader.cli.draw\n"
    code += "import grader.sandbox.plain_launcher, grader.assignments.maze.assignment"
    succeed(student_bin / "python", "-c", code, cwd=tmp_path)


def test_an_instructors_own_assignment_keeps_its_secrets(tmp_path):
    write_files(tmp_path / "shout", SHOUT)
    write_files(tmp_path, {"grade.toml": 'assignment = "shout"\nweights = { a-word = 4, secret-word = 6 }'})
    init("github", "work", cwd=tmp_path)
    work = write_files(tmp_path / "work", {"week-1/shout.py": "print('HELLO')"})
    files = contents(work)
    assert [name for name in files if "/maze/" in name] == []
    assert [name for name, text in files.items() if "kit_files" in name and b"secret" in text.lower()] == []
    kit = thrifty_install(wheel_in(work), tmp_path / "venv")
    assert "Mark: 4 / 4" in succeed(kit / "grade", "check", cwd=work)


def test_a_modules_data_is_in_the_kit_and_the_instructor_is_told(tmp_path):
    write_files(assignment_with_data(tmp_path / "own"), {"notes.txt": "secret"})
    said = init("github", "work", "--assignment", "own", cwd=tmp_path)
    assert "data files: numbers.txt, tables/factor.txt." in said.stderr
    work = write_files(tmp_path / "work", {"hw/double.py": DOUBLE})
    assert [name for name in contents(work) if "notes.txt" in name] == []
    kit = thrifty_install(wheel_in(work), tmp_path / "venv")
    assert "Mark: 5 / 5" in succeed(kit / "grade", "check", cwd=work)


def test_a_kit_made_from_a_reference_and_a_strategy(tmp_path):
    copy(ROOT / "benchmarks" / "small_assignments" / "bookings", tmp_path / "bookings")
    solution = (tmp_path / "bookings" / "solution.py").read_text()
    write_files(tmp_path, {"roster.csv": "id,repo\ns1,work\n", "grade.toml": 'assignment = "bookings"'})
    assert "holds no solution" in init("github", "work", "--seed", SECRET_SEED, cwd=tmp_path).stdout
    work = write_files(tmp_path / "work", {"bookings.py": solution.replace("max(merged[-1][1], end)", "end")})
    files = contents(work)
    lines = [line.strip().encode() for line in solution.splitlines() if len(line.strip()) > 12]
    assert [line for line in lines if any(line in content for content in files.values())] == []
    assert [name for name in files if str(SECRET_SEED) in name] == []

    kit = thrifty_install(wheel_in(work), tmp_path / "venv")
    run(kit / "grade", "check", "--json", tmp_path / "kit.json", cwd=work)
    grade("--roster", "roster.csv", cwd=tmp_path)
    kits, ours = student_in(tmp_path / "kit.json"), student_in(tmp_path / "grades/results.json")
    private = json.loads(next(tmp_path.glob("grades/drawn/*")).read_bytes())["private"]
    assert (kits["score"], kits["cases_run"] + private) == (ours["score"], ours["cases_run"])
    assert (kits["score"], "expected: " in kits["checks"][-1]["detail"]) == (3, True)

    with (tmp_path / "bookings" / "inputs.py").open("a") as module:
        module.write("def solve():\n" + textwrap.indent(solution, "    "))
    warned = init("github", "other", cwd=tmp_path)
    assert ("looks like the reference's code" in warned.stderr, "no solution" in warned.stdout) == (
        True,
        False,
    )


def test_the_labyrinths_kit_holds_no_simulator(tmp_path):
    init("gitlab", "--assignment", "labyrinth", "--examples", 0, cwd=tmp_path)
    assert [name for name in contents(tmp_path) if re.search("/maze/|solutions|^reference", name)] == []
    kit = thrifty_install(wheel_in(tmp_path), tmp_path / "venv")
    succeed(kit / "python", "-c", IMPORT_ALL, cwd=tmp_path)
    sample = SAMPLES / "labyrinth/hazards/five-lives"
    run(kit / "grade", "check", sample, "--json", "kit.json", cwd=tmp_path)
    grade("check", sample, "--assignment", "labyrinth", "--examples", 0, "--json", "full.json", cwd=tmp_path)
    assert marks(student_in(tmp_path / "kit.json")) == marks(student_in(tmp_path / "full.json"))


def test_a_kit_with_pytest_files_and_packages(tmp_path):
    env = offer_package(tmp_path / "index") | {"GRADER_CACHE": str(tmp_path / "instructors")}
    write_files(tmp_path, SCALE | {"grade.toml": 'assignment = "."\nweights = { hidden-test-1 = 3 }'})
    assert grade("init", "github", "work", cwd=tmp_path, env=env).returncode == 0
    work = write_files(tmp_path / "work", {"scale.py": HALF_RIGHT})
    own = {name: content for name, content in contents(work).items() if "kit_files" in name}
    assert not re.search("secret|hidden", repr(own))

    kit = thrifty_install(wheel_in(work), tmp_path / "venv")
    env["GRADER_CACHE"] = str(tmp_path / "students")
    done = run(kit / "python", "-I", "-m", "grader", "check", "--json", "out.json", cwd=work, env=env)
    assert done.returncode == 1, done.stderr
    checks = student_in(work / "out.json")["checks"]
    assert [(each["id"], each["points"]) for each in checks[1:]] == [("test-one", 2), ("test-two", 0)]
