"""A generated class of distinct git repositories: two in three right, the rest with the samples' mistakes."""

import os
import shutil
import subprocess
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "student_repos" / "samples" / "maze"
# These measure the student's program, not the grader.
SLOW_BY_DESIGN = {"endless-loop", "slow", "chatty"}
AUTHOR = {f"GIT_{role}_{part}": "sample" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def make_class(folder: Path, size: int) -> list[Path]:
    usable = [path for path in sorted(SAMPLES.glob("[!.]*/*")) if path.name not in SLOW_BY_DESIGN]
    in_place = [path for path in usable if (path / "assignment-2015-1" / "make_maze.py").exists()]
    right = [path for path in in_place if path.parent.name == "right"]
    wrong = [path for path in in_place if path not in right]
    repositories = []
    for number in range(size):
        sample = (
            wrong[number // 3 % len(wrong)] if number % 3 == 2 else right[(number - number // 3) % len(right)]
        )
        repository = Path(shutil.copytree(sample, folder / f"s{number:04}"))
        with (repository / "assignment-2015-1" / "make_maze.py").open("a") as program:
            program.write(f"\nSAMPLE_STUDENT = {number}\n")
        for words in (["init", "-q", "--template="], ["add", "."], ["commit", "-qm", "Hand in"]):
            subprocess.run(["git", *words], cwd=repository, env=os.environ | AUTHOR, check=True)
        repositories.append(repository)
    rows = "".join(f"{repository.name},{repository.name}\n" for repository in repositories)
    (folder / "roster.csv").write_text(f"id,repo\n{rows}")
    return repositories
