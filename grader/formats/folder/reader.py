"""From `assignment.toml` and the files that it names to a `Definition`."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.api import Toolchain, Tree
from grader.course import settings
from grader.course.toml import checked_command, convert_table, mistake, read_toml, within
from grader.errors import InputError
from grader.formats.folder.case_patterns import single_cases
from grader.formats.folder.cases import files_of, read_cases, read_files, read_generated
from grader.formats.folder.data_files import data_files
from grader.formats.folder.definition import FILE_NAME, Definition, ModuleFile
from grader.formats.folder.files import FolderFiles
from grader.formats.folder.functions import read_functions, read_rules
from grader.formats.folder.keys import TopKeys, optional_path, plain_path
from grader.formats.folder.unused_keys import unused_keys
from grader.formats.suites.known_tests import needs_a_program
from grader.formats.suites.suite import Suite
from grader.formats.suites.tables import LARGEST, OwnPrograms, hidden_files, read_tests
from grader.model.checks import GENERATED
from grader.model.run import MEGABYTE
from grader.sandbox.packages import is_requirement
from grader.toolchains.catalogue import LANGUAGES, allowed_languages, language_by_ending, path_in_language

SAMPLES = "samples"

_MOST_FILES = 64 * MEGABYTE


def read_definition(folder: Path, private: Sequence[Path] = ()) -> Definition:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds {FILE_NAME}.")
    table = read_toml(folder / FILE_NAME)
    with within(f"{folder / FILE_NAME}: "):
        return _definition(convert_table(table, TopKeys), folder, private)


def _definition(top: TopKeys, folder: Path, private: Sequence[Path]) -> Definition:
    program = plain_path("program", top.program)
    reference, module = optional_path("reference", top.reference), optional_path("module", top.module)
    starter = optional_path("starter", top.starter)
    files = FolderFiles(folder, secrets=tuple(filter(None, (FILE_NAME, reference, module))))
    numbered = single_cases(top.case, folder)
    top = replace(top, case=tuple(keys for _, keys in numbered))
    home = _home(top, program)
    name = program.removeprefix(f"{home}/")
    toolchain = _toolchain(top)
    place_of = partial(path_in_language, toolchain, program)
    solution = files.repository("reference", reference, program, home, place_of) if reference else Tree({})
    begun = files.repository("starter", starter, program, home, place_of) if starter else Tree({})

    def own(path: str) -> tuple[bytes, bytes]:
        return solution.read(posixpath.join(home, path)) or b"", begun.read(posixpath.join(home, path)) or b""

    cases, tests = read_cases(top, numbered, files), _tests(top, name, files, own)
    if not (cases or module or tests or top.function or top.class_):
        raise mistake(
            "case", "there is nothing to check; add a [[case]], [[function]], [[tests]] or a module"
        )
    if not reference and (unanswered := [case for case in cases if case.unanswered]):
        raise mistake(
            "reference", f'is missing, and the case "{unanswered[0].name}" has no answer of its own'
        )
    if top.generated and not module:
        raise mistake("module", "is missing, and [generated] needs its `strategy`")
    if top.generated and any(case.id == GENERATED for case in cases):
        raise mistake("generated", "there is already a case of that name")
    if module and reference and (folder / module).resolve() == (folder / reference).resolve():
        raise mistake("module", "students get the module, so it cannot be the reference")
    generated = read_generated(top)
    languages = () if top.run else allowed_languages(toolchain, program)
    return Definition(
        name=top.name,
        program=program,
        home=None if home == posixpath.dirname(program) else home,
        reference=solution,
        starter=begun,
        module=_module(module, top, files, private, tests) if module else None,
        toolchain=toolchain,
        cpu_limit=top.cpu_limit,
        memory_limit=top.memory_limit,
        cases=cases,
        generated=generated,
        tests=tests,
        targets=read_functions(top, solution, program, languages),
        rules=read_rules(top, languages),
        packages=_packages(top),
        files=_own_files(top, name, files),
        unused_keys=tuple(unused_keys(top, cases, generated)),
    )


def _home(top: TopKeys, program: str) -> str:
    if top.home is None:
        language = LANGUAGES.get(language_by_ending(program) or "")
        return language.usual_home(program) if language and top.tests else posixpath.dirname(program)
    home = "" if top.home in (".", "./") else plain_path("home", top.home)
    if not program.startswith(posixpath.join(home, "")):
        raise mistake("home", f"the program, {program}, must be in or below {home}")
    return home


def _own_files(top: TopKeys, program: str, files: FolderFiles) -> dict[str, bytes]:
    own = read_files(top, files)
    if program in own:
        raise mistake("files", f"{program} is the student's program")
    if sum(map(len, own.values())) > _MOST_FILES:
        raise mistake("files", f"they are larger than the limit of {_MOST_FILES // MEGABYTE} MB")
    return own


def _toolchain(top: TopKeys) -> Toolchain:
    build, run = checked_command("build", top.build), checked_command("run", top.run)
    for name in (top.language,) if isinstance(top.language, str) else top.language or ():
        if name not in LANGUAGES:
            raise mistake("language", f"must be one of {', '.join(LANGUAGES)}, not {name!r}")
    return Toolchain(top.language or "", build, run, top.tools)


def _tests(top: TopKeys, program: str, files: FolderFiles, own: OwnPrograms) -> tuple[Suite, ...]:
    languages = allowed_languages(_toolchain(top), program) if top.tests and not top.run else ()
    tests = read_tests(
        top.tests,
        program,
        languages,
        lambda key, name: (plain_path(key, name), files.for_students(key, name, LARGEST)),
        own,
    )
    if not (top.reference or top.starter) and any(map(needs_a_program, tests)):
        raise mistake("reference", "is missing, and the list of tests comes from running it, or a `starter`")
    return tests


def _packages(top: TopKeys) -> tuple[str, ...]:
    for each in top.packages:
        if not is_requirement(each):
            raise mistake("packages", f'{each!r} must be a name, as in "numpy" or "numpy==2.3.1"')
    return top.packages


def _module(
    name: str, top: TopKeys, files: FolderFiles, private: Sequence[Path], tests: Sequence[Suite]
) -> ModuleFile:
    """Students get the module's data files, so the course's secrets are never among them."""
    content, root = files.read("module", name), files.root.resolve()
    visible = {file for case in top.case if not case.hidden for file in files_of(case)}
    hidden = {file for case in top.case for file in files_of(case)} - visible
    hidden |= hidden_files(tests) - visible
    of_the_class = [
        path.resolve().relative_to(root).as_posix() for path in private if root in path.resolve().parents
    ]
    secrets = (*files.secrets, SAMPLES, settings.FILE_NAME, *of_the_class, *sorted(hidden))
    return ModuleFile(name, content, data_files(name, content, top.data, replace(files, secrets=secrets)))
