"""Sample: the coordinates are floats."""

import random
import sys

size, start_x, start_y = map(float, sys.argv[1:4])
random.seed(sys.argv[4])

seen = {(start_x, start_y)}
stack = [(start_x, start_y)]
lines = []
while stack:
    x, y = stack[-1]
    free = [
        (a, b)
        for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if 0 <= a < size and 0 <= b < size and (a, b) not in seen
    ]
    if free:
        a, b = random.choice(free)
        lines.append(f"({x}, {y}), ({a}, {b})\n")
        seen.add((a, b))
        stack.append((a, b))
    else:
        stack.pop()

with open(sys.argv[5], "w") as output:
    output.writelines(lines)
