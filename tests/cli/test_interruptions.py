"""After Ctrl-C, a kill or a full disk, the same command carries on to the same results."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.formats.folder.folders import HEAD, case, write_assignment
from tests.git_support import write_files
from tests.maze_support import BROKEN, PROGRAM, make_class, students
from tests.support import grade

# A small assignment, whose programs wait a little so that a signal finds some of them running.
COURSE = {
    "grade.toml": 'assignment = "double"',
    "double/assignment.toml": f'name = "double"\nprogram = "{PROGRAM}"\nreference = "solution.py"\n'
    + case("one", 1)
    + case("two", 2),
    "double/solution.py": "print(2 * int(input()))\n",
}
RIGHT, HALF_RIGHT = (f"import time\ntime.sleep(0.05)\nprint({each})\n" for each in ("2 * int(input())", 4))
WITH_POINTS = RIGHT, HALF_RIGHT  # a broken program ends first, and its 0 would not show that marks were kept


def _heed_hangups():
    """The tests may be run under nohup."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Class:
    def __init__(self, folder, size, kinds=(RIGHT, BROKEN, HALF_RIGHT), course=COURSE):
        self.folder = write_files(folder, course)
        make_class(folder, size, kinds)
        (folder / "tmp").mkdir()
        self._env = {"TMPDIR": str(folder / "tmp")}

    def start(self, out, *options, preexec_fn=_heed_hangups, **more):
        return subprocess.Popen(
            [sys.executable, "-m", "grader", *_arguments(out), *options],
            cwd=self.folder,
            env=os.environ | self._env,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=preexec_fn,
            **more,
        )

    def grade(self, out, *options):
        done = grade(*_arguments(out), *options, cwd=self.folder, env=self._env)
        assert done.returncode == 0, done.stderr


def _arguments(out):
    return ["--roster", "roster.csv", "--examples", "0", "--out", out, "--repos", f"{out}-clones"]


def kept(out):
    return list((out / ".cache").glob("*.json"))


def await_results(process, out, count):
    while len(kept(out)) < count and process.poll() is None:
        time.sleep(0.01)


def test_fifty_students_killed_at_twenty_random_moments(tmp_path):
    course, chance, out = Class(tmp_path, 50), random.Random(0), tmp_path / "out"
    course.grade("out")
    # The class report names its folder, so both runs use one name.
    calm = out.rename(tmp_path / "calm")
    (tmp_path / "out-clones").rename(tmp_path / "calm-clones")
    # Moments are counted in finished students, so that they fall throughout the run on any machine.
    for finished in [0, 0, *sorted(chance.sample(range(1, 50), 16)), 50, 50]:
        process = course.start("out", "--jobs", chance.choice("12"))
        await_results(process, out, finished)
        time.sleep(chance.uniform(0, 0.3 if 0 < finished < 50 else 1))
        with suppress(ProcessLookupError):
            (os.killpg if chance.random() < 0.5 else os.kill)(process.pid, signal.SIGKILL)
        process.wait()
        assert len(kept(out)) >= finished
        assert all(json.loads(path.read_bytes()) for path in (*kept(out), *out.glob("*.json")))
    course.grade("out")

    def files(folder):
        timeless = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".runs")
        return {path.relative_to(folder): path.read_bytes() for path in timeless}

    assert files(out) == files(calm)


@pytest.mark.parametrize(("stop", "options"), [(signal.SIGTERM, ()), (signal.SIGINT, ("--no-cache",))])
def test_ctrl_c_and_sigterm(tmp_path, stop, options):
    course, out = Class(tmp_path, 15, WITH_POINTS), tmp_path / "out"
    process = course.start("out", "--jobs", "2", *options, stderr=subprocess.PIPE, text=True)
    await_results(process, out, 4)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, stop)
    errors = process.communicate()[1]
    assert (process.returncode, "The same command carries on" in errors, "Traceback" in errors) == (
        130,
        True,
        False,
    )
    assert any(student["score"] for student in students(out).values())
    left = psutil.wait_procs(children, timeout=5)[1] if any(map(is_alive, children)) else []
    assert not any(map(is_alive, left))
    assert list((tmp_path / "tmp").iterdir()) == []

    before = {path: path.stat().st_ino for path in kept(out)}
    course.grade("out", *options)
    assert before.items() <= {path: path.stat().st_ino for path in kept(out)}.items()


def test_a_closed_terminal_leaves_the_marks_so_far(tmp_path):
    ours, theirs = os.openpty()
    process = Class(tmp_path, 15, WITH_POINTS).start("out", "--jobs", "2", stderr=theirs)
    os.close(theirs)
    await_results(process, tmp_path / "out", 4)
    os.close(ours)
    os.killpg(process.pid, signal.SIGHUP)
    assert process.wait() == 130
    assert any(student["score"] for student in students(tmp_path / "out").values())


def test_verify_says_what_it_had_found(tmp_path):
    samples = {
        "samples/right/a-wrong/hw/double.py": "print(input())",
        "samples/right/b-waits/hw/double.py": "import time; time.sleep(600)",
    }
    command = ["-m", "grader", "verify", write_assignment(tmp_path, HEAD + case("one", 1), samples)]
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "a-wrong" in line)
        process.terminate()
        assert "4 of 5 hold. The rest were not tried." in process.stdout.read()
    assert process.returncode == 130


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_full_disk_leaves_the_earlier_results_whole(tmp_path):
    # Mazes, whose many checks make the results larger than any other file that the run writes.
    course, out = Class(tmp_path, 15, [BROKEN], course={}), tmp_path / "out"
    course.grade("out")
    before = {name: (out / name).read_bytes() for name in ("findings.json", "results.json")}
    (tmp_path / "overrides.csv").write_text("id,score,reason\ns1,50,appeal\n")

    def little_room():
        smaller = min(map(len, before.values()))
        resource.setrlimit(resource.RLIMIT_FSIZE, (smaller - 1, resource.RLIM_INFINITY))

    process = course.start(
        "out", "--overrides", "overrides.csv", preexec_fn=little_room, stderr=subprocess.PIPE, text=True
    )
    assert "Cannot write out/results.json" in process.communicate()[1]
    assert (process.returncode, {name: (out / name).read_bytes() for name in before}) == (2, before)
    course.grade("out", "--overrides", "overrides.csv")
    assert students(out)["s1"]["score"] == 50


def test_two_runs_can_share_their_clones(tmp_path):
    course = Class(tmp_path, 5)
    both = [course.start(out, "--repos", "shared") for out in ("one", "two")]
    assert [process.wait() for process in both] == [0, 0]
    assert students(tmp_path / "one") == students(tmp_path / "two")
