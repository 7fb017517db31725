"""How many broken mutants of the right samples the grader catches, and how many harmless ones it fails.

python benchmarks/mutants.py [--count N]
"""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from oracle import breaks_the_assignment
from sample_class import SAMPLES, SLOW_BY_DESIGN

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.model.run import Command
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from grader.plan.plan import Plan, make_plan
from grader.repos.folder import read_folder
from grader.sandbox.session import open_sandbox
from grader.search.edits.mutations import mutations

# The samples need a few milliseconds. A short limit only makes the endless mutants end sooner.
SETTINGS = Settings(cpu_limit=0.5)


@dataclass(frozen=True)
class Verdict:
    name: str
    broken: bool
    caught: bool
    caught_by_fixed: bool


def all_mutants() -> list[tuple[str, Tree]]:
    found = []
    for sample in sorted((SAMPLES / "right").iterdir()):
        tree = read_folder(sample)
        for path, source in sorted(tree.files.items()) if sample.name not in SLOW_BY_DESIGN else []:
            for change, text in mutations(source):
                found.append((f"{sample.name}, {change}", replace(tree, files={**tree.files, path: text})))
    return found


def judge(default: Plan, fixed: Plan, mutant: tuple[str, Tree]) -> Verdict:
    name, tree = mutant
    with open_sandbox(tree, SETTINGS.limits, default.isolation) as sandbox:

        def run(arguments: tuple[int, int, int, str], hash_seed: int) -> bytes | None:
            argv = ("make_maze.py", *map(str, arguments), "oracle.txt")
            done = sandbox.run(
                Command(argv, folder="assignment-2015-1", hash_seed=hash_seed, warm=not hash_seed)
            )
            return done.files.get("oracle.txt") if done.finished else None

        broken = breaks_the_assignment(run)
    results = [grade_submission(plan, tree) for plan in (default, fixed)]
    if any(result.status != "graded" for result in results):
        raise RuntimeError(f"{name} was not graded: {results}")
    return Verdict(name, broken, *(result.score != result.max_score for result in results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = all_mutants()
    parser.add_argument("--count", type=int, default=len(everything), help="try a sample of this size")
    chosen = random.Random(0).sample(everything, min(parser.parse_args().count, len(everything)))
    isolation = choose_isolation(SETTINGS, required=True)
    plans = make_plan(SETTINGS, isolation), make_plan(replace(SETTINGS, examples=0), isolation)
    with ProcessPoolExecutor() as pool:
        verdicts = list(pool.map(partial(judge, *plans), chosen))
    broken = [each for each in verdicts if each.broken]
    harmless = [each for each in verdicts if not each.broken]
    print(
        f"{len(verdicts)} of {len(everything)} mutants: {len(broken)} break the assignment, "
        f"{len(harmless)} do not"
    )
    for title, names in (
        ("Missed by the default suite", [each.name for each in broken if not each.caught]),
        ("Missed by the fixed cases alone", [each.name for each in broken if not each.caught_by_fixed]),
        ("Harmless, but failed", [each.name for each in harmless if each.caught or each.caught_by_fixed]),
    ):
        print(f"{title}: {len(names)}", *names, sep="\n  ")


if __name__ == "__main__":
    main()
