"""Comparing runs with one another: the same seed must give the same maze, and other seeds other mazes."""

from collections import defaultdict
from collections.abc import Sequence

from grader.api import Case, Failure, Judgement, Skip, Trial, first_difference, reason
from grader.assignments.maze.cases import (
    NUMERIC_TWINS,
    SEED_SERIES,
    SEED_ZERO,
    SERIES_SIZE,
    TEXT_TWINS,
    series,
)
from grader.assignments.maze.randomness import random_order

_SERIES_LENGTH, _COINCIDENCES_ALLOWED = 32, 2
_SMALLEST_SERIES = 6  # on a smaller grid, two seeds often give one maze by chance
_ORDINARY_REPEATS = 4


def repeats(trials: Sequence[Trial]) -> list[Case]:
    """The cases to run a second time: a few just as they were, and two under other hash seeds."""
    cases = [trial.case for trial in with_mazes(trials)]
    # Cases added in the settings are always repeated. They must not change which of ours are picked.
    added = [case for case in cases if case.origin == "fixed" and not case.name]
    written = [case for case in cases if case not in added] or added
    # `if seed:` leaves the generator unseeded for 0, so that case is always among them.
    first = ([case for case in written if case.name == SEED_ZERO] or written)[:1]
    spread = written[:: len(written) // _ORDINARY_REPEATS + 1][1:]
    return [
        *(case.again(hash_seed) for hash_seed, case in enumerate([*first, *written[-1:]], 1)),
        *(case.again() for case in [*first, *spread, *added]),
    ]


def repeatable(trials: Sequence[Trial]) -> Judgement:
    firsts = {trial.case.input: trial for trial in reversed(trials)}
    pairs = [(firsts[trial.case.input], trial) for trial in trials if trial.case.origin == "repeat"]
    if not pairs:
        return Skip(reason("maze.nothing-run-twice"))
    differing = [pair for pair in pairs if pair[0].reading.content != pair[1].reading.content]
    if not differing:
        return None
    first, second = differing[0]
    before, after = (trial.reading.content.decode(errors="replace").split("\n") for trial in (first, second))
    _, detail = first_difference(before, after, "compare.two-runs")
    if all(again.case.hash_seed != once.case.hash_seed for once, again in differing):
        failure = Failure(reason("maze.hash-dependent"), cause="hash-dependent", detail=detail)
    else:
        failure = Failure(reason("maze.not-repeatable"), cause="not-repeatable", detail=detail)
    return second.shows(failure, beside=first)


def series_elsewhere(trials: Sequence[Trial]) -> list[Case]:
    """The series of seeds on another grid, for a program that gives no maze on the usual one."""
    sizes = {trial.case.bulk for trial in with_mazes(trials) if trial.case.name and not trial.run.limit}
    usable = sorted(size for size in sizes if size >= _SMALLEST_SERIES)
    if not usable or any(trial.case.name == SEED_SERIES for trial in with_mazes(trials)):
        return []
    return series(min(usable, key=lambda size: abs(size - SERIES_SIZE)))


def seed_matters(trials: Sequence[Trial], others: Sequence[Trial]) -> Judgement:
    fixed = [trial for trial in with_mazes(trials) if trial.case.name]
    on_one_grid = [trial for trial in fixed if trial.case.name == SEED_SERIES]
    if len(on_one_grid) < 2:
        return Skip(reason("maze.no-mazes-to-compare", smallest=_SMALLEST_SERIES))
    texts = [
        trial
        for trial in with_mazes(others)
        if trial.case.bulk == SERIES_SIZE and trial.case.origin == "fixed"
    ]
    twins = [(on_one_grid, pair) for pair in NUMERIC_TWINS]
    if len(by_maze(texts)) > 1:  # a program that ignores all text loses `text-seed` for that
        twins.append((texts, TEXT_TWINS))
    partial_use = (_uses_part_of(seeds, among) for among, seeds in twins)
    return _too_few_mazes(on_one_grid) or next(filter(None, partial_use), None) or random_order(fixed)


def _too_few_mazes(on_one_grid: Sequence[Trial]) -> Failure | None:
    groups, count = by_maze(on_one_grid), len(on_one_grid)
    twins = sum(all(seed in _seeds(group) for seed in pair) for pair in NUMERIC_TWINS for group in groups)
    if count - len(groups) - twins <= count * _COINCIDENCES_ALLOWED // _SERIES_LENGTH:
        return None
    one, other = max(groups, key=len)[:2]
    if len(groups) == 1:
        return other.shows(
            Failure(reason("maze.seed-ignored", seeds=count), cause="seed-ignored"), beside=one
        )
    message = reason(
        "maze.too-few-mazes",
        seeds=count,
        mazes=len(groups),
        one=one.case.data.seed,
        other=other.case.data.seed,
    )
    return other.shows(Failure(message, cause="too-few-mazes"), beside=one)


def _uses_part_of(seeds: tuple[str, str], trials: Sequence[Trial]) -> Failure | None:
    pair = [trial for trial in trials if trial.case.data.seed in seeds]
    if len(pair) < 2 or len(by_maze(pair)) > 1:
        return None
    message = reason("maze.part-of-seed", one=seeds[0], other=seeds[1])
    return pair[1].shows(Failure(message, cause="part-of-seed"), beside=pair[0])


def _seeds(trials: Sequence[Trial]) -> set[str]:
    return {trial.case.data.seed for trial in trials}


def with_mazes(trials: Sequence[Trial]) -> list[Trial]:
    """The trials that wrote some links, without the repeated runs."""
    return [t for t in trials if t.case.origin != "repeat" and t.answered and t.reading.file.links]


def by_maze(trials: Sequence[Trial]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[frozenset(map(frozenset, trial.reading.file.links))].append(trial)
    return list(groups.values())
