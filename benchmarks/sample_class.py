"""Generated classes of distinct git repositories, made from the samples."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from itertools import cycle, islice
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "student_repos" / "samples" / "maze"
COMPILED = Path(__file__).with_name("compiled")  # an assignment in C
MAZE_PROGRAM, COMPILED_PROGRAM = Path("assignment-2015-1/make_maze.py"), Path("hw1/routes.c")
# These measure the student's program, not the grader.
SLOW_BY_DESIGN = {"endless-loop", "slow", "chatty"}
AUTHOR = {f"GIT_{role}_{part}": "sample" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def make_class(folder: Path, size: int, *, mixed: bool = False) -> None:
    """Right mazes. In a mixed class, one in three has a sample's mistake, and many of those end early."""
    usable = [path for path in sorted(SAMPLES.glob("[!.]*/*")) if path.name not in SLOW_BY_DESIGN]
    in_place = [path for path in usable if (path / MAZE_PROGRAM).exists()]
    right = cycle(path for path in in_place if path.parent.name == "right")
    wrong = cycle(path for path in in_place if path.parent.name != "right")
    samples = map(next, cycle([right, right, wrong] if mixed else [right]))
    repositories = _repositories(folder, size)
    for number, sample in enumerate(islice(samples, size)):
        shutil.copytree(sample, repositories[number])
        with (repositories[number] / MAZE_PROGRAM).open("a") as program:
            program.write(f"\nSAMPLE_STUDENT = {number}\n")
    _hand_in(folder, repositories)


def make_compiled_class(folder: Path, size: int) -> None:
    """Right programs in C. No two build to the same bytes."""
    repositories, source = _repositories(folder, size), (COMPILED / "solution.c").read_text()
    for number, repository in enumerate(repositories):
        (repository / COMPILED_PROGRAM).parent.mkdir(parents=True)
        (repository / COMPILED_PROGRAM).write_text(f"{source}\nint sample_student = {number};\n")
    _hand_in(folder, repositories)


def make_copies(folder: Path, size: int, work: Mapping[str, bytes], program: str) -> None:
    """Right work in any language. Each program ends with a comment of its own, so no result can be reused."""
    repositories, comment = _repositories(folder, size), "#" if program.endswith(".py") else "//"
    for number, repository in enumerate(repositories):
        own = {program: work[program] + f"\n{comment} Sample student {number}\n".encode()}
        for name, content in {**work, **own}.items():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            (repository / name).write_bytes(content)
    _hand_in(folder, repositories)


def _repositories(folder: Path, size: int) -> list[Path]:
    return [folder / f"s{number:04}" for number in range(size)]


def _hand_in(folder: Path, repositories: Iterable[Path]) -> None:
    rows = "id,repo\n"
    for repository in repositories:
        for words in (["init", "-q", "--template="], ["add", "."], ["commit", "-qm", "Hand in"]):
            subprocess.run(["git", *words], cwd=repository, env=os.environ | AUTHOR, check=True)
        rows += f"{repository.name},{repository.name}\n"
    (folder / "roster.csv").write_text(rows)
