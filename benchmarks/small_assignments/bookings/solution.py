"""Merge bookings, each a line of start and end, that overlap or touch. Then say how long the room is used."""

import sys

bookings = sorted(tuple(map(int, line.split())) for line in sys.stdin)
merged = []
for start, end in bookings:
    if merged and start <= merged[-1][1]:
        merged[-1][1] = max(merged[-1][1], end)
    else:
        merged.append([start, end])
for start, end in merged:
    print(start, end)
print("total", sum(end - start for start, end in merged))
