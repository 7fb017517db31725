"""Whatever goes wrong only on a text seed, or only at n = 1, counts against that one check."""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignments.base import RUNS
from grader.assignments.interface import Failure
from grader.assignments.maze.arguments import SINGLE_CELL, TEXT_SEED
from grader.assignments.maze.output import Output
from grader.assignments.trials import Findings, Outcome, Trial

_ANY_TEXT = (
    "The seed can be any text. Pass it to random.seed as it is: random.seed(sys.argv[4]), "
    "without int() or hash()."
)
_ONE_CELL = (
    "With n = 1 the start has no neighbours and there are no links. Create the file, and leave it empty."
)


def refile(trial: Trial) -> Trial:
    if trial.case.family == TEXT_SEED:
        return replace(trial, findings=_as_text_seed(trial))
    if trial.case.family == SINGLE_CELL:
        return replace(trial, findings={SINGLE_CELL: _as_single_cell(trial)})
    return trial


def on_text_seed(failure: Failure, seed: str) -> Failure:
    return replace(failure, message=lambda: f"With the text seed {seed!r}: {failure.text}", hint=_ANY_TEXT)


def is_echo(outcome: Outcome, trials: Sequence[Trial]) -> bool:
    """Whether a failure on a text seed is one that numeric seeds show too."""
    family, _, check = (outcome.finding or "").partition("/")
    if family != TEXT_SEED or outcome.failure is None:
        return False
    numeric = [trial for trial in trials if not trial.case.family and trial.findings.get(check)]
    if check != RUNS:
        if outcome.trial and not _has_links(outcome.trial):  # no maze at all is worse than a faulty one
            return not all(_has_links(trial) for trial in numeric)
        return bool(numeric)
    # A program can crash in two ways. One way is one error on one line, or anywhere in a recursion.
    ours = outcome.failure
    crashes = (failure for trial in numeric if (failure := trial.findings[check]))
    return any(
        crash.kind == ours.kind and (crash.line == ours.line or crash.variety == "RecursionError")
        for crash in crashes
    )


def _has_links(trial: Trial) -> bool:
    return bool(trial.evidence.file.links)


def _as_text_seed(trial: Trial) -> Findings:
    return {
        f"{TEXT_SEED}/{check}": failure and on_text_seed(failure, trial.case.data.seed)
        for check, failure in trial.findings.items()
        if failure or check != RUNS
    }


def _as_single_cell(trial: Trial) -> Failure | None:
    if crash := trial.findings[RUNS]:
        return replace(crash, message=f"With n = 1: {crash.text}", hint=_ONE_CELL)
    output: Output = trial.evidence
    if output.name is None:
        return Failure("With n = 1, no file was written.", _ONE_CELL, "no-file")
    if output.content.strip():
        return Failure("With n = 1 the file should be empty, but yours is not.", _ONE_CELL, "not-empty")
    return None
