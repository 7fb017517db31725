"""Sample: the loop that writes the links skips the first, and runs one past the end."""

import random
import sys


def neighbours(cell, n):
    x, y = cell
    around = [(x - 1, y), (x, y + 1), (x + 1, y), (x, y - 1)]
    return [(a, b) for a, b in around if 0 <= a < n and 0 <= b < n]


def explore(cell, n, visited, links):
    visited.add(cell)
    options = neighbours(cell, n)
    for other in random.sample(options, len(options)):
        if other not in visited:
            links.append((cell, other))
            explore(other, n, visited, links)


n = int(sys.argv[1])
start = (int(sys.argv[2]), int(sys.argv[3]))
random.seed(sys.argv[4])
links = []
explore(start, n, set(), links)
with open(sys.argv[5], "w") as file:
    for number in range(1, n * n):
        parent, child = links[number]
        file.write(f"{parent}, {child}\n")
