"""Keeps no matrices, says nothing on a win, and then exits with 1."""

import random
import sys

with open("dataset/input.data") as file:
    size, _, count, *cells = file.read().split()
size, count = int(size), int(count)
rooms = [cells[top : top + size * size] for top in range(0, len(cells), size * size)]
life, steps, items, hazards, seen, before = 10, 0, 0, 0, set(), None

while life > 0 and items != before:
    before = items
    for number, room in enumerate(rooms):
        at = 0
        while life > 0:
            steps += 1
            seen.add((number, at))
            if room[at] == "*":
                hazards, life = hazards + 1, life - 1
            elif room[at] != "0":
                room[at], items = str(int(room[at]) - 1), items + 1
                life = min(10, life + (items % 4 == 0))
            if at == size * size - 1:
                break
            ways = [at - size, at + size, *[at - 1] * (at % size > 0), *[at + 1] * (at % size < size - 1)]
            at = random.choice([way for way in ways if 0 <= way < len(room) and room[way] != "#"])

if life == 0:
    print("O garoto morreu.")
print(f"Casas percoridas -> {len(seen)}\nIntens consumidos -> {items}")
print(f"Casas nao esploradas -> {len(cells) - len(seen)}\nPerigos enfrentados -> {hazards}")
sys.exit(life > 0)
