"""How many faults of several calls `[[class]]` finds by default, and in how few calls it shows them.

Run with `python benchmarks/classes.py [SEED]`. The classes are in `structures/`.
"""

import sys
from pathlib import Path

from grader.api import Tree
from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan

FOLDER = Path(__file__).with_name("structures")
# By check: the fault, a piece of the solution, and what takes its place.
FAULTS = {
    "ring": ("the head does not wrap round", "(self._head + 1) % len(self._slots),", "self._head + 1,"),
    "queue": ("it refills a stack that is not empty", "if not self._leaving:", "if self._arrived:"),
    "minstack": ("a repeated minimum is kept once", "item <= self._least[-1]", "item < self._least[-1]"),
    "heap": ("the last right child is overlooked", "child + 1 < len(items)", "child + 2 < len(items)"),
    "searchtree": ("the successor is left in place", "self._without(right, successor)", "right"),
    "cache": ("reading does not renew an entry", "self._entries.pop(key)\n", "self._entries[key]\n"),
    "linkedlist": (
        "emptying it leaves a stale tail",
        "            self._last = None\n",
        "            pass\n",
    ),
    "groups": ("it links an item, not its root", "self._parent[self._root(first)]", "self._parent[first]"),
    "editor": ("writing keeps what was undone", "        self._undone.clear()\n", ""),
    "window": (
        "it drops the least, not the oldest",
        "remove(self._recent.pop(0))",
        "pop(0), self._recent.pop(0)",
    ),
}


def main() -> None:
    settings = Settings(assignment=FOLDER, seed=int(sys.argv[1]) if sys.argv[1:] else None)
    plan = make_plan(settings, choose_isolation(settings, required=True))
    source = (FOLDER / "solution.py").read_text()
    for _, right, wrong in FAULTS.values():
        assert source.count(right) == 1, right
        source = source.replace(right, wrong)
    result = grade_submission(plan, Tree({plan.assignment.program: source.encode()}))
    shown = {check.id: check.input.splitlines() for check in result.failures}
    for check, (fault, _, _) in FAULTS.items():
        calls = shown.get(check, [])
        print(f"{check:11}{fault:38}{f'{len(calls)} calls' if calls else 'missed':9}{'; '.join(calls)}")
    print(f"Caught {len(shown)} of {len(FAULTS)}, each in at most {max(map(len, shown.values()))} calls.")


if __name__ == "__main__":
    main()
