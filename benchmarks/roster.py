"""Reading a roster takes time in proportion to its size, and one past the limit is refused at once.

Run with `python benchmarks/roster.py`. Times are CPU time, the best of three.
"""

import csv
import tempfile
import time
import timeit
from pathlib import Path

import openpyxl

from grader.course.roster import read_roster
from grader.course.tables.table import MOST_ROWS
from grader.errors import InputError


def write_roster(path: Path, students: int) -> None:
    rows = [("id", "name", "repo")]
    rows += [(f"{n:07}", f"Δείγμα {n}", f"https://example.org/course/{n}") for n in range(students)]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)


def outcome(path: Path) -> str:
    try:
        read_roster(path)
    except InputError:
        return "refused"
    return "read"


def measure(path: Path, students: int) -> None:
    write_roster(path, students)
    seconds = min(timeit.repeat(lambda: outcome(path), timer=time.process_time, number=1, repeat=3))
    each = seconds / students * 1e6
    print(f"{path.suffix:6}{students:9,} rows  {outcome(path):8}{seconds * 1e3:7.0f} ms {each:6.1f} µs a row")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("roster.csv", "roster.xlsx"):
            for students in (1_000, 10_000, 50_000, MOST_ROWS + 1):
                measure(Path(folder, name), students)


if __name__ == "__main__":
    main()
