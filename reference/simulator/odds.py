"""Plays one board under many seeds, on all cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from reference.simulator.board import Board
from reference.simulator.errors import LabyrinthError
from reference.simulator.game import Game, check_start
from reference.simulator.matrix import Position
from reference.simulator.reader import read_board
from reference.simulator.summary import Result

_BATCHES_PER_WORKER = 50

# A worker reads the board once, and keeps it for as long as it lives.
_workers_board = cache(read_board)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_many(
    path: Path, start: Position, seeds: range, *, max_steps: int, jobs: int
) -> Generator[Result, None, None]:
    """One result a seed, in order, whatever the number of jobs."""
    jobs = min(jobs, len(seeds))
    with read_board(path) as board:
        check_start(board, start)
        if jobs <= 1 or not path.is_file():  # a pipe cannot be read again by each worker
            yield from _play(board, start, seeds, max_steps)
            return
    length = max(1, len(seeds) // (jobs * _BATCHES_PER_WORKER))
    batches = [seeds[first : first + length] for first in range(0, len(seeds), length)]
    with _workers(jobs) as pool:
        for future in [
            pool.submit(_play_batch, path.resolve(), start, batch, max_steps) for batch in batches
        ]:
            yield from future.result()


def _play(board: Board, start: Position, seeds: range, max_steps: int) -> Iterator[Result]:
    for seed in seeds:
        with Game(board, start, seed=seed, max_steps=max_steps) as game:
            totals = game.play()
        yield Result(seed, totals.outcome, totals.steps)


def _play_batch(path: Path, start: Position, seeds: range, max_steps: int) -> list[Result]:
    return list(_play(_workers_board(path), start, seeds, max_steps))


@contextmanager
def _workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """A pool whose workers stop in mid-game when this process leaves the block, or is killed."""
    watched, held = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, initializer=_depend_on_parent, initargs=(watched, held))
    with pool, watched, held:
        try:
            yield pool
        except BrokenProcessPool:
            raise LabyrinthError("a worker was killed, perhaps for lack of memory; try fewer jobs") from None


def _depend_on_parent(watched: Connection, held: Connection) -> None:
    def exit_when_pipe_closes() -> None:
        with suppress(EOFError):
            watched.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    held.close()
    threading.Thread(target=exit_when_pipe_closes, daemon=True).start()
