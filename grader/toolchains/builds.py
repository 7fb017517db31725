"""Compiling a submission, in the sandbox and from its sources alone."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.errors import MachineError
from grader.model.assignment import Program, Toolchain
from grader.model.checks import Failure
from grader.model.run import MEGABYTE, Command, Isolation, Limits, Request, Run
from grader.model.tree import Tree
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.sandbox.packages import fetch, kept_folder
from grader.sandbox.session import search_path
from grader.toolchains.age import require_new_enough, with_version
from grader.toolchains.catalogue import COMPILERS, language_of, providers
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.endings import over_limit
from grader.toolchains.equipment import equipped
from grader.toolchains.installations import find_installation
from grader.toolchains.language import Language
from grader.toolchains.languages.make import with_sources_renewed
from grader.toolchains.parts import Part
from grader.toolchains.sandboxes import Sandboxes

BUILD_LIMITS = Limits(cpu_seconds=120, memory_mb=2048, processes=128, disk_mb=256)

_BINARIES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"!<arch>\n", b"gpch")
_DEPENDENCIES = re.compile(rb"\S+\.o\b.*:")
_PLACEHOLDER = ".grader-keeps-this-folder"  # a tree has no empty folders
_DIALECT_FOLDER = ".grader-dialect"
_MOST_ATTEMPTS = 8


@dataclass(frozen=True)
class _Attempt:
    language: Language  # with the sources that the build found missing
    outcome: Tree | Failure
    log: BuildLog

    @property
    def is_refused(self) -> bool:
        """Whether it failed with an error that another dialect may not give."""
        has_duplicates = any(error.is_duplicate for error in self.log.link_errors)
        is_in_the_code = isinstance(self.outcome, Failure) and (bool(self.log.code_errors) or has_duplicates)
        return is_in_the_code and self.language.may_build_otherwise(self.log)

    def is_nearer_than(self, other: "_Attempt") -> bool:
        """Whether it built, or has only some of the other's errors. The rest then came from the dialect."""
        if isinstance(self.outcome, Tree):
            return True
        return self.log.code_errors < other.log.code_errors and bool(
            self.log.code_errors or self.log.link_errors
        )


def build(language: Language, isolation: Isolation, kept: KeptRuns | None = None) -> Tree | Failure:
    """The submission's tree, with what was built added to it."""
    require_tools(language, isolation)
    language = with_version(language, isolation)
    _make_parts([part for part in language.parts() if not part.folder.is_dir()], isolation)
    if not language.build_command():
        return language.tree
    best = _attempt(language, isolation, kept)
    for other in language.other_builds():
        if not best.is_refused:
            break
        if (attempt := _attempt(other, isolation, kept)).is_nearer_than(best):
            best = attempt
    if isinstance(best.outcome, Failure):
        require_new_enough(language, isolation, best.outcome)
    elif mended := best.language.mended():
        again = _attempt(mended, isolation, kept)
        best = again if isinstance(again.outcome, Tree) else best
    return best.outcome


def _make_parts(parts: Iterable[Part], isolation: Isolation) -> None:
    """Side by side, since the whole class waits for them."""
    with ThreadPoolExecutor() as pool:
        made = [pool.submit(kept_folder, part.name, partial(_make_part, part, isolation)) for part in parts]
    for each in made:
        each.result()


def _make_part(part: Part, isolation: Isolation, folder: Path) -> None:
    """No student has a hand in it, so a failure is the machine's or the assignment's."""
    language = language_of(Program("", Toolchain(part.language)), Tree({}))
    _write(folder, part.files)
    if part.fetch:
        fetch(
            part.title, part.fetch, folder, search_path(equipped(language, Tree({}), BUILD_LIMITS, isolation))
        )
    tree = _read(folder)
    for argv in part.commands:
        run = _run(language, isolation, None, tree, argv)
        if not run.finished:
            said = run.limit or BuildLog.of(run).failure(argv[0], language.sources).detail
            raise MachineError(f"Nobody was graded: {part.title} does not build here. {part.advice}\n{said}")
        _write(folder, run.files)


