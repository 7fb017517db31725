"""Knows no way to win, so only a hazard can end a game."""

import random

with open("dataset/input.data") as file:
    size, _, count, *cells = file.read().split()
size, count = int(size), int(count)
rooms = [cells[top : top + size * size] for top in range(0, len(cells), size * size)]
life, steps, items, hazards, seen = 10, 0, 0, 0, set()

while life > 0:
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

print(f"Passos: {steps}\nItens: {items}\nPerigos: {hazards}\nInexploradas: {len(cells) - len(seen)}")
