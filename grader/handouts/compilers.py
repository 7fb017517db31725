"""What a pipeline or Gradescope must install for an assignment, at this machine's versions or later."""

import json
import re
import shlex
from dataclasses import dataclass

from grader.errors import InputError
from grader.plan.plan import Plan
from grader.reasons import say
from grader.toolchains.catalogue import COMPILERS, LANGUAGES, providers, stand_ins
from grader.toolchains.prerequisites import prerequisites_of
from grader.toolchains.self_test import compiler_versions, languages_used

SCRIPT = "install.sh"

_PACKAGE_NAME = re.compile(r"[A-Za-z0-9][\w.+-]*")
_RELEASE = re.compile(r"\d+(?:\.\d+){0,2}")
_ALWAYS_THERE = ("python", "python3", "sh", "bash", "env")
_FOR_ANY_BUILD = ("make", "gcc", "g++")  # a Makefile or a script may call these, and not say so
_AT_ANY_VERSION = ("c", "cpp")  # the build names its standard
_GITHUB_ACTIONS: dict[str, tuple[str, str, dict[str, object]]] = {
    "java": ("actions/setup-java@v5", "java-version", {"distribution": "temurin"}),
    "javascript": ("actions/setup-node@v5", "node-version", {"package-manager-cache": False}),
}


@dataclass(frozen=True)
class Requirement:
    command: str  # or the full path of a file that the packages install
    packages: tuple[str, ...]
    language: str = ""
    version: str = ""
    title: str = ""  # if the command does not say what it is

    @property
    def major(self) -> str:
        return self.version.partition(".")[0]

    def line(self, script: str) -> str:
        return shlex.join(["bash", script, self.command, self.version or "any", *self.packages])


def requirements(plan: Plan) -> list[Requirement]:
    assignment, toolchain = plan.assignment, plan.assignment.toolchain
    versions = compiler_versions(languages_used(assignment), plan.isolation)
    tools = [tool for language in stand_ins(toolchain, assignment.program) for tool in language.tools()]
    if toolchain.build or "make" in tools or (assignment.find and versions):
        tools += _FOR_ANY_BUILD
    compilers = [
        _compiler(name, versions.get(name, "")) for name in dict.fromkeys([*versions, *providers(tools)])
    ]
    covered = {*_ALWAYS_THERE, *(name for compiler in COMPILERS.values() for name in compiler.programs)}
    others = [tool for tool in dict.fromkeys(tools) if "/" not in tool and tool not in covered]
    for tool in others:
        if not _PACKAGE_NAME.fullmatch(tool):
            raise InputError(
                f"{assignment.name}: {tool!r} is not the name of a command that can be installed."
            )
    frameworks = [
        Requirement(each.files[0], each.packages, title=each.title) for each in prerequisites_of(assignment)
    ]
    return compilers + frameworks + [Requirement(tool, (tool,)) for tool in others]


def _compiler(language: str, version: str) -> Requirement:
    compiler, release = COMPILERS[language], _RELEASE.match(version)
    wanted = release[0] if release and language not in _AT_ANY_VERSION else ""
    return Requirement(compiler.programs[-1], compiler.packages, language, wanted)


def github_steps(needed: list[Requirement], script: str) -> str:
    steps = []
    for each in needed:
        if each.version and each.language in _GITHUB_ACTIONS:
            action, key, more = _GITHUB_ACTIONS[each.language]
            steps.append(f"      - uses: {action}\n        with: {json.dumps({key: each.major, **more})}\n")
        else:
            steps.append(
                f"      - name: Install {each.title or each.command}\n        run: {each.line(script)}\n"
            )
    return "".join(steps)


def gitlab_lines(needed: list[Requirement], script: str) -> str:
    return "".join(f"    - {each.line(script)}\n" for each in needed)


def for_students(needed: list[Requirement], script: str) -> str:
    if not needed:
        return ""
    titles = (
        LANGUAGES[each.language].title if each.language else each.title or each.command for each in needed
    )
    lines = "".join(f"    {each.line(script)}\n" for each in needed)
    return f"\n{say('kit.also-needs', tools=tuple(titles))}\n\n{lines}"
