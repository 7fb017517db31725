"""A class graded by us, by check50 and by a shell loop, beside the floor: a bare fork and the student's work.

    python benchmarks/speed.py [--students 100] [--check50 PATH]

Every tool gets the same cores, clones the repositories, and runs students' programs on one clean interpreter.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from sample_class import make_class

from grader.assignments.maze.cases import COMPARED
from grader.assignments.maze.solutions import reference_output
from grader.course.settings import Settings
from grader.judge.plan import make_plan
from grader.judge.pool import usable_cores
from grader.sandbox.facts import Isolation

TWENTY = list(COMPARED.values())[:20]
CHECK = """
@check50.check()
def case_{number}():
    \"""case {number}\"""
    check50.run({command!r}).exit(0, timeout=30)
    if open({output!r}).read() != (check50.internal.check_dir / "{number}.txt").read_text():
        raise check50.Failure("differs")
"""
FLOOR = """
import json, os, random, sys
try:
    code = compile(open("make_maze.py").read(), "make_maze.py", "exec")
except SyntaxError:
    sys.exit()
sys.path[0] = ""
exec("\\n".join(f"import {name}" for name in ("argparse", "pathlib") if name in code.co_names))
for args in json.load(open(sys.argv[1])):
    if os.fork() == 0:
        sys.argv = ["make_maze.py", *args]
        try:
            exec(code, {"__name__": "__main__"})
        finally:
            os._exit(0)
    os.wait()
"""


@dataclass(frozen=True)
class Cost:
    clock: float
    cpu: float
    megabytes: float


def measure(command: list[str], folder: Path) -> Cost:
    """Memory is the peak of all the processes' resident sizes together, sampled four times a second."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    quiet = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
    root = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        sys.exit(f"{shlex.join(command)} exited with {process.returncode}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(time.monotonic() - started, cpu, peak / 2**20)


def ours(folder: Path, out: str, *options: str) -> Cost:
    grade = [sys.executable, "-m", "grader", "--roster", "roster.csv"]
    return measure([*grade, "--out", out, "--repos", f"{out}-clones", *options], folder)


def for_each_student(folder: Path, name: str, script: str, at_once: int) -> Cost:
    """Clone each repository and run `script` in its assignment's folder."""
    step = f'git clone -q "$1" {name}/"$1" && cd {name}/"$1"/assignment-2015-1 || exit 1\n{script}\nexit 0'
    (folder / f"{name}.sh").write_text(step)
    return measure(["sh", "-c", f"ls -d s[0-9]* | xargs -n1 -P{at_once} sh {name}.sh"], folder)


def rivals(folder: Path, check50: Path | None) -> dict[str, Cost]:
    venv.create(folder / "clean", symlinks=True)
    python = folder / "clean" / "bin" / "python"
    if check50 is None:
        venv.create(folder / "check50", with_pip=True)
        subprocess.run([folder / "check50/bin/pip", "install", "-q", "check50"], check=True)
        check50 = folder / "check50/bin/check50"
    checks = folder / "checks"
    checks.mkdir()
    (checks / ".cs50.yml").write_text("check50: true\n")
    # With no input, a program that asks for some fails at once, and is not left to time out.
    source, loop = "import check50\nimport check50.internal\n", ""
    for number, arguments in enumerate(TWENTY):
        command = shlex.join([str(python), "make_maze.py", *map(str, arguments)])
        (checks / f"{number}.txt").write_bytes(reference_output(arguments))
        source += CHECK.format(number=number, command=f"{command} </dev/null", output=arguments.output)
        loop += f"{command} </dev/null 2>/dev/null; cmp -s {arguments.output} {checks}/{number}.txt\n"
    (checks / "__init__.py").write_text(source)
    (folder / "floor.py").write_text(FLOOR)
    (folder / "cases.json").write_text(
        json.dumps([case.args for case in make_plan(Settings(), Isolation("none")).cases])
    )
    run_check50, cores = f"{check50} --dev {checks} -o json >../out.json 2>/dev/null", usable_cores()
    costs = {
        # check50 spreads one student's checks over the cores. Running several at once fills its pauses.
        "check50, 20 cases": for_each_student(folder, "c50", run_check50, 1),
        "check50, a student a core": for_each_student(folder, "c50-together", run_check50, cores),
        "shell loop, 20 cases": for_each_student(folder, "loop", loop, cores),
        "floor, default cases": for_each_student(
            folder, "fork", f"{python} ../../../floor.py ../../../cases.json", cores
        ),
    }
    reports = [json.loads(path.read_bytes())["results"] for path in folder.glob("c50/*/out.json")]
    if {len(report) for report in reports} != {20} or not any(
        all(each["passed"] for each in report) for report in reports
    ):
        sys.exit("check50 did not really run its checks")
    return costs


def verdicts(out: Path) -> list[object]:
    students = json.loads((out / "results.json").read_bytes())["students"]
    return [[(check["status"], check["cause"]) for check in student["checks"]] for student in students]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--check50", type=Path, help="an installed check50, in place of fetching one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        make_class(folder, args.students)
        costs = rivals(folder, args.check50)
        costs["grade --examples 0"] = ours(folder, "fixed", "--examples", "0")
        first = costs["grade"] = ours(folder, "full")
        rerun = costs["grade, unchanged rerun"] = ours(folder, "full")
        costs["grade, 4 jobs a core"] = ours(folder, "crowded", "--jobs", str(4 * usable_cores()))
        usual, crowded = verdicts(folder / "full"), verdicts(folder / "crowded")

        print(f"{args.students} students, {usable_cores()} cores, Python {sys.version.split()[0]}")
        print(f"{'':27}{'clock s':>9}{'CPU s':>9}{'peak MB':>9}   check50's clock / CPU / memory, over this")
        base = costs["check50, 20 cases"]
        for name, cost in costs.items():
            ratios = (
                f"{base.clock / cost.clock:.2f} / {base.cpu / cost.cpu:.2f} / "
                f"{base.megabytes / cost.megabytes:.2f}"
            )
            print(f"{name:27}{cost.clock:9.1f}{cost.cpu:9.1f}{cost.megabytes:9.0f}   {ratios}")
        print(f"Rerun over first run: {rerun.clock / first.clock:.3f}")
        print(
            f"Verdicts changed by 4 jobs a core: {sum(a != b for a, b in zip(usual, crowded, strict=True))}"
        )


if __name__ == "__main__":
    main()
