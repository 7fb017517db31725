"""A draft as the files of an assignment folder."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields
from pathlib import Path
from textwrap import fill

import tomli_w

from grader.formats.folder.cases import INHERITED, files_of
from grader.formats.folder.definition import FILE_NAME
from grader.formats.folder.keys import CaseKeys
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import Draft
from grader.importer.material import is_code, named_in, stem_of
from grader.importer.packages import unknown_imports
from grader.text import one_line
from grader.toolchains.catalogue import LANGUAGES, language_by_ending

_WIDTH = 100
_LONGEST_NOTE = 1000
_STAND_IN = b'''"""Stands in for a starter: it has every name, so that the tests can be loaded and listed."""

from unittest.mock import MagicMock


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return MagicMock(name=name)
'''
_COMMENTS = {
    "program": "in each student's repository",
    "home": "builds and runs start here",
    "reference": "never given to students",
    "starter": "what students begin with",
    "files": "yours: they replace a student's copies",
    "tools": "a machine without one gives no mark",
    "packages": "installed with pip, once for the class",
}


def folder_files(draft: Draft, title: str = "") -> dict[str, bytes]:
    """By path. assignment.toml comes last, so that a folder which has it is whole."""
    material = draft.material
    given = {*draft.given, *draft.case_files, *(path for case in draft.cases for path in files_of(case))}
    files = {path: material.source[path] for path in sorted(given) if path in material.source}
    top: dict[str, object] = {
        "name": title or material.name,
        "program": f"{material.home}/{draft.program}".lstrip("/"),
    }
    if "/" in draft.program:
        top["home"] = material.home or "."
    for key, name, work in _programs(draft):
        while any(f"{path}/".startswith(f"{name}/") for path in files):
            name = f"our-{name}"
        files |= {f"{name}/{path}": content for path, content in _students_part(draft, work).items()}
        top[key] = name
    top |= {"language": draft.language, "build": draft.build, "tools": draft.tools, "files": draft.files}
    top["packages"] = list(dict.fromkeys(draft.packages))
    return files | {FILE_NAME: "\n".join(_lines(draft, top)).encode() + b"\n"}


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)


def notes(draft: Draft) -> Iterator[tuple[str, list[str]]]:
    """Each heading, with its sentences."""
    for heading, sentences in (("Assumed:", draft.assumed), ("Not carried over:", draft.left_out)):
        if sentences:
            yield heading, [one_line(each, _LONGEST_NOTE) for each in dict.fromkeys(sentences)]


def _programs(draft: Draft) -> Iterator[tuple[str, str, Mapping[str, bytes]]]:
    """The key, the folder's name and the work, for the solution and for the starter."""
    material = draft.material
    if material.solution:
        yield "reference", "solution", material.work
    starter = dict(material.visible) if material.has_starter else {}
    needs_a_program = any(each.file for each in draft.tests) and not material.solution  # to list the tests
    if needs_a_program and (draft.has_stand_ins or draft.program not in starter):
        starter |= _stand_ins(draft)
    if draft.program in starter and not material.is_its_own_solution:
        yield "starter", "starter", starter


def _stand_ins(draft: Draft) -> dict[str, bytes]:
    """For each module that students write. Tests that start the program need any that builds."""
    material = draft.material
    if not draft.program.endswith((".py", ".ipynb")):
        language = LANGUAGES.get(language_by_ending(draft.program) or "")
        is_started = all(str(each.file).endswith(".py") for each in draft.tests)
        sample = language.sample.replace("Main", stem_of(draft.program)) if language else ""
        return {draft.program: sample.encode()} if is_started else {}
    tests = (material.source[each.file] for each in draft.tests if each.file)
    modules = [path for path in material.work if path.endswith(".py") and not path.endswith("__init__.py")]
    modules += [draft.program, *(f"{name}.py" for name in unknown_imports(material, tests))]
    return dict.fromkeys(modules, _STAND_IN)


def _students_part(draft: Draft, work: Mapping[str, bytes]) -> dict[str, bytes]:
    """The code, and whatever that reads. Tests, notes and pictures stay behind."""
    material = draft.material
    given = {*draft.files, *(path for each in draft.tests for path in each.files)}
    own = {path: work[path] for path in work if path not in given}
    code = [
        path for path in own if path == draft.program or (is_code(path) and not material.is_instructors(path))
    ]
    data = {path: own[path] for path in own if not is_code(path)}
    kept = {*code, *named_in(data, map(own.__getitem__, code)), *filter(material.is_solved, data)}
    return {path: own[path] for path in sorted(kept) if not own[path].startswith(b"\x7fELF")}


def _lines(draft: Draft, top: Mapping[str, object]) -> Iterator[str]:
    yield _comment(one_line(f"Imported from {draft.material.name}: {draft.origin}.", _LONGEST_NOTE), "# ")
    for heading, sentences in notes(draft):
        yield from ("#", f"# {heading}", *(_comment(each, "# - ") for each in sentences))
    yield ""
    cases = list(map(_given, draft.cases))
    shared = {key: cases[0][key] for key in INHERITED if len(cases) > 1 and key in cases[0]}
    shared = {key: value for key, value in shared.items() if all(case.get(key) == value for case in cases)}
    for key, value in {**top, **shared}.items():
        if value:
            yield _assignment(key, value) + (f"  # {_COMMENTS[key]}" if key in _COMMENTS else "")
    for case in cases:
        yield from ("", "[[case]]" if "name" in case else "[[case]]  # one for each file that matches")
        yield from (_assignment(key, value) for key, value in case.items() if key not in shared)
    for tests in map(_given, draft.tests):
        yield from ("", "[[tests]]", *(_assignment(key, value) for key, value in tests.items()))


def _given(keys: CaseKeys | TestsKeys) -> dict[str, object]:
    """The keys that do not have their default. Those that a case shares with the top come last."""
    ordered = sorted(fields(keys), key=lambda each: each.kw_only is True)
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in ordered
    }
    return {key: getattr(keys, key) for key, default in defaults.items() if getattr(keys, key) != default}


def _comment(text: str, start: str) -> str:
    return fill(
        text, _WIDTH, initial_indent=start, subsequent_indent="#".ljust(len(start)), break_on_hyphens=False
    )


def _assignment(key: str, value: object) -> str:
    """tomli_w writes no comments, and gives each item of a list a line. So it is asked only for values."""
    line = f"{key} = {_inline(value)}"
    if isinstance(value, str) and value.count("\n") > 1 and "\r" not in value:
        return tomli_w.dumps({key: value}, multiline_strings=True).rstrip("\n")
    if len(line) > _WIDTH and isinstance(value, dict):
        return "\n".join(f"{key}.{_inline(name)} = {_inline(each)}" for name, each in value.items())
    if len(line) > _WIDTH and isinstance(value, tuple | list):
        return tomli_w.dumps({key: value}).rstrip("\n")
    return line


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(name)} = {_inline(each)}" for name, each in value.items()) + "}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_inline, value))}]"
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return tomli_w.dumps({"key": value}).removeprefix("key = ").rstrip("\n")
