"""Ordinary things that students' programs do. Each gives the same result under both back ends."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from grader.errors import InputError
from grader.model.run import Command, Limits
from grader.model.tree import Tree
from grader.sandbox.arguments import require_passable
from grader.sandbox.session import open_sandbox
from tests.support import ROOT, tool

WORKERS = """
import concurrent.futures, multiprocessing

def add(total, queue):
    with total.get_lock():
        total.value += 2
    queue.put("sent")

if __name__ == "__main__":
    for context in (multiprocessing, multiprocessing.get_context("spawn")):
        total, queue = context.Value("i", 1), context.Queue()
        process = context.Process(target=add, args=(total, queue))
        process.start()
        print(queue.get(), process.join(), total.value)
    with multiprocessing.Pool(2) as pool, concurrent.futures.ProcessPoolExecutor(2) as executor:
        print(pool.map(abs, [-1, -2]), list(executor.map(abs, [-3])))
"""
ARCHIVE = """
import os, subprocess, tarfile
os.makedirs("a/b"); open("a/b/file", "w").write("x")
os.symlink("b/file", "a/link"); os.link("a/b/file", "a/hard")
def anothers(member):
    member.uid, member.uname = 4321, ""
    return member
with tarfile.open("a.tgz", "w:gz") as archive:
    archive.add("a", "c", filter=anothers)
print(subprocess.call("tar xf a.tgz && cp -a c d && mv d/b e && touch e/file && rm -r a", shell=True))
print(open("c/link").read())
"""
WORK = {
    "workers": (WORKERS, "sent None 3\nsent None 3\n[1, 2] [3]"),
    "tar": (ARCHIVE, "0\nx"),
    "user": (
        "import getpass, os; print(getpass.getuser(), os.path.isdir(os.path.expanduser('~')))",
        "student True",
    ),
    "truncate": (
        "import os; open('f', 'w').write('abc'); os.truncate('f', 2); print(open('f').read())",
        "ab",
    ),
    "folders": (
        "import os, shutil, tempfile\n"
        "with tempfile.TemporaryDirectory() as folder:\n"
        "    os.mkdir('x'); shutil.copy('main.py', 'x'); shutil.copytree('x', folder + '/y')\n"
        "    os.replace(folder + '/y', 'x/y'); print(os.listdir('x/y')); shutil.rmtree('x')",
        "['main.py']",
    ),
    "database": (
        "import sqlite3; base = sqlite3.connect('db'); base.execute('create table t (n)'); base.commit()\n"
        "print(base.execute('select count(*) from t').fetchone())",
        "(0,)",
    ),
    "time zones": (
        "import datetime, time, zoneinfo; zone = zoneinfo.ZoneInfo('Asia/Tokyo')\n"
        "print(time.strftime('%H %Z', time.localtime(0)), datetime.datetime.fromtimestamp(0, zone).hour)",
        "00 UTC 9",
    ),
    "locale": ("import locale; print(locale.setlocale(locale.LC_ALL, ''))", "C.UTF-8"),
    "file types": ("import mimetypes; print(mimetypes.guess_type('a.png')[0])", "image/png"),
    "machine": (
        "import os, platform, shutil, uuid; uuid.uuid1(); platform.platform()\n"
        "print(os.cpu_count() > 0, shutil.get_terminal_size().columns)",
        "True 80",
    ),
    "streams": (
        "open('/dev/stderr', 'w'); open('/dev/stdout', 'w').write(open('/dev/stdin').read() + 'x')",
        "x",
    ),
    "C's tmpfile": ("import ctypes; print(ctypes.CDLL(None).tmpfile() != 0)", "True"),
    "close_range, as subprocess does from Python 3.13": (
        "import ctypes; print(ctypes.CDLL(None).syscall(436, 100, 200, 0))",
        "0",
    ),
}


@pytest.mark.parametrize(("script", "output"), WORK.values(), ids=WORK)
def test_it_works(isolation, script, output):
    with open_sandbox(Tree({"main.py": script.encode()}), Limits(), isolation) as sandbox:
        for warm in (False, True):
            result = sandbox.run(Command(("main.py",), warm=warm))
            assert (result.stderr.decode(), result.text.strip(), result.finished) == ("", output, True)


def test_perl_finds_its_library(isolation):
    with open_sandbox(Tree({}), Limits(), isolation) as sandbox:
        assert sandbox.run(
            Command(("perl", "-MTest::More", "-e", "pass; done_testing"), python=False)
        ).finished


def test_the_kernel_ends_a_run_only_long_after_the_meter_would(run):
    """Its count of ticks ran a quarter ahead of the real time on a busy machine."""
    script = "import resource; print(resource.getrlimit(resource.RLIMIT_CPU)[0])"
    assert int(run(script, limits=Limits(cpu_seconds=10)).text) >= 30


def in_a_grader(isolation, source, *, shell="", before=(), limits=None):
    """Run a script on both paths, in a grader of its own that `shell` and the command `before` set up."""
    driver = f"""
