"""From tests that are shell commands, as GitHub Classroom's are, to a build, cases and test files."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from posixpath import basename, normpath

from grader.formats.comparisons.comparison import REGEX
from grader.formats.folder.cases import STATUS, files_of
from grader.formats.folder.keys import CaseKeys
from grader.formats.suites.pytest.adapter import Pytest
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import NO_BUILD, Award, Draft
from grader.importer.inner_tests import find_inner_tests
from grader.importer.material import Material
from grader.importer.packages import add_pip_arguments
from grader.importer.selections import Selection, selection_of
from grader.importer.shell import Script, as_command, compiles, programs_in, read_script
from grader.importer.suites import find_suites, table_for
from grader.text import listed
from grader.toolchains.catalogue import language_by_ending

# They need the network, or the repository's history.
_BEYOND_THE_SANDBOX = {
    "apt", "apt-get", "cargo", "curl", "docker", "gh", "git", "gradle", "gradlew", "mvn", "mvnw", "npm",
    "npx", "pip", "pip3", "sudo", "wget", "yarn",
}  # fmt: skip
_FRAMEWORK = re.compile(
    r"(?:^|[;&|(] *|-m |exec )(?:py\.?test|unittest|doctest|jest|mocha|vitest|react-scripts|rspec|phpunit"
    r"|(?:go|dotnet|swift|stack|cabal|sbt|mix|dart) test)\b"
)
_WRAPPER = re.compile(r"\bmake (?P<target>[\w-]+)|(?:\b(?:ba)?sh |\./)(?P<script>[\w./-]+\.sh)\b")
_CARGO_RUN = re.compile(r"\bcargo run(?: -q| --quiet| --release)*(?: --(?= |$))?")
_BUILDS = ("true",)  # as a case's command: no case is run unless the work builds
_NPM_SCRIPT = re.compile(r"(?:npm|yarn)(?: run(?:-script)?)?(?: -s| --silent)* ([\w:.-]+)(?: --(?= |$))?")


@dataclass(frozen=True)
class Step:
    case: CaseKeys  # its name, its input and what it expects
    run: str  # empty for a step that only sets up
    setup: str = ""
    points: float | None = None


@dataclass(frozen=True)
class _Parts:
    """A step, without the installing that the grader does once for the class."""

    step: Step
    build: str
    preparation: str
    run: str


def add_steps(draft: Draft, steps: Sequence[Step]) -> None:
    if any(step.points for step in steps):
        if free := [str(step.case.name) for step in steps if step.run and not step.points]:
            draft.assumed.append(f"No points were given for {listed(free)}, so there are none.")
        steps = [replace(step, points=step.points or 0) for step in steps]
    else:
        steps = [replace(step, points=None) for step in steps]
        draft.assumed.append("No points were given, so each test has one.")
    scripts = [
        (step, read_script(step.setup), read_script(_unwrapped(draft.material, step.run))) for step in steps
    ]
    folders = {normpath(run.folder or ".") for step, _, run in scripts if step.run}
    if len(folders) == 1 and draft.material.within(*folders).work:
        draft.material = draft.material.within(*folders)
    parts = [_parts(draft, *each) for each in scripts]
    draft.tests = _suites(draft.material, [each for part in parts if (each := selection_of(part.run))])
    _add_cases(draft, [each for each in _with_earlier_builds(parts) if not _is_award(draft, each)])
    if any(award.points for award in draft.awards):
        draft.assumed.append(
            "A command's points are shared among the tests that it ran, so each earns its part."
        )
    if not draft.awards:
        draft.left_out += [f"{each.file}: no step ran it." for each in draft.tests if each.file]
        draft.tests = []


def _suites(material: Material, selections: Sequence[Selection]) -> list[TestsKeys]:
    """pytest runs a file that it is given, whatever its name. Doctests count only if a step runs them."""
    found = [each for each in find_suites(material) if each.file]
    named = {normpath(name.partition("::")[0]) for each in selections for name in each.names}
    for path in sorted(named.intersection(material.visible) - {each.file for each in found}):
        if path.endswith(".py") and re.search(rb"(?m)^\s*def test", material.source[path]):
            found.append(table_for(material, path, Pytest()))
    return found + (find_inner_tests(material) if any(each.is_for_inner_tests for each in selections) else [])


def _unwrapped(material: Material, line: str) -> str:
    """With the commands of `make test` or `sh test.sh` in their place, if those start a test framework."""

    def commands(found: re.Match[str]) -> str:
        path = "Makefile" if found["target"] else normpath(found["script"])
        text = material.text(path) if path in material.source else ""
        if found["target"]:
            recipe = re.search(rf"(?m)^{found['target']} *:.*\n((?:\t.*\n?)*)", text)
            text = recipe[1] if recipe else ""
        lines = [each.strip().lstrip("@") for each in text.replace("\\\n", " ").splitlines()]
        lines = [each for each in lines if each and not each.startswith(("#", "echo "))]
        return " && ".join(lines) if any(map(_FRAMEWORK.search, lines)) else found[0]

    return _WRAPPER.sub(commands, line)


def _with_npm_script(material: Material, line: str) -> str:
    """The line, with `npm test` or `npm run check` replaced by what package.json has for it."""
    with suppress(AttributeError, KeyError, TypeError, ValueError):  # then npm itself could not run it
        if found := _NPM_SCRIPT.match(line):
            script = json.loads(material.text("package.json"))["scripts"][found[1]]
            return str(script).removeprefix("cross-env ") + line[found.end() :]
    return line


def _parts(draft: Draft, step: Step, setup: Script, run: Script) -> _Parts:
    add_pip_arguments(draft, [*setup.pip, *run.pip])
    if packages := [*setup.apt, *run.apt]:
        draft.left_out.append(f"Installing {' '.join(packages)} with apt. Do that where you grade.")

    def from_home(script: Script, commands: Sequence[str]) -> str:
        line = " && ".join(filter(None, commands))
        is_home = normpath(script.folder or ".") in (".", draft.material.home)
        return line if is_home or not line else f"(cd {script.folder} && {line})"

    is_building = compiles(setup.rest)
    build = [from_home(setup, [*setup.build, setup.rest * is_building]), from_home(run, run.build)]
    preparation = from_home(setup, [setup.rest * (not is_building)])
    line = _CARGO_RUN.sub("./a.out", from_home(run, [_with_npm_script(draft.material, run.rest)]))
    if run.has_usual_build and not line and step.points != 0:
        line = shlex.join(_BUILDS)
    return _Parts(step, " && ".join(dict.fromkeys(filter(None, build))), preparation, line)


def _with_earlier_builds(steps: Sequence[_Parts]) -> list[_Parts]:
    """The steps shared one folder, so a step could start what an earlier one had built."""
    found: list[_Parts] = []
    for each in steps:
        builds = [earlier.build for earlier in found if earlier.build]
        started = [f"-o {word.removeprefix('./')} " for word in programs_in(each.run)]
        makers = [build for build in builds if any(sign in f"{build} " for sign in started)]
        inherits = each.run and not each.build and builds
        found.append(replace(each, build=(makers or builds)[-1]) if inherits else each)
    return found


def _is_award(draft: Draft, parts: _Parts) -> bool:
    """Whether the step only runs test files. If so, it is noted as an award."""
    step, selection = parts.step, selection_of(parts.run) or _compiled_tests(draft, parts)
    if selection is None or step.case.stdin or step.case.stdin_file:
        return False
    files = [each.file or "" for each in draft.tests if selection.is_for_inner_tests != bool(each.file)]
    if {language_by_ending(file) or "python" for file in files}.isdisjoint(selection.languages):
        return False
    if (script := re.fullmatch(r"python\S* (\S+\.py)", parts.run)) and normpath(script[1]) not in files:
        return False  # a script of plain assertions, which passes or fails as a whole
    name = str(step.case.name)
    if parts.build and selection.languages == ("python",):
        draft.build = as_command(parts.build)  # the tests start what it makes
    if selection.unread:
        draft.leave_out(name, step.points, f"it chooses its tests with {selection.unread}")
        return True
    if parts.preparation:
        draft.left_out.append(f"The set-up `{parts.preparation}`, since the grader starts test files itself.")
    draft.awards.append(Award(name, step.points, selection, step.case.hidden, step.case.cpu_limit))
    return True


def _compiled_tests(draft: Draft, parts: _Parts) -> Selection | None:
    """For a step that builds test files by name, and starts the result under any name."""
    named = tuple(each.file for each in draft.tests if each.file and each.file in parts.build.split())
    selection = selection_of(re.sub(r"^\./\S+", "./tests", parts.run)) if named else None
    return selection and replace(selection, names=selection.names or named)


def _add_cases(draft: Draft, steps: Sequence[_Parts]) -> None:
    usable = [each for each in steps if _is_usable(draft, each)]
    # Where test files are all that is run, the grader compiles them itself.
    builds = {each.build for each in usable if each.build and (each.run or not draft.awards)}
    if len(builds) == 1:
        draft.build = as_command(*builds)
    elif builds:
        draft.build = NO_BUILD
        draft.assumed.append("Each case does its own compiling, so that one error costs only its own cases.")
    for each in (each for each in usable if each.step.run):
        if not each.run and (not each.build or each.step.points == 0):
            if each.step.points:
                draft.leave_out(str(each.step.case.name), each.step.points, "it only sets up")
            continue
        before = " && ".join(filter(None, [each.build * (len(builds) > 1), each.preparation]))
        line = f"({before}) </dev/null >&2 && {each.run or 'true'}" if before else each.run
        points = 1 if each.step.points is None else each.step.points
        draft.cases.append(
            replace(each.step.case, command=as_command(line) if line else _BUILDS, points=points)
        )


def _is_usable(draft: Draft, parts: _Parts) -> bool:
    if why := _obstacle(draft, parts):
        draft.leave_out(str(parts.step.case.name), parts.step.points, why)
    return not why


def _obstacle(draft: Draft, parts: _Parts) -> str:
    case, line = parts.step.case, "\n".join([parts.build, parts.preparation, parts.run])
    if needed := _BEYOND_THE_SANDBOX.intersection(map(basename, programs_in(line))):
        return f"it runs {min(needed)}, which needs the network or the repository's history"
    if "${{" in line:
        return "it uses a value that only GitHub Actions has"
    if not parts.step.run and parts.preparation:
        return f"it runs `{parts.preparation}`, and is not a test"
    if not parts.run and case.compare != STATUS:
        return "it expects output from a command that only builds"
    if _FRAMEWORK.search(parts.run):  # as a case, it would run tests that the student may have changed
        return "it starts a test framework in a way that cannot be followed, or on no known test file"
    if lacking := [name for name in files_of(case) if name not in draft.material.source]:
        return f"there is no file {lacking[0]}"
    try:
        re.compile(str(case.answer) if case.compare == REGEX else "")
    except re.error as error:
        return f"its pattern is not one that Python reads ({error})"
    return ""
