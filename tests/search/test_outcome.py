"""Which of two failures is nearer to a fix. Nothing here runs a program."""

import pytest

from grader.api import Failure
from grader.search.fixes.outcome import Outcome

SIGN, NAME = "error: ';' expected", "error: cannot find symbol"


def unbuilt(line, message):
    return Outcome.unbuilt(Failure(message, cause="build-error", file="A.java", line=line))


@pytest.mark.parametrize(
    ("before", "after", "is_nearer"),
    [
        ((4, SIGN), (6, SIGN), True),
        ((4, SIGN), (3, SIGN), False),
        ((4, SIGN), (3, NAME), True),
        ((4, NAME), (3, NAME), False),
        ((4, f"{NAME}\n{NAME}"), (4, NAME), True),
    ],
)
def test_a_build_that_gets_further_is_nearer(before, after, is_nearer):
    assert unbuilt(*after).is_nearer_than(unbuilt(*before)) == is_nearer
