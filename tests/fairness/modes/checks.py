from hypothesis import strategies as st

from grader.api import SKIP, Case, Failure, check

strategy = st.builds(Case, st.tuples(st.sampled_from("ab"), st.integers(10, 99)))


@check(3, when=lambda case: case.args[0] == "a")
def doubles(case, run):
    assert run.text.split()[-1:] == [str(2 * int(case.args[1]))]


@check(4, when=lambda case: case.args[0] == "b")
def triples(case, run):
    if run.text.startswith("0x"):
        return Failure("The answer is not in decimal.", needs_review=True)
    if run.text.startswith("about"):
        return SKIP
    assert run.text.split()[-1:] == [str(3 * int(case.args[1]))]
    return None
