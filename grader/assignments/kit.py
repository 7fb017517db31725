"""The seam between the full grader, which has the solutions, and the student kit, which has only answers."""

import json
from functools import cache
from pathlib import Path

# Both exist only inside a kit.
FOLDER = Path(__file__).with_name("kit_files")
ANSWERS, SETTINGS = "answers.json", "grade.toml"


@cache
def recorded_answers(assignment: str) -> dict[str, str] | None:
    """None in the full grader."""
    if not FOLDER.is_dir():
        return None
    answers: dict[str, str] = json.loads((FOLDER / ANSWERS).read_bytes()).get(assignment, {})
    return answers
