"""`grade doctor`: what this machine can do, and what it cannot promise."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import click

from grader import __version__
from grader.cli.isolation import unconfined
from grader.cli.options import config_option, load_term
from grader.errors import MachineError
from grader.formats.suites.frameworks import FRAMEWORKS
from grader.model.run import Isolation, Limits
from grader.sandbox.backends import CONFINING, probe, remedy
from grader.sandbox.interpreter import find_interpreter
from grader.text import printable
from grader.toolchains.catalogue import COMPILERS, LANGUAGES
from grader.toolchains.installations import find_installation, version_in
from grader.toolchains.prerequisites import how_to_install, is_installed
from grader.toolchains.self_test import compiler_versions, trial_problem

_TOOLS = {"git": "roster runs", "make": "work that comes with a Makefile"}
_FIRST_COLUMN = 12


@click.command("doctor")
@config_option
@click.option("--python", metavar="PATH", help="The interpreter to try.")
def command(**flags: Any) -> None:
    """Say which languages, test frameworks and sandbox work here, and what cannot be guaranteed."""
    settings = load_term(flags).common
    interpreter = find_interpreter(settings.python)
    _row("grade", __version__)
    _row("Python", f"{interpreter.version.split()[0]} at {interpreter.executable}")
    for tool, use in _TOOLS.items():
        _row(tool, shutil.which(tool) or f"missing; needed only for {use}")
    isolation = unconfined(settings)
    probes = [probe(replace(isolation, backend=backend)) for backend in CONFINING]
    for each in probes:
        _row(each.backend, f"does not work: {each.problem}" if each.problem else "works")
    usable = [each for each in probes if not each.problem and settings.sandbox in ("auto", each.backend)]
    chosen = usable[0] if usable else probe(isolation)
    for name in COMPILERS:
        _row(LANGUAGES[name].title, _state(name, settings.limits, replace(isolation, backend=chosen.backend)))
    _show_frameworks(compiler_versions(COMPILERS, isolation))
    click.echo(f"\nSandbox: {chosen.backend}")
    for gap in chosen.gaps:
        click.echo(f"Not guaranteed: {gap}")
    if usable and not chosen.gaps:
        click.echo("Every guarantee holds.")
    if not usable and settings.sandbox != "none":
        click.echo(f"A roster run will refuse to start. {remedy()}")


def _show_frameworks(versions: Mapping[str, str]) -> None:
    """`versions` are those of the compilers, by language."""
    for needed in dict.fromkeys(each for framework in FRAMEWORKS for each in framework.known_prerequisites):
        advice = f"missing; needed only for tests that use it. {how_to_install(needed)}"
        _row(needed.title, "installed" if is_installed(needed) else advice)
    for framework in FRAMEWORKS:
        if (version := version_in(versions.get(framework.language, ""))) and not framework.runs_on(version):
            _row(framework.name, f"cannot be used. {framework.if_not_started}")


def _state(language: str, limits: Limits, isolation: Isolation) -> str:
    try:
        problem = trial_problem(language, limits, isolation)
    except MachineError as error:
        problem = str(error)
    if problem:
        return f"cannot be graded: {problem}"
    installation = find_installation(COMPILERS[language], isolation)
    return f"works: {installation.version} at {installation.program}"


def _row(name: str, text: str) -> None:
    click.echo(printable(f"{name:<{_FIRST_COLUMN - 1}} {text}".replace("\n", "\n" + " " * _FIRST_COLUMN)))
