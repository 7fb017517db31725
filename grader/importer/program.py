"""Which file is the student's program."""

import re
from posixpath import dirname, normpath

from grader.errors import InputError
from grader.finder.by_name import starts
from grader.formats.suites.pytest.adapter import starts_programs
from grader.importer.draft import Draft
from grader.importer.inner_tests import may_hold_the_tests
from grader.importer.material import TO_DO, is_code, is_for_tests, is_named, stem_of, words_of
from grader.importer.packages import unknown_imports
from grader.importer.shell import as_line, programs_in
from grader.text import listed
from grader.text.notebooks import is_notebook
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.language import C_HEADERS

_CRATE_ROOTS = ("src/main.rs", "src/lib.rs")
_NEVER_THE_PROGRAM = re.compile(r"(?:.*/)?(?:__init__\.py|setup\.py|\..*|.*\.config\.\w+)")


def choose_program(draft: Draft) -> str:
    material = draft.material
    if material.program:
        return material.program
    commands = "\n".join(as_line(each) for each in (draft.build, *(case.command for case in draft.cases)))
    if not (candidates := _candidates(draft)):
        return _named_somewhere(draft, commands)
    tests = [words_of(material.source[each.file]) for each in draft.tests if each.file]
    commanded = words_of(" ".join([commands, *draft.likely_programs]))
    startable = starts({path: material.work[path] for path in candidates})

    def signs(path: str) -> tuple[int, ...]:
        return (
            path in _CRATE_ROOTS,
            bool(draft.cases) and is_named(path, commanded),
            bool(draft.cases) and path in startable,
            path in draft.likely_programs,
            material.is_solved(path),
            not path.endswith(C_HEADERS),
            sum(is_named(path, words) for words in tests),
            len(TO_DO.findall(material.source.get(path, b""))),
            stem_of(path) in ("main", material.name),
        )

    program, *others = sorted(candidates, key=signs, reverse=True)
    equals = [each for each in others if signs(each) == signs(program)]
    # Notebooks in one folder are all marked, so it matters little which is first.
    equals = [each for each in equals if not (is_notebook(each) and dirname(each) == dirname(program))]
    is_started = any(not case.command for case in draft.cases) or any(not each.file for each in draft.tests)
    if equals and is_started and not (draft.tests and all(map(material.is_solved, equals))):
        raise InputError(f"The program could be {listed([program, *equals])}. Say which, with --program.")
    if others and all(each.file for each in draft.tests):
        draft.assumed.append(f"{listed([program, *others])} are the student's. The program is {program}.")
    elif program not in material.source:
        draft.assumed.append(f"Students hand in {program}. If not, give --program.")
    return program


def _candidates(draft: Draft) -> list[str]:
    material = draft.material
    given = {path for each in draft.tests for path in each.files}
    code = [path for path in material.work if is_code(path) and not _NEVER_THE_PROGRAM.fullmatch(path)]
    if any(not each.file for each in draft.tests) and not draft.cases:
        return [path for path in code if may_hold_the_tests(material, path)]
    code = [path for path in code if path not in given and not material.is_instructors(path)]
    languages = {language_by_ending(each.file or "") for each in draft.tests}
    starts_it = any(starts_programs(material.source[path]) for path in draft.given if path.endswith(".py"))
    if languages and languages.isdisjoint({"c", "cpp", None}) and not starts_it:
        return [
            path
            for path in code
            if ("python" if is_notebook(path) else language_by_ending(path)) in languages
        ]
    return code or [path for path in material.solution if material.is_solved(path) and draft.cases]


def _named_somewhere(draft: Draft, commands: str) -> str:
    """Where there is no starter code, a command, a test or the README may name the program."""
    material = draft.material
    named = [word for word in re.findall(r"[\w./-]+", commands) if language_by_ending(word)]
    started = {stem_of(word) for word in programs_in(commands) if word.startswith("./")}
    readme = b" ".join(text for path, text in material.source.items() if stem_of(path).lower() == "readme")
    described = [word for word in words_of(readme) if language_by_ending(word) and stem_of(word) in started]
    tests = (material.source[each.file] for each in draft.tests if each.file)
    imported = [f"{name}.py" for name in unknown_imports(material, tests)]
    found = [*draft.likely_programs, *named, *sorted(described), *imported]
    if not (found := [normpath(path) for path in found if not is_for_tests(path)]):
        raise InputError(
            "Nothing says which file students hand in. Give --solution, or name it with --program."
        )
    draft.assumed.append(f"Students hand in {found[0]}. If not, give --program.")
    return found[0]
