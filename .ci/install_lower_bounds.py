"""Install the grader with the oldest version that it allows of each dependency. Run by `tox -e oldest`."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
metadata = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def install(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *arguments], check=True)


def pinned(requirements):
    """pip refuses pins that conflict, so a bound that another dependency rules out is caught too."""
    return [requirement.replace(">=", "==") for requirement in requirements]


install("editables", *pinned(metadata["build-system"]["requires"]))
install("--no-build-isolation", "--no-deps", "--editable", ROOT)
extras = [each for extra in metadata["project"]["optional-dependencies"].values() for each in extra]
install(*pinned(metadata["project"]["dependencies"] + extras))
