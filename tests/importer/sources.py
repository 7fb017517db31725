"""Sources to import, and what comes of them, with nothing run."""

import json
import tomllib
from dataclasses import dataclass

from grader.importer.drafts import make_draft
from grader.importer.material import Material
from grader.importer.points import share_points
from grader.importer.writer import folder_files

AUTOGRADING = ".github/classroom/autograding.json"
PYTEST = "from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n"
C_PROGRAM = "int main(void) { return 0; }\n"


@dataclass
class Imported:
    toml: dict
    files: dict
    assumed: str
    left_out: str


def imported(source, solution=None, *, names=None, program=""):
    """`names` are the tests of each file, as a run would list them."""
    source, solution = (
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
        for files in (source, solution or {})
    )
    draft = make_draft(Material("hw", source, solution, program))
    if draft.awards:
        share_points(draft, names or {})
    files = folder_files(draft)
    toml = tomllib.loads(files.pop("assignment.toml").decode())
    return Imported(toml, files, "\n".join(draft.assumed), "\n".join(draft.left_out))


def classroom(*tests):
    usual = {"setup": "", "input": "", "output": "", "comparison": "included", "timeout": 10, "points": None}
    named = [usual | {"name": f"step {number}"} | test for number, test in enumerate(tests, 1)]
    return {AUTOGRADING: json.dumps({"tests": named})}
