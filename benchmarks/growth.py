"""How time and memory grow when a class of right mazes is ten times as large.

python benchmarks/growth.py [--students 100] [--runs 1]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from costs import compile_grader, grade_class, require_full_marks
from sample_class import make_class

FACTOR = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--runs", type=int, default=1, help="of the small class, before and again after")
    args = parser.parse_args()
    students = args.students
    compile_grader()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        make_class(small, students)
        make_class(large, FACTOR * students)
        # A shared machine's speed drifts, so the small class is graded both before and after.
        usual = [grade_class(small, f"before-{number}") for number in range(args.runs)]
        grown = grade_class(large, "large")
        usual += [grade_class(small, f"after-{number}") for number in range(args.runs)]
        require_full_marks(large / "large")
    clock, megabytes = mean(each.clock for each in usual), mean(each.megabytes for each in usual)
    each_clock = " ".join(f"{each.clock:.0f}" for each in usual)
    print(f"{students} students: {clock:.1f} s, {megabytes:.0f} MB (the mean of {each_clock} s)")
    print(f"{FACTOR * students} students: {grown.clock:.1f} s, {grown.megabytes:.0f} MB")
    print(f"Growth of the clock (at most 11): {grown.clock / clock:.2f}")
    print(f"Growth of memory (at most 2): {grown.megabytes / megabytes:.2f}")


if __name__ == "__main__":
    main()
