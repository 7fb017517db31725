"""Getting a run of one tree: from the kept runs, from an idle core, or from a sandbox now."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from grader.model.run import Isolation, Limits, Request, Run
from grader.model.tree import Tree
from grader.sandbox.ahead import RunsAhead
from grader.sandbox.kept import KeptRuns
from grader.sandbox.session import Sandbox
from grader.storage import digest
from grader.toolchains.equipment import equipped, open_for
from grader.toolchains.language import Language


class Sandboxes(ExitStack):
    """Each is opened when a run first needs it. Use this in a `with`."""

    def __init__(self, language: Language, tree: Tree, isolation: Isolation, kept: KeptRuns | None) -> None:
        super().__init__()
        self.language, self._tree, self._isolation, self._kept = language, tree, isolation, kept
        self._open = partial(open_for, language, tree, isolation=isolation)
        self._opened: dict[tuple[bool, Limits], Sandbox] = {}
        self._setups: dict[Limits, str] = {}  # digests of the files and the needs
        self._ahead: RunsAhead | None = None

    def run(self, request: Request) -> Run:
        return self._kept.run(self._key(request), request, self._make) if self._kept else self._make(request)

    @contextmanager
    def expecting(self, requests: Iterable[Request], cores: Callable[[], int]) -> Iterator[None]:
        """Within the block, idle cores make these runs. They must all be hidden, or none."""
        new = (each for each in requests if not (self._kept and self._kept.next_for(self._key(each), each)))
        # Unconfined, two runs of one program could meet in a file or a port.
        if self._isolation.backend == "none":
            yield
            return
        try:
            with closing(RunsAhead(new, self._open, cores)) as self._ahead:
                yield
        finally:
            self._ahead = None

    def _make(self, request: Request) -> Run:
        if self._ahead and (run := self._ahead.take(request)):
            return run
        # Hidden cases get their own: even a folder's date could leak an input to a visible run.
        kind = request.hidden, request.limits
        if kind not in self._opened:
            self._opened[kind] = self.enter_context(self._open(request.limits))
        return self._opened[kind].run(request.command, request.wanted, request.keep)

    def _key(self, request: Request) -> str:
        """It holds the language's needs, so that kept runs do not depend on the code that works those out."""
        if (limits := request.limits) not in self._setups:
            needs = equipped(self.language, self._tree, limits, self._isolation).needs
            self._setups[limits] = digest(self._tree.digest(), needs)
        return self._setups[limits] + request.digest
