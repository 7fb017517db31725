"""Using one sandbox for many trees in turn, since opening one takes far longer than most runs.

It is for versions of one student's work, whose output nobody is shown. Grading never shares a sandbox.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from grader.model.run import Isolation, Limits
from grader.model.tree import Tree
from grader.sandbox.session import Sandbox, open_sandbox

if TYPE_CHECKING:
    from grader.sandbox.allowance import Allowance  # slow to import


class _Spares(ExitStack):
    def __init__(self, allowance: "Allowance") -> None:
        super().__init__()
        self._allowance = allowance
        self._idle: defaultdict[tuple[Limits, Isolation], list[Sandbox]] = defaultdict(list)

    @contextmanager
    def lend(self, tree: Tree, limits: Limits, isolation: Isolation) -> Iterator[Sandbox]:
        if idle := self._idle[limits, isolation]:
            sandbox = idle.pop()
            sandbox.workspace.hold(tree)
        else:
            sandbox = self._allowance.paying_for(self.enter_context(open_sandbox(tree, limits, isolation)))
        yield sandbox
        idle.append(sandbox)  # not after an error, which may have been its launcher's death


_spares: ContextVar[_Spares | None] = ContextVar("spares", default=None)


@contextmanager
def reusing_sandboxes(allowance: "Allowance") -> Iterator[None]:
    """For this thread. Its runs are charged to `allowance`."""
    with _Spares(allowance) as spares:
        token = _spares.set(spares)
        try:
            yield
        finally:
            _spares.reset(token)


def sandbox_for(tree: Tree, limits: Limits, isolation: Isolation) -> AbstractContextManager[Sandbox]:
    """A new one, unless this is within `reusing_sandboxes`."""
    spares = _spares.get()
    return spares.lend(tree, limits, isolation) if spares else open_sandbox(tree, limits, isolation)