def _read(folder: Path) -> Tree:
    paths = (path for path in folder.rglob("*") if path.is_file())
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return Tree(files, executable=frozenset(name for name in files if files[name].startswith(b"#!")))


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _attempt(language: Language, isolation: Isolation, kept: KeptRuns | None) -> _Attempt:
    """Build in one dialect. Try again while the errors name a folder or a source that we can supply."""
    program, tree = language.program, language.to_build()
    stale = {path for path, content in tree.files.items() if _is_product(path, content)} - {
        *program.laid_over
    }
    sources = replace(tree, files={path: tree.files[path] for path in tree.files if path not in stale})
    for argv in language.earlier_builds() if language.has_usual_build else ():
        run = _run(language, isolation, kept, sources, argv)
        if failure := _failure(language, isolation, run, log := BuildLog.of(run)):
            return _Attempt(language, failure, log)
        sources = _with_products(sources, program, run)
    for _ in range(_MOST_ATTEMPTS):
        argv = with_sources_renewed(language.build_command(), program, sources)
        run = _run(language, isolation, kept, *_in_its_dialect(language, sources, argv))
        log = BuildLog.of(run)
        failure = _failure(language, isolation, run, log)
        # A folder for products is often on the student's disk alone: git keeps no empty ones.
        needed = {_rooted(program, folder) for folder in log.unwritable_folders}
        roomier = _with_folders(sources, needed | set(map(posixpath.dirname, stale))) if needed else sources
        missed = language.sources_missed(log) if failure and language.has_usual_build else []
        if failure is None or (roomier == sources and not missed):
            break
        sources, language = roomier, replace(language, added=(*language.added, *missed))
    if failure:
        return _Attempt(language, failure, log)
    built = _with_products(sources, program, run)
    if not run.files:
        run_tool = partial(_run, language, isolation, kept, built)
        failure = replace(language, tree=built).made_nothing(run_tool, partial(_require, isolation))
    return _Attempt(language, failure or built, log)


def _in_its_dialect(language: Language, tree: Tree, argv: tuple[str, ...]) -> tuple[Tree, tuple[str, ...]]:
    """Our own command has the dialect's flags. Anyone else's gets wrapper scripts that add them."""
    if language.dialect is None or language.has_usual_build or not shutil.which("sh"):
        return tree, argv
    scripts = language.dialect.scripts()
    files = {_rooted(language.program, f"{_DIALECT_FOLDER}/{name}"): scripts[name] for name in scripts}
    with_scripts = replace(tree.overlaid(files), executable=tree.executable.union(files))
    return with_scripts, ("sh", f"{_DIALECT_FOLDER}/run", *argv)


def require_tools(language: Language, isolation: Isolation) -> None:
    _require(equipped(language, Tree({}), BUILD_LIMITS, isolation), language.tools())


def _require(isolation: Isolation, tools: Iterable[str]) -> None:
    path = os.pathsep.join(search_path(isolation))
    for tool in tools:
        if "/" not in tool and tool not in ("python", "python3") and not shutil.which(tool, path=path):
            for name in providers([tool]):
                find_installation(COMPILERS[name], isolation)  # raises with what to install or change
            raise MachineError(f"This machine has no {tool}, which the submission needs. Install it.")


def _is_product(path: str, content: bytes) -> bool:
    return (
        content.startswith(_BINARIES)
        or path.endswith((".o", ".gch"))
        or (path.endswith(".obj") and b"\0" in content)
        or (path.endswith(".d") and _DEPENDENCIES.match(content[:1000]) is not None)
    )


def _run(
    language: Language, isolation: Isolation, kept: KeptRuns | None, tree: Tree, argv: tuple[str, ...]
) -> Run:
    command = Command(argv, python=False, folder=language.program.folder)
    with Sandboxes(language, tree, isolation, kept) as sandboxes:
        return sandboxes.run(Request(command, BUILD_LIMITS, keep=BUILD_LIMITS.disk_mb * MEGABYTE))


def _failure(language: Language, isolation: Isolation, run: Run, log: BuildLog) -> Failure | None:
    if run.limit:
        return replace(over_limit(run.limit, BUILD_LIMITS, reason("build.the-build")), hint="")
    # A status of 0 is not enough: a Makefile can ignore a failed compile. It can also try another way.
    has_program = any(run.files[name].startswith(_BINARIES) for name in run.executable)
    if run.exit_code == 0 and has_program and (log.first_error is None or not log.ignores_errors):
        return None
    _require(isolation, log.compilers_not_found)
    if run.exit_code == 0 and log.first_error is None:
        return None
    argv = language.build_command()
    is_the_instructors = language.program.toolchain.build and argv[0] != "make"
    return language.build_failure(log, shlex.join(argv) if is_the_instructors else argv[0])


def _with_products(sources: Tree, program: Program, run: Run) -> Tree:
    made = {_rooted(program, name): content for name, content in run.files.items()}
    linked = {_rooted(program, name): end and _rooted(program, end) for name, end in run.links}
    new = made.keys() | linked.keys()
    folders = {parent for path in new for parent in _parents(path)}

    def survives(path: str) -> bool:
        # The build may have replaced a file or a link by a folder, or the other way about.
        return path not in new and path not in folders and new.isdisjoint(_parents(path))

    built = replace(
        sources,
        files={path: content for path, content in sources.files.items() if survives(path)} | made,
        links={path: end for path, end in sources.links.items() if survives(path)}
        | {path: end for path, end in linked.items() if end},
        executable=sources.executable | {_rooted(program, name) for name in run.executable},
    )
    return _with_folders(built, {_rooted(program, name) for name in run.not_files} - linked.keys())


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
