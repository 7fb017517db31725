from hypothesis import strategies as st

from grader.api import Case

numbers = st.lists(st.integers(-200, 200), min_size=1, max_size=30)
strategy = numbers.map(lambda each: Case(stdin=" ".join(map(str, each)) + "\n"))
