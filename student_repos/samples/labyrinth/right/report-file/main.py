"""Writes a report, with a line for each matrix, and a file and a visited map for each.

Walls are -1 and hazards -2 there. A matrix is saved as he leaves it, so a death leaves steps unsaved.
"""

import random


def save(name, cells):
    with open(name, "w") as file:
        for at, cell in enumerate(cells, 1):
            file.write({"#": "-1", "*": "-2"}.get(cell, cell) + ("\t" if at % size else "\n"))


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
        if life > 0:
            save(f"sala{number}.txt", room)
            save(f"mapa{number}.txt", [str(int((number, at) in seen)) for at in range(len(room))])

with open("relatorio.txt", "w") as report:
    report.write(f"Movimentos = {steps}\nTesouros recolhidos = {items}\nArmadilhas = {hazards}\n")
    for number in range(count):
        left = sum((number, at) not in seen for at in range(size * size))
        report.write(f"Casas nunca pisadas na sala {number + 1} = {left}\n")
