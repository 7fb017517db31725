"""Sample: numeric seeds become integers, and all four directions are shuffled."""

import argparse
import random


def carve(x, y, grid, file):
    grid[x][y] = True
    directions = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    random.shuffle(directions)
    for dx, dy in directions:
        a, b = x + dx, y + dy
        if a in range(len(grid)) and b in range(len(grid)) and not grid[a][b]:
            print(f"({x}, {y}), ({a}, {b})", file=file)
            carve(a, b, grid, file)


def main():
    parser = argparse.ArgumentParser()
    for name in ("n", "x", "y"):
        parser.add_argument(name, type=int)
    parser.add_argument("seed")
    parser.add_argument("output")
    args = parser.parse_args()
    random.seed(int(args.seed) if args.seed.isdigit() else args.seed)
    with open(args.output, "w") as file:
        carve(args.x, args.y, [[False] * args.n for _ in range(args.n)], file)


if __name__ == "__main__":
    main()
