"""The reference simulator as a submission: `labyrinth play --classic` on the standard library alone."""

import sys
from pathlib import Path

from reference.simulator import play_text


def main() -> None:
    row, column = map(int, sys.stdin.read().split())
    totals, output = play_text(Path("dataset/input.data").read_text(), (row, column))
    Path("dataset/output.data").write_text(output)
    print("Outcome:", totals.outcome)
    print("Steps:", totals.steps)
    print("Items:", totals.items)
    print("Hazards:", totals.hazards)
    print("Cells visited:", totals.visited)
    print("Cells not visited:", totals.unvisited)


if __name__ == "__main__":
    main()
