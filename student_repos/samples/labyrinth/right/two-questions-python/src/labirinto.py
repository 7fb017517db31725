"""Asks for the row and the column in turn, and prints the totals as it goes.

The first cell is no step, a teleport comes every few steps, and he wins once his path is empty.
"""

import itertools
import random
from pathlib import Path

DATASET = Path(__file__).resolve().parent.parent / "dataset"
STEPS_IN_A_MATRIX = 12

header, *rows = (line.split() for line in (DATASET / "input.data").read_text().splitlines() if line)
size, _, count = map(int, header)
start = int(input("Linha: ")), int(input("Coluna: "))
dice = random.Random(7)
life, steps, items, hazards, path = 10, 0, 0, 0, set()


def report():
    print(f"Total de casas percorridas: {steps}")
    print(f"Total de itens consumidos: {items}")
    print(f"Total de perigos enfrentados: {hazards}")
    print(f"Quantidade de casas visitadas: {len(path)}")
    print(f"Quantidade de casas não visitadas: {count * size * size - len(path)}")


for top in itertools.cycle(range(0, len(rows), size)):
    report()
    row, column = top + start[0], start[1]
    last_step = steps + STEPS_IN_A_MATRIX
    while life > 0 and steps < last_step:
        r, c = row + dice.randint(-1, 1), column + dice.randint(-1, 1)
        if not (top <= r < top + size and 0 <= c < size) or rows[r][c] == "#":
            continue
        row, column, steps = r, c, steps + 1
        path.add((r, c))
        if rows[r][c] == "*":
            life, hazards = life - 1, hazards + 1
        elif rows[r][c] != "0":
            rows[r][c], items = str(int(rows[r][c]) - 1), items + 1
            life = min(10, life + (items % 4 == 0))
    if life == 0 or all(rows[r][c] in "0*" for r, c in path):
        break

with open(DATASET / "output.data", "w") as file:
    for index, cells in enumerate(rows):
        if index % size == 0:
            print(f"Matriz {index // size + 1}", file=file)
        print(*cells, sep="\t", file=file)
print("Vitória!" if life else "Game over!")
report()
