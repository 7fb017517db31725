"""The check that reads the work for what the assignment rules out."""

import ast
import posixpath
import re
import sys
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from importlib.util import decode_source

from grader.api import Check, Failure, Pass, Tree, Words, reason
from grader.formats.rules.uses import Use, idle_in, trials_in, uses_in
from grader.model.run import MEGABYTE
from grader.text import one_line
from grader.text.notebooks import is_notebook, parsable_code

RULES = "rules"

_MOST_SHOWN = 5
_ALWAYS_ALLOWED = ("__future__", "typing")  # they only serve annotations


@dataclass(frozen=True)
class Breach:
    path: str
    code: str
    use: Use
    what: Words
    is_idle: bool  # no graded function seems to lead to it, as with a test of the student's own

    @property
    def is_certain(self) -> bool:
        return self.use.is_certain and not self.is_idle


@dataclass(frozen=True)
class Rules:
    forbid: tuple[str, ...] = ()
    allow_imports: tuple[str, ...] | None = None
    breach_cost: float | None = None  # None leaves it to a person
    graded: tuple[str, ...] = ()  # functions and classes, if nothing else of the program is ever run

    def checks(self) -> list[Check]:
        if not self.forbid and self.allow_imports is None:
            return []
        return [Check(RULES, 0, reason("rules.title"), basic=True, on_code=self._verdict)]

    def _verdict(self, tree: Tree, program: str, supplied: Collection[str]) -> Failure | Pass:
        own = _own_modules(tree, program)
        waiting, seen = [program], {program}
        breaches: list[Breach] = []
        doubt: Words = ""
        while waiting:
            source = python_source(tree, path := waiting.pop(0))
            if (module := _parsed(source)) is None:
                if any(re.search(rf"\b{re.escape(each)}\b", source) for each in self._telling_words):
                    doubt = reason("rules.review-unread", file=one_line(path))
                continue
            trials = trials_in(module) if self.graded else set()
            idle = idle_in(module, self.graded) if self.graded and path == program else []
            uses, lines = uses_in(module, own, trials), ["", *source.split("\n")]
            breaches += [
                Breach(path, lines[use.line].strip(), use, what, any(use.line in each for each in idle))
                for use in uses
                if (what := self._objection(use, own))
            ]
            new = {each for use in uses if use.is_import for each in _files_of(use.name, own)} - seen
            waiting += sorted(new.difference(supplied))
            seen |= new
        return self._failure(breaches) if breaches else Pass(review=doubt)

    @property
    def _telling_words(self) -> list[str]:
        return [
            *(each.rpartition(".")[2] for each in self.forbid),
            *["import"] * (self.allow_imports is not None),
        ]

    def _objection(self, use: Use, own: dict[str, str]) -> Words:
        parts = use.name.split(".")
        if not use.is_import:
            is_meant = (
                each for each in self.forbid if each in (use.name, parts[-1]) or _is_method(each, use)
            )
            return next((reason("rules.uses", name=each) for each in is_meant), "")
        if not parts[0] or _files_of(use.name, own):
            return ""
        within = {".".join(parts[:count]) for count in range(1, len(parts) + 1)}
        is_allowed = self.allow_imports is None or not within.isdisjoint(
            (*self.allow_imports, *_ALWAYS_ALLOWED)
        )
        is_breach = not is_allowed or not within.isdisjoint(self.forbid)
        return reason("rules.imports", name=one_line(use.name)) if is_breach else ""

    def _failure(self, breaches: list[Breach]) -> Failure:
        breaches = sorted(breaches, key=lambda each: not each.is_certain)
        first = breaches[0]
        is_open = self.breach_cost is None or not first.is_certain
        places = dict.fromkeys((each.path, each.use.line, each.code) for each in breaches)
        shown = [f"{one_line(path)}:{line}: {one_line(code)}" for path, line, code in places][:_MOST_SHOWN]
        return Failure(
            first.what if first.use.is_certain else reason("rules.may-use", name=first.use.name[1:]),
            cause="forbidden",
            detail="\n".join(shown),
            file=first.path,
            line=first.use.line,
            needs_review=is_open,
            review=reason("rules.review") if is_open else "",
            cost=0 if is_open else self.breach_cost or 0,
        )


def _is_method(forbidden: str, use: Use) -> bool:
    """Whose method it is cannot be read from the code, so "list.sort" stands for any `.sort`."""
    owner, _, method = forbidden.partition(".")
    return owner in ("list", "str", "dict", "set", "tuple") and use.name == f".{method}"


def _own_modules(tree: Tree, program: str) -> dict[str, str]:
    """By the name under which the program would import it, each Python file's path."""
    inside = posixpath.join(posixpath.dirname(program), "")
    paths = (path for path in (*tree.files, *tree.links) if path.startswith(inside) and path.endswith(".py"))
    own = {path[len(inside) : -3].removesuffix("/__init__").replace("/", "."): path for path in paths}
    return {name: path for name, path in own.items() if name not in sys.builtin_module_names}  # those win


def _files_of(module: str, own: dict[str, str]) -> list[str]:
    """Those that importing it may load: of a package all its files, which covers relative imports."""
    top = module.partition(".")[0]
    return [path for name, path in own.items() if name.partition(".")[0] == top]


def python_source(tree: Tree, path: str) -> str:
    """Empty if there is no such file."""
    content = tree.read(path) or b""
    try:
        return parsable_code(content) if is_notebook(path) else decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):  # Python will not run it either
        return ""


def _parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source) if len(source) <= MEGABYTE else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
