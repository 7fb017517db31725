"""How many wrong programs the search mends, at what cost, and how many of its fixes hold on other inputs.

python benchmarks/fixes.py FOLDER... [--count N] [--skip N] [--time SECONDS] [--examples N] [--inputs N]

Each FOLDER holds `assignment/`, and `wrong/` with one file for each student. All the files are taken in one
seeded random order, and those that fail nothing are passed over.
"""

import argparse
import math
import random
import resource
import statistics
import time
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from grader.api import Case
from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.judge.examination import Effort
from grader.judge.submission import inquire
from grader.model.findings import Findings
from grader.model.register import Submission
from grader.model.tree import Tree
from grader.plan.plan import Plan, make_plan
from grader.search.fixes.brief import USUAL_SECONDS, Brief, Mended, could_gain
from grader.search.fixes.mending import mend
from grader.search.fixes.proof import fresh_cases
from grader.search.fuzzer import with_new_cases


class Search(NamedTuple):
    found: Mended | None = None
    is_mended: bool = False  # the fixed work fails nothing
    cpu: float = 0  # if there was a search
    clock: float = 0


class Exercise:
    def __init__(self, folder: Path, examples: int, inputs: int) -> None:
        self._settings, self._inputs = Settings(assignment=folder / "assignment", examples=examples), inputs
        self._worked = Counter()

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self._settings, choose_isolation(self._settings, required=True))

    @cached_property
    def fresh(self) -> tuple[Case, ...]:
        return fresh_cases(self.plan)

    @cached_property
    def other(self) -> Plan:
        return with_new_cases(self.plan, 987_654, self._inputs)

    def search(self, program: bytes, seconds: float) -> Search | None:
        """None if the program fails nothing."""
        tree = Tree({self.plan.assignment.program: program})
        if not could_gain(Submission(findings := findings_for(self.plan, tree), self.plan.scheme)):
            return None if is_right(findings) else Search()
        brief, cpu, clock = Brief(seconds, fresh=self.fresh, worked=self._worked), cpu_seconds(), time.time()
        found = mend(self.plan, tree, findings, brief)
        cpu, clock = cpu_seconds() - cpu, time.time() - clock
        self._worked.update(set(found.fix.slips) if found else ())
        return Search(found, bool(found and found.is_full and holds(found, self.plan)), cpu, clock)


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in usages)


def findings_for(plan: Plan, tree: Tree) -> Findings:
    return inquire(plan, tree, Effort("nothing")).findings


def is_right(findings: Findings) -> bool:
    return not findings.obstacle and all(each.cause is None for each in findings.checks)


def holds(found: Mended, plan: Plan) -> bool:
    return is_right(findings_for(plan, Tree({path: text.encode() for path, text in found.files.items()})))


def share(some: int, count: int) -> str:
    """With Wilson's 95% interval."""
    z = statistics.NormalDist().inv_cdf(0.975)
    spread = z * math.sqrt(some * (count - some) / max(count, 1) + z * z / 4)
    low, high = ((some + z * z / 2 + side) / (count + z * z) for side in (-spread, spread))
    return f"{some} of {count} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--count", type=int, help="stop after this many wrong programs")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first files, if you tuned on them")
    parser.add_argument("--time", type=float, default=USUAL_SECONDS)
    parser.add_argument("--examples", type=int, default=Settings().examples)
    parser.add_argument("--inputs", type=int, default=2000, help="draws on which each full fix is tried")
    parser.add_argument("--diffs", action="store_true", help="print each fix")
    options = parser.parse_args()
    exercises = {folder: Exercise(folder, options.examples, options.inputs) for folder in options.folders}
    paths = sorted(path for folder in exercises for path in (folder / "wrong").iterdir())
    random.Random(0).shuffle(paths)
    searches, holding = [], []
    for path in paths[options.skip :]:
        exercise = exercises[path.parent.parent]
        if (search := exercise.search(path.read_bytes(), options.time)) is None:
            continue
        found = search.found
        verdict = "no fix" if not found else f"{found.fix.edits} edits" if search.is_mended else "part"
        if search.is_mended and options.inputs:
            holding.append(holds(found, exercise.other))
            verdict += f", {'holds' if holding[-1] else 'fails'} on {len(exercise.other.cases)} others"
        print(f"{path}: {verdict}, {search.cpu:.1f} CPU s, {search.clock:.1f} s", flush=True)
        if found and options.diffs:
            print(found.fix.diff)
        searches.append(search)
        if len(searches) == options.count:
            break
    sizes = [each.found.fix.edits for each in searches if each.is_mended]
    print("Mended with at most two edits:", share(sum(size <= 2 for size in sizes), len(searches)))
    print("Mended:", share(len(sizes), len(searches)), "Fixes that hold:", share(sum(holding), len(holding)))
    costs, longest = [each.cpu for each in searches if each.cpu], max(each.clock for each in searches)
    print(f"CPU s: median {statistics.median(costs):.1f}, most {max(costs):.1f}. Clock: most {longest:.1f} s")


if __name__ == "__main__":
    main()
