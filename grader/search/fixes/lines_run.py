"""Which lines of a Python program a case runs. An edit to any other line cannot mend that case.

A copy of the program writes them to a file, so it works under any harness.
"""

import ast
from collections.abc import Mapping
from contextlib import suppress

from grader.search.edits.python_code import code_of, parsed
from grader.search.edits.source import SourceText

_RECORD = "lines-run-{}.txt"
_RECORDER = """
def _line_ran(line, seen=set(), open=open, path=__import__("os").path.abspath({!r})):
    if line not in seen:
        seen.add(line)
        with open(path, "a") as file:
            file.write("%d " % line)
"""


def recording(source: SourceText, number: int) -> bytes:
    """The program as it is, if it cannot be made to record. Each file of a program has its own `number`."""
    module = parsed(source.python)
    if isinstance(module, ast.Module):
        futures = [each for each in module.body if getattr(each, "module", "") == "__future__"]
        module.body = [each for each in module.body if each not in futures]
        with suppress(RecursionError):
            module.body = [
                *futures,
                *ast.parse(_RECORDER.format(_RECORD.format(number))).body,
                *_Noting().visit(module).body,
            ]
            return ast.unparse(module).encode(errors="backslashreplace")
    return source.content


def lines_not_run(source: SourceText, number: int, written: Mapping[str, bytes]) -> set[int]:
    """From the files that a run of the `recording` wrote. Empty if it recorded nothing."""
    ran, code = written.get(_RECORD.format(number), b"").split(), code_of(source)
    if not ran or isinstance(code, SyntaxError):
        return set()
    return {
        line
        for each in code.nodes
        if isinstance(each, ast.stmt) and b"%d" % each.lineno not in ran
        for line in range(each.lineno, (each.end_lineno or 0) + 1)
    }


class _Noting(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:  # type: ignore[override]
        super().generic_visit(node)
        return [*ast.parse(f"_line_ran({node.lineno})").body, node] if isinstance(node, ast.stmt) else node
