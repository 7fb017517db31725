"""Drawing cases from a Hypothesis strategy, so that a seed gives the same ones anywhere."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


# The seed and the count for the few draws that are run whatever the settings say.
FIXED_DRAW = (1009, 20)

_one_at_a_time = RLock()  # the surroundings belong to the whole process


class _FoundError(Exception):
    pass


class _Abandon(BaseException):
    """Carries an error past Hypothesis, which would take it for a finding and shrink it."""


def draw(strategy: "SearchStrategy[T]", seed: int, count: int) -> list[T]:
    """`count` values, or all that the strategy has."""
    drawn: list[T] = []
    search(strategy, seed, count, lambda value: bool(drawn.append(value)))  # type: ignore[func-returns-value]
    return drawn[:count]


def search(strategy: "SearchStrategy[T]", seed: int, count: int, fails: Callable[[T], bool]) -> None:
    """Offer `fails` the values that `draw` gives, then ever simpler forms of the first that it accepts."""
    import hypothesis

    errors: list[Exception] = []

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
    def offer(value: T) -> None:
        try:
            found = fails(value)
        except Exception as error:
            errors.append(error)
            raise _Abandon from None
        if found:
            raise _FoundError

    with _one_at_a_time, _unaffected_by_surroundings(), suppress(_FoundError, _Abandon):
        offer()
    if errors:
        raise errors[0]


@contextmanager
def _unaffected_by_surroundings() -> Iterator[None]:
    # Hypothesis mixes in constants from whatever local modules happen to be loaded, so a checkout and a wheel
    # would draw differently. It has no public switch for that; a test holds this one to its effect.
    from hypothesis import configuration
    from hypothesis.internal.conjecture import providers

    internals: Any = providers
    collect, home = internals._get_local_constants, configuration.storage_directory(intent_to_write=False)
    internals._get_local_constants = internals.Constants
    internals.CONSTANTS_CACHE.cache.clear()
    configuration.set_hypothesis_home_dir(os.devnull)  # no .hypothesis folder in the student's repository
    try:
        yield
    finally:
        internals._get_local_constants = collect
        configuration.set_hypothesis_home_dir(home.home_directory)
