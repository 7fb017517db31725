"""How one version of the work did on one case, in the terms that guide the search."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property

from grader.api import Check, Failure, Pass, Trial
from grader.judge.verdicts import Judge
from grader.model.checks import BUILDS, STDOUT
from grader.reasons import hint, sentence
from grader.search.edits.source import Clues

_LONGEST_COMPARED = 300  # characters of two outputs
_MOST_FAILURES = 4  # of one run, such as a test file's, that are followed up
_UNREADABLE = {"syntax-error", "build-error"}


class Stage(IntEnum):
    """How far a run got."""

    UNREADABLE, HUNG, CRASHED, ANSWERED = range(4)


@dataclass(frozen=True, eq=False)
class Outcome:
    lost: Mapping[str, float] = field(default_factory=dict)  # by check, the share that this case takes away
    failures: Sequence[Failure] = ()  # one of each kind and place
    trial: Trial | None = None  # None if nothing ran
    checks: Sequence[Check] = ()  # those in `lost`

    @classmethod
    def of(cls, trial: Trial, judge: Judge, counted: Collection[str]) -> "Outcome":
        checks = [each for each in judge.checks if each.id in counted and each.applies(trial.case)]
        failures = {each.id: found[0] for each in checks if (found := judge.failures_alone(each, trial))}
        lost: dict[str, float] = dict.fromkeys(failures, 1)
        for check, judgement in trial.judgements.items():
            if check in counted and isinstance(judgement, Failure | Pass):
                lost[check] = 1 - judgement.share if isinstance(judgement, Pass) else 1
        lost = {check: share for check, share in lost.items() if share > 0}
        distinct = {(each.kind, each.line): each for each in failures.values()}
        return cls(lost, [*distinct.values()], trial, [each for each in checks if each.id in lost])

    @classmethod
    def unbuilt(cls, failure: Failure) -> "Outcome":
        return cls({BUILDS: 1}, [failure])

    @property
    def loss(self) -> float:
        return sum(self.lost.values())

    @property
    def hung(self) -> bool:
        return self.trial is not None and self.trial.run.limit is not None

    @property
    def stage(self) -> Stage:
        causes = {each.cause for each in self.failures}
        if self.trial is None or causes & _UNREADABLE:
            return Stage.UNREADABLE
        return Stage.HUNG if self.hung else Stage.CRASHED if causes - {"wrong-answer"} else Stage.ANSWERED

    def is_nearer_than(self, other: "Outcome") -> bool:
        """Whether it seems to have fewer faults between it and the answer."""
        if self.lost.keys() < other.lost.keys():
            return True
        if self.stage != other.stage:
            return self.stage > other.stage
        if self.stage == Stage.ANSWERED or self.loss != other.loss:
            return (-self.loss, self._likeness) > (-other.loss, other._likeness)
        mine, theirs = self._clues[0], other._clues[0]
        if self.stage == Stage.UNREADABLE:
            # A compiler looks up names, wherever they are, only once it has every sign that it expected.
            if "expected" in theirs.error and "expected" not in mine.error and mine.line != theirs.line:
                return True
            if mine.line == theirs.line:
                return mine.error.count("error") < theirs.error.count("error")
        return mine.file != theirs.file or (mine.line or 0) > (theirs.line or 0)

    def clues_for(self, path: str, not_run: Set[int]) -> Iterator[Clues]:
        """With lines only of this file."""
        for clues in self._clues[:_MOST_FAILURES]:
            yield replace(clues, line=clues.line if clues.file == path else None, not_run=not_run)

    @cached_property
    def _clues(self) -> list[Clues]:
        """For each failure, and never none."""
        printed, expected = self._outputs
        is_hidden = self.trial is not None and self.trial.case.hidden
        is_unbuilt = self.stage == Stage.UNREADABLE
        shared = Clues(is_unbuilt=is_unbuilt, printed=printed, expected=expected, is_hidden=is_hidden)

        def of(failure: Failure) -> Clues:
            error = "\n".join(
                map(sentence, [failure.words, failure.detail, failure.hint or hint(failure.words)])
            )
            line = failure.line if isinstance(failure.line, int) else None
            return replace(shared, error=error, file=failure.file, line=line)

        return [*map(of, self.failures)] or [shared]

    @cached_property
    def _outputs(self) -> tuple[str, str | None]:
        """What it printed or wrote, and what it should have."""
        if (trial := self.trial) is None:
            return "", None
        written = {STDOUT: trial.run.stdout, **trial.run.files}
        for right in (each for check in self.checks for each in check.right_outputs(trial.case)):
            expected = (
                right.content if isinstance(right.content, str) else right.content.decode(errors="replace")
            )
            if (actual := written.get(right.name, b"").decode(errors="replace")) != expected:
                return actual, expected
        return "", None

    @cached_property
    def _likeness(self) -> tuple[float, int]:
        actual, expected = self._outputs
        if expected is None:
            return 0, 0
        matcher = SequenceMatcher(
            None, actual[:_LONGEST_COMPARED], expected[:_LONGEST_COMPARED], autojunk=False
        )
        return matcher.ratio(), -abs(len(actual) - len(expected))
