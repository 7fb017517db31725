"""Builds with an assignment's own files: the usual one, and one for each case that brings other code."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace

from grader.model.assignment import Assignment
from grader.model.case import Case
from grader.model.checks import Failure
from grader.model.run import Isolation
from grader.model.tree import Tree
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.toolchains.age import with_version
from grader.toolchains.builds import build
from grader.toolchains.language import C_HEADERS, Language
from grader.toolchains.overlay import place_of, with_code
from grader.toolchains.sandboxes import Sandboxes

_Code = tuple[tuple[str, bytes], ...]  # names and contents


def needs_usual_build(assignment: Assignment, language: Language) -> bool:
    """False if the work is only ever compiled together with tests. It may then be a library, with no main."""
    has_only_these = bool(assignment.cases) and assignment.strategy is None
    return not (has_only_these and all(map(language.for_case, assignment.cases)))


def build_as_usual(
    assignment: Assignment, language: Language, isolation: Isolation, kept: KeptRuns | None
) -> Tree | Failure:
    """Build with the assignment's files laid over the student's. A failure quotes no hidden case's file."""
    if not needs_usual_build(assignment, language):
        return language.tree
    built, supplies = build(language, isolation, kept), assignment.supplies
    if not (isinstance(built, Failure) and supplies.are_hidden):
        return built
    # With the hidden sources empty, an error at a line of the student's own is theirs, and safe to show.
    if not any(name.endswith(C_HEADERS) for name in supplies.from_cases):
        emptied = with_code(language, dict.fromkeys(supplies.from_cases, b""))
        alone = build(emptied, isolation, kept)
        if isinstance(alone, Failure) and alone.line and alone.file not in emptied.program.laid_over:
            return alone
    return Failure(reason("build.fails-with-hidden-tests"), cause=built.cause)


class CaseSandboxes(Sandboxes):
    """The usual build's sandboxes, and the way to those of a case that needs a build of its own."""

    def __init__(
        self,
        assignment: Assignment,
        language: Language,
        built: Tree,
        isolation: Isolation,
        kept: KeptRuns | None,
    ) -> None:
        super().__init__(language, _to_run(assignment, language, built), isolation, kept)
        self._assignment = assignment
        self._builds: dict[object, tuple[Language, Tree | Failure]] = {}
        self._latest: dict[object, Sandboxes] = {}  # at most one, as there may be a build for each case
        self._closing_latest = self.enter_context(ExitStack())

    def serving(self, case: Case) -> Sandboxes | Failure:
        """Where to run the case, or why there is no program for it. Its `language` gives the command."""
        builder, code = self.language.for_case(case), self._own_code(case)
        if not (builder or code):
            return self
        if (key := (case.name, case.hidden) if builder else code) not in self._builds:
            self._builds[key] = self._built(builder or with_code(self.language, dict(code)))
        language, built = self._builds[key]
        if isinstance(built, Failure):
            return built
        if key not in self._latest:
            self._closing_latest.close()
            opened = Sandboxes(language, built, self._isolation, self._kept)
            self._latest = {key: self._closing_latest.enter_context(opened)}
        return self._latest[key]

    def has_own_build(self, case: Case) -> bool:
        return bool(self._own_code(case) or self.language.for_case(case))

    def _own_code(self, case: Case) -> _Code:
        supplies = self._assignment.supplies
        files = self.language.command(self.language.program.adapt(case)).files if supplies.per_case else {}
        names = sorted(supplies.per_case & files.keys())
        return tuple((name, files[name]) for name in names if files[name] != supplies.for_build.get(name))

    def _built(self, language: Language) -> tuple[Language, Tree | Failure]:
        language = with_version(language, self._isolation)
        built = build(language, self._isolation, self._kept)
        if isinstance(built, Failure):
            return language, built
        added = language.program.laid_over.keys() - self.language.program.laid_over.keys()
        return language, _to_run(self._assignment, language, built, added)


def _to_run(assignment: Assignment, language: Language, built: Tree, added: Iterable[str] = ()) -> Tree:
    """The tree for runs: no committed outputs, no cases' code, and fresh copies of the supplied files.

    `added` are the paths of the files that were laid over the work for this build alone.
    """
    supplies, program = assignment.supplies, language.program
    gone = {*added, *(place_of(name, program, built) for name in (*assignment.outputs, *supplies.per_case))}
    kept = replace(
        built,
        files={path: content for path, content in built.files.items() if path not in gone},
        links={path: target for path, target in built.links.items() if path not in gone},
    )
    # A student's Makefile may have changed them.
    return kept.overlaid({place_of(name, program, built): each for name, each in supplies.files.items()})
