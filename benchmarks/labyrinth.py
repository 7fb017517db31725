"""What a step of the labyrinth costs, and whether memory grows with the number of matrices.

    python benchmarks/labyrinth.py

Each figure is a ratio of two measurements from the same run. Exits with 1 if one misses its target.
"""

import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reference.simulator import Board, Game, read_board
from reference.simulator.dice import Seed

STEP_TARGET = 4.0
MEMORY_TARGET = 1.5

ROUNDS = 5
TURNS = 2_000_000
STEPS_TIMED = 5_000_000
STEPS_FOR_MEMORY = 30_000_000  # enough to cross every one of 50 matrices


def labyrinth(*args: object) -> int:
    """Run the real command, and give its peak resident memory in bytes."""
    command = [sys.executable, "-m", "reference.simulator", *map(str, args)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def generate(folder: Path, size: int, count: int) -> Path:
    path = folder / f"{size}x{count}.data"
    labyrinth("generate", "--size", size, "--count", count, "--hazards", 0, "--seed", 1, "-o", path)
    return path


def seconds_a_turn() -> float:
    began = time.process_time()
    for _ in range(TURNS):
        if random.random() < 0.5:
            pass
    return (time.process_time() - began) / TURNS


def seconds_a_step(board: Board, seed: Seed) -> float:
    """Only the opening of a long game is timed. Items make its steps the dearest."""
    began = time.process_time()
    with Game(board, (100, 100), seed=seed, max_steps=STEPS_TIMED) as game:
        steps = game.play().steps
    return (time.process_time() - began) / steps


def step_ratio(path: Path, seed: Seed) -> float:
    with read_board(path) as board:
        rounds = [(seconds_a_step(board, seed), seconds_a_turn()) for _ in range(ROUNDS)]
    step = statistics.median(step for step, _ in rounds)
    turn = statistics.median(turn for _, turn in rounds)
    print(
        f"Seed {seed}: {step * 1e9:.0f} ns a step / {turn * 1e9:.0f} ns a bare turn"
        f" = {step / turn:.2f} (target {STEP_TARGET})"
    )
    return step / turn


def peak_memory(folder: Path, count: int) -> int:
    options = ("--start", 900, 900, "--seed", 1, "--max-steps", STEPS_FOR_MEMORY, "-o", folder / "output")
    return labyrinth("play", generate(folder, 1000, count), *options)


def memory_ratio(folder: Path) -> float:
    few, many = peak_memory(folder, 5), peak_memory(folder, 50)
    print(
        f"Peak memory: {many / 1e6:.1f} MB for 50 matrices / {few / 1e6:.1f} MB for 5"
        f" = {many / few:.2f} (target {MEMORY_TARGET})"
    )
    return many / few


def main() -> int:
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    with tempfile.TemporaryDirectory() as name:
        # Memory goes first, because a child's peak starts from the size of its parent.
        memory = memory_ratio(Path(name))
        board = generate(Path(name), 200, 10)
        step = max(step_ratio(board, 1), step_ratio(board, "classic"))
    return 0 if step <= STEP_TARGET and memory <= MEMORY_TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
