"""Compiling a submission, in the sandbox and from its sources alone."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import replace

from grader.assignments.crashes import diagnose
from grader.assignments.interface import Failure
from grader.assignments.location import Program
from grader.errors import MachineError
from grader.judge.bench import Bench
from grader.judge.build_log import COMPILER, BuildLog
from grader.sandbox.facts import MEGABYTE, Command, Limits, Run
from grader.sandbox.session import open_sandbox, search_path
from grader.tree import Tree

BUILD_LIMITS = Limits(cpu_seconds=120, memory_mb=2048, processes=128, disk_mb=256)

_BINARIES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"!<arch>\n", b"gpch")
_DEPENDENCIES = re.compile(rb"\S+\.o\b.*:")
_OWN_PROGRAM = re.compile(r"\A[\w.-]+/\S+(?=.*\s*\Z)")  # a recipe of one line, such as ./app
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_PLACEHOLDER = ".grader-keeps-this-folder"  # a tree has no empty folders
_MOST_ATTEMPTS = 5


def require_tools(bench: Bench, program: Program, tree: Tree) -> None:
    _require(bench, bench.assignment.tools_needed(program, tree))


def build(bench: Bench, program: Program, tree: Tree) -> Tree | Failure:
    """The tree with what was built added to it."""
    argv = bench.assignment.build_command(program)
    if argv is None:
        return tree
    stale = {path for path, content in tree.files.items() if _is_product(path, content)}
    sources = replace(tree, files={path: tree.files[path] for path in tree.files if path not in stale})
    for _ in range(_MOST_ATTEMPTS):
        run = _run(bench, program, sources, _with_sources_renewed(argv, program, sources))
        failure = _failure(bench, program, run, "make" if argv[0] == "make" else shlex.join(argv))
        # A folder for products is often on the student's disk alone: git keeps no empty ones.
        needed = {_rooted(program, folder) for folder in BuildLog.of(run).unwritable_folders}
        roomier = _with_folders(sources, needed | set(map(posixpath.dirname, stale))) if needed else sources
        if failure is None or roomier == sources:
            break
        sources = roomier
    if failure:
        return failure
    built = _with_products(sources, program, run)
    return built if run.files else _nothing_to_start(bench, program, built) or built


def _require(bench: Bench, tools: Iterable[str]) -> None:
    path = os.pathsep.join(search_path(bench.isolation))
    for tool in tools:
        if "/" not in tool and tool not in ("python", "python3") and not shutil.which(tool, path=path):
            raise MachineError(f"This machine has no {tool}, which the submission needs. Install it.")


def _is_product(path: str, content: bytes) -> bool:
    return (
        content.startswith(_BINARIES)
        or path.endswith((".o", ".gch"))
        or (path.endswith(".obj") and b"\0" in content)
        or (path.endswith(".d") and _DEPENDENCIES.match(content) is not None)
    )


def _with_sources_renewed(argv: tuple[str, ...], program: Program, tree: Tree) -> tuple[str, ...]:
    """All files are of one age in the sandbox, so make would take any file with a target's name as built."""
    if argv[0] != "make":
        return argv
    inside = f"{program.folder}/".lstrip("/")
    sources = (path for path in tree.files if path.startswith(inside) and path.endswith(_C_SOURCES))
    return (*argv, *(f"--assume-new={path.removeprefix(inside)}" for path in sources))


def _run(bench: Bench, program: Program, tree: Tree, argv: tuple[str, ...]) -> Run:
    with open_sandbox(tree, BUILD_LIMITS, bench.isolation) as sandbox:
        command = Command(argv, python=False, folder=program.folder)
        return sandbox.run(command, keep=BUILD_LIMITS.disk_mb * MEGABYTE)


def _failure(bench: Bench, program: Program, run: Run, tool: str) -> Failure | None:
    if run.limit:
        stopped = diagnose(run, BUILD_LIMITS, "")
        return stopped and replace(
            stopped, message=stopped.text.replace("Your program", "The build"), hint=""
        )
    log = BuildLog.of(run)
    # A status of 0 is not enough: a Makefile can ignore a failed compile. It can also try another way.
    has_program = any(run.files[name].startswith(_BINARIES) for name in run.executable)
    if run.exit_code == 0 and has_program and (log.first_error is None or not log.ignores_errors):
        return None
    _require(bench, log.compilers_not_found)
    return None if run.exit_code == 0 and log.first_error is None else log.failure(tool, program.folder)


def _nothing_to_start(bench: Bench, program: Program, tree: Tree) -> Failure | None:
    """For a build that made no file, which is right if `make run` compiles or starts a script."""
    if program.argv[:1] != ("make",):
        return None
    recipe = _run(bench, program, tree, (*program.argv, "--dry-run")).text
    if compilers := list(filter(COMPILER.fullmatch, re.split(r"[\s;&|/]+", recipe))):
        _require(bench, compilers[:1])
        return None
    started = _OWN_PROGRAM.search(recipe)
    if not started or tree.read(_rooted(program, started[0])) is not None:
        return None
    return Failure(
        "make finished, but made no program.",
        "The Makefile's first target must compile your sources. Programs that you committed are not used.",
        "nothing-built",
    )


def _with_products(sources: Tree, program: Program, run: Run) -> Tree:
    made = {_rooted(program, name): content for name, content in run.files.items()}
    folders = {parent for path in made for parent in _parents(path)}

    def survives(path: str) -> bool:
        # The build may have replaced a file or a link by a folder, or the other way about.
        return path not in made and path not in folders and made.keys().isdisjoint(_parents(path))

    built = replace(
        sources,
        files={path: content for path, content in sources.files.items() if survives(path)} | made,
        links={path: target for path, target in sources.links.items() if survives(path)},
        executable=sources.executable | {_rooted(program, name) for name in run.executable},
    )
    return _with_folders(built, (_rooted(program, name) for name in run.not_files))


def _with_folders(tree: Tree, folders: Iterable[str]) -> Tree:
    taken = {*tree.files, *tree.links}
    existing = {parent for path in taken for parent in _parents(path)}
    placeholders = (f"{folder}/{_PLACEHOLDER}" for folder in folders if folder not in existing)
    possible = (
        path
        for path in placeholders
        if {"", ".", "..", ".git"}.isdisjoint(path.split("/")) and taken.isdisjoint(_parents(path))
    )
    return replace(tree, files={**tree.files, **dict.fromkeys(possible, b"")})


def _rooted(program: Program, name: str) -> str:
    return posixpath.normpath(posixpath.join(program.folder, name))


def _parents(path: str) -> list[str]:
    return [path[:end] for end, sign in enumerate(path) if sign == "/"]
