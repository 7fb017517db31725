"""Drawing cases from an assignment's strategy, and shrinking them, with the same result on any machine.

What Hypothesis draws also depends on the hash seed, and on constants that it finds in the source files of
the loaded modules. So it runs in a child process, where we control both.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from threading import Lock

from grader.api import Case
from grader.errors import MachineError
from grader.formats import draw_cache, strategy_process
from grader.formats.source import Source

FIXED_SEED = 1009  # for an assignment's `fixed_draws`

_one_at_a_time = Lock()
# The strategies that read outside their folders, by identity, each with the child that saw it.
_reading_outside: "dict[str, subprocess.Popen[bytes]]" = {}


def draw(source: Source, seed: int, count: int, *, cached: bool = False) -> list[Case]:
    """Up to `count` cases. Repeated inputs are dropped. `cached` is for a seed that will be used again."""
    if not count or source.assignment().strategy is None:
        return []
    name = draw_cache.entry_name(source.strategy_identity(), seed, count)
    if cached and (kept := draw_cache.load(name)) is not None:
        return kept
    reply = _ask(strategy_process.DrawRequest(source, seed, count))
    cases = list({case.input: case for case in reply.value}.values())
    if cached and not reply.has_read_outside:
        draw_cache.save(name, cases, reply.sources)
    return cases


def reads_outside(source: Source) -> bool:
    """Whether the draws so far have depended on more than the assignment's folder."""
    return source.strategy_identity() in _reading_outside


def shrink_drawn(
    source: Source, seed: int, count: int, failing: Collection[object], fails: Callable[[Case], bool]
) -> bool:
    """Make the same draws again, and shrink the first whose input is in `failing`. False if there is none.

    `fails` is asked about each smaller case.
    """
    return bool(count and _ask(strategy_process.DrawRequest(source, seed, count, failing), fails).value)


def _ask(
    request: strategy_process.DrawRequest, fails: Callable[[Case], bool] = bool
) -> strategy_process.Reply:
    with _one_at_a_time:
        child, strategy = _child(os.getpid()), request.source.strategy_identity()
        if child in _reading_outside.values() and _reading_outside.get(strategy) is not child:
            _stop(child)  # modules that it has imported would not be seen being read again
            _child.cache_clear()
            child = _child(os.getpid())
        assert child.stdin
        assert child.stdout
        try:
            message: object = request
            while True:
                pickle.dump(message, child.stdin)
                child.stdin.flush()
                reply = pickle.load(child.stdout)
                if not isinstance(reply, Case):
                    break
                message = fails(reply)
        except BaseException as error:
            _stop(child)  # it is in the middle of a request
            _child.cache_clear()
            if isinstance(error, EOFError | BrokenPipeError):
                raise MachineError("The process that draws cases ended before it had finished.") from None
            raise
        if reply.has_read_outside:
            _reading_outside[strategy] = child
    if isinstance(reply.value, Exception):
        raise reply.value
    assert isinstance(reply, strategy_process.Reply)
    return reply


@cache
def _child(parent: int) -> "subprocess.Popen[bytes]":
    """One child per process, reused as Hypothesis is slow to load."""
    environment = os.environ | {
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "HYPOTHESIS_STORAGE_DIRECTORY": os.devnull,  # no .hypothesis folder in the student's repository
    }
    command = [sys.executable, "-BP", "-c", f"import {strategy_process.__name__} as main; main.serve()"]
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )
    atexit.register(_stop, child)
    return child


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()
