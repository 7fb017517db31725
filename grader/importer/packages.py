"""Which Python packages the work may import, and which other libraries it will have to do without."""

import posixpath
import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from grader.importer.draft import Draft
from grader.importer.material import Material, stem_of
from grader.sandbox.packages import is_requirement
from grader.text import listed
from grader.text.notebooks import as_read

REQUIREMENTS = "requirements.txt"

# The grader brings these, or does their work itself.
_OURS = re.compile(
    r"(?i)(?:pytest|hypothesis|gradescope[-_]utils|pip|setuptools|wheel|pytest-(?:cov|json-report|timeout)"
    r"|otter(?:-grader)?|okpy|client|nb(?:grader|convert|format)|jupyter[\w-]*|ipy(?:thon|kernel|widgets))"
    r"(?![\w-])"
)
# By module. A name that is not here is never installed: it may be anyone's on PyPI.
_WELL_KNOWN = {
    "PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv-python-headless", "dateutil": "python-dateutil",
    "nose": "pynose", "sklearn": "scikit-learn", "timeout_decorator": "timeout-decorator", "yaml": "pyyaml",
    **{name: name for name in (
        "datascience", "flask", "matplotlib", "mock", "networkx", "numpy", "pandas", "parameterized",
        "pexpect", "plotly", "requests", "scipy", "seaborn", "statsmodels", "sympy",
    )},
}  # fmt: skip
_CONFTEST = "conftest.py"
_PLUGINS = {
    "pytest-asyncio": "pytest_asyncio.plugin",
    "pytest-check": "pytest_check.plugin",
    "pytest-mock": "pytest_mock",
}
_IMPORT = re.compile(rb"(?m)^(?: *>>> )?(?:from +(\w+)[\w.]* +import\b|import +(\w+(?:[\w. ]*, *\w+)*))")
_GRADLE = r"""(?m)^\s*\w*(?:[iI]mplementation|[cC]ompile|api)\W+([\w.-]+:[\w.-]+)"""
_DECLARED = {
    "pom.xml": r"(?s)<dependency>.*?<artifactId>(.*?)<",
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
}
_ON_THE_MACHINE = re.compile("junit|hamcrest|assertj")


def add_pip_arguments(draft: Draft, words: Iterable[str]) -> None:
    for word in map(posixpath.normpath, words):
        files = [path for path in draft.material.source if f"/{word}".endswith(f"/{path}")]
        if files and word.endswith(".txt"):
            lines = (line.partition("#")[0].strip() for line in draft.material.text(files[0]).splitlines())
            _add(draft, filter(None, lines))
        elif not word.startswith("-"):
            _add(draft, [word])


def note_other_dependencies(draft: Draft) -> None:
    material = draft.material
    paths = [path for path in (*draft.given, *material.work) if path.endswith((".py", ".ipynb"))]
    versions = (material.source, material.solution)
    code = [as_read(path, files[path]) for files in versions for path in paths if path in files]
    modules = _imports(material, code) - {stem_of(draft.program)}
    installed = set(map(package_name, draft.packages))
    known = {_WELL_KNOWN[name] for name in modules & _WELL_KNOWN.keys() if name.lower() not in installed}
    if (others := sorted(modules - _WELL_KNOWN.keys())) and not installed:
        draft.left_out.append(f"Whatever provides {listed(others)}. Name it under `packages`.")
    if needed := sorted(known - installed - {"opencv-python-headless" * ("opencv-python" in installed)}):
        draft.packages += needed
        draft.assumed.append(f"The work may use {listed(needed)}, which the source imports.")
    for name, pattern in _DECLARED.items():
        found = re.findall(pattern, material.source.get(name, b"").decode(errors="replace"))
        if others := [each for each in found if not _ON_THE_MACHINE.search(each)]:
            draft.left_out.append(
                f"What {name} downloads: {listed(others)}. Work that uses it will not build."
            )


def switch_on_plugins(draft: Draft) -> None:
    """The grader loads no plug-in of pytest's unless the instructor's conftest.py names it."""
    material, names = draft.material, sorted(map(package_name, draft.packages))
    conftest = material.source.get(_CONFTEST, b"")
    if others := [name for name in names if name.startswith("pytest-") and name not in _PLUGINS]:
        draft.left_out.append(f"Whatever {listed(others)} does, unless {_CONFTEST} has it in pytest_plugins.")
    if (
        modules := [_PLUGINS[name] for name in names if name in _PLUGINS]
    ) and b"pytest_plugins" not in conftest:
        conftest += f"\npytest_plugins = {modules}\n".encode()
        draft.material = replace(material, source={**material.source, _CONFTEST: conftest})
        draft.tests = [
            replace(each, files=tuple(sorted({*each.files, _CONFTEST}))) if each.file else each
            for each in draft.tests
        ]


def package_name(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement.lower())[0].replace("_", "-")


def unknown_imports(material: Material, code: Iterable[bytes]) -> list[str]:
    """Modules that nothing is known to provide. Students may have to write them."""
    return sorted(_imports(material, code) - _WELL_KNOWN.keys())


def _imports(material: Material, code: Iterable[bytes]) -> set[str]:
    """The modules that are not Python's, the grader's or among the files."""
    own = {stem_of(part) for path in (*material.source, *material.solution) for part in path.split("/")}
    lines = ((found[1] or found[2]).decode() for text in code for found in _IMPORT.finditer(text))
    imported = {name for line in lines for name in re.findall(r"(?:^|, *)(\w+)", line)}
    return {name for name in imported - own - sys.stdlib_module_names if not _OURS.match(name)}


def _add(draft: Draft, requirements: Iterable[str]) -> None:
    for each in (each for each in requirements if not _OURS.match(each)):
        if is_requirement(each) and not each.endswith(".txt"):
            draft.packages.append(each)
        else:
            draft.left_out.append(f"Installing {each} with pip, since only a package's name is allowed.")
