from hypothesis import strategies as st

from grader.api import Case

booking = st.builds(
    lambda start, length: f"{start} {start + length}\n", st.integers(0, 120), st.integers(0, 30)
)
strategy = st.lists(booking, max_size=12).map(lambda lines: Case(stdin="".join(lines)))
