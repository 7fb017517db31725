"""The child process of `strategies.py`, and the only code that runs Hypothesis for the grader."""

import os
import pickle
import site
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any

from grader.api import Case
from grader.errors import GraderError, InputError
from grader.formats.draw_cache import Stamp, stamp
from grader.formats.outside_reads import Watch
from grader.formats.source import Source, blamed
from grader.text import one_line

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_ROOM_FOR_THE_SIMPLEST = 100  # draws from one of several strategies


@dataclass(frozen=True)
class DrawRequest:
    source: Source
    seed: int
    count: int
    failing: Collection[object] | None = None  # inputs, of which one is to be shrunk


@dataclass(frozen=True)
class Reply:
    value: Any  # the cases, whether one was shrunk, or the error to raise
    has_read_outside: bool  # at any time in this process
    sources: tuple[Stamp, ...]  # the files of the modules that this process has loaded


class _FoundError(Exception):
    """Tells Hypothesis that a case fails."""


def serve() -> None:
    """Answer requests until the parent exits. Replying with a case asks the parent whether it fails."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a strategy may print

    def exchange(reply: object) -> Any:
        try:
            replies.write(pickle.dumps(reply))
            replies.flush()
            return pickle.load(sys.stdin.buffer)
        except (EOFError, BrokenPipeError):
            os._exit(0)

    watch = Watch()
    stamps: dict[str, Stamp] = {}  # each is taken once, since a file that changes later is not loaded again
    request = pickle.load(sys.stdin.buffer)
    while True:
        try:
            with blamed(request.source, "`strategy`"):
                reply: object = _draw(request) if request.failing is None else _shrink(request, exchange)
            with blamed(request.source, "pickling the cases' `data`"):
                pickle.dumps(reply)
        except GraderError as error:
            reply = error
        except Exception as error:
            reply = InputError(f"Drawing cases raised {type(error).__name__}: {one_line(str(error), 300)}")
        stamps |= {path: stamp(path) for path in _loaded_files() if path not in stamps}
        request = exchange(Reply(reply, watch.has_seen_any, tuple(stamps.values())))


def _loaded_files() -> list[str]:
    specs = (
        vars(each).get("__spec__") for each in list(sys.modules.values()) if isinstance(each, ModuleType)
    )
    return [spec.origin for spec in specs if spec and spec.has_location]


def _draw(request: DrawRequest) -> list[Case]:
    cases: list[Case] = []
    for strategy, seed, count, passed_over in _turns(request):
        drawn: list[Case] = []
        _search(strategy, seed, count + passed_over, drawn.append)
        cases += drawn[: count + passed_over][-count:]
    return cases


def _shrink(request: DrawRequest, fails: Callable[[Case], bool]) -> bool:
    found = False

    def test(case: Case) -> None:
        nonlocal found
        if (found or case.input in (request.failing or ())) and fails(case):
            found = True
            raise _FoundError

    for strategy, seed, count, passed_over in _turns(request):
        _search(strategy, seed, count + passed_over, test)
        if found:
            break
    return found


def _turns(request: DrawRequest) -> Iterator[tuple["SearchStrategy[Case]", int | str, int, int]]:
    """Each strategy with its seed, its share of the draws, and how many to discard before those."""
    given = request.source.assignment().strategy
    strategies = given() if callable(given) else given
    assert strategies is not None
    _hide_source_files()
    if not isinstance(strategies, Sequence):
        yield strategies, request.seed, request.count, 0
        return
    shares = Counter((request.seed + turn) % len(strategies) for turn in range(request.count))
    for index, count in shares.items():
        # The first draw is always the simplest value, and with many strategies most draws would be firsts.
        yield strategies[index], f"{request.seed}/{index}", count, int(count < _ROOM_FOR_THE_SIMPLEST)


def _search(
    strategy: "SearchStrategy[Case]", seed: int | str, count: int, test: Callable[[Case], None]
) -> None:
    import hypothesis

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
        database=None,
        deadline=None,
    )
    @hypothesis.given(strategy)
    def offer(case: Case) -> None:
        test(case)

    try:
        with suppress(_FoundError):
            offer()
    except hypothesis.errors.Unsatisfiable:
        raise InputError(
            "No drawn input got past a strategy's filter, or the `assert` that opens a function of the "
            "reference. Give the module a strategy that makes such inputs directly."
        ) from None


def _hide_source_files() -> None:
    """Hypothesis takes constants from a checkout's modules but not a wheel's, so the two would differ."""
    libraries = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    for name, module in list(sys.modules.items()):
        path = isinstance(module, ModuleType) and vars(module).get("__file__")
        if path and not path.startswith(libraries):
            sys.modules[name] = stand_in = ModuleType(name)
            vars(stand_in).update({key: value for key, value in vars(module).items() if key != "__file__"})
