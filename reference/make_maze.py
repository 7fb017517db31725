"""Make a random maze by depth-first search, and write its links to a file.

python make_maze.py 10 5 5 20150206 maze_10x10.txt
"""

import argparse
import os
import random
import tempfile
from collections.abc import Callable

Cell = tuple[int, int]
Link = tuple[Cell, Cell]
Shuffle = Callable[[list[Cell]], list[Cell]]

LARGEST_N = 30


def neighbours(cell: Cell, n: int) -> list[Cell]:
    x, y = cell
    around = [(x, y + 1), (x - 1, y), (x, y - 1), (x + 1, y)]
    return [(a, b) for a, b in around if 0 <= a < n and 0 <= b < n]


def make_maze(n: int, start: Cell, shuffled: Shuffle) -> list[Link]:
    """The links that the search follows, in the order that it follows them."""
    links = []
    visited = {start}
    # The way from the start to where we stand. Each cell on it remembers the neighbours still to try.
    path = [(start, shuffled(neighbours(start, n)))]
    while path:
        cell, to_try = path[-1]
        if not to_try:
            path.pop()  # a dead end: go back one step
            continue
        neighbour = to_try.pop(0)
        if neighbour not in visited:
            visited.add(neighbour)
            links.append((cell, neighbour))
            path.append((neighbour, shuffled(neighbours(neighbour, n))))
    return links


def shuffler(seed: str) -> Shuffle:
    generator = random.Random(seed)
    return lambda cells: generator.sample(cells, len(cells))


def python2_shuffler(seed: int) -> Shuffle:
    """`random.sample` as Python 2 did it, which made the course's sample files."""
    generator = random.Random(seed)

    def shuffled(cells: list[Cell]) -> list[Cell]:
        pool, taken = list(cells), []
        while pool:
            place = int(generator.random() * len(pool))
            taken.append(pool[place])
            pool[place] = pool[-1]
            pool.pop()
        return taken

    return shuffled


def as_text(links: list[Link]) -> str:
    return "".join(f"{parent}, {child}\n" for parent, child in links)


def save(text: str, path: str) -> None:
    """Write a draft and then rename it, so that a failure leaves the old file as it was."""
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "w", newline="\n") as device:  # such as /dev/stdout
            device.write(text)
        return
    path = os.path.realpath(path)
    if os.path.exists(path):
        open(path, "a").close()  # fails if the file is read-only, which renaming would not notice
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
        draft = os.path.join(folder, "draft")
        with open(draft, "w", newline="\n") as file:
            file.write(text)
        os.replace(draft, path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a random maze by depth-first search.")
    parser.add_argument("n", type=int, help=f"cells along each side, from 1 to {LARGEST_N}")
    parser.add_argument("start_x", type=int, help="from 0 to n - 1")
    parser.add_argument("start_y", type=int, help="from 0 to n - 1")
    parser.add_argument("seed", help="a number or any text")
    parser.add_argument("output_file")
    parser.add_argument("--python2-random", action="store_true", help="shuffle as the course's samples did")
    args = parser.parse_args()

    if not 1 <= args.n <= LARGEST_N:
        parser.error(f"n must be from 1 to {LARGEST_N}, not {args.n}")
    start = (args.start_x, args.start_y)
    if not all(0 <= coordinate < args.n for coordinate in start):
        parser.error(f"the start {start} is outside the grid: x and y must be from 0 to {args.n - 1}")
    try:
        shuffled = python2_shuffler(int(args.seed)) if args.python2_random else shuffler(args.seed)
    except ValueError:
        wanted = "a whole number with --python2-random" if args.python2_random else "valid text"
        parser.error(f"the seed must be {wanted}, not {args.seed!r}")

    try:
        save(as_text(make_maze(args.n, start, shuffled)), args.output_file)
    except OSError as error:
        parser.error(f"cannot write {args.output_file!r}: {error.strerror}")


if __name__ == "__main__":
    main()
