import shutil
from dataclasses import replace

import pytest

from grader.api import Failure
from grader.errors import MachineError
from grader.model.run import Command, Limits
from grader.pipeline import grade_submission
from grader.sandbox.session import open_sandbox
from grader.toolchains import builds
from grader.toolchains.catalogue import language_of
from tests.labyrinth_support import plan
from tests.support import tool, tree

HELLO = '#include <stdio.h>\nint main(void) { puts("fresh"); }\n'
BROKEN = "int main(void) {\n  return missing;\n}\n"
ELF = b"\x7fELF stale"
SIMPLE = "app: a.c\n\tgcc a.c -o app\nrun: app\n\t@./app\n"
IN_FOLDERS = "bin/app: obj/a.o\n\tgcc $< -o $@\nobj/a.o: a.c\n\tgcc -c $< -o $@\nrun: bin/app\n\t@bin/app\n"


@pytest.fixture(autouse=True)
def _tools():
    tool("make")
    tool("gcc")


def build(files, **rest):
    submission = tree({"a.c": HELLO} | files, **rest)
    return builds.build(language_of(plan().assignment.find(submission, None), submission), plan().isolation)


def printed_by_make_run(built):
    assert not isinstance(built, Failure), built
    with open_sandbox(built, Limits(), plan().isolation) as sandbox:
        return sandbox.run(Command(("make", "run"), python=False)).text


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": SIMPLE},
        {"Makefile": SIMPLE, "app": ELF},
        {"Makefile": SIMPLE, "app": "#!/bin/sh\necho stale\n"},
        {"Makefile": IN_FOLDERS, "obj/a.o": "", "bin/app": ELF},
        {"Makefile": IN_FOLDERS},
        {"Makefile": SIMPLE + "-include a.d\n", "a.d": "a.o app: /home/me/gone.h\n"},
        {"Makefile": "all:\n\tgcc -std=c99999 a.c -o app || gcc a.c -o app\nrun:\n\t@./app\n"},
        {"Makefile": "all:\n\t-rm app\n\tgcc a.c -o app\n\tmkdir logs\nrun:\n\t@./app >logs/x; cat logs/x\n"},
        {"Makefile": "all: app run\n" + SIMPLE},
        {"Makefile": "run:\n\t@gcc a.c -o app && ./app\n"},
        {"Makefile": "run:\n\t@python3 a.py\n", "a.py": "print('fresh')"},
    ],
    ids=[
        "plain", "stale program", "stale script", "folders of stale products", "folders never committed",
        "stale dependencies", "second attempt", "empty folder made", "all runs", "run compiles", "script",
    ],
)  # fmt: skip
def test_what_runs_comes_from_the_sources_and_is_not_built_again(files):
    assert printed_by_make_run(build(files, executable=frozenset({"app"}))) == "fresh\n"


def test_the_build_does_not_start_the_program():
    assert "ran" not in build({"Makefile": "all: app run\napp:\n\tgcc a.c -o app\nrun:\n\ttouch ran\n"}).files


@pytest.mark.parametrize("recipe", ["gcc a.c -o app", "-gcc a.c -o app", "gcc a.c -o app 2>&1 | cat"])
def test_a_failed_compile_is_shown_whatever_make_exits_with(recipe):
    failure = build({"Makefile": f"app: a.c\n\t{recipe}\n", "a.c": BROKEN, "app": ELF})
    assert (failure.cause, failure.file, failure.line) == ("build-error", "a.c", 2)
    assert failure.detail.startswith("a.c:2:10: error: ")


def test_a_failed_link_reads_the_same_every_time():
    files = {"Makefile": SIMPLE, "a.c": "void gone(void);\nint main(void) { gone(); }\n"}
    failure = build(files)
    assert "undefined reference to `gone'" in failure.detail
    assert build(files) == failure


def test_a_warning_is_no_error():
    assert (
        printed_by_make_run(build({"Makefile": SIMPLE, "a.c": "#warning a: error: b\n" + HELLO})) == "fresh\n"
    )


def test_a_committed_program_is_no_build():
    assert build({"Makefile": "all:\nrun:\n\t./app\n", "app": ELF}).cause == "nothing-built"


def test_sources_without_a_makefile():
    assert "no makefile found" in build({}).detail


def test_a_build_has_limits(monkeypatch):
    monkeypatch.setattr(builds, "BUILD_LIMITS", replace(builds.BUILD_LIMITS, cpu_seconds=0.3))
    failure = build({"Makefile": "all:\n\twhile :; do :; done\n"})
    assert failure.text.startswith("The build was still ")


@pytest.mark.parametrize("recipe", ["gcc-99 a.c -o app", "-gcc-99 a.c -o app", "cd . && gcc-99 a.c -o app"])
def test_a_compiler_that_turns_out_to_be_missing_is_the_machines_fault(recipe):
    with pytest.raises(MachineError, match="no gcc-99"):
        build({"Makefile": f"all:\n\t{recipe}\n"})


@pytest.mark.parametrize("missing", ["make", "gcc"])
def test_a_missing_tool_is_never_a_zero(missing, monkeypatch, tmp_path):
    for name in {"make", "gcc"} - {missing}:
        (tmp_path / name).symlink_to(shutil.which(name))
    monkeypatch.setattr(builds, "search_path", lambda isolation: [str(tmp_path)])
    result = grade_submission(plan(), tree({"Makefile": SIMPLE.replace("gcc", "-gcc"), "a.c": HELLO}))
    assert (result.status, result.score) == ("grader-error", None)
    assert f"no {missing}," in result.message


def test_claiming_that_a_compiler_is_missing_does_not_make_it_so():
    assert build({"Makefile": "all:\n\techo 'sh: 1: gcc: not found' >&2; false\n"}).cause == "build-error"
