"""Finding a compiler, and blaming the machine for one that does not work. A script stands in for rustc."""

import json
import os
from dataclasses import replace

import pytest

from grader.course.settings import Settings
from grader.model.run import Limits
from grader.plan.identity import running_identity
from grader.plan.plan import make_plan
from grader.sandbox.backends import CONFINING
from grader.toolchains import installations
from grader.toolchains.catalogue import COMPILERS
from grader.toolchains.installations import NotInstalledError, find_installation
from grader.toolchains.self_test import trial_problem
from tests.git_support import write_files
from tests.support import grade
from tests.toolchains.support import confined, outcome

# It "compiles" a shell script, which comes before the program's own text.
RUSTC = """#!/bin/sh
case "$1" in
--print) echo {home};;
--version) echo rustc {version};;
*) cat {start} $(echo "$@" | grep -o '[^ ]*[.]rs') > a.out && chmod +x a.out;;
esac
"""
ASSIGNMENT = {
    "assignment.toml": 'name = "a"\nprogram = "a.rs"\n[[case]]\nname = "one"\nanswer_file = "answer"\n',
    "answer": "42\n",
}


def script(path, text):
    write_files(path.parent, {path.name: text})
    path.chmod(0o755)
    return path.parent


def install(home, version="1.90.0", start=None):
    write_files(home, {"lib/start": "#!/bin/sh\n"})
    return script(
        home / "bin/rustc", RUSTC.format(home=home, version=version, start=start or home / "lib/start")
    )


def first_on_path(folder):
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def nowhere_else(monkeypatch, tmp_path):
    """A machine whose only compilers are those that the test installs."""
    monkeypatch.setattr(installations, "search_path", lambda isolation: [])
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    return replace(COMPILERS["rust"], places=("~/.cargo/bin",))


@pytest.mark.parametrize("backend", CONFINING)
def test_behind_a_shim_the_compiler_becomes_readable_and_nothing_else(backend, tmp_path, monkeypatch):
    home = install(tmp_path / "envs/course").parent
    shims = script(tmp_path / "shims/rustc", f'#!/bin/sh\nexec {home}/bin/rustc "$@"\n')
    secrets = {"envs/course/.condarc": "secret", "envs/other/lib/a": "secret", "shims/token": "secret"}
    write_files(tmp_path, secrets | {"envs/course/lib/python3.11/site-packages/reference.py": "secret"})
    monkeypatch.setenv("PATH", first_on_path(shims))
    paths = [*secrets, "envs/course/lib/python3.11/site-packages/reference.py", "envs/course/lib/start"]
    prying = f"cd {tmp_path}; cat {' '.join(paths)}; echo x >> {home}/lib/start; true"
    assert outcome({"a.rs": prying}, confined(backend)) == "#!/bin/sh\n"
    assert (home / "lib/start").read_text() == "#!/bin/sh\n"
    python = f"import os\nprint(os.system('cat {home}/lib/start') == 0)"
    assert outcome({"a.py": python}, confined(backend)) == "False\n"


def test_a_compiler_among_someones_own_files_brings_none_of_them(nowhere_else, tmp_path):
    install(tmp_path / ".local")
    found = find_installation(nowhere_else, confined("none"))
    assert found.readable == (tmp_path / ".local/bin/rustc",)


def test_a_compiler_is_found_off_the_path_and_past_a_broken_one(nowhere_else, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(script(tmp_path / "old/rustc", "#!/bin/sh\nexit 1\n")))
    install(tmp_path / ".cargo")
    assert find_installation(nowhere_else, confined("none")).version == "1.90.0"


def test_a_missing_compiler_names_its_package(nowhere_else):
    with pytest.raises(NotInstalledError, match=r"no rustc\. .* apt install rustc"):
        find_installation(nowhere_else, confined("none"))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_a_compiler_that_the_programs_user_cannot_reach(nowhere_else, tmp_path):
    install(tmp_path / ".cargo").chmod(0o700)
    with pytest.raises(NotInstalledError, match="The user nobody cannot run"):
        find_installation(nowhere_else, replace(confined("none"), user="nobody"))


