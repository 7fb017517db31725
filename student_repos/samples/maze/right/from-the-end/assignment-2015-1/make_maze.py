"""Sample: the unvisited neighbours are shuffled, and taken from the end of the list."""

import random
import sys
from pathlib import Path


class Maze:
    def __init__(self, size, seed):
        self.unvisited = {(x, y) for x in range(size) for y in range(size)}
        self.generator = random.Random(seed)
        self.links = []

    def enter(self, cell):
        self.unvisited.remove(cell)
        x, y = cell
        waiting = [c for c in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)) if c in self.unvisited]
        self.generator.shuffle(waiting)
        return cell, waiting

    def dig(self, start):
        stack = [self.enter(start)]
        while stack:
            cell, waiting = stack[-1]
            if not waiting:
                stack.pop()
            elif (other := waiting.pop()) in self.unvisited:
                self.links.append(f"{cell}, {other}\n")
                stack.append(self.enter(other))


_, n, x, y, seed, name = sys.argv
maze = Maze(int(n), seed)
maze.dig((int(x), int(y)))
Path(name).write_text("".join(maze.links))
