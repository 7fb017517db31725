import os
import sys
import tempfile

import pytest

from grader.model.run import Command, Isolation, Limits
from grader.model.tree import Tree
from grader.sandbox.scratch import remove_abandoned, scratch_folder
from grader.sandbox.session import open_sandbox

LOOK = b"""
import os, sys
print(sorted(os.listdir()), os.listdir(os.environ["TMPDIR"]), open("notes.txt").read())
exec(sys.argv[1])
"""
TREE = Tree({"work/main.py": LOOK, "work/notes.txt": b"as committed"})
AS_COMMITTED = "['main.py', 'notes.txt'] [] as committed\n"
MESSES = [
    "open('new', 'w'); open(os.environ['TMPDIR'] + '/new', 'w')",
    "open('notes.txt', 'w').write('AS COMMITTED')",
    "os.remove('main.py')",
    "os.rename('../work', '../moved')",
    "os.makedirs('a/b'); open('a/b/c', 'w'); os.chmod('a/b/c', 0); os.chmod('a/b', 0); os.chmod('a', 0o500)",
    "[(os.mkdir('deeper'), os.chdir('deeper')) for _ in range(1100)]",
]


def command(statement="", **options):
    return Command(("main.py", statement), folder="work", **options)


@pytest.mark.parametrize("mess", MESSES)
def test_each_run_starts_from_the_tree_as_committed(isolation, mess):
    with open_sandbox(TREE, Limits(), isolation) as sandbox:
        assert sandbox.run(command(mess)).stderr == b""
        assert sandbox.run(command()).text == AS_COMMITTED
    assert not sandbox.workspace.root.exists()


def test_input_files_are_for_one_run_and_are_not_output(isolation):
    with open_sandbox(TREE, Limits(), isolation) as sandbox:
        first = sandbox.run(command(files={"notes.txt": b"given", "data/in": b""}))
        assert (first.text, first.files) == ("['data', 'main.py', 'notes.txt'] [] given\n", {})
        assert sandbox.run(command()).text == AS_COMMITTED


def test_a_link_or_a_pipe_is_not_followed(run, tmp_path):
    (tmp_path / "answer").write_text("secret")
    script = (
        "import os, sys; os.symlink(sys.argv[1] + '/answer', 'a'); os.mkfifo('b'); "
        "os.symlink(sys.argv[1], 'c')"
    )
    result = run(script, tmp_path)
    assert (result.files, result.not_files) == ({}, ("a", "b", "c"))


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_input_and_output_without_a_sandbox(monkeypatch, platform):
    tree = Tree(
        {"main.py": b"import sys; print(len(sys.stdin.read())); open('out', 'w').write('x'); exit(3)"}
    )
    monkeypatch.setattr("grader.sandbox.session.sys", type("sys", (), {"platform": platform}))
    with open_sandbox(tree, Limits(), Isolation("none")) as sandbox:
        result = sandbox.run(Command(("main.py",), stdin=b"x" * 10**6))
    assert (result.text, result.files, result.exit_code) == ("1000000\n", {"out": b"x"}, 3)
    with open_sandbox(tree, Limits(cpu_seconds=0.2), Isolation("none")) as sandbox:
        assert sandbox.run(Command(("-c", "while True: pass"))).limit == "cpu-limit"
        assert sandbox.run(Command(("no-such-tool",), python=False)).exit_code == 127


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX owners")
def test_only_abandoned_folders_are_cleared_away(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    abandoned = tmp_path / "grader-sandbox-old"
    abandoned.mkdir()
    with scratch_folder() as in_use:
        for folder in (abandoned, in_use):
            os.utime(folder, (0, 0))
        remove_abandoned()
        assert list(tmp_path.iterdir()) == [in_use]
