"""Mistakes in `[[function]]`, `[[class]]` and the keys around them."""

import re

import pytest

from grader.errors import InputError
from grader.formats.folder.assignment import read_folder_source
from grader.formats.strategies import draw
from tests.formats.folder.folders import write_assignment

HEAD = 'name = "hw"\nprogram = "hw.py"\nreference = "solution.py"\n'
TWICE = '[[function]]\nname = "twice"\n'
MODULE = HEAD + 'module = "given.py"\n' + TWICE


@pytest.mark.parametrize(
    ("toml", "module", "message"),
    [
        (HEAD + '[[function]]\nname = "twise"', "", "defines no function twise; did you mean twice"),
        (HEAD + '[[function]]\nname = "twice()"', "", "without brackets"),
        (HEAD + '[[function]]\nname = "Box"', "", "put it under [[class]]"),
        (HEAD + '[[class]]\nname = "Box"\nmethods = ["shut"]', "", "has no method shut"),
        (HEAD + TWICE + 'calls = ["twice(1"]', "", "function 1: calls: twice(1 is not valid Python"),
        (HEAD + TWICE + 'hidden_calls = ["thrice(1)"]', "", "does not call twice"),
        (HEAD + TWICE + 'calls = ["while 1: twice(1)"]', "", "only calls and assignments"),
        (HEAD + TWICE + "listed_share = 2", "", "a number from 0 to 1"),
        (HEAD + TWICE + TWICE, "", "already a check called twice"),
        (HEAD + TWICE + '[[case]]\nname = "twice"', "", "two checks are called twice"),
        (HEAD.replace("hw.py", "hw.c") + TWICE, "", "only Python is graded by calls"),
        (
            HEAD.replace("hw.py", "hw.c") + 'forbid = ["qsort"]\n[[case]]\nname = "a"',
            "",
            "only a program in Python",
        ),
        (HEAD + 'forbid = ["sort()"]\n' + TWICE, "", "give names such as"),
        (HEAD + "breach_cost = 1\n" + TWICE, "", "it needs `forbid`"),
        (MODULE, "arguments = {'twise': 1}", "`arguments` has 'twise'. It can have twice."),
        (MODULE, "arguments = {'twice': (1,)}", "must be a Hypothesis strategy of tuples"),
        (MODULE, "checks = [len]", "must be a dictionary"),
    ],
)
def test_a_mistake_is_named(tmp_path, toml, module, message):
    files = {"solution.py": "def twice(n: int): return 2 * n\nclass Box: pass\n", "given.py": module}
    with pytest.raises(InputError, match=re.escape(message)):
        read_folder_source(write_assignment(tmp_path, toml, files)).assignment()


def test_an_assert_that_nothing_passes_is_named(tmp_path):
    files = {"solution.py": "def twice(n: bool):\n  assert n == 2"}
    with pytest.raises(InputError, match="`assert` that opens a function"):
        draw(read_folder_source(write_assignment(tmp_path, HEAD + TWICE, files)), 0, 1)
