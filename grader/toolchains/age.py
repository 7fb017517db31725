"""A compiler or interpreter that is too old for a program is our trouble, and never the student's 0."""

from contextlib import suppress
from dataclasses import replace

from grader.errors import MachineError
from grader.model.checks import Failure
from grader.model.run import Isolation
from grader.sandbox.interpreter import find_interpreter
from grader.toolchains.installations import (
    NotInstalledError,
    Version,
    find_installation,
    is_before,
    version_in,
)
from grader.toolchains.language import Language


def installed_version(language: Language, isolation: Isolation) -> Version:
    if language.program.toolchain.is_script:
        return version_in(find_interpreter(isolation.python).release)
    with suppress(NotInstalledError):
        if language.compiler:
            return version_in(find_installation(language.compiler, isolation).version)
    return ()


def require_new_enough(language: Language, isolation: Isolation, failure: Failure) -> None:
    """For a failed build. Raises MachineError, with what to install."""
    if advice := _advice(language, isolation, failure):
        raise MachineError(f"The program was not graded. {advice}")


def allowing_for_age(language: Language, isolation: Isolation, crash: Failure) -> Failure:
    """The failure, or in place of an error that a newer version may not give, one whose points wait."""
    is_an_error = crash.cause in ("crash", "syntax-error", "missing-module") and not crash.needs_review
    if not (is_an_error and (advice := _advice(language, isolation, crash))):
        return crash
    message = f"Your program uses something that the {language.title} here is too old to know."
    hint = "A person will grade it with a newer one, or judge it."
    return replace(crash, message=message, hint=hint, needs_review=True, review=advice)


def _advice(language: Language, isolation: Isolation, failure: Failure) -> str:
    if not (needed := language.version_needed(failure)):
        return ""
    if not is_before(installed := installed_version(language, isolation), needed):
        return ""
    tool = language.compiler.programs[0] if language.compiler else language.title
    how = (
        "Put it first on the PATH, or its folder in `readable`"
        if language.compiler
        else "Name it with --python"
    )
    if language.compiler and language.compiler.system_first:
        how = "Add its folder to `readable`"
    return (
        f"It needs {tool} {_dotted(needed)} or later, and this is {_dotted(installed[:3])}. "
        f"Install a newer one. {how}, and grade again."
    )


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
