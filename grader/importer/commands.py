"""Once the program is known: the build and the commands in their shortest form, with what they need."""

import posixpath
import re
import shlex
from dataclasses import replace

from grader.formats.comparisons.comparison import TRIMMED
from grader.formats.comparisons.leniency import PROMPTS
from grader.formats.comparisons.prompts import prompts_in
from grader.formats.folder.definition import id_for
from grader.formats.folder.keys import RESERVED_IDS, CaseKeys
from grader.importer.draft import Draft
from grader.importer.material import stem_of
from grader.importer.packages import package_name
from grader.importer.shell import as_line, compiles, programs_in
from grader.model.assignment import Toolchain
from grader.toolchains.catalogue import language_by_ending, stand_ins
from grader.toolchains.languages.make import MAKEFILES

_DIRECT_COMPILERS = ("gcc", "g++", "cc", "c++", "clang", "clang++")
_ON_EVERY_MACHINE = {"sh", "python", "python3"}
_EXECUTABLE = re.compile(r"(?<![\w./])\./[\w.-]+(?![\w./-])")


def settle_commands(draft: Draft) -> None:
    _drop_a_build_that_misses(draft)
    draft.cases = [_with_files(draft, _shortened(draft, case)) for case in _with_real_executables(draft)]
    draft.files = _needed_by(draft, as_line(draft.build))
    shells = [
        as_line(each)
        for each in (draft.build, *(case.command for case in draft.cases))
        if each[:1] == ("sh",)
    ]
    started = {word for line in shells for word in programs_in(line) if "/" not in word}
    draft.tools = sorted(started - _ON_EVERY_MACHINE)
    _name_apart(draft)
    _allow_prompts(draft)


def _executables(draft: Draft, case: CaseKeys) -> list[str]:
    """What the case starts from the student's folder, and something must first make."""
    started = filter(_EXECUTABLE.fullmatch, programs_in(as_line(case.command)))
    scripts = {f"./{path}" for path, text in draft.material.source.items() if text.startswith(b"#!")}
    return [word for word in started if word not in (*scripts, f"./{draft.program}")]


def _drop_a_build_that_misses(draft: Draft) -> None:
    """With a slip such as `gcc a.c - a`, every student would fail."""
    build = draft.build
    started = {word for case in draft.cases for word in _executables(draft, case)}
    if build[:1] and build[0] in _DIRECT_COMPILERS and len(started) == 1 and started != {*_own_run(draft)}:
        draft.build = ()
        draft.left_out.append(
            f"`{as_line(build)}`, which does not make {min(started)}. The usual build is used."
        )


def _own_run(draft: Draft) -> tuple[str, ...]:
    return stand_ins(Toolchain(build=draft.build), draft.program)[0].run_command()


def _with_real_executables(draft: Draft) -> list[CaseKeys]:
    """With no build of the instructor's, ./wgrep can only mean the program."""
    if draft.build:
        return draft.cases
    names = [
        word
        for case in draft.cases
        for word in _executables(draft, case)
        if not compiles(as_line(case.command))
    ]
    alias = next((name for name in names if name == f"./{stem_of(draft.program)}"), names[0] if names else "")
    own, kept = _own_run(draft), []
    for case in draft.cases:
        if others := set(_executables(draft, case)).intersection(names) - {alias}:
            draft.leave_out(str(case.name), case.points, f"it starts {min(others)}, which nothing builds")
        elif case.command[:1] == ("sh",):
            line = _EXECUTABLE.sub(
                lambda found: shlex.join(own) if found[0] == alias else found[0], case.command[-1]
            )
            kept.append(replace(case, command=(*case.command[:-1], line)))
        else:
            kept.append(
                replace(case, command=(*own, *case.command[1:])) if case.command[:1] == (alias,) else case
            )
    return kept


def _shortened(draft: Draft, case: CaseKeys) -> CaseKeys:
    """A command that only starts the program gives way to its arguments."""
    program, own = draft.program, _own_run(draft)
    if case.command[:1] and case.command[0] in map(
        package_name, draft.packages
    ):  # pip's commands are not there
        return replace(case, command=("python", "-m", *case.command))
    interpreter = {"python": ("python", "python3"), "javascript": ("node",)}.get(
        language_by_ending(program) or "", ()
    )
    for start in (own, *((name, path) for name in interpreter for path in (program, f"./{program}"))):
        if case.command[: len(start)] == start:
            return replace(case, command=(), args=(*case.command[len(start) :], *case.args))
    return case


def _with_files(draft: Draft, case: CaseKeys) -> CaseKeys:
    line = as_line((*case.command, *case.args))
    words = set(map(posixpath.normpath, re.findall(r"[\w./+-]+", line)))
    needed = _needed_by(draft, line)
    # Where many folders have a file of one name, the path tells them apart.
    exact = {posixpath.basename(path) for path in needed if path in words}
    return replace(
        case, files=tuple(path for path in needed if path in words or posixpath.basename(path) not in exact)
    )


def _needed_by(draft: Draft, line: str) -> list[str]:
    names = " ".join([line, *MAKEFILES * ("make" in programs_in(line)), "CMakeLists.txt" * ("cmake" in line)])
    return [path for path in draft.material.needed_by(names) if path != draft.program]


def _name_apart(draft: Draft) -> None:
    taken = {"", *RESERVED_IDS}
    for place, case in enumerate(draft.cases):
        if (name := case.name) is not None:
            while id_for(name) in taken:
                name = f"{name} {place + 1}".strip()
            taken.add(id_for(name))
            draft.cases[place] = replace(case, name=name)


def _allow_prompts(draft: Draft) -> None:
    """If the instructor's own program prompts, an answer that lacks the prompts would fail every student."""
    whole = [case for case in draft.cases if case.compare == TRIMMED and case.stdin and case.answer]
    prompts = prompts_in(draft.material.work.get(draft.program, b"")).patterns if whole else ()
    if prompts and not any(re.search(each.strip(), str(case.answer)) for each in prompts for case in whole):
        draft.cases = [replace(case, ignore=(PROMPTS,)) if case in whole else case for case in draft.cases]
        draft.assumed.append(
            f"Prompts are ignored, since {draft.program} prints some and the answers have none."
        )
