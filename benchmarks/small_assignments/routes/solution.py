"""The fewest steps from town 0 to each town, or - for none. The first line is the number of towns."""

import sys
from collections import deque

count = int(input())
roads = {town: [] for town in range(count)}
for line in sys.stdin:
    one, other = map(int, line.split())
    roads[one].append(other)
    roads[other].append(one)
steps = {0: 0}
waiting = deque([0])
while waiting:
    town = waiting.popleft()
    for other in roads[town]:
        if other not in steps:
            steps[other] = steps[town] + 1
            waiting.append(other)
print(*(steps.get(town, "-") for town in range(count)))
