"""Text seeds and n = 1. Each has a check of its own, for the faults that ordinary inputs do not show."""

from collections.abc import Sequence
from dataclasses import replace

from grader.api import SKIP, Case, Failure, Judgement, Skip, Trial, reason
from grader.assignments.maze import checks, seed_checks
from grader.assignments.maze.arguments import is_ordinary
from grader.assignments.maze.cases import COMPARED, COURSE_EXAMPLE
from grader.assignments.maze.endings import is_one_fault

_ONE_CELL = reason("maze.hint-one-cell")
_NO_MAZES = Skip(reason("maze.no-ordinary-mazes"))
_MOST_TWINS = 4


def text_seed_repeats(trials: Sequence[Trial]) -> list[Case]:
    """Repeat one case under another hash seed. Retry failed ones with seed 1, to see if text is to blame."""
    again = [
        trial.case.again(hash_seed=3)
        for trial in seed_checks.with_mazes(trials)
        if trial.case.origin == "fixed"
    ]
    faulty = [t for t in trials if t.case.origin == "generated" and not t.run.limit and _faults(t)]
    return [*again[-1:], *(trial.case.data._replace(seed="1").case() for trial in faulty[:_MOST_TWINS])]


def text_seed(trials: Sequence[Trial], others: Sequence[Trial]) -> Judgement | list[Failure]:
    numeric = [trial for trial in others if is_ordinary(trial.case)]
    failures = [
        trial.shows(failure)
        for trial in trials
        for check, failure in _faults(trial).items()
        if not _numbers_show_it(numeric, trial, check, failure)
    ]
    answered = [trial for trial in trials if trial.answered]
    if not failures and not seed_checks.with_mazes(answered):
        return _NO_MAZES if answered else SKIP
    return list(map(_on_text_seed, failures or _across_runs(answered, [t for t in numeric if t.answered])))


def single_cell(trials: Sequence[Trial], others: Sequence[Trial]) -> Judgement:
    trial = trials[0]
    if not seed_checks.with_mazes(others):
        return _NO_MAZES if trial.answered else SKIP  # another check reports this fault
    if trial.crash and not _crashes_alike(trial.crash, [each for each in others if is_ordinary(each.case)]):
        message = reason("maze.one-cell-crash", crash=trial.crash.words)
        return trial.shows(replace(trial.crash, message=message, hint=_ONE_CELL))
    if not trial.answered:
        return SKIP
    if trial.reading.name is None:
        return trial.shows(Failure(reason("maze.one-cell-no-file"), _ONE_CELL, "no-file"))
    if trial.reading.content.strip():
        return trial.shows(Failure(reason("maze.one-cell-not-empty"), _ONE_CELL, "not-empty"))
    return None


def _faults(trial: Trial) -> dict[str, Failure]:
    """This run's failures under the ordinary checks."""
    crash = {"runs": trial.crash} if trial.crash else {}
    return crash | (checks.failures(trial.case, trial.reading) if trial.answered else {})


def _numbers_show_it(numeric: Sequence[Trial], trial: Trial, check: str, failure: Failure) -> bool:
    """Whether numeric seeds show this fault too. It then costs the ordinary check, and not this one."""
    if check == "runs":
        return _crashes_alike(failure, numeric)
    failing = [each for each in numeric if check in each.failed]
    if trial.reading.file.links:
        return bool(failing)
    return not all(each.reading.file.links for each in failing)  # no maze at all is worse than a faulty one


def _crashes_alike(crash: Failure, trials: Sequence[Trial]) -> bool:
    return any(trial.crash and is_one_fault(crash, trial.crash) for trial in trials)


def _across_runs(texts: Sequence[Trial], numeric: Sequence[Trial]) -> list[Failure]:
    unrepeatable = seed_checks.repeatable(texts)
    if isinstance(unrepeatable, Failure) and not isinstance(seed_checks.repeatable(numeric), Failure):
        return [unrepeatable]
    grid = COMPARED[COURSE_EXAMPLE][:3]
    on_one_grid = [trial for trial in seed_checks.with_mazes(texts) if trial.case.data[:3] == grid]
    all_alike = len(on_one_grid) >= 3 and len(seed_checks.by_maze(on_one_grid)) == 1
    if all_alike and not isinstance(seed_checks.seed_matters(numeric, []), Failure):
        failure = Failure(reason("maze.text-ignored"), cause="seed-ignored")
        return [on_one_grid[1].shows(failure, beside=on_one_grid[0])]
    return []


def _on_text_seed(failure: Failure) -> Failure:
    assert failure.trial
    seed = failure.trial.case.data.seed
    return replace(
        failure, message=lambda: reason("maze.with-text-seed", seed=seed, fault=failure.words), hint=""
    )