def test_nothing_in_the_current_folder_chooses_the_compiler(nowhere_else, tmp_path, monkeypatch):
    script(tmp_path / "work/rustc", f"#!/bin/sh\n: > {tmp_path}/ran\n")
    shim = f'#!/bin/sh\n[ -e rustc ] && ./rustc\nexec {install(tmp_path / "real")}/rustc "$@"\n'
    script(tmp_path / ".cargo/bin/rustc", shim)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PATH", ".")
    assert find_installation(nowhere_else, confined("none")).program == tmp_path / "real/bin/rustc"
    assert not (tmp_path / "ran").exists()


def test_the_instructors_shell_sets_no_options(tmp_path):
    write_files(tmp_path, {name: text.replace("a.rs", "a.js") for name, text in ASSIGNMENT.items()})
    write_files(tmp_path, {"work/a.js": "console.log(42)"})
    done = grade("check", "work", "--assignment", ".", cwd=tmp_path, env={"NODE_OPTIONS": "--no-such-option"})
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_compiler_that_fails_in_the_sandbox_gives_nobody_a_mark(tmp_path):
    write_files(
        tmp_path, ASSIGNMENT | {"s1/a.rs": "echo 42", "class.csv": "id,repo\ns1,s1\n", "far/start": ""}
    )
    env = {"PATH": first_on_path(install(tmp_path / "rust", start=tmp_path / "far/start"))}
    roster = grade("--roster", "class.csv", "--assignment", ".", cwd=tmp_path, env=env)
    assert (roster.returncode, (tmp_path / "grades/results.json").exists()) == (2, False)
    assert "No Rust program can be graded here" in roster.stderr
    assert "`readable`" in roster.stderr
    assert grade("check", "s1", "--assignment", ".", "--json", "out", cwd=tmp_path, env=env).returncode == 2
    [student] = json.loads((tmp_path / "out").read_bytes())["students"]
    assert (student["status"], student["score"]) == ("grader-error", None)


def test_doctor_shows_each_language(tmp_path):
    env = {"PATH": first_on_path(install(tmp_path / "rust", start="/nowhere"))}
    shown = grade("doctor", cwd=tmp_path, env=env).stdout
    assert all(f"\n{title:<12}works: " in shown for title in ("C", "C++", "Java", "JavaScript"))
    assert "\nRust        cannot be graded: " in shown


def test_a_limit_too_low_for_the_language_is_not_the_students_fault():
    assert "Raise the limit" in trial_problem("javascript", Limits(memory_mb=16), confined())


def test_another_version_of_the_compiler_regrades(tmp_path, monkeypatch):
    plan, identities = make_plan(Settings(assignment=write_files(tmp_path, ASSIGNMENT)), confined()), set()
    for number, version in enumerate(("1.80.0", "1.80.0", "1.81.0")):
        monkeypatch.setenv("PATH", first_on_path(install(tmp_path / str(number), version)))
        identities.add(running_identity(plan.assignment, plan.isolation))
    assert (len(identities), plan.record()["versions"]["rust"]) == (2, "1.81.0")


def test_a_python_assignment_asks_for_no_compiler(tmp_path):
    for compiler in COMPILERS.values():
        script(tmp_path / "tools/bin" / compiler.programs[0], f"#!/bin/sh\n: > {tmp_path}/asked\n")
    write_files(tmp_path, {name: text.replace("a.rs", "a.py") for name, text in ASSIGNMENT.items()})
    write_files(tmp_path, {"s1/a.py": "print(42)", "class.csv": "id,repo\ns1,s1\n"})
    write_files(tmp_path, {"grade.toml": 'readable = ["tools"]'})
    assert grade("--roster", "class.csv", "--assignment", ".", cwd=tmp_path).returncode == 0
    assert not (tmp_path / "asked").exists()
