"""How many programs with one rare fault are caught: by listed cases, by a default run, and by fuzzing.

python benchmarks/rare_faults.py [--seconds 30]
"""

import argparse
from contextlib import suppress
from pathlib import Path

from faults import FAULTS
from sample_class import SAMPLES

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.judge.submission import try_cases
from grader.model.tree import Tree
from grader.plan.plan import Plan, make_plan
from grader.pool import LocalPool
from grader.repos.folder import read_folder
from grader.search.fuzzer import Search, fuzz, search_cases

FOLDER = Path(__file__).with_name("small_assignments")


class _CaughtError(Exception):
    """There is no need to search on."""


def faulty(plan: Plan, old: str, new: str) -> Tree:
    is_maze = plan.assignment.name == "maze"
    right = read_folder(SAMPLES / "right" / "recursive") if is_maze else plan.assignment.reference()
    source = right.files[plan.assignment.program].decode()
    assert old in source, old
    return Tree({plan.assignment.program: source.replace(old, new).encode()})


def fuzzed(plan: Plan, tree: Tree, seconds: float) -> Search:
    def stop_once_caught() -> None:
        if search.findings:
            raise _CaughtError

    search = Search()
    with suppress(_CaughtError):
        fuzz(search, plan, tree, None, LocalPool(plan.settings.cores), seconds, stop_once_caught)
    return search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    print("assignment, fault: caught by; characters in the input that is shown")
    for name, faults in FAULTS.items():
        settings = Settings(assignment=name if name == "maze" else FOLDER / name, cpu_limit=2)
        plan = make_plan(settings, choose_isolation(settings, required=True))
        caught = {"listed": 0, "default": 0, "fuzz": 0}
        for fault, (old, new) in faults.items():
            tree = faulty(plan, old, new)
            listed = try_cases(plan, plan.assignment.cases, tree)
            findings = search_cases(plan, tree)[1]
            shown = findings or fuzzed(plan, tree, seconds).findings
            stages = [stage for stage, found in zip(caught, (listed, findings, shown), strict=True) if found]
            for stage in stages:
                caught[stage] += 1
            size = min((finding.case.length for finding in shown.values() if finding.case), default="-")
            print(f"{name}, {fault}: {stages[0] if stages else 'nothing'}; {size}", flush=True)
        print(f"{name}: of {len(faults)}, {caught}", flush=True)


if __name__ == "__main__":
    main()
