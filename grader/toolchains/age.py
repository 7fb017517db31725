"""A compiler or interpreter that is too old for a program is the machine's fault, and never costs points."""

from contextlib import suppress
from dataclasses import replace

from grader.errors import MachineError
from grader.model.checks import Failure
from grader.model.run import Isolation
from grader.reasons import Reason, reason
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


def with_version(language: Language, isolation: Isolation) -> Language:
    return replace(language, version=installed_version(language, isolation))


def require_new_enough(language: Language, isolation: Isolation, failure: Failure) -> None:
    """Raises MachineError, saying what to install, if a newer compiler may accept the failed build."""
    if advice := _advice(language, isolation, failure):
        raise MachineError(f"The program was not graded. {advice}")


def allowing_for_age(language: Language, isolation: Isolation, crash: Failure) -> Failure:
    """`crash` as it is, unless a newer version may not give it. Then its points wait for a person."""
    is_an_error = crash.cause in ("crash", "syntax-error", "missing-module") and not crash.needs_review
    if not (is_an_error and (advice := _advice(language, isolation, crash))):
        return crash
    message = reason("age.too-old", language=language.title)
    return replace(crash, message=message, hint="", needs_review=True, review=advice)


def _advice(language: Language, isolation: Isolation, failure: Failure) -> Reason | None:
    if not (needed := language.version_needed(failure)):
        return None
    if not is_before(installed := installed_version(language, isolation), needed):
        return None
    if compiler := language.compiler:
        code, tool = (
            "age.needs-readable" if compiler.system_first else "age.needs-on-path",
            compiler.programs[0],
        )
    else:
        code, tool = "age.needs-python", language.title
    return reason(code, tool=tool, needed=_dotted(needed), installed=_dotted(installed[:3]))


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
