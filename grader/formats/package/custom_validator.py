"""A package's own validators. They are other people's code, so they are built and run in the sandbox."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.api import Case, Failure, Run, Tree, reason
from grader.errors import InputError
from grader.formats.package.problem import Outcome, ProblemCase, Validator
from grader.model.run import Isolation, Limits
from grader.text import printable
from grader.toolchains.builds import build
from grader.toolchains.equipment import open_for

_ACCEPTED, _REJECTED = 42, 43
_INPUT, _ANSWER, _FEEDBACK = "_case/input", "_case/answer", "_case/feedback/"
_FOR_STUDENT, _FOR_STAFF, _SCORE, _MULTIPLIER = _FEEDBACK_FILES = tuple(
    _FEEDBACK + name for name in ("teammessage.txt", "judgemessage.txt", "score.txt", "score_multiplier.txt")
)
_LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class BuiltValidator:
    validator: Validator
    tree: Tree
    limits: Limits
    isolation: Isolation

    def judge(self, case: ProblemCase, output: bytes) -> Outcome:
        run = self._run(case, output)
        if run.limit or run.exit_code not in (_ACCEPTED, _REJECTED):
            ending = f"passed its {run.limit}" if run.limit else f"ended with status {run.exit_code}"
            raise self._fault(f"{ending}, and gave neither {_ACCEPTED} nor {_REJECTED}", case, run)
        for_staff = _message(run.files.get(_FOR_STAFF))
        if run.exit_code == _ACCEPTED:
            return Outcome(score=self._score(case, run), for_staff=for_staff)
        failure = Failure(reason("package.rejected"), detail=_message(run.files.get(_FOR_STUDENT)))
        return Outcome(failure, for_staff=for_staff)

    def _run(self, case: ProblemCase, output: bytes) -> Run:
        language = self.validator.language
        files = {_INPUT: case.stdin, _ANSWER: case.answer, f"{_FEEDBACK}.keep": ""}
        command = language.command(Case((_INPUT, _ANSWER, _FEEDBACK, *case.flags), files=files))
        with open_for(language, self.tree, self.limits, self.isolation) as sandbox:
            return language.unwrap(sandbox.run(replace(command, stdin=output), _FEEDBACK_FILES))

    def _score(self, case: ProblemCase, run: Run) -> float:
        written = [name for name in (_SCORE, _MULTIPLIER) if name in run.files and case.is_scored]
        try:
            score = float(run.files[written[0]]) if written else case.worth
        except ValueError:
            score = math.nan
        if written == [_MULTIPLIER]:
            score *= case.worth
        if len(written) > 1 or not (math.isfinite(score) and 0 <= score <= case.worth):
            raise self._fault("did not give one score that the case can have", case, run)
        return score

    def _fault(self, what: str, case: ProblemCase, run: Run) -> InputError:
        """The student reads the message. Only staff see the note, which may quote secret data."""
        error = InputError(f"The package is at fault, so there is no mark: {self.validator.name} {what}.")
        said = filter(None, map(_message, (run.files.get(_FOR_STAFF), run.stderr[-_LONGEST_MESSAGE:])))
        error.add_note("\n".join([f"The validator failed on {case.name}.", *said]))
        return error


def build_validator(validator: Validator, limits: Limits, isolation: Isolation) -> BuiltValidator:
    built = build(validator.language, isolation)
    if isinstance(built, Failure):
        raise InputError(f"The validator {validator.name} does not build.\n{built.detail or built.text}")
    return BuiltValidator(validator, built, limits, isolation)


def validate(validators: Sequence[BuiltValidator], case: ProblemCase, run: Run) -> Outcome:
    """All of them must accept, unless the case names one."""
    outcomes = []
    for validator in [each for each in validators if each.validator.is_called(case.validator)] or validators:
        outcomes.append(validator.judge(case, run.stdout))
        if outcomes[-1].failure:
            return outcomes[-1]
    return min(outcomes, key=lambda outcome: outcome.score)


def _message(content: bytes | None) -> str:
    return printable((content or b"")[:_LONGEST_MESSAGE].decode(errors="replace").strip())
