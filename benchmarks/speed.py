"""Our speed beside check50's, a shell loop's and the floor's, which is a bare fork and the student's work.

    python benchmarks/speed.py [--students 100] [--mixed] [--check50 PATH] [--beside PATH] [PART]...

Every tool gets the same cores, clones the repositories, and runs students' programs on one clean interpreter.
With no PART it runs them all, but `beside` only if --beside is given:

    floor     a class of mazes against the floor, by CPU time
    check50   the same class against check50 and a shell loop, also with --examples 0
    changes   grading it again: unchanged, with another weight, and with one more case
    crowded   whether four jobs a core change a verdict
    single    `grade check` on one right maze against check50, from this install and from the student kit
    compiled  a class in C against the floor and check50
    beside    both classes against the floor and another installation's `grade`, such as the last release's
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from statistics import median

from costs import GRADE, Cost, compile_grader, grade_class, graded, measure, require_full_marks
from rivals import Example, Rivals, clean_python, install_check50
from sample_class import COMPILED, COMPILED_PROGRAM, MAZE_PROGRAM, SAMPLES, make_class, make_compiled_class

from grader.api import Case
from grader.assignments.maze.cases import COMPARED
from grader.assignments.maze.solutions import reference_output
from grader.course.settings import Settings
from grader.judge.examination import Effort
from grader.judge.submission import inquire
from grader.model.run import Isolation
from grader.plan.plan import make_plan
from grader.repos.folder import read_folder

PARTS = ("floor", "check50", "changes", "crowded", "single", "compiled", "beside")
CORES = Settings().cores
RIGHT_MAZE = SAMPLES / "right" / "recursive"
CHECK50_CASES = 20
SINGLE_ROUNDS = 9
WEIGHT, CASE = "weights.depth-first = 30\n", '[[case]]\nargs = [17, 3, 4, "271828"]\n'
IN_C = ("--assignment", COMPILED, "--seed", "0")  # with no private cases, every version runs the same ones
BUILD = f"gcc -std=gnu17 -g1 -pthread -O2 {COMPILED_PROGRAM.name} -o a.out -lm"  # as the grader builds


def row(name: str, cost: Cost) -> Cost:
    print(f"{name:48}{cost.clock:9.1f}{cost.cpu:9.1f}{cost.megabytes:9.0f}", flush=True)
    return cost


def maze_runs() -> list[Case]:
    """The case of each run that the default suite makes of a right maze. A few are run twice."""
    inquiry = inquire(make_plan(Settings(), Isolation("none")), read_folder(RIGHT_MAZE), Effort("nothing"))
    return [trial.case for trial in inquiry.trials]


class Benchmark:
    """A method for each part, which prints its rows and gives its ratios."""

    def __init__(self, scratch: Path, args: argparse.Namespace) -> None:
        self._scratch, self._students, self._mixed = scratch, args.students, args.mixed
        self._installed, self._other = args.check50, args.beside
        self._mazes, self._python = scratch / "mazes", clean_python(scratch / "clean")
        make_class(self._mazes, self._students, mixed=self._mixed)
        examples = [
            # With no input, a program that asks for some fails at once, and is not left to time out.
            Example(
                f"{shlex.join([str(self._python), MAZE_PROGRAM.name, *map(str, arguments)])} </dev/null",
                arguments.output,
                reference_output(arguments),
            )
            for arguments in list(COMPARED.values())[:CHECK50_CASES]
        ]
        self._rivals = Rivals(self._mazes, MAZE_PROGRAM, examples)

    @cached_property
    def _check50(self) -> Path:
        return self._installed.resolve() if self._installed else install_check50(self._scratch / "check50")

    @cached_property
    def _first(self) -> Cost:
        cost = row("grade", grade_class(self._mazes, "default"))
        if not self._mixed:
            require_full_marks(self._mazes / "default")
        return cost

    def floor(self) -> dict[str, float]:
        cases = maze_runs()
        floor = self._rivals.floor(self._python, cases, CORES, all_right=not self._mixed)
        row(f"the floor, {len(cases)} runs", floor)
        return {"CPU, grade over the floor (at most 1.4)": self._first.cpu / floor.cpu}

    def check50(self) -> dict[str, float]:
        first = self._first
        alone = row("check50, one student after another", self._rivals.check50(self._check50, 1))
        fixed = row("grade --examples 0", grade_class(self._mazes, "fixed", "--examples", "0"))
        together = row(f"check50, {CORES} students at once", self._rivals.check50(self._check50, CORES))
        row("a shell loop with cmp", self._rivals.shell_loop(CORES))
        return {
            "Clock, check50 over grade (at least 3)": alone.clock / first.clock,
            "Clock, check50 over grade --examples 0 (at least 6)": alone.clock / fixed.clock,
            f"Clock, check50 {CORES} at once over grade": together.clock / first.clock,
            f"Clock, check50 {CORES} at once over grade --examples 0": together.clock / fixed.clock,
        }

    def changes(self) -> dict[str, float]:
        first, ratios = self._first, {}
        for name, settings, target in (
            ("nothing changed", "", ""),
            ("a changed weight", WEIGHT, " (at most 0.1)"),
            ("one added case", WEIGHT + CASE, " (at most 0.25)"),
        ):
            (self._mazes / "grade.toml").write_text(settings)
            cost = row(f"grade again, {name}", grade_class(self._mazes, "default"))
            ratios[f"Clock, {name} over the first run{target}"] = cost.clock / first.clock
        (self._mazes / "grade.toml").unlink()
        return ratios

    def crowded(self) -> dict[str, float]:
        def verdicts(out: str, jobs: int) -> list[object]:
            row(f"grade --jobs {jobs}", grade_class(self._mazes, out, "--jobs", str(jobs)))
            students = graded(self._mazes / out)
            return [[(check["status"], check["cause"]) for check in each["checks"]] for each in students]

        pairs = zip(verdicts("usual", CORES), verdicts("crowded", 4 * CORES), strict=True)
        return {"Students whose verdicts change with four jobs a core": sum(a != b for a, b in pairs)}

    def single(self) -> dict[str, float]:
        student = Path(shutil.copytree(RIGHT_MAZE, self._scratch / "student"))
        commands = {
            "check50": [self._check50, "--dev", self._rivals.checks, "-o", "json"],
            "grade check": [*GRADE, "check"],
            "the kit's grade check": [self._install_kit() / "grade", "check"],
        }
        # They take turns, since the machine's speed drifts. The first round only warms the caches.
        rounds = [
            [measure(command, student / MAZE_PROGRAM.parent) for command in commands.values()]
            for _ in range(SINGLE_ROUNDS + 1)
        ][1:]
        clocks = {}
        for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
            clocks[name], cpu = median(cost.clock for cost in costs), median(cost.cpu for cost in costs)
            print(f"{f'one maze, {name}':48}{clocks[name]:9.2f}{cpu:9.2f}", flush=True)
        theirs = clocks.pop("check50")
        return {f"Clock, {name} over check50 (at most 1)": ours / theirs for name, ours in clocks.items()}

    @cached_property
    def _in_c(self) -> tuple[Path, Sequence[Case], Rivals]:
        folder = self._scratch / "compiled"
        make_compiled_class(folder, self._students)
        cases, examples = make_plan(Settings(assignment=COMPILED, seed=0), Isolation("none")).cases, []
        solution = self._scratch / "solution"
        subprocess.run(["gcc", COMPILED / "solution.c", "-o", solution], check=True)
        for number, case in enumerate(cases[:CHECK50_CASES]):
            (folder / f"{number}.in").write_text(case.stdin)
            answer = subprocess.check_output([solution], input=case.stdin.encode())
            examples.append(Example(f"./a.out <{folder}/{number}.in >out.txt", "out.txt", answer))
        return folder, cases, Rivals(folder, COMPILED_PROGRAM, examples, BUILD)

    def compiled(self) -> dict[str, float]:
        folder, cases, rivals = self._in_c
        floor = rivals.floor(self._python, cases, CORES, all_right=True)
        row(f"C, the floor, {len(cases)} cases", floor)
        default = row("C, grade", grade_class(folder, "default", *IN_C))
        alone = row("C, check50, one student after another", rivals.check50(self._check50, 1))
        fixed = grade_class(folder, "fixed", *IN_C, "--examples", "0")
        row("C, grade --examples 0, on check50's cases", fixed)
        together = row(f"C, check50, {CORES} students at once", rivals.check50(self._check50, CORES))
        for out in ("default", "fixed"):
            require_full_marks(folder / out)
        return {
            "C: CPU, grade over the floor (at most 2.5)": default.cpu / floor.cpu,
            "C: clock, check50 over grade": alone.clock / default.clock,
            "C: clock, check50 over grade --examples 0": alone.clock / fixed.clock,
            f"C: clock, check50 {CORES} at once over grade": together.clock / default.clock,
            f"C: clock, check50 {CORES} at once over grade --examples 0": together.clock / fixed.clock,
        }

    def beside(self) -> dict[str, float]:
        return {
            **self._beside("Python", self._mazes, maze_runs(), self._rivals, all_right=not self._mixed),
            **self._beside("C", *self._in_c, *IN_C, all_right=True),
        }

    def _beside(
        self,
        name: str,
        folder: Path,
        cases: Sequence[Case],
        rivals: Rivals,
        *options: str | Path,
        all_right: bool,
    ) -> dict[str, float]:
        """Both grade at the same time, since a shared machine's speed drifts. The floor runs alone."""
        grades = {"ours": GRADE, "theirs": [self._other.absolute()]}
        with ThreadPoolExecutor() as threads:
            ours, theirs = costs = list(
                threads.map(lambda out: grade_class(folder, out, *options, grade=grades[out]), grades)
            )
        for out, cost in zip(grades, costs, strict=True):
            row(f"{name}, {out}", cost)
            if all_right:
                require_full_marks(folder / out)
        floor = row(f"{name}, the floor", rivals.floor(self._python, cases, CORES, all_right=all_right))
        return {
            f"{name}: CPU, ours over theirs (at most 1)": ours.cpu / theirs.cpu,
            f"{name}: clock, ours over theirs (at most 1)": ours.clock / theirs.clock,
            f"{name}: CPU, ours over the floor": ours.cpu / floor.cpu,
            f"{name}: CPU, theirs over the floor": theirs.cpu / floor.cpu,
        }

    def _install_kit(self) -> Path:
        """As a student would. Gives the folder of its commands."""
        template, environment = self._scratch / "template", self._scratch / "kit"
        subprocess.run(
            [*GRADE, "init", "github", template], cwd=self._scratch, capture_output=True, check=True
        )
        venv.create(environment, symlinks=True, with_pip=True)
        install = [environment / "bin/pip", "install", "-r", ".grader/requirements.txt"]
        subprocess.run(install, cwd=template, capture_output=True, check=True)
        return environment / "bin"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--mixed", action="store_true", help="one maze in three is wrong")
    parser.add_argument("--check50", type=Path, help="an installed check50, in place of fetching one")
    parser.add_argument("--beside", type=Path, help="the `grade` command of another installation")
    args = parser.parse_args()
    if "beside" in args.parts and not args.beside:
        parser.error("the part beside needs --beside PATH")
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    print(f"{args.students} students, {CORES} cores, Python {sys.version.split()[0]}")
    print(f"{'':48}{'clock s':>9}{'CPU s':>9}{'peak MB':>9}")
    compile_grader()
    ratios = {}
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), args)
        for part in dict.fromkeys(args.parts or (PARTS if args.beside else PARTS[:-1])):
            ratios |= getattr(benchmark, part)()
    print()
    for name, ratio in ratios.items():
        print(f"{name:66}{ratio:9.3g}")


if __name__ == "__main__":
    main()
