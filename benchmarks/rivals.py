"""Other ways to run a class's programs: check50, a shell loop, and the floor."""

import json
import marshal
import shlex
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from costs import Cost, measure

from grader.api import Case

_FLOOR = Path(__file__).resolve().with_name("floor.py")
_HEAD = "import check50\nimport check50.internal\n"
_BUILD = '''
@check50.check()
def compiles():
    """compiles"""
    check50.run({command!r}).exit(0, timeout=30)
'''
_CHECK = '''
@check50.check({needs})
def case_{number}():
    """case {number}"""
    check50.run({command!r}).exit(0, timeout=30)
    if open({output!r}).read() != (check50.internal.check_dir / "{number}.txt").read_text():
        raise check50.Failure("differs")
'''


@dataclass(frozen=True)
class Example:
    command: str  # for a shell
    output: str  # the file that it writes
    answer: bytes


def install_check50(folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "-q", "check50"], check=True)
    return folder / "bin/check50"


def clean_python(folder: Path) -> Path:
    """With no packages, as in the sandbox: they would make each start slower."""
    venv.create(folder, symlinks=True)
    return folder / "bin" / "python"


def _came_to_compare(result: dict) -> bool:
    """Most right mazes differ from the reference's, which check50 learns only after the whole run."""
    return result["passed"] or result["cause"]["rationale"] == "differs"


class Rivals:
    """Each clones the repositories in `folder`, and builds the program if there is a `build`."""

    def __init__(self, folder: Path, program: Path, examples: Sequence[Example], build: str = "") -> None:
        self._folder, self._program, self._examples, self._build = folder, program, examples, build
        self.checks = folder / "checks"
        self.checks.mkdir()
        source, needs = (_HEAD + _BUILD.format(command=build), "compiles") if build else (_HEAD, "")
        for number, example in enumerate(examples):
            (self.checks / f"{number}.txt").write_bytes(example.answer)
            source += _CHECK.format(
                number=number, needs=needs, command=example.command, output=example.output
            )
        (self.checks / "__init__.py").write_text(source)
        (self.checks / ".cs50.yml").write_text("check50: true\n")

    def check50(self, check50: Path, at_once: int) -> Cost:
        """It spreads one student's checks over the cores. Running several at once fills its pauses."""
        command = f"{check50} --dev {self.checks} -o json >../report.json 2>/dev/null; true"
        cost = self._for_each_student(f"check50-{at_once}", command, at_once)
        paths = self._folder.glob(f"check50-{at_once}/*/report.json")
        reports = [json.loads(path.read_bytes())["results"] for path in paths]
        checks = len(self._examples) + bool(self._build)
        if not any(sum(map(_came_to_compare, report)) == checks for report in reports):
            sys.exit("check50 did not really run its checks")
        return cost

    def shell_loop(self, at_once: int) -> Cost:
        lines = [
            f"{example.command} 2>/dev/null; cmp -s {example.output} {self.checks}/{number}.txt"
            for number, example in enumerate(self._examples)
        ]
        return self._for_each_student("loop", "\n".join([self._build, *lines, "true"]), at_once)

    def floor(self, python: Path, cases: Sequence[Case], at_once: int, *, all_right: bool) -> Cost:
        listed = [(case.args, case.stdin.encode(), getattr(case.data, "output", "")) for case in cases]
        (self._folder / "cases").write_bytes(marshal.dumps(listed))
        program = "./a.out" if self._build else self._program.name
        command = shlex.join([str(python), str(_FLOOR), str(self._folder / "cases"), program])
        ending = "" if all_right else " 2>/dev/null; true"
        return self._for_each_student("floor", f"{self._build}\n{command}{ending}", at_once)

    def _for_each_student(self, name: str, script: str, at_once: int) -> Cost:
        clone = f'git clone -q "$1" {name}/"$1" && cd {name}/"$1"/{self._program.parent} || exit 1'
        shutil.rmtree(self._folder / name, ignore_errors=True)  # an earlier part may have cloned there
        (self._folder / f"{name}.sh").write_text(f"{clone}\n{script}\n")
        return measure(["sh", "-c", f"ls -d s[0-9]* | xargs -n1 -P{at_once} sh {name}.sh"], self._folder)
