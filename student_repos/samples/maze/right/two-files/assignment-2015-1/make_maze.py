"""Sample: the grid is in a module of its own."""

import random
import sys

from grid import build_graph

n, x, y = (int(word) for word in sys.argv[1:4])
random.seed(sys.argv[4])
graph = build_graph(n)
done = set()
pending = [(None, (x, y))]
with open(sys.argv[5], "w") as file:
    while pending:
        parent, cell = pending.pop()
        if cell in done:
            continue
        done.add(cell)
        if parent is not None:
            file.write(f"{parent}, {cell}\n")
        pending += [(cell, other) for other in random.sample(graph[cell], len(graph[cell]))]
