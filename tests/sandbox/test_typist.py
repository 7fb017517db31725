"""Input that arrives one line at a time."""

import os
import sys

import pytest

from grader.model.run import Command, Limits
from grader.model.tree import Tree
from grader.sandbox.plain_launcher import run_plainly
from grader.sandbox.session import open_sandbox
from grader.sandbox.streams import Capture
from grader.sandbox.workspace import Workspace

# Like Java's reader, it takes whatever more has come while it was busy.
GREEDY = """
import os, select
def read():
    text = os.read(0, 99)
    sum(range(20_000))
    return text + (os.read(0, 99) if select.select([0], [], [], 0)[0] else b"")
print(*iter(read, b""))
"""
POLLING = """
import os, select
def read():
    while not select.select([0], [], [], 0)[0]:
        pass
    return os.read(0, 99)
print(*iter(read, b""))
"""
IN_A_CHILD = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {GREEDY!r}])"
LINES, SEEN = b"1\n\n3", r"b'1\n' b'\n' b'3'"


@pytest.mark.parametrize("source", [GREEDY, POLLING, IN_A_CHILD], ids=["greedy", "polling", "in a child"])
def test_each_read_gets_one_line(source, isolation):
    with open_sandbox(Tree({"a.py": source.encode()}), Limits(), isolation) as sandbox:
        assert sandbox.run(Command(("a.py",), stdin=LINES, line_by_line=True)).text.strip() == SEEN


def test_the_launcher_of_other_systems_sends_every_line(tmp_path):
    command = Command((sys.executable, "-c", "print(ascii(open(0).read()))"), stdin=LINES, line_by_line=True)
    workspace, stdout = Workspace(tmp_path / "work", Tree({}), None), Capture(999)
    assert run_plainly(Limits(), workspace, os.environ, command, stdout, Capture(999)).finished
    assert stdout.value().strip() == rb"'1\n\n3'"
