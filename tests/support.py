"""What tests in several folders share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.model.tree import Tree

ROOT = Path(__file__).parent.parent


def tool(name):
    """The path of a program that the test cannot do without."""
    __tracebackhide__ = True  # a skip then points at the test
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def tree(files, **rest):
    return Tree(
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}, **rest
    )


def grade(*args, cwd, env=None, **options):
    """Run the real command, as if outside any CI system."""
    plain = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
    command = [sys.executable, "-m", "grader", *map(str, args)]
    return subprocess.run(
        command,
        cwd=cwd,
        env=plain | (env or {}),
        capture_output=True,
        encoding="utf-8",
        check=False,
        **options,
    )
