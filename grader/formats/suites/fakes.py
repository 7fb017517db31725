"""Passes that cannot be believed. A driver names its doubt, and this makes the failure."""

from grader.api import Failure, Reason
from grader.text import one_line

FAKED = "faked-pass"
FORGED = "forged"  # the one doubt that a driver cannot raise itself

_MAY_BE_HONEST = ("all-alike", "read-tests", "read-variables")  # so the points wait for a person
_PLAIN_MISTAKES = ("too-equal",)  # which staff need not hear of


def faked(doubt: str, subject: str = "") -> Failure:
    """`subject` is what the program replaced, if that is the doubt."""
    return Failure(
        Reason(f"fake.{doubt}", {"subject": one_line(subject)} if doubt == "replaced" else {}),
        cause=FAKED,
        variety=doubt,
        needs_review=doubt in _MAY_BE_HONEST,
        review="" if doubt in _PLAIN_MISTAKES else Reason(f"fake.review-{doubt}"),
    )
