"""Choosing a few small inputs that together show every fault that was found."""

from collections.abc import Sequence, Set
from itertools import combinations

from grader.api import Case

_MOST_TRIED_EXACTLY = 16


def fewest_covering(cases: Sequence[Case], shown: Sequence[Set[object]]) -> list[int]:
    """Indexes of the chosen cases. `shown[i]` holds the faults that `cases[i]` shows."""
    by_size = sorted(range(len(cases)), key=lambda at: (cases[at].bulk, cases[at].length))
    smallest = {frozenset(shown[at]): at for at in reversed(by_size)}
    useful = [
        at for faults, at in smallest.items() if faults and not any(faults < other for other in smallest)
    ]
    useful.sort(key=by_size.index)
    left = set().union(*shown)
    if len(useful) <= _MOST_TRIED_EXACTLY:
        choices = (each for count in range(len(useful) + 1) for each in combinations(useful, count))
        return next(list(each) for each in choices if set().union(*(shown[at] for at in each)) == left)
    chosen = []
    while left:  # the exact answer would take too long
        chosen.append(max(useful, key=lambda at: len(left & shown[at])))
        left -= shown[chosen[-1]]
    return chosen
