"""Where the CPU time of a default run goes, on a class of right mazes.

    python benchmarks/shares.py [--students 40] [OPTION OF grade]...

It runs `grade` in this process, one student at a time, with a clock around each step. A step's time includes
the processes that it waits for, and leaves out the steps inside it.
"""

import argparse
import io
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from resource import RUSAGE_CHILDREN, getrusage
from time import process_time
from types import SimpleNamespace
from unittest.mock import patch

from costs import compile_grader, require_full_marks
from sample_class import make_class

FORKS, FRESH = "The programs, in forks", "The programs, in new interpreters"
LAUNCHER, REST = "The launcher: starting, forking and ending", "Start-up, the plan and the reports"
STEPS = {
    "grader.sandbox.launcher.Launcher.__init__": LAUNCHER,
    "grader.sandbox.launcher.Launcher.close": LAUNCHER,
    "grader.sandbox.session.Sandbox.run": "Asking for a run, and metering it",
    "grader.sandbox.workspace.Workspace.take_changes": "Putting the folder back",
    "grader.judge.runner.judge_run": "Reading each maze, and the tree checks",
    "grader.judge.verdicts.Judge.verdicts": "The checks on many runs",
    "grader.assignments.maze.comparison.compare": "The comparison with the reference",
    "grader.classroom.team_grader.judge_with_kept_runs": "Scheduling, and keeping the runs",
    "grader.repos.git.Git.run": "git",
    "grader.classroom.team_grader.TeamGrader.grade": "Storing each result, its files and its tokens",
}


class Clocks:
    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._steps, self._last = [REST], self._now()

    def around(self, function: Callable, step: str) -> Callable:
        @wraps(function)
        def timed(*arguments, **options):
            self.read()
            self._steps.append(step)
            try:
                return function(*arguments, **options)
            finally:
                self.read()
                self._steps.pop()

        return timed

    def around_runs(self, run: Callable) -> Callable:
        """The kernel gives us a run's time only when its launcher ends, as a part of the launcher's."""

        def counted(sandbox, command, *rest):
            ran = run(sandbox, command, *rest)
            self.seconds[FORKS if command.warm else FRESH] += ran.seconds
            self.seconds[LAUNCHER] -= ran.seconds
            return ran

        return counted

    def read(self) -> None:
        now = self._now()
        self.seconds[self._steps[-1]] += now - self._last
        self._last = now

    @staticmethod
    def _now() -> float:
        children = getrusage(RUSAGE_CHILDREN)
        return process_time() + children.ru_utime + children.ru_stime


def grade_here(clocks: Clocks, options: list[str]) -> None:
    pool = SimpleNamespace(size=1, call=lambda function, *arguments: function(*arguments), close=lambda: None)
    with ExitStack() as stack:
        stack.enter_context(patch("grader.classroom.run.open_pool", lambda plan: pool))
        stack.enter_context(patch("grader.classroom.run.SPARE_THREADS", 0))
        for name, step in STEPS.items():
            stack.enter_context(patch(name, clocks.around(resolve_name(name), step)))
        name = "grader.sandbox.session.Sandbox.run"
        stack.enter_context(patch(name, clocks.around_runs(resolve_name(name))))
        stack.enter_context(patch.object(sys, "argv", ["grade", "--roster", "roster.csv", *options]))
        with redirect_stdout(io.StringIO()), suppress(SystemExit):
            resolve_name("grader.cli.main.main")()
    clocks.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=40)
    args, options = parser.parse_known_args()
    compile_grader()
    with tempfile.TemporaryDirectory() as scratch:
        make_class(Path(scratch), args.students)
        os.chdir(scratch)
        grade_here(clocks := Clocks(), options)
        require_full_marks(Path("grades"))
    print(f"{'':50}{'share':>7}{'ms a student':>14}")
    for step, seconds in [*clocks.seconds.most_common(), ("All", clocks.seconds.total())]:
        print(f"{step:50}{seconds / clocks.seconds.total():7.1%}{1000 * seconds / args.students:14.0f}")


if __name__ == "__main__":
    main()
