import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from grader.model.run import Command, Isolation, Limits
from grader.model.tree import Tree
from grader.sandbox.backends import CONFINING, probe
from grader.sandbox.session import open_sandbox

# To try another version of Python as the students' interpreter.
PYTHON = Path(os.environ["SANDBOX_TEST_PYTHON"]) if "SANDBOX_TEST_PYTHON" in os.environ else None


@pytest.fixture(params=CONFINING)
def isolation(request):
    if problem := _problem(request.param):
        pytest.skip(f"{request.param} does not work here: {problem}")
    return Isolation(request.param, PYTHON)


@pytest.fixture(params=["fresh", "warm"])
def run(request, isolation):
    """Run a script once, under each back end and on both paths."""

    def run_script(source, *args, limits=None, **changes):
        tree = Tree({"main.py": dedent(source).encode()})
        with open_sandbox(tree, limits or Limits(), replace(isolation, **changes)) as sandbox:
            return sandbox.run(Command(("main.py", *map(str, args)), warm=request.param == "warm"))

    return run_script


@cache
def _problem(backend):
    return probe(Isolation(backend)).problem
