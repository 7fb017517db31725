"""A class in each test framework, beside a plain loop that builds and runs the same tests.

    python benchmarks/frameworks.py [--students 30] [--jobs N] [--add FOLDER] [FRAMEWORK]...

Each folder of benchmarks/suites is a row. It is an assignment, with two more files for the loop:

    loop.sh   builds and runs the tests in one student's clone, and fails if a test does
    once.sh   optional: what a careful instructor builds only once, such as Catch2's main

Both find the files in $ASSIGNMENT, where once.sh runs, and our interpreter in $PYTHON. Both sides clone the
repositories, start with nothing cached, and work on as many students at once. The files in --add are copied
into each assignment: Unity has no package, so its row needs the folder that holds unity.c.

The sizes are peaks. The last is that of `grade` on a fifth of the class, to show whether memory grows.
"""

import argparse
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from costs import Cost, compile_grader, grade_class, measure, require_full_marks
from sample_class import make_copies

from grader.course.settings import Settings
from grader.formats.folder.reader import read_definition

SUITES = Path(__file__).resolve().with_name("suites")
LOOP = """\
set -e
(cd "$ASSIGNMENT" && if [ -e once.sh ]; then sh -e once.sh; fi)
ls -d s[0-9]* | xargs -n1 -P"$JOBS" sh -ec 'git clone -q $0 loop/$0; cd loop/$0; . "$ASSIGNMENT/loop.sh"'
"""
HEAD = """\
| Framework | Loop, s | `grade`, s | Ratio | Ratio of CPU | Loop, MB | `grade`, MB | For a fifth, MB |
|---|---|---|---|---|---|---|---|"""


def lacking(assignment: Path) -> list[str]:
    tables = tomllib.loads((assignment / "assignment.toml").read_text("utf-8"))["tests"]
    return [name for table in tables for name in table.get("files", ()) if not (assignment / name).exists()]


def hand_in(assignment: Path, folder: Path, students: int) -> None:
    definition = read_definition(assignment)
    make_copies(folder, students, definition.reference.files, definition.program)


def by_the_grader(assignment: Path, folder: Path, jobs: int) -> Cost:
    cost = grade_class(folder, "grades", "--assignment", assignment, "--jobs", str(jobs))
    require_full_marks(folder / "grades")
    return cost


def by_the_loop(assignment: Path, folder: Path, jobs: int) -> Cost:
    variables = {"ASSIGNMENT": str(assignment), "JOBS": str(jobs), "PYTHON": sys.executable}
    return measure(["sh", "-c", LOOP], folder, **variables)


def row(assignment: Path, students: int, jobs: int) -> str:
    whole, fifth = assignment.with_name("class"), assignment.with_name("fifth")
    hand_in(assignment, whole, students)
    hand_in(assignment, fifth, max(students // 5, jobs))
    ours, small = by_the_grader(assignment, whole, jobs), by_the_grader(assignment, fifth, jobs)
    loop = by_the_loop(assignment, whole, jobs)
    times = f"{loop.clock:.1f} | {ours.clock:.1f} | {ours.clock / loop.clock:.2f} | {ours.cpu / loop.cpu:.2f}"
    return " | ".join([times, *(f"{each.megabytes:.0f}" for each in (loop, ours, small))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("frameworks", nargs="*", default=sorted(each.name for each in SUITES.iterdir()))
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--jobs", type=int, default=Settings().cores)
    parser.add_argument("--add", type=Path)
    args = parser.parse_args()
    compile_grader()
    print(HEAD)
    for name in args.frameworks:
        with tempfile.TemporaryDirectory() as scratch:
            assignment = shutil.copytree(SUITES / name, Path(scratch, "assignment"))
            if args.add:
                shutil.copytree(args.add, assignment, dirs_exist_ok=True)
            if missing := lacking(assignment):
                print(f"| {name} | not measured: --add must give {', '.join(missing)} |")
            else:
                print(f"| {name} | {row(assignment, args.students, args.jobs)} |", flush=True)


if __name__ == "__main__":
    main()
