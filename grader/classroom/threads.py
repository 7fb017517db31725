"""Doing something for each student at once, and stopping promptly on Ctrl-C."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from grader.repos.process import cancel_all, resume

T = TypeVar("T")
R = TypeVar("R")

# Threads mostly wait, for git or for the pool. A few more than there are jobs keep the pool fed.
SPARE_THREADS = 4


def for_each(
    items: Iterable[T],
    work: Callable[[T], R],
    done: Callable[[R], None],
    threads: int,
    stop: Callable[[], None] = lambda: None,
) -> None:
    """`done` is called in this thread, as each finishes. `stop` must make the `work` under way give up."""
    resume()
    with ThreadPoolExecutor(threads) as executor:
        try:
            for future in as_completed([executor.submit(work, item) for item in items]):
                done(future.result())
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            cancel_all()
            stop()
            raise
