from dataclasses import dataclass

from hypothesis import strategies as st

from grader.api import Case, Failure, check


@dataclass(frozen=True)
class Given:
    number: int


strategy = st.integers(0, 1000).map(lambda number: Case((str(number),), data=Given(number)))


@check(points=2)
def twice(case, run):
    """Prints twice its argument."""
    if "four" in run.text:
        return Failure("The answer is in words.", needs_review=True)
    if run.text.split()[-1:] != [str(2 * int(case.args[0]))]:
        return Failure(f"That is not twice {case.args[0]}.")
    return None
