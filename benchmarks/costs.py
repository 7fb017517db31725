"""What a command costs, with all the processes that it starts."""

import compileall
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

GRADE = (sys.executable, "-m", "grader")


@dataclass(frozen=True)
class Cost:
    clock: float
    cpu: float
    megabytes: float


def compile_grader() -> None:
    """As pip does when it installs. In a checkout, each sandbox would compile its launcher again."""
    compileall.compile_dir(Path(__file__).resolve().parent.parent / "grader", quiet=1)


def measure(command: Sequence[str | Path], folder: Path, **variables: str) -> Cost:
    """Memory is the peak of all the processes' resident sizes together, sampled four times a second.

    The kernel adds a process's CPU time to that of the parent that waits for it, across namespaces too.
    """
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    quiet = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    sizes, ended = [0], Event()

    def sample(root: psutil.Process) -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))

    started = time.monotonic()
    with subprocess.Popen(command, cwd=folder, env=environment | variables, **quiet) as process:
        Thread(target=sample, args=(psutil.Process(process.pid),), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    clock = time.monotonic() - started
    ended.set()
    if process.returncode:
        sys.exit(f"{shlex.join(map(str, command))} exited with {process.returncode}")
    return Cost(clock, usage.ru_utime + usage.ru_stime, max(sizes) / 2**20)


def grade_class(folder: Path, out: str, *options: str | Path, grade: Sequence[str | Path] = GRADE) -> Cost:
    """With clones, drawn cases and results of its own, unless `out` has been used before."""
    places = ["--roster", "roster.csv", "--out", out, "--repos", f"{out}-clones"]
    return measure([*grade, *places, *options], folder, GRADER_CACHE=str(folder / f"{out}-cache"))


def graded(out: Path) -> list[dict]:
    return json.loads((out / "results.json").read_bytes())["students"]


def require_full_marks(out: Path) -> None:
    """A program that fails ends early, and would flatter the figures."""
    if short := [each["id"] for each in graded(out) if each["score"] != each["max_score"]]:
        sys.exit(f"Right programs lost points: {', '.join(short)}")
