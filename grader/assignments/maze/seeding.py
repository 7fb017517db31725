"""Comparing runs with one another: the same seed must give the same maze, and other seeds other mazes."""

from collections import defaultdict
from collections.abc import Sequence

from grader.api import Case, Failure, Judgement, Skip, Trial
from grader.assignments.maze.cases import SEED_SERIES, SEED_ZERO
from grader.text.differences import first_difference

_SERIES_LENGTH, _COINCIDENCES_ALLOWED = 32, 2
_ORDINARY_REPEATS = 4


def repeats(trials: Sequence[Trial]) -> list[Case]:
    """A spread of cases again as they were, and two under other hash seeds."""
    written = [trial.case for trial in with_mazes(trials)]
    # `if seed:` leaves the generator unseeded for 0, so that case is always among them.
    first = ([case for case in written if case.name == SEED_ZERO] or written)[:1]
    spread = written[:: len(written) // _ORDINARY_REPEATS + 1][1:]
    return [
        *(case.again(hash_seed) for hash_seed, case in enumerate([*first, *written[-1:]], 1)),
        *(case.again() for case in [*first, *spread]),
    ]


def repeatable(trials: Sequence[Trial]) -> Judgement:
    firsts = {trial.case.input: trial for trial in reversed(trials)}
    pairs = [(firsts[trial.case.input], trial) for trial in trials if trial.case.origin == "repeat"]
    if not pairs:
        return Skip("No case could be run twice.")
    differing = [pair for pair in pairs if pair[0].reading.content != pair[1].reading.content]
    if not differing:
        return None
    first, second = differing[0]
    before, after = (trial.reading.content.decode(errors="replace").split("\n") for trial in (first, second))
    _, detail = first_difference(before, after, ("first run", "second run"))
    if all(again.case.hash_seed != once.case.hash_seed for once, again in differing):
        message = "The same command gave two different files when Python was started anew."
        hint = (
            "hash() of text, and the order of a set of text, change at each start. Use a list, and seed "
            "with the text itself."
        )
        return second.shows(Failure(message, hint, "hash-dependent", detail))
    hint = (
        "Call random.seed with the seed argument once, before the search, and use no other source of chance."
    )
    return second.shows(Failure("The same command gave two different files.", hint, "not-repeatable", detail))


def seed_matters(trials: Sequence[Trial]) -> Judgement:
    series = [trial for trial in with_mazes(trials) if trial.case.name == SEED_SERIES]
    if len(series) < 2:
        return Skip("Too few of the seeds gave a maze to compare.")
    groups = by_maze(series)
    if len(series) - len(groups) <= len(series) * _COINCIDENCES_ALLOWED // _SERIES_LENGTH:
        return None
    one, other = max(groups, key=len)[:2]
    same = f"Seeds {one.case.data.seed} and {other.case.data.seed} give the same one."
    if len(groups) == 1:
        hint = "Pass the seed argument to random.seed, and take each cell's neighbours in random order."
        failure = Failure(f"{len(series)} different seeds all gave the same maze.", hint, "seed-ignored")
    else:
        hint = "Shuffle the neighbours anew at every cell. Call random.seed only once, with the whole seed."
        message = f"{len(series)} different seeds gave only {len(groups)} different mazes. {same}"
        failure = Failure(message, hint, "too-few-mazes")
    return other.shows(failure)


def with_mazes(trials: Sequence[Trial]) -> list[Trial]:
    """The first runs that wrote some links."""
    return [t for t in trials if t.case.origin != "repeat" and t.answered and t.reading.file.links]


def by_maze(trials: Sequence[Trial]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[frozenset(map(frozenset, trial.reading.file.links))].append(trial)
    return list(groups.values())
