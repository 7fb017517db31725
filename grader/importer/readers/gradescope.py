"""A Gradescope autograder: `run_autograder`, `setup.sh`, and the tests beside them."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from posixpath import basename, dirname, normpath

from grader.errors import InputError
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import Draft
from grader.importer.material import Material, is_code, is_for_tests, is_in_a_test_folder
from grader.importer.packages import REQUIREMENTS, add_pip_arguments
from grader.importer.shell import as_command, read_script
from grader.importer.suites import find_suites
from grader.text import listed

_SCRIPT, _SETUP = "run_autograder", "setup.sh"
_OWN_FILES = {_SCRIPT, _SETUP, REQUIREMENTS}
_SUBMITTED = re.compile(r"/autograder/submission/([\w./-]+\.\w+)")
_ASKED_FOR = re.compile(rb"check_submitted_files\(\s*\[([^\]]*)")
_OWN_FOLDERS = re.compile(rb"/autograder/(?:source|submission)\b")
_OTTERS_FILES = "files/"  # Otter puts them beside the notebook
_DISCOVER = re.compile(rb"""\.discover\((?:start_dir=)?["']([\w./-]+)["'](?:, *(?:pattern=)?["']([^"']+))?""")
_RUNNERS_VISIBILITY = re.compile(rb"""JSONTestRunner\([^)]*\bvisibility\s*=\s*['"](?!visible)(\w+)""")
_OF_PYTHON_ITSELF = re.compile(r"python[\d.]*(?:-pip|-dev|-venv)?")


def read_gradescope(material: Material) -> Draft | None:
    if _SCRIPT not in material.source:
        return None
    submitted = _submitted(material)
    material = replace(material, source=_without_students_files(material, submitted), has_starter=False)
    draft = Draft(material, "a Gradescope autograder", likely_programs=submitted)
    _move_paths(draft)
    draft.tests = _suites(draft)
    if not draft.tests:
        raise InputError(
            f"{_SCRIPT} runs no test file of a framework that the grader knows. If it can be made to write "
            "TAP or JUnit XML, give it as the `command` of a [[tests]] table."
        )
    if all(each.file for each in draft.tests):
        _weigh(draft)
        _hide(draft)
    _set_up(draft)
    _build(draft)
    draft.left_out.append(f"Anything that {_SCRIPT} does besides copying, compiling and running these tests.")
    return draft


def read_inner_gradescope(material: Material) -> Draft | None:
    """An autograder in a folder of the source. The solution is laid out like a submission all the same."""
    folders = [dirname(path) for path in material.visible if basename(path) == _SCRIPT]
    if len(folders) > 1:
        raise InputError(f"There are Gradescope autograders in {listed(folders)}. Give one as SOURCE.")
    if not folders:
        return None
    draft = read_gradescope(replace(material, source=material.within(folders[0]).source))
    return draft and replace(draft, origin=f"the Gradescope autograder in {folders[0]}")


def _submitted(material: Material) -> list[str]:
    """The files that the script copies, or that the tests ask for."""
    asked = b" ".join(found for text in material.source.values() for found in _ASKED_FOR.findall(text))
    copied = _SUBMITTED.findall(material.text(_SCRIPT))
    return [*copied, *re.findall(r"[\w./-]+\.\w+", asked.decode(errors="replace"))]


def _without_students_files(material: Material, submitted: list[str]) -> dict[str, bytes]:
    """A file that is named like the student's is a solution, a sample, or left from the last run."""
    theirs = {basename(path) for path in (*submitted, *material.solution, material.program)}
    theirs = {name for name in theirs if not is_for_tests(name)} - _OWN_FILES
    code = b"\n".join(material.source[path] for path in material.visible if is_for_tests(path))

    def is_for_comparing(path: str) -> bool:
        return "/" in path and bool(
            re.search(rf"(?:from|import) {re.escape(dirname(path))}\b".encode(), code)
        )

    return {
        path.removeprefix(_OTTERS_FILES * ("otter_config.json" in material.source)): text
        for path, text in material.source.items()
        if basename(path) not in theirs or is_for_comparing(path)
    }


def _move_paths(draft: Draft) -> None:
    """Here the work and the tests share the folder in which the tests start."""
    source = draft.material.source
    code = [path for path in source if is_code(path) and path not in _OWN_FILES]
    moved = {path: _OWN_FOLDERS.sub(b".", source[path]) for path in code if _OWN_FOLDERS.search(source[path])}
    draft.material = replace(draft.material, source={**source, **moved})
    if moved:
        draft.assumed.append(
            f"In {listed(moved)}, /autograder/source and /autograder/submission are now `.`."
        )


def _suites(draft: Draft) -> list[TestsKeys]:
    """Only those that the runner's `discover` finds."""
    suites, source = find_suites(draft.material), draft.material.source
    found = next(filter(None, (_DISCOVER.search(source[path]) for path in source if "/" not in path)), None)
    folder, pattern = (found[1].decode(), (found[2] or b"test*.py").decode()) if found else ("", "")

    def is_run(path: str) -> bool:
        if not found:
            return is_in_a_test_folder(path)
        return path.startswith(f"{normpath(folder)}/".removeprefix("./")) and fnmatchcase(
            basename(path), pattern
        )

    chosen = [each for each in suites if each.file and is_run(each.file)] or suites
    draft.left_out += [f"{each.file}: the runner does not find it." for each in suites if each not in chosen]
    return chosen


def _weigh(draft: Draft) -> None:
    """Gradescope's runner gives nothing for a test that has no weight."""
    source = draft.material.source
    texts = {
        each.file: b"\n".join(source[str(path)] for path in (each.file, *each.files)) for each in draft.tests
    }
    weighed = {file for file, text in texts.items() if b"gradescope_utils" in text}
    if weighed:
        draft.tests = [each if each.file in weighed else replace(each, points=0) for each in draft.tests]
    else:
        draft.left_out.append("The points, which are not in gradescope_utils' decorators. Each test has one.")
    if boards := [file for file, text in texts.items() if b"@leaderboard" in text]:
        draft.left_out.append(f"The leaderboards of {listed(boards)}.")


def _build(draft: Draft) -> None:
    """Tests in Python may start what the script compiles. Other frameworks do their own compiling."""
    if all(str(each.file).endswith(".py") for each in draft.tests):
        script = _OWN_FOLDERS.sub(b".", draft.material.text(_SCRIPT).encode()).decode()
        lines = [line.partition("#")[0].strip() for line in script.splitlines()]
        if commands := [command for line in lines for command in read_script(line).build]:
            draft.build = as_command(" && ".join(commands))


def _hide(draft: Draft) -> None:
    found = next(filter(None, map(_RUNNERS_VISIBILITY.search, draft.material.source.values())), None)
    if found:
        draft.tests = [replace(each, hidden=True) for each in draft.tests]
        draft.assumed.append(f"Every test is hidden, since the runner's visibility is {found[1].decode()}.")
    else:
        draft.assumed.append("A student kit may hold the code of visible tests. If not, set `hidden = true`.")


def _set_up(draft: Draft) -> None:
    material = draft.material
    lines = material.text(_SETUP).splitlines() if _SETUP in material.source else []
    scripts = [read_script(line.partition("#")[0]) for line in lines]
    pip = [word for script in scripts for word in script.pip]
    add_pip_arguments(draft, pip or [REQUIREMENTS] * (REQUIREMENTS in material.source))
    if apt := [name for script in scripts for name in script.apt if not _OF_PYTHON_ITSELF.fullmatch(name)]:
        draft.left_out.append(f"Installing {' '.join(apt)} with apt. Do that where you grade.")
    if rest := [f"`{script.rest}`" for script in scripts if script.rest]:
        draft.left_out.append(f"{listed(rest)}, in {_SETUP}.")
