"""Calls as cases, and the harness that starts the driver on them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple, Self

from grader.api import Case, Run
from grader.formats.functions import inside
from grader.formats.functions.inside.driver import AS_REFERENCE, LISTED
from grader.formats.functions.records import CallRecord, report_lines
from grader.formats.functions.shorter import fewer_lines, plainer_values
from grader.model.case import BatchCase
from grader.model.run import Command
from grader.text.notebooks import is_notebook

_DRIVER = ".grader-calls/driver.py"
_PARTS = ("notation.py", "loading.py", "ties.py", "driver.py")
_NOT_IN_ONE_SCRIPT = re.compile(r"(?m)^from (__future__|\.\w+) import .*$")
_NUMBER = re.compile(r"\d{1,9}")


class RightCall(NamedTuple):
    """What the reference did with one line, and which of it the work must match."""

    record: CallRecord
    result: str = "exact"  # "any" if nothing is meant to be returned; "items" if any sequence will do
    is_printed: bool = False
    has_arguments: bool = False


# For each line of a case. None where the reference failed by accident, so that the line is left out.
RightCalls = tuple[RightCall | None, ...]


class Callee(NamedTuple):
    """What all the cases of one target share."""

    check: str
    name: str
    file: str  # the program's name
    others: tuple[str, ...]  # the names of the assignment's other targets
    options: tuple[str, ...]  # for the driver
    takes_any_value: bool  # of the annotated type, so that a failure can be shown with simpler ones


@dataclass(frozen=True)
class CallCase(BatchCase):
    """`stdin` has a statement on each line. In a batch, an empty line begins the next case."""

    callee: Callee = field(kw_only=True)
    listed: tuple[int, ...] = ()  # among the cases that it holds, the places of those that were not drawn

    def __post_init__(self) -> None:
        # It is made anew by each `replace`, since the reference's answer says which lines are to be run.
        code = self.stdin
        if self.expected and None in (rights := rights_of(self)):
            kept = iter(rights)
            code = "\n".join(line for line in code.split("\n") if not line or next(kept))
        # Only the reference is given a case that has no answer yet.
        role = () if self.expected else (AS_REFERENCE, *(f"{LISTED}{place}" for place in self.listed))
        object.__setattr__(self, "harness", CallHarness(self.callee, code, role))

    @classmethod
    def of(cls, callee: Callee, code: str) -> Self:
        size = len(code) + sum(map(int, _NUMBER.findall(code)))  # large numbers mean long runs
        return cls(stdin=code, size=size, name=callee.name, family=callee.check, callee=callee)

    @property
    def input(self) -> tuple[object, ...]:
        return self.family, self.hidden, self.stdin

    @property
    def lines(self) -> list[str]:
        return list(filter(None, self.stdin.split("\n")))

    @property
    def answered_lines(self) -> list[tuple[str, RightCall]]:
        """Those that the work is given."""
        return [(line, right) for line, right in zip(self.lines, rights_of(self), strict=True) if right]

    def joined(self, others: Sequence[Case]) -> Self:
        cases: list[Case] = [self, *others]
        rights = tuple(chain.from_iterable(map(rights_of, cases))) if self.expected else ()
        return replace(
            self,
            stdin="\n\n".join(case.stdin for case in cases),
            size=sum(case.bulk for case in cases),
            expected={self.family: rights} if rights else None,
            listed=tuple(at for at, case in enumerate(cases) if isinstance(case, CallCase) and case.listed),
        )

    def parts(self, others: Sequence[Case], run: Run) -> list[Run]:
        lines, start, runs = report_lines(run), 1, []
        for case in (self, *others):
            assert isinstance(case, CallCase)
            end = start + len(case.lines) - rights_of(case).count(None)
            if end > len(lines):
                break
            runs.append(Run(stdout=b"\n".join([lines[0], *lines[start:end], b""]), source=run.source))
            start = end
        return runs

    def smaller(self) -> Iterator[Self]:
        """A beginning keeps its answers, and so do calls of a function, so a kit can try those."""
        lines, rights = self.lines, rights_of(self)
        are_apart = all(line.startswith(f"{self.name}(") for line in lines)
        for places in fewer_lines(len(lines)):
            case = self.of(self.callee, "\n".join(lines[place] for place in places))
            kept = tuple(rights[place] for place in places)
            is_known = are_apart or places[-1] < len(places)
            yield replace(case, expected={self.family: kept}) if is_known else case
        if self.callee.takes_any_value:
            yield from (self.of(self.callee, code) for code in plainer_values("\n".join(lines)))


def rights_of(case: Case) -> RightCalls:
    rights: RightCalls = (case.expected or {}).get(case.family, ())
    return rights


@dataclass(frozen=True)
class CallHarness:
    """See `grader.model.case.Harness`. The lines are one test, since they are judged as a whole."""

    callee: Callee
    code: str
    role: tuple[str, ...]  # the driver's options for the reference
    libraries = prerequisites = ()

    @property
    def tests(self) -> tuple[str, ...]:
        return (self.code,)

    @property
    def typed(self) -> tuple[str, ...]:
        *earlier, last = filter(None, self.code.split("\n"))
        file, python = self.callee.file, "python"
        load = f"from {file.removesuffix('.py')} import *"
        if is_notebook(file):
            python, load = "ipython", f"get_ipython().run_line_magic('run', {file!r})"
        elif not (file.endswith(".py") and file.removesuffix(".py").isidentifier()):
            load = f"import runpy; globals().update(runpy.run_path({file!r}))"
        is_statement = re.match(r"del |[^(]* [-+*/]?= ", last)
        code = "; ".join([load, *earlier, last if is_statement else f"print(repr({last}))"])
        # A shell makes a mess of single quotes within single quotes.
        return python, "-c", code if '"' in code or "\\" in code else code.replace("'", '"')

    def command(self, program: str, folder: str) -> Command:
        names = ",".join([self.callee.name, *self.callee.others])
        way_up = posixpath.relpath("/", f"/{folder}")
        argv = (_DRIVER, program, way_up, names, *self.callee.options, *self.role)
        return Command(argv, stdin=self.code.encode(), files={_DRIVER: _driver()}, warm=True)

    def first(self, run: Run) -> str:
        return next(iter(self.tests), "")

    def unfinished(self, run: Run) -> tuple[str, ...]:
        return () if run.finished else self.tests

    def only(self, tests: tuple[str, ...]) -> Self:
        return replace(self, code="\n\n".join(tests))


@cache
def _driver() -> bytes:
    """As one script, which a waiting interpreter compiles once. Modules would be compiled for each run."""
    parts = (_NOT_IN_ONE_SCRIPT.sub("", (files(inside) / name).read_text("utf-8")) for name in _PARTS)
    return "\n".join(["from __future__ import annotations", *parts, "main()\n"]).encode()
