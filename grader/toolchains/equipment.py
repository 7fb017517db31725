"""Giving a sandbox the compilers that one program needs, and no others."""

import os
import shutil
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from grader.model.run import Isolation, Limits, Needs
from grader.model.tree import Tree
from grader.sandbox.session import Sandbox, search_path
from grader.sandbox.spares import sandbox_for
from grader.toolchains.catalogue import COMPILERS, LANGUAGES, providers
from grader.toolchains.diagnostics import sanitizers
from grader.toolchains.installations import Installation, NotInstalledError, find_installation, version_in
from grader.toolchains.language import Language


def open_for(
    language: Language, tree: Tree, limits: Limits, isolation: Isolation
) -> AbstractContextManager[Sandbox]:
    """`tree` is the submission's, or what was built from it."""
    return sandbox_for(tree, limits, equipped(language, tree, limits, isolation))


def equipped(language: Language, tree: Tree, limits: Limits, isolation: Isolation) -> Isolation:
    parts = tuple(part.folder for part in language.parts())
    needs = isolation.needs | Needs(parts, stack_mb=language.program.stack_mb)
    # An instructor's script may call the program's own compiler, though no command names it.
    own = str(language.program.toolchain.language)
    for name in dict.fromkeys([*providers(language.tools()), own]):
        if compiler := COMPILERS.get(name):
            with suppress(NotInstalledError):  # `require_working` reports one that is really needed
                installation = find_installation(compiler, isolation)
                needs |= LANGUAGES[name].needs(limits, version_in(installation.version), tree)
                needs |= _access(installation, compiler.programs[0], isolation)
    if not language.program.toolchain.is_script:
        needs |= Needs(fixed_addresses=True)
        if sanitizers.is_sanitized(tree):
            needs |= sanitizers.NEEDS
    return replace(isolation, needs=needs)


def _access(installation: Installation, name: str, isolation: Isolation) -> Needs:
    usual = shutil.which(name, path=os.pathsep.join(search_path(isolation)))
    is_usual = usual is not None and Path(usual).resolve() == installation.program
    folder = installation.program.parent
    return Needs(
        installation.readable, () if is_usual and str(folder) in search_path(isolation) else (folder,)
    )
