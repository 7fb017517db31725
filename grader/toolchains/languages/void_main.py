"""C's `void main()`, which ends with whatever status is left in a register. At a terminal nobody sees it."""

import re
from dataclasses import replace

from grader.model.tree import Tree
from grader.reasons import reason
from grader.toolchains.diagnostics.crashes import Sources

REMARK = reason("c.void-main")

_VOID_MAIN = re.compile(
    rb"""\"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    rb"|(?P<opening>\bvoid\s+main\s*\([^;{}]{0,999}\{)",
    re.DOTALL,
)
# The cleanup runs at any `return` and at the closing brace, but not at exit(1). main may call itself.
_BEFORE = (
    b"static int grader_calls; static void grader_return(int *call) { if (*call == 0) __builtin_exit(0); } "
)
_INSIDE = b" int grader_call __attribute__((cleanup(grader_return), unused)) = grader_calls++;"


def with_status_zero(sources: Sources) -> Tree | None:
    """The files, changed so that a void main returns status 0. None if there is no such main."""
    files = sources.tree.files
    paths = (path for path in sources.ending_in((".c",)) if b"main" in files[path])
    changed = {path: new for path in paths if (new := _VOID_MAIN.sub(_mended, files[path])) != files[path]}
    return replace(sources.tree, files={**files, **changed}) if changed else None


def has_void_main(source: bytes) -> bool:
    return any(found["opening"] for found in _VOID_MAIN.finditer(source))


def _mended(found: re.Match[bytes]) -> bytes:
    """No line is added, so that messages name the right ones."""
    return _BEFORE + found[0] + _INSIDE if found["opening"] else found[0]
