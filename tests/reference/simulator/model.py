"""The rules written as plainly as they are stated, to hold the fast engine against."""

from reference.simulator.dice import dice_for
from tests.reference.simulator.support import entries, open_neighbours

MOVES = [(0, 1), (0, -1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)]


class Model:
    def __init__(self, matrices, start, seed):
        self.matrices = [[list(row) for row in matrix] for matrix in matrices]
        self.size, self.start, self.dice = len(matrices[0]), start, dice_for(seed)
        self.steps = self.items = self.hazards = self.backpack = 0
        self.life = 10
        self.visited = set()

    def play(self):
        while True:
            items_before = self.items
            for index in range(len(self.matrices)):
                if outcome := self.cross(index):
                    return outcome
            if self.items == items_before:
                return "won"

    def cross(self, index):
        matrix = self.matrices[index]
        while self.start not in entries(matrix):
            self.start = self.dice.below(self.size), self.dice.below(self.size)
        self.dice.enter_matrix()
        here = self.start
        reach = within_reach(matrix, here)
        while True:
            self.step_on(index, *here)
            if self.life == 0:
                return "died"
            if self.size - 1 in here:
                return None
            if all(self.size - 1 not in (y, x) and matrix[y][x] == "0" for y, x in reach):
                return "trapped"
            here = self.next_cell(matrix, *here)

    def next_cell(self, matrix, row, column):
        while True:
            down, right = MOVES[next(self.dice.directions)]
            if (row + down, column + right) in open_neighbours(matrix, row, column):
                return row + down, column + right

    def step_on(self, index, row, column):
        self.steps += 1
        self.visited.add((index, row, column))
        cell = self.matrices[index][row][column]
        if cell == "*":
            self.hazards += 1
            self.life -= 1
        elif cell != "0":
            self.matrices[index][row][column] = str(int(cell) - 1)
            self.items += 1
            self.backpack += 1
            if self.backpack == 4:
                self.backpack, self.life = 0, min(10, self.life + 1)


def within_reach(matrix, start):
    reach = [start]
    for cell in reach:
        reach += [neighbour for neighbour in open_neighbours(matrix, *cell) if neighbour not in reach]
    return reach
