"""Sample: the neighbours are listed in another order on each border."""

import random
import sys


def neighbours(x, y, last):
    left, right, up, down = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
    if x == 0:
        listed = [right, down, up]
    elif x == last:
        listed = [up, left, down]
    elif y == 0:
        listed = [down, right, left]
    elif y == last:
        listed = [left, up, right]
    else:
        listed = [left, right, up, down]
    return [cell for cell in listed if min(cell) >= 0 and max(cell) <= last]


def search(cell, last, parents):
    listed = neighbours(*cell, last)
    for other in random.sample(listed, len(listed)):
        if other not in parents:
            parents[other] = cell
            search(other, last, parents)


first = (int(sys.argv[2]), int(sys.argv[3]))
random.seed(sys.argv[4])
parents = {first: None}
search(first, int(sys.argv[1]) - 1, parents)
with open(sys.argv[5], "w") as file:
    file.writelines(f"{parent}, {child}\n" for child, parent in parents.items() if parent)
