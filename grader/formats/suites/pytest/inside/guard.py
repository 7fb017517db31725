"""Whether a test that passed can be believed."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Collection

import pytest

from .authors import Authors
from .comparisons import Comparisons
from .peeks import Snooping
from .tools import Tools

REPLACED = "replaced"  # a doubt; the others come from `wildcards` and `snooping`
_MOST_NAMES = 100


class Guard:
    """`unguarded` are tests whose pass is always believed, and names that a program may replace."""

    def __init__(
        self, authors: Authors, unguarded: Collection[str], prepare: Callable[[ast.AST], ast.AST]
    ) -> None:
        self.authors = authors
        self.instance: object = None  # the `self` of the test that has just run
        self._unguarded, self._is_on = set(unguarded), True
        self._comparisons, self._snooping = Comparisons(authors, prepare), Snooping(authors)
        self._replaced: list[str] = []

    def start(self, plugins: pytest.PytestPluginManager) -> None:
        """Before any of the instructor's code, or of the student's."""
        self._comparisons.install()
        self._snooping.install()
        # Out of sys.modules, ours cannot be imported, and Hypothesis draws no constants from them.
        ours = [sys.modules.pop(name) for name in list(sys.modules) if name.startswith(str(__package__))]
        self._tools = Tools(self.authors, ours, plugins.get_plugins)

    def collected(self, item: pytest.Item) -> None:
        if module := getattr(item, "module", None):
            self._tools.take_in_tests(module)
        self._replaced = self._tools.changed_files() + self._tools.replaced(None)

    def begin(self, name: str) -> None:
        self.instance = None
        self._is_on = self._comparisons.is_on = name not in self._unguarded
        self._comparisons.wildcards.begin_test()
        self._comparisons.doubt = ""

    def doubt(self, also_replaced: list[str]) -> dict[str, object]:
        """For the journal. What was replaced or read once stays a doubt for the rest of the run."""
        if not self._is_on:
            return {}
        found = dict.fromkeys(self._replaced + also_replaced + self._tools.replaced(self.instance))
        self._replaced = [name for name in found if name not in self._unguarded]
        if self._replaced:
            return {"doubt": REPLACED, "replaced": self._replaced[:_MOST_NAMES]}
        return {"doubt": self._comparisons.doubt or self._snooping.doubt}