from pathlib import PosixPath
from grader.model.run import *
from grader.sandbox.session import *
tree = Tree({{"main.py": {dedent(source).encode()!r}}})
with open_sandbox(tree, {limits or Limits()}, {isolation}) as sandbox:
    for warm in (False, True):
        run = sandbox.run(Command(("main.py",), stdin=b"typed", warm=warm))
        print(run.text.strip(), run.stderr.decode(), run.limit, sep="|")
"""
    command = ["bash", "-c", f'{shell}\nexec "$@"', "bash", *before, sys.executable, "-c", driver]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_nothing_comes_from_the_instructors_shell(isolation):
    script = """
        import ctypes, os, resource, signal
        libc, attributes, size = ctypes.CDLL(None), ctypes.create_string_buffer(256), ctypes.c_size_t()
        libc.pthread_getattr_default_np(attributes)
        libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
        kinds = "STACK", "NOFILE", "DATA", "AS", "NPROC", "CPU", "FSIZE"
        print([resource.getrlimit(getattr(resource, "RLIMIT_" + kind))[0] for kind in kinds], size.value)
        print(os.umask(0), os.stat("main.py").st_mode, os.stat(".").st_mode)
        print([str(signal.getsignal(number)) for number in range(1, 32)], signal.pthread_sigmask(0, []))
    """
    usual = in_a_grader(isolation, script)
    odd = in_a_grader(
        isolation,
        script,
        shell="ulimit -S -s 1024 -n 100 -d 2000000 -v 2000000 -u 5000 -t 500 -f 9000; umask 077",
        before=("env", "--ignore-signal=INT,TERM,HUP,ALRM", "--block-signal=USR1"),
    )
    assert usual.stdout.startswith(f"[{8 * 2**20}, 256, ")
    assert odd.stdout == usual.stdout


def test_a_hard_limit_that_is_too_low_stops_the_grader_and_not_the_program(isolation):
    grader = in_a_grader(isolation, "print('ran')", shell="ulimit -s 1024")
    assert grader.stdout == ""
    assert "MachineError: This shell's hard limit on stack (ulimit -H -s) is 1,048,576 bytes" in grader.stderr


@pytest.fixture
def as_in_docker(isolation):
    """Root, without the right to trace, runs programs as nobody. Any other user runs them as itself."""
    if os.geteuid() != 0:
        return {"isolation": isolation}
    return {
        "isolation": replace(isolation, user="nobody", python=Path(tool("/usr/bin/python3"))),
        "before": (tool("setpriv"), "--bounding-set", "-sys_ptrace"),
    }


def test_another_user_can_do_the_same(as_in_docker):
    script = """
        import multiprocessing, os
        multiprocessing.Lock()
        os.chmod("main.py", 0o755)
        os.truncate("main.py", 0)
        os.system("for i in $(seq 20); do true | true | true; done")
        open("/dev/stdout", "w").write(open("/dev/stdin").read())
    """
    grader = in_a_grader(source=script, **as_in_docker)
    assert (grader.stderr, grader.stdout) == ("", "typed||None\n" * 2)


def test_another_user_can_build_and_run_c(as_in_docker):
    tool("gcc")
    script = """
        import os
        open("p.c", "w").write('int puts(const char *); int main(void) { puts("built"); }')
        os.system("gcc p.c && ./a.out")
    """
    grader = in_a_grader(source=script, **as_in_docker)
    assert (grader.stderr, grader.stdout) == ("", "built||None\n" * 2)


def test_another_user_is_measured_the_same(as_in_docker):
    script = """
        import os, tempfile, time
        data = b"x" * 40 * 2**20
        for _ in range(4):
            os.fork() or time.sleep(20)
        time.sleep(0.4)
        files = [tempfile.TemporaryFile() for _ in range(8)]
        for file in files: file.truncate(2**20)
        time.sleep(20)
    """
    grader = in_a_grader(source=script, limits=Limits(memory_mb=100, disk_mb=4), **as_in_docker)
    assert (grader.stderr, grader.stdout) == ("", "||disk-limit\n" * 2)


@pytest.mark.parametrize(
    "arguments", [["é" * 65_535 + "x", "x" * 114_679], [""] * 49_152], ids=["long", "many"]
)
def test_arguments_arrive_up_to_the_limit_and_are_refused_past_it(isolation, arguments):
    require_passable(arguments, "Case 1")
    with open_sandbox(Tree({"main.py": b"import sys; print(sys.argv[1:])"}), Limits(), isolation) as sandbox:
        assert sandbox.run(Command(("main.py", *arguments))).text == f"{arguments}\n"
    with pytest.raises(InputError, match=r"Case 1: .* 240 KB for all"):
        require_passable([*arguments, ""], "Case 1")
