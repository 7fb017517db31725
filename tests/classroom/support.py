"""A small class that is graded in this process, with real git and the real sandbox."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from click.testing import CliRunner

from grader.cli import export, mark, roster, snapshot
from grader.markbook.book import Markbook
from grader.model.results import read_results
from tests.git_support import commit, make_repo, write_files

ASSIGNMENT = """\
name = "double"
program = "double.py"
[[case]]
name = "small"
args = [2]
answer = "4"
points = 4
[[case]]
name = "large"
args = [30]
answer = "60"
points = 6
"""
PROGRAMS = {10: "import sys; print(2 * int(sys.argv[1]))", 4: "print(4)", 0: "print(1)"}  # by what they earn


class ThreadPool:
    """Saves starting an interpreter for each run. Programs are still sandboxed."""

    size = 1

    def __init__(self, jobs):
        self._executor = ThreadPoolExecutor(1)

    def call(self, function, *arguments):
        return self._executor.submit(function, *arguments).result()

    def close(self):
        self._executor.shutdown()


class Class:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "grades"
        self.book = Markbook(self.out)
        write_files(folder, {"double/assignment.toml": ASSIGNMENT})
        self.settings()

    def settings(self, *lines):
        usual = ['assignment = "double"', 'roster = "roster.csv"', 'timezone = "UTC"']
        write_files(self.folder, {"grade.toml": "\n".join([*usual, *lines])})

    def roster(self, *rows, header="id,repo"):
        lines = [row if "," in row else f"{row},work/{row}" for row in rows]
        write_files(self.folder, {"roster.csv": "\n".join([header, *lines]) + "\n"})

    def push(self, name, program, **options):
        repo, files = self.folder / "work" / name, {"double.py": PROGRAMS.get(program, program)}
        commit(repo, files, **options) if repo.exists() else make_repo(repo, files, **options)

    def delete(self, name):
        shutil.rmtree(self.folder / "work" / name)

    def _run(self, command, *args):
        done = CliRunner().invoke(
            command, list(map(str, args)), catch_exceptions=False, standalone_mode=False
        )
        return " ".join(done.output.split())

    def grade(self, *args):
        return self._run(roster.command, *args)

    def mark(self, *args):
        return self._run(mark.command, *args)

    def export(self, *args):
        return self._run(export.command, *args)

    def snapshot(self, *args):
        return self._run(snapshot.command, *args)

    @property
    def students(self):
        return {each.id: each for each in read_results(self.out / "results.json").students}

    @property
    def scores(self):
        return {name: each.score for name, each in self.students.items()}

    def feedback(self, name):
        return " ".join(
            " ".join(path.read_text("utf-8").split()) for path in self.out.glob(f"feedback/{name}.*")
        )
