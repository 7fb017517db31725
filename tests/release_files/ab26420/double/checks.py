from hypothesis import strategies as st

from grader.api import Case, Failure, check

strategy = st.integers(0, 1000).map(lambda number: Case((str(number),)))


@check(points=5)
def twice(case, run):
    """Prints twice its argument."""
    if run.text.split() != [str(2 * int(case.args[0]))]:
        return Failure(f"That is not twice {case.args[0]}.", None)
    return None
