"""What tests in several folders share."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from threading import Lock

import pytest

from grader.model.tree import Tree
from tests.warm import WarmParent

ROOT = Path(__file__).parent.parent

_warm_parent, _warm_is_free = cache(WarmParent), Lock()


def tool(name):
    """The path of a program that the test cannot do without."""
    __tracebackhide__ = True  # a skip then points at the test
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def tree(files, **rest):
    return Tree(
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}, **rest
    )


def grade(*args, cwd, env=None, fresh=False, **options):
    """Run the command, as if outside any CI system.

    It is a fork of a warm process, unless the test asks for a `fresh` interpreter, gives options for
    subprocess.run, sets what Python reads as it starts, or chooses the pool's size.
    """
    args, env = list(map(str, args)), env or {}
    plain = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
    sets_up_python = any(name.startswith(("PYTHON", "LC_", "LANG")) for name in env)
    if not (fresh or options or sets_up_python or "--jobs" in args) and _warm_is_free.acquire(blocking=False):
        try:
            return _warm_parent().run(args, cwd, plain | env)
        finally:
            _warm_is_free.release()
    command = [sys.executable, "-m", "grader", *args]
    return subprocess.run(
        command, cwd=cwd, env=plain | env, capture_output=True, encoding="utf-8", check=False, **options
    )
