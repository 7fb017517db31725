"""A starter repository: its test files, and any inputs and answers that those do not read themselves."""

from posixpath import basename, dirname

from grader.errors import InputError
from grader.importer.draft import Draft
from grader.importer.material import Material
from grader.importer.packages import REQUIREMENTS, add_pip_arguments
from grader.importer.readers.case_files import add_case_files
from grader.importer.suites import find_suites, framework_of
from grader.text import listed
from grader.toolchains.catalogue import language_by_ending

_PROJECT_FILES = ("Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "package.json")


def read_starter(material: Material) -> Draft | None:
    material = material.within(_project(material))
    draft = Draft(material, "", tests=find_suites(material))
    if draft.tests:
        draft.assumed.append("Each test has one point, unless its own file gives it more.")
    read_by_tests = {path for each in draft.tests if each.file for path in each.files}
    if not any(each.notebook for each in draft.tests):  # a notebook's input.csv is its data
        add_case_files(draft, [path for path in material.visible if path not in read_by_tests])
    if draft.cases:  # the examples in a program's docstrings are then only its documentation
        draft.tests = [each for each in draft.tests if each.file]
    if REQUIREMENTS in material.source:
        add_pip_arguments(draft, [REQUIREMENTS])
    draft.origin = listed(["its tests"] * bool(draft.tests) + ["its inputs and answers"] * bool(draft.cases))
    return draft if draft.origin else None


def _project(material: Material) -> str:
    """The folder of the one project that has tests. The program, or else the solution, chooses among many."""
    folders = {dirname(path) for path in material.visible if basename(path) in _PROJECT_FILES}
    # A command in wgrep/tests/1.run is written to be started in wgrep.
    commanded = {dirname(dirname(path)) for path in material.visible if path.endswith(".run")}

    def project_of(path: str) -> str:
        return max((each for each in folders | commanded if path.startswith(f"{each}/")), key=len, default="")

    tests = [path for path in material.visible if framework_of(path, material.source[path])]
    projects = set(map(project_of, tests)) | commanded
    solved = filter(language_by_ending, filter(material.is_solved, material.solution))
    chosen = projects.intersection(map(project_of, [material.program] if material.program else solved))
    if len(chosen or projects) > 1:
        raise InputError(
            f"There are tests in {listed(sorted(each or '.' for each in chosen or projects))}, which are "
            "separate projects. Choose one by giving the path of its main source file with --program."
        )
    return min(chosen or projects, default="")
