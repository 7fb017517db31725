"""Compiling a submission, in the sandbox and from its sources alone."""

import os
import posixpath
import re
import shutil
from dataclasses import replace

from grader.assignments.crashes import diagnose
from grader.assignments.interface import Failure
from grader.assignments.location import Program
from grader.errors import MachineError
from grader.grading.plan import Plan
from grader.sandbox.facts import MEGABYTE, Command, Limits, Run
from grader.sandbox.session import open_sandbox, search_path
from grader.text import one_line
from grader.tree import Tree

BUILD_LIMITS = Limits(cpu_seconds=120, memory_mb=2048, processes=128, disk_mb=256)

_BUILT = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"!<arch>\n", b"gpch")
_BUILT_SUFFIXES = (".o", ".obj", ".gch", ".d")
# make's own exit status is not enough: a Makefile can tell it to ignore a failed compile.
_ERROR = re.compile(
    r"^\S.*(?:: (?:fatal )?error\b|undefined reference to|multiple definition of)|^make.*\*\*\*"
)
_PLACE = re.compile(r"(?P<file>[^\s:]+):(?P<line>\d{1,9}):")
_TEMPORARY = re.compile(r"\S*/cc\w{6}\.o")
_LINES_SHOWN = 12


def require_tools(plan: Plan, program: Program, tree: Tree) -> None:
    path = os.pathsep.join(search_path(plan.isolation))
    for tool in plan.assignment.tools_needed(program, tree):
        if "/" not in tool and tool not in ("python", "python3") and not shutil.which(tool, path=path):
            raise MachineError(f"This machine has no {tool}, which the submission needs. Install it.")


def build(plan: Plan, program: Program, tree: Tree) -> Tree | Failure:
    """The tree with what was built added to it."""
    argv = plan.assignment.build_command(program)
    if argv is None:
        return tree
    sources = {
        path: content
        for path, content in tree.files.items()
        if not (content.startswith(_BUILT) or path.endswith(_BUILT_SUFFIXES))
    }
    with open_sandbox(replace(tree, files=sources), BUILD_LIMITS, plan.isolation) as sandbox:
        run = sandbox.run(
            Command(argv, python=False, folder=program.folder), keep=BUILD_LIMITS.disk_mb * MEGABYTE
        )
    if failure := _failure(run, argv, program):
        return failure

    def rooted(name: str) -> str:
        return posixpath.normpath(posixpath.join(program.folder, name))

    files = sources | {rooted(name): content for name, content in run.files.items()}
    # The build may have replaced a file or a link by a folder, or the other way about.
    folders = {path[:end] for path in map(rooted, run.files) for end, sign in enumerate(path) if sign == "/"}
    made = set(map(rooted, run.files))
    gone = folders | {
        path for path in (*sources, *tree.links) if any(path.startswith(f"{each}/") for each in made)
    }
    return replace(
        tree,
        files={path: content for path, content in files.items() if path not in gone},
        links={path: target for path, target in tree.links.items() if path not in gone | made},
        executable=tree.executable | set(map(rooted, run.executable)),
    )


def _failure(run: Run, argv: tuple[str, ...], program: Program) -> Failure | None:
    if run.limit:
        stopped = diagnose(run, BUILD_LIMITS, "")
        return stopped and replace(
            stopped, message=stopped.text.replace("Your program", "The build"), hint=""
        )
    lines = _TEMPORARY.sub("(object file)", run.stderr.decode(errors="replace")).splitlines()
    first = next((number for number, line in enumerate(lines) if _ERROR.search(line)), None)
    if first is None and run.exit_code == 0:
        return None
    shown = lines[first : first + _LINES_SHOWN] if first is not None else lines[-_LINES_SHOWN:]
    place = _PLACE.match(shown[0]) if shown else None
    return Failure(
        f"{' '.join(argv)} did not build your program.",
        "Fix the first error, since the others often follow from it. Check that every source file is "
        "committed.",
        "build-error",
        "\n".join(map(one_line, shown)),
        file=posixpath.normpath(posixpath.join(program.folder, place["file"])) if place else None,
        line=int(place["line"]) if place else None,
    )
