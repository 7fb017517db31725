"""Noticing that a file which goes into the student kit holds the reference's code."""

import builtins
import keyword
import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from grader.model.tree import Tree

_TOKEN = re.compile(r"#.*|(\.?\w+|\S)")
_LEFT_OUT = re.compile(r"(?m)^\s*(?:import|from) .*")
_SHORTEST_RUN, _TELLING_RUN = 12, 45  # in tokens
_LARGEST_FILE = 100_000


def giveaways(files: Mapping[str, bytes], reference: Tree) -> list[str]:
    """The Python files that hold half of the reference, or a long stretch of it, even under other names."""
    solutions = [_tokens(content) for content in reference.files.values() if len(content) <= _LARGEST_FILE]
    return [
        name
        for name, content in files.items()
        if name.endswith(".py") and len(content) <= _LARGEST_FILE
        if any(_shares_much(solution, _tokens(content)) for solution in solutions)
    ]


def copies(files: Mapping[str, bytes], program: bytes | None) -> list[str]:
    """Those that are the reference's program, in any language."""
    return [name for name, content in files.items() if program and content.split() == program.split()]


def _shares_much(solution: list[str], other: list[str]) -> bool:
    blocks = SequenceMatcher(None, solution, other, autojunk=False).get_matching_blocks()
    runs = [block.size for block in blocks if block.size >= _SHORTEST_RUN]
    return bool(runs) and (max(runs) >= _TELLING_RUN or 2 * sum(runs) >= len(solution))


def _tokens(source: bytes) -> list[str]:
    """Without comments and imports, and with the names of variables all alike."""
    words = filter(None, _TOKEN.findall(_LEFT_OUT.sub("", source.decode(errors="replace"))))
    return ["name" if word.isidentifier() and not _is_built_in(word) else word for word in words]


def _is_built_in(word: str) -> bool:
    return keyword.iskeyword(word) or hasattr(builtins, word)
