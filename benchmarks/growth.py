"""How time and memory grow when the class is ten times as large.

python benchmarks/growth.py [--students 100]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from sample_class import make_class
from speed import ours

FACTOR = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    students = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        make_class(small, students)
        make_class(large, FACTOR * students)
        # A shared machine's speed drifts, so the small class gets as long a trial, half on each side.
        usual = [ours(small, f"before-{number}") for number in range(FACTOR // 2)]
        grown = ours(large, "large")
        usual += [ours(small, f"after-{number}") for number in range(FACTOR // 2)]
    clock, megabytes = mean(each.clock for each in usual), mean(each.megabytes for each in usual)
    each_clock = " ".join(f"{each.clock:.0f}" for each in usual)
    print(f"{students} students: {clock:.1f} s, {megabytes:.0f} MB (the mean of {each_clock} s)")
    print(f"{FACTOR * students} students: {grown.clock:.1f} s, {grown.megabytes:.0f} MB")
    print(f"Growth: clock {grown.clock / clock:.2f}, memory {grown.megabytes / megabytes:.2f}")


if __name__ == "__main__":
    main()
