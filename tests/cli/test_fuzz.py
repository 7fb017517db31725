import json
import signal
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from grader.course.settings import AddedCase
from grader.course.toml import convert_table, parse_toml
from grader.search.saved_cases import as_toml
from tests.git_support import write_files
from tests.maze_support import PROGRAM, RIGHT, varied
from tests.support import grade

# One size, one border; and a second fault, with another cause.
RARE = varied(
    before_search="assert (n, start) != (2, (0, 0))",
    before_writing="if n == 23 and start[0] == 22 and 0 < start[1] < 22: links.pop()",
)


def failures(path):
    (student,) = json.loads(path.read_bytes())["students"]
    return {check["id"]: check["command"] for check in student["checks"] if check["status"] == "fail"}


def test_finds_shrinks_keeps_and_writes_out_a_rare_fault(tmp_path):
    write_files(tmp_path, {PROGRAM: RARE})
    smallest = "python make_maze.py 23 22 1 1 maze.txt"
    expected = {"runs": "python make_maze.py 2 0 0 1 maze.txt", "edge-count": smallest, "connected": smallest}
    options = ["--jobs", "1", "--examples", "0", "--json", "out.json", "--pytest", "test_found.py"]
    command = [sys.executable, "-m", "grader", "fuzz", "--time", "300", *options]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as search:
        next(line for line in search.stdout if smallest in line)
        search.send_signal(signal.SIGINT)  # so the search lasts as long as this machine needs, and no longer
        assert "found 3 kinds of failure" in search.stdout.read()
    assert (search.returncode, failures(tmp_path / "out.json")) == (130, expected)

    again = grade("fuzz", "--time", 0, "--examples", 0, "--json", "again.json", cwd=tmp_path)
    assert (again.returncode, failures(tmp_path / "again.json")) == (1, expected)

    regression = [sys.executable, "-m", "pytest", "-q", "-k", "connected", "test_found.py"]
    assert subprocess.run(regression, cwd=tmp_path, capture_output=True, check=False).returncode == 1
    write_files(tmp_path, {PROGRAM: RIGHT})
    assert subprocess.run(regression, cwd=tmp_path, capture_output=True, check=False).returncode == 0


def test_a_right_program_gives_no_finding_and_no_file(tmp_path):
    write_files(tmp_path, {PROGRAM: RIGHT})
    done = grade("fuzz", "--time", 3, "--examples", 0, cwd=tmp_path)
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (0, ["assignment-2015-1"])


def test_no_program(tmp_path):
    done = grade("fuzz", "--examples", 0, cwd=tmp_path)
    assert done.returncode == 1
    assert "No program was found" in done.stdout


@given(st.lists(st.text().filter(lambda word: "\0" not in word)), st.text(), st.text())
def test_a_kept_case_reads_back_as_it_was(args, stdin, content):
    case = AddedCase(tuple(args), stdin, {"data/in.txt": content})
    tables = parse_toml(as_toml(case).encode() * 2, "kept")["case"]
    assert [convert_table(table, AddedCase) for table in tables] == [case, case]
