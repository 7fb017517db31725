"""Never says how many cells were left unexplored."""

import random

with open("dataset/input.data") as file:
    size, _, count, *cells = file.read().split()
size, count = int(size), int(count)
rooms = [cells[top : top + size * size] for top in range(0, len(cells), size * size)]
life, steps, items, hazards, before = 10, 0, 0, 0, None

while life > 0 and items != before:
    before = items
    for room in rooms:
        at = 0
        while life > 0:
            steps += 1
            if room[at] == "*":
                hazards, life = hazards + 1, life - 1
            elif room[at] != "0":
                room[at], items = str(int(room[at]) - 1), items + 1
                life = min(10, life + (items % 4 == 0))
            if at == size * size - 1:
                break
            ways = [at - size, at + size, *[at - 1] * (at % size > 0), *[at + 1] * (at % size < size - 1)]
            at = random.choice([way for way in ways if 0 <= way < len(room) and room[way] != "#"])

print(f"Passos: {steps}\nItens: {items}\nPerigos: {hazards}")
