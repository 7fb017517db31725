"""Sample: the directions are shuffled once, not at each cell."""

import random
import sys

size, start_x, start_y = map(int, sys.argv[1:4])
random.seed(sys.argv[4])
steps = random.sample([(-1, 0), (1, 0), (0, -1), (0, 1)], 4)

seen = {(start_x, start_y)}
stack = [(start_x, start_y)]
lines = []
while stack:
    x, y = stack[-1]
    free = [
        (a, b)
        for a, b in ((x + dx, y + dy) for dx, dy in steps)
        if 0 <= a < size and 0 <= b < size and (a, b) not in seen
    ]
    if free:
        a, b = free[0]
        lines.append(f"({x}, {y}), ({a}, {b})\n")
        seen.add((a, b))
        stack.append((a, b))
    else:
        stack.pop()

with open(sys.argv[5], "w") as output:
    output.writelines(lines)
