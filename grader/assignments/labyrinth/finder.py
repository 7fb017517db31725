"""Finding a labyrinth program, and giving it the start in the way that it reads one."""

import posixpath
import re
from dataclasses import replace
from functools import partial

from grader.api import Case, Failure, Program, Tree, find_project, reason
from grader.assignments.labyrinth.board import INPUT, OUTPUT
from grader.assignments.labyrinth.layout import Layout

USAGE = reason("labyrinth.usage")

_NUMBER_A_LINE = re.compile(rb"\bint\(\s*(?:input|(?:sys\.)?stdin\.readline)\((?!.*split)")


def find(tree: Tree, chosen: str | None) -> Program | Failure:
    program = find_project(tree, chosen, reads=INPUT, writes=OUTPUT, named="main|lab[iy]rint")
    if program is None:
        return Failure(reason("labyrinth.no-program"))
    layout = Layout.of(tree.read(posixpath.join(program.folder, INPUT)) or b"")
    sources = _sources_used(tree, program.path) if program.toolchain.is_script else []
    # `int(input())` cannot take both numbers from one line.
    return replace(program, adapt=partial(_adapted, layout, any(map(_NUMBER_A_LINE.search, sources))))


def explain_crash(case: Case, crash: Failure) -> Failure:
    """A program that calls int() on the whole line "3 2" may be right, so a person decides."""
    if f"invalid literal for int() with base 10: {case.stdin.strip()!r}"[:-1] not in str(crash.detail):
        return crash
    message = reason("labyrinth.start-not-read")
    return Failure(message, USAGE, "start-not-read", crash.detail, needs_review=True)


def _adapted(layout: Layout | None, on_two_lines: bool, case: Case) -> Case:
    return replace(
        case,
        stdin=case.stdin.replace(" ", "\n") if on_two_lines else case.stdin,
        files={INPUT: layout.write(case.data)} if layout else case.files,
    )


def _sources_used(tree: Tree, script: str) -> list[bytes]:
    """The script, and the student's own modules that it imports."""
    source = tree.read(script) or b""
    imports = b" ".join(re.findall(rb"(?m)^[ \t]*(?:from|import) .*", source))
    imported = re.findall(r"\w+", imports.decode("latin-1"))
    names, folder = {f"{module}.py" for module in imported}, posixpath.dirname(script)
    own = (path for path in tree.files if path.startswith(folder) and posixpath.basename(path) in names)
    return [source, *(tree.files[path] for path in own)]
