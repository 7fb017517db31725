"""Builds with an assignment's own files: the usual one, and one for each case that brings other code."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from grader.model.assignment import Assignment
from grader.model.checks import Failure
from grader.model.run import Isolation, Request, Run
from grader.model.tree import Tree
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.toolchains.builds import build
from grader.toolchains.language import C_HEADERS, Language
from grader.toolchains.overlay import place_of, with_files
from grader.toolchains.sandboxes import Sandboxes

_Code = tuple[tuple[str, bytes], ...]  # names and contents


def build_as_usual(
    assignment: Assignment, language: Language, isolation: Isolation, kept: KeptRuns | None
) -> Tree | Failure:
    """Build with the assignment's files laid over the student's. A failure quotes no hidden case's file."""
    built, supplies = build(language, isolation, kept), assignment.supplies
    if not (isinstance(built, Failure) and supplies.are_hidden):
        return built
    # With the hidden sources empty, an error at a line of the student's own is theirs, and safe to show.
    if not any(name.endswith(C_HEADERS) for name in supplies.from_cases):
        emptied = _with_code(language, dict.fromkeys(supplies.from_cases, b""))
        alone = build(emptied, isolation, kept)
        if isinstance(alone, Failure) and alone.line and alone.file not in emptied.program.laid_over:
            return alone
    return Failure(reason("build.fails-with-hidden-tests"), cause=built.cause)


class CaseSandboxes(Sandboxes):
    """Runs each case in the build that has the case's own code. Call `unbuilt` before each run."""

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
        self._builds: dict[_Code, Tree | Failure] = {}
        self._latest: dict[_Code, Sandboxes] = {}  # at most one, as there may be a build for each case
        self._closing_latest = self.enter_context(ExitStack())

    def unbuilt(self, request: Request) -> Failure | None:
        """Why there is no program for this request."""
        code = self._own_code(request)
        built = self._built(code) if code else None
        if not isinstance(built, Failure):
            return None
        return Failure(reason("build.fails-with-hidden-case"), cause=built.cause) if request.hidden else built

    def run(self, request: Request) -> Run:
        if not (code := self._own_code(request)):
            return super().run(request)
        if code not in self._latest:
            self._closing_latest.close()
            built, language = self._built(code), _with_code(self._language, dict(code))
            assert isinstance(built, Tree)
            tree = _to_run(self._assignment, language, built)
            opened = Sandboxes(language, tree, self._isolation, self._kept)
            self._latest = {code: self._closing_latest.enter_context(opened)}
        return self._latest[code].run(request)

    @contextmanager
    def expecting(self, requests: Iterable[Request], cores: Callable[[], int]) -> Iterator[None]:
        with super().expecting((each for each in requests if not self._own_code(each)), cores):
            yield

    def _own_code(self, request: Request) -> _Code:
        supplies, files = self._assignment.supplies, request.command.files
        names = sorted(supplies.per_case & files.keys())
        return tuple((name, files[name]) for name in names if files[name] != supplies.for_build.get(name))

    def _built(self, code: _Code) -> Tree | Failure:
        if code not in self._builds:
            self._builds[code] = build(_with_code(self._language, dict(code)), self._isolation, self._kept)
        return self._builds[code]


def _with_code(language: Language, files: Mapping[str, bytes]) -> Language:
    program = with_files(language.program, language.tree, files)
    return replace(language, program=program, tree=language.tree.overlaid(program.laid_over))


def _to_run(assignment: Assignment, language: Language, built: Tree) -> Tree:
    """The tree for runs: no committed outputs, no cases' code, and fresh copies of the supplied files."""
    supplies, program = assignment.supplies, language.program
    gone = {place_of(name, program, built) for name in (*assignment.outputs, *supplies.per_case)}
    kept = replace(
        built,
        files={path: content for path, content in built.files.items() if path not in gone},
        links={path: target for path, target in built.links.items() if path not in gone},
    )
    # A student's Makefile may have changed them.
    return kept.overlaid({place_of(name, program, built): each for name, each in supplies.files.items()})
