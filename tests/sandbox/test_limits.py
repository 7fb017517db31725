import os
import subprocess
import sys

import pytest

from grader.model.run import CUT_MARK, Limits, Needs

BRIEF = Limits(cpu_seconds=0.25)
SMALL = Limits(memory_mb=100, processes=12, disk_mb=4, output_mb=4)

CHILDREN = (
    "import os, time\nfor _ in range({}):\n    if os.fork() == 0:\n        {}; os._exit(0)\ntime.sleep(20)"
)
THREADS = (
    "import threading, time\nfor _ in range(100): threading.Thread(target=time.sleep, args=(20,)).start()"
)
DELETED = """
import tempfile, time
files = [tempfile.TemporaryFile() for _ in range(8)]
for file in files: file.write(b"x" * 2**20); file.flush()
time.sleep(20)
"""
SHARED_MEMORY = """
import os
for i in range(9):
    os.write(os.open(f"/dev/shm/grader-test-{i}", os.O_RDWR | os.O_CREAT | os.O_EXCL), bytes(2**20))
"""
OVER = {
    "loop": ("while True: pass", BRIEF, "cpu-limit"),
    "sleep": ("import time; time.sleep(60)", BRIEF, "wall-limit"),
    "stopped": ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", BRIEF, "wall-limit"),
    "busy children": (CHILDREN.format(2, "sum(range(10**11))"), BRIEF, "cpu-limit"),
    "one huge request": ("bytearray(2**40)", SMALL, "memory-limit"),
    "a brief peak": ("b'x' * 120 * 2**20", SMALL, "memory-limit"),
    "memory spread out": (CHILDREN.format(4, "x = b'x' * 40 * 2**20; time.sleep(20)"), SMALL, "memory-limit"),
    "processes": (CHILDREN.format(100, "time.sleep(20)"), Limits(processes=12), "process-limit"),
    "threads": (THREADS, SMALL, "process-limit"),
    "one file": ("f = open('x', 'w')\nwhile True: f.write('x' * 9999)", SMALL, "disk-limit"),
    "many files": ("for i in range(9): open(str(i), 'w').write('x' * 2**20)", SMALL, "disk-limit"),
    "empty files": ("for i in range(2000): open(str(i), 'w')", SMALL, "disk-limit"),
    "deleted files": (DELETED, SMALL, "disk-limit"),
    "shared memory": (SHARED_MEMORY, SMALL, "disk-limit"),
    "a longer file": (
        "import os\nfor n in 'ab': open(n, 'w'); os.truncate(n, 3 * 2**20)",
        SMALL,
        "disk-limit",
    ),
    "flood": ("while True: print('x' * 9999)", SMALL, "output-limit"),
}


@pytest.mark.parametrize(("script", "limits", "cause"), OVER.values(), ids=OVER)
def test_each_limit_has_its_own_cause(run, script, limits, cause):
    assert run(script, limits=limits).limit == cause


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        ("pass", None),
        ("for at in range(0, 2**28, 2**12): space[at] = 1", "memory-limit"),
        ("for at in range(0, 2**37, 2**21): space[at]", "memory-limit"),
    ],
    ids=["reserved", "filled", "page tables"],
)
def test_reserving_addresses_is_free_but_using_them_is_not(run, use, cause):
    no_reserve = 0x4000
    script = f"""
        import mmap, time
        space = mmap.mmap(-1, 2**37, mmap.MAP_PRIVATE | {no_reserve})
        {use}
        time.sleep({20 if cause else 0})
    """
    result = run(script, limits=SMALL, needs=Needs(reserves_addresses=True))
    assert (result.limit, result.stderr) == (cause, b"")


FORKS = """
import os, time
data = bytearray(b"x") * 40 * 2**20
for _ in range(4):
    if os.fork() == 0:
        {}; time.sleep(0.5); os._exit(0)
for _ in range(4): os.wait()
"""


@pytest.mark.parametrize(
    ("work", "limit"), [("data.count(0)", None), ("data.reverse(); time.sleep(20)", "memory-limit")]
)
def test_pages_that_forks_share_count_once_until_they_are_changed(run, work, limit):
    assert run(FORKS.format(work), limits=SMALL).limit == limit


def test_a_child_that_has_not_yet_started_its_program_is_no_second_copy(run):
    script = """
        import os, subprocess
        data = b"x" * 60 * 2**20
        os.mkfifo("slow")
        subprocess.Popen("sleep 0.6; echo >slow", shell=True)
        wait = os.POSIX_SPAWN_OPEN, 0, "slow", os.O_RDONLY, 0
        os.posix_spawn("/bin/true", ["true"], {}, file_actions=[wait])
    """
    assert run(script, limits=SMALL).finished


def test_the_process_limit_is_exact_for_root_too(run):
    script = CHILDREN.format(100, "os.write(1, b'x'); time.sleep(20)")
    assert 0 < len(run(script, limits=Limits(processes=12)).stdout) <= 11


def test_spare_threads_are_bounded_and_are_not_processes(run):
    limits = Limits(processes=12, spare_threads=300)
    start = THREADS.replace("100", "{}") + "\nimport os; os._exit(0)"
    assert run(start.format(300), limits=limits).finished
    assert run(start.format(320), limits=limits).limit == "process-limit"
    assert run(CHILDREN.format(20, "time.sleep(20)"), limits=limits).limit == "process-limit"


def test_megabytes_of_debugging_output_are_no_fault(run):
    result = run(
        r"import os; os.write(1, b'first'); [os.write(1, b'\xff' * 9999) for _ in range(2000)]; print('last')"
    )
    assert result.finished
    assert result.stdout.startswith(b"first")
    assert result.stdout.endswith(b"last\n")
    assert CUT_MARK in result.stdout


def test_waiting_for_a_busy_cpu_is_free(run):
    core = min(os.sched_getaffinity(0))
    hog = f"import os\nos.sched_setaffinity(0, {{{core}}})\nsum(range(10**10))"
    hogs = [subprocess.Popen([sys.executable, "-c", hog], start_new_session=True) for _ in range(6)]
    script = f"""
        import os, time
        os.sched_setaffinity(0, {{{core}}})
        while time.process_time() < 0.2: pass
    """
    try:
        assert run(script, limits=Limits(cpu_seconds=0.3)).finished
    finally:
        for process in hogs:
            process.kill()
            process.wait()


def test_a_kill_is_not_taken_for_a_limit(run):
    result = run("import os; os.kill(os.getpid(), 9)")
    assert (result.exit_code, result.limit) == (-9, None)
