"""Trying a compiler or a package on a small program of ours, so that no student is blamed for the machine."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from grader.errors import MachineError
from grader.model.assignment import Assignment, Program, Toolchain
from grader.model.case import Case
from grader.model.checks import BUILDS, Failure
from grader.model.run import Command, Isolation, Limits, Packages
from grader.model.tree import Tree
from grader.sandbox.packages import CACHE_VARIABLE, node_modules
from grader.sandbox.session import open_sandbox
from grader.text import one_line
from grader.toolchains.builds import build, require_tools
from grader.toolchains.catalogue import COMPILERS, LANGUAGES, compiled_by, language_of, providers, stand_ins
from grader.toolchains.diagnostics import sanitizers
from grader.toolchains.endings import bad_ending
from grader.toolchains.equipment import open_for
from grader.toolchains.installations import NotInstalledError, find_installation
from grader.toolchains.language import Language

# The trials that have passed on this machine. A pool hands them to its workers, which need not repeat them.
PASSED: set[object] = set()

_CASE, _ANSWER = Case(stdin="21\n"), ["42"]
# A package's module may have another name, so this imports only those whose names are the same.
_IMPORTS = b"""\
import importlib.util, os, re, sys
for folder in os.environ["PYTHONPATH"].split(os.pathsep):
    os.listdir(folder)
for requirement in sys.argv[1:]:
    name = re.match(r"[\\w-]+", requirement)[0].lower().replace("-", "_")
    if importlib.util.find_spec(name):
        __import__(name)
"""


def require_all_working(assignment: Assignment, limits: Limits, isolation: Isolation) -> None:
    """Try every language that students may choose. With `find`, each is tried when it is first met."""
    if not assignment.find:
        for language in stand_ins(assignment.toolchain, assignment.program):
            require_working(language, limits, isolation)


def require_working(language: Language, limits: Limits, isolation: Isolation) -> None:
    """Raises MachineError, with what to install or change."""
    require_tools(language, isolation)
    flags = tuple(word for word in language.program.toolchain.build if word.startswith(sanitizers.FLAG))
    for name in providers(language.tools()):
        trial = name, limits, isolation, flags if name in ("c", "cpp") else ()
        if trial not in PASSED and (problem := trial_problem(*trial)):
            raise MachineError(problem)
        PASSED.add(trial)


def packages_of(assignment: Assignment) -> Packages:
    lent = {name for case in assignment.cases if case.harness for name in case.harness.libraries}
    return Packages(tuple(assignment.packages), tuple(sorted(lent)), assignment.node_packages)


def require_packages(limits: Limits, isolation: Isolation) -> None:
    """Installs them if need be, and raises MachineError unless a program can then import them."""
    node_modules(isolation.packages)
    if not (isolation.packages.wanted or isolation.packages.lent):
        return
    with open_sandbox(Tree({"imports.py": _IMPORTS}), limits, isolation) as sandbox:
        run = sandbox.run(Command(("imports.py", *isolation.packages.wanted)))
    if not run.finished:
        said = run.limit or one_line(run.stderr.decode(errors="replace").strip().rpartition("\n")[2], 300)
        advice = f" Set {CACHE_VARIABLE} to a folder that programs can read." * ("PermissionError" in said)
        raise MachineError(f"Nobody was graded: the packages do not load in the sandbox ({said}).{advice}")


def compiler_versions(languages: Iterable[str], isolation: Isolation) -> dict[str, str]:
    versions = {}
    for name in languages:
        try:
            versions[name] = find_installation(COMPILERS[name], isolation).version
        except NotInstalledError:
            versions[name] = "missing"
    return versions


def languages_used(assignment: Assignment) -> list[str]:
    """The languages whose compilers may be needed. With `find`, a program may bring a Makefile."""
    named = compiled_by(assignment.toolchain, assignment.program)
    may_use_make = assignment.find and any(check.id == BUILDS for check in assignment.checks)
    return named or (["c", "cpp"] if may_use_make else [])


@cache
def trial_problem(name: str, limits: Limits, isolation: Isolation, flags: tuple[str, ...] = ()) -> str | None:
    """Why our sample program fails here, or None if it works. `flags` are added to the usual build."""
    title, compiler = LANGUAGES[name].title, COMPILERS[name]
    try:
        installation = find_installation(compiler, isolation)
    except NotInstalledError as error:
        return str(error)
    failure = _try_sample(LANGUAGES[name], limits, isolation, flags)
    if failure is None:
        return None
    if failure.cause.endswith("-limit"):
        advice = f"Raise the limit, which is too low for any {title} program."
    else:
        advice = (
            f"If {installation.program} needs files outside its own folder, add their folder to "
            f"`readable` in grade.toml. Or install it anew. {compiler.advice}"
        )
    said = "\n".join(filter(None, (failure.text, str(failure.detail), advice)))
    return f"No {title} program can be graded here: a small, correct one fails in the sandbox. {said}"


def _try_sample(
    kind: type[Language], limits: Limits, isolation: Isolation, flags: tuple[str, ...]
) -> Failure | None:
    path = f"Main{kind.endings[0]}"
    tree = Tree({path: kind.sample.encode()})
    language = language_of(Program(path, Toolchain()), tree)
    if flags:
        language = language_of(Program(path, Toolchain(build=(*language.build_command(), *flags))), tree)
    built = build(language, isolation)
    if isinstance(built, Failure):
        return replace(built, message="It does not build.")
    with open_for(language, built, limits, isolation) as sandbox:
        run = language.unwrap(sandbox.run(language.command(_CASE)))
    if failure := bad_ending(language, _CASE, run, limits, who="It"):
        return failure
    return (
        None if run.text.split() == _ANSWER else Failure("It prints the wrong answer.", detail=run.text[:500])
    )
