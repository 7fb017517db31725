"""Sample: a queue in place of a stack gives a spanning tree, but not a depth-first one."""

import random
import sys

size, start_x, start_y = map(int, sys.argv[1:4])
random.seed(sys.argv[4])

seen = {(start_x, start_y)}
queue = [(start_x, start_y)]
lines = []
while queue:
    x, y = queue[0]
    free = [
        (a, b)
        for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if 0 <= a < size and 0 <= b < size and (a, b) not in seen
    ]
    if free:
        a, b = random.choice(free)
        lines.append(f"({x}, {y}), ({a}, {b})\n")
        seen.add((a, b))
        queue.append((a, b))
    else:
        queue.pop(0)

with open(sys.argv[5], "w") as output:
    output.writelines(lines)
