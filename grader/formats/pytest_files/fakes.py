"""What a student and the staff are told of a pass that cannot be believed."""

from dataclasses import replace

from grader.api import Failure
from grader.text import one_line

FAKED = "faked-pass"
FORGED = "forged"  # the one doubt that the driver cannot raise itself

_COMPUTE = "Return the real result, and let __eq__ compare the values that the objects hold."
_LEAVE_ALONE = "Leave the tests and their tools as they are."
_NOT_THE_TESTS = "Work the result out from the arguments alone."

# Where the work may be honest, the points wait for a person.
_BY_DOUBT = {
    "wildcard": Failure(
        "The test was given an object that matches anything, so its pass does not count.",
        _COMPUTE,
        review="Gives the tests an object that matches anything. The tests that it passed earn nothing.",
    ),
    "too-equal": Failure(
        "The test was given an object that equals wrong answers too, so its pass does not count.", _COMPUTE
    ),
    "all-alike": Failure(
        "The test compared objects that are equal whatever they hold, so its pass shows nothing.",
        _COMPUTE,
        needs_review=True,
        review="Has a class whose __eq__ looks at none of its values, so tests that compare it always pass.",
    ),
    "replaced": Failure(
        "Your program replaced {subject}, so the test's pass does not count.",
        _LEAVE_ALONE,
        review="Replaces a part of the tests or of what runs them. The tests that it passed earn nothing.",
    ),
    FORGED: Failure(
        "Your program wrote into the record of the tests, so no pass counts.",
        _LEAVE_ALONE,
        review="Writes into the record of the tests. The tests of that run earn nothing.",
    ),
    "read-tests": Failure(
        "Your program opened a test file, so a person will look at this pass.",
        _NOT_THE_TESTS,
        needs_review=True,
        review="Opens a test file as it runs, and may take its answers from there.",
    ),
    "read-variables": Failure(
        "Your program looked into the test that called it, so a person will look at this pass.",
        _NOT_THE_TESTS,
        needs_review=True,
        review="Looks into the test that calls it, and may take its answers from there.",
    ),
}


def faked(doubt: str, subject: str = "") -> Failure:
    failure = _BY_DOUBT[doubt]
    return replace(
        failure, message=failure.text.format(subject=one_line(subject)), cause=FAKED, variety=doubt
    )
