"""What the decorators of `gradescope_utils` say about a test, and the partial credit that it gives."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Any

from . import REAL_BUILTINS

__builtins__ = REAL_BUILTINS

SCORE = "a test's score"  # among the things that a program may not replace


def terms_of(test: Any) -> dict[str, Any]:
    """As `grader.formats.suites.report.Terms`. On Gradescope, a test with no weight earns nothing."""
    weight = getattr(test, "__weight__", None) or 0
    number, summary = getattr(test, "__number__", ""), (test.__doc__ or "").strip().partition("\n")[0].strip()
    return {
        "points": weight if type(weight) is int else float(weight),
        "title": f"{number}) {summary or test.__name__}" if number else summary,
        "hidden": getattr(test, "__visibility__", None) not in (None, "visible"),
        "counts": not getattr(test, "__leaderboard_column__", None),
    }


class Scores:
    """`set_score` leaves its value on the test, where a program could put one too. This notes each call."""

    def __init__(self) -> None:
        self._given: Any = None
        self._printed = io.StringIO()

    def install(self, submission: Path) -> None:
        from gradescope_utils.autograder_utils import decorators, files

        files.SUBMISSION_BASE = str(submission)
        files.check_submitted_files.__defaults__ = (str(submission),)
        decorate = decorators.partial_credit.__call__
        decorators.partial_credit.__call__ = lambda credit, test: decorate(credit, self._noting(test))

    def _noting(self, test: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(test)
        def noted(*arguments: Any, set_score: Callable[[Any], None], **named: Any) -> Any:
            def note(score: Any) -> None:
                self._given = score
                set_score(score)

            __tracebackhide__ = True
            with redirect_stdout(self._printed):  # such a test explains its score by printing
                return test(*arguments, set_score=note, **named)

        return noted

    def begin(self) -> None:
        self._given, self._printed = None, io.StringIO()

    def applied(self, test: Any, verdict: dict[str, Any]) -> dict[str, Any]:
        """A score stands even if the test then fails, as on Gradescope."""
        if verdict["state"] == "failed" and (instead := getattr(test, "__hide_errors__", None)):
            verdict = {"state": "failed", "message": str(instead)}
        score = getattr(test, "__score__", None) if self._given is None else self._given
        if score is None or verdict["state"] not in ("passed", "failed"):
            return verdict
        weight = getattr(test, "__weight__", None) or 0
        share = float(score) / float(weight) if weight else 1 + float(score)
        if not weight and score < 0:
            share = -1.0
        printed = "" if self._printed.closed else self._printed.getvalue().strip()
        share = round(share, 12) if math.isfinite(share) else 0.0
        return {"account": printed, **verdict, "share": share}

    def is_planted(self, test: Any) -> bool:
        return self._given is None and getattr(test, "__score__", None) is not None
