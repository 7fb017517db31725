"""What goes into a student's repository: the kit, and a pipeline that runs it on every push."""

from pathlib import Path

from grader.handouts import kit
from grader.handouts.templates import filled
from grader.handouts.wheel import Wheel

PIPELINES = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}

_FOLDER = ".grader"
_REQUIREMENTS = f"{_FOLDER}/requirements.txt"


def repository_files(host: str, wheel: Wheel) -> dict[str, bytes]:
    wheel_path = f"{_FOLDER}/{wheel.file_name}"
    return {
        PIPELINES[host]: filled(f"{host}.yml", requirements=_REQUIREMENTS),
        wheel_path: wheel.content,
        _REQUIREMENTS: f"./{wheel_path}\n".encode(),
        f"{_FOLDER}/README.md": filled("README.md", requirements=_REQUIREMENTS),
        f"{_FOLDER}/.gitignore": b"# Commit all of these, even if the repository ignores wheels.\n!*\n",
    }


def kits_in(repository: Path) -> list[str]:
    found = (repository / _FOLDER).glob(f"{kit.NAME.replace('-', '_')}-*.whl")
    return sorted(f"{_FOLDER}/{path.name}" for path in found)
