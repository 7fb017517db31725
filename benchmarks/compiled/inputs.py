from hypothesis import strategies as st

from grader.api import Case


@st.composite
def maps(draw):
    count = draw(st.integers(1, 60))
    town = st.integers(0, count - 1)
    roads = draw(st.lists(st.tuples(town, town), max_size=100))
    return Case(stdin=f"{count}\n" + "".join(f"{one} {other}\n" for one, other in roads))


strategy = maps()
