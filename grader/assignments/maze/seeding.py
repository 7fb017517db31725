"""The checks that compare runs with one another: `repeatable` and `seed-matters`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.assignments.differences import first_difference
from grader.assignments.interface import Case, Failure
from grader.assignments.maze.arguments import TEXT_SEED
from grader.assignments.maze.cases import COURSE_EXAMPLE, SEED_SERIES, SEED_ZERO
from grader.assignments.maze.special_inputs import on_text_seed
from grader.assignments.trials import PASSED, Outcome, Trial

_SERIES_LENGTH, _COINCIDENCES_ALLOWED = 32, 2
_ORDINARY_REPEATS = 4


def repeats(trials: Sequence[Trial]) -> list[Case]:
    """A spread of cases again as they were, and three under other hash seeds."""
    written = [trial.case for trial in trials if _has_maze(trial)]
    numeric = [case for case in written if not case.family]
    text = [case for case in written if case.family == TEXT_SEED]
    # `if seed:` leaves the generator unseeded for 0, so that case is always among them.
    fresh = [*([case for case in numeric if case.name == SEED_ZERO] or numeric)[:1], *numeric[-1:]]
    fresh += [case for case in text if case.origin == "fixed"][-1:]
    spread = [*fresh[:1], *numeric[:: len(numeric) // _ORDINARY_REPEATS + 1][1:]]
    cases = [*(replace(case, hash_seed=number) for number, case in enumerate(fresh, 1)), *spread]
    return [replace(case, origin="repeat") for case in cases]


def repeatable(trials: Sequence[Trial], family: str = "") -> Outcome:
    firsts = {trial.case.input: trial for trial in reversed(trials)}
    pairs = [
        (firsts[trial.case.input], trial)
        for trial in trials
        if trial.case.origin == "repeat" and trial.case.family == family and trial.evidence
    ]
    if not pairs:
        return Outcome("skip", message="No case could be run twice.")
    differing = [(first, second) for first, second in pairs if first.answer != second.answer]
    if not differing:
        return PASSED
    first, second = differing[0]
    _, lines = first_difference(
        *(trial.evidence.content.decode(errors="replace").split("\n") for trial in (first, second))
    )
    detail = lines.replace("expected:", " first run:", 1).replace("\n   yours:", "\nsecond run:", 1)
    if all(again.case.hash_seed != once.case.hash_seed for once, again in differing):
        message = "The same command gave two different files when Python was started anew."
        hint = (
            "hash() of text, and the order of a set of text, change at each start. Use a list, and seed "
            "with the text itself."
        )
        failure = Failure(message, hint, "hash-dependent", detail)
    else:
        hint = (
            "Call random.seed with the seed argument once, before the search, and use no other source of "
            "chance."
        )
        failure = Failure("The same command gave two different files.", hint, "not-repeatable", detail)
    return Outcome("fail", on_text_seed(failure, second.case.data.seed) if family else failure, second)


def seed_matters(trials: Sequence[Trial]) -> Outcome:
    series = [trial for trial in trials if trial.case.name == SEED_SERIES and _counts(trial)]
    if len(series) < 2:
        return Outcome("skip", message="Too few of the seeds gave a maze to compare.")
    groups = _by_maze(series)
    if len(series) - len(groups) <= len(series) * _COINCIDENCES_ALLOWED // _SERIES_LENGTH:
        return PASSED
    one, other = max(groups, key=len)[:2]
    same = f"Seeds {one.case.data.seed} and {other.case.data.seed} give the same one."
    if len(groups) == 1:
        hint = "Pass the seed argument to random.seed, and take each cell's neighbours in random order."
        failure = Failure(f"{len(series)} different seeds all gave the same maze.", hint, "seed-ignored")
    else:
        hint = "Shuffle the neighbours anew at every cell. Call random.seed only once, with the whole seed."
        message = f"{len(series)} different seeds gave only {len(groups)} different mazes. {same}"
        failure = Failure(message, hint, "too-few-mazes")
    return Outcome("fail", failure, other)


def text_seed_matters(trials: Sequence[Trial]) -> Outcome:
    example = next((trial.case.args[:3] for trial in trials if trial.case.name == COURSE_EXAMPLE), None)
    texts = [t for t in trials if t.case.family == TEXT_SEED and t.case.args[:3] == example and _counts(t)]
    if len({trial.case.data.seed for trial in texts}) < 3 or len(_by_maze(texts)) > 1:
        return PASSED
    failure = Failure("The maze is the same as with every other text.", cause="seed-ignored")
    return Outcome("fail", on_text_seed(failure, texts[0].case.data.seed), texts[0])


def _has_maze(trial: Trial) -> bool:
    return trial.evidence is not None and bool(trial.evidence.file.links)


def _counts(trial: Trial) -> bool:
    return trial.case.origin != "repeat" and _has_maze(trial)


def _by_maze(trials: Sequence[Trial]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[frozenset(map(frozenset, trial.evidence.file.links))].append(trial)
    return list(groups.values())
