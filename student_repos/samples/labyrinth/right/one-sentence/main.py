"""Gives three of its totals in one sentence."""

import random

random.seed(1)

with open("dataset/input.data") as file:
    size, _, count = map(int, file.readline().split())
    rows = [line.split() for line in file if line.strip()]
matrices = [rows[top : top + size] for top in range(0, len(rows), size)]
start = tuple(map(int, input("Start: ").split()))
life, steps, items, hazards, seen = 10, 0, 0, 0, set()


def cross(number):
    global life, steps, items, hazards
    matrix, (row, column) = matrices[number], start
    while life > 0:
        steps += 1
        seen.add((number, row, column))
        cell = matrix[row][column]
        if cell == "*":
            hazards += 1
            life -= 1
        elif int(cell) > 0:
            matrix[row][column] = str(int(cell) - 1)
            items += 1
            life = min(10, life + (items % 4 == 0))
        if {row, column} & {0, size - 1}:
            return
        around = [
            (row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right
        ]
        row, column = random.choice([(r, c) for r, c in around if matrix[r][c] != "#"])


before = None
while life > 0 and items != before:
    before = items
    for number in range(count):
        cross(number)

with open("dataset/output.data", "w") as file:
    file.write("\n".join("".join(" ".join(row) + "\n" for row in matrix) for matrix in matrices))
print("Outcome:", "won" if life > 0 else "died")
print(f"He walked {steps} cells, ate {items} things and was hurt {hazards} times.")
print(f"Cells visited: {len(seen)}\nCells not visited: {count * size * size - len(seen)}")
