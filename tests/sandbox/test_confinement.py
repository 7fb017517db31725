"""What a program cannot reach. Every target is a file, socket or process that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import psutil
import pytest

from grader.model.run import Command, Limits, Needs
from grader.model.tree import Tree
from grader.sandbox.session import open_sandbox
from tests.support import ROOT


def attempts(*statements):
    """A script that prints each statement that did not fail."""
    return f"""
import ctypes, fcntl, os, resource, shutil, signal, socket, sys
target = sys.argv[1]
for statement in {statements!r}:
    try:
        exec(statement)
    except (OSError, ImportError):
        continue
    print(statement)
print("tried")
"""


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("secret")
    return path


def test_the_attempts_would_succeed_without_a_sandbox(run, canary):
    assert run(attempts("open(target)"), canary, backend="none").text == "open(target)\ntried\n"


def test_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = attempts(
            "socket.create_connection(('127.0.0.1', int(target)), 2)",
            "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', int(target)))",
        )
        assert run(script, server.getsockname()[1]).text == "tried\n"


def test_no_local_sockets(run):
    name = f"grader-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind(f"\0{name}")
        script = attempts(
            "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', chr(0) + target)",
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', chr(0) + target)",
        )
        assert run(script, name).text == "tried\n"


def test_a_packet_pair_reaches_only_its_other_end(run):
    name = f"grader-test-{os.getpid()}"
    script = """
        import contextlib, socket, sys
        one, other = socket.socketpair(type=socket.SOCK_SEQPACKET)
        one.sendto(b"x", chr(0) + sys.argv[1])
        print(other.recv(1))
        other.close()
        for attempt in (one.connect, lambda address: one.sendto(b"x", address)):
            with contextlib.suppress(OSError):
                attempt(chr(0) + sys.argv[1])
                print("reached")
    """
    for kind in (socket.SOCK_DGRAM, socket.SOCK_SEQPACKET):
        with socket.socket(socket.AF_UNIX, kind | socket.SOCK_NONBLOCK) as server:
            server.bind(f"\0{name}")
            if kind == socket.SOCK_SEQPACKET:
                server.listen()
            assert run(script, name).text == "b'x'\n"
            with pytest.raises(BlockingIOError):
                server.accept() if kind == socket.SOCK_SEQPACKET else server.recv(1)


def test_a_sanitizer_reads_its_own_process_and_nothing_else(run, canary):
    script = """
        import ctypes, os, sys
        libc = ctypes.CDLL(None)
        others = ["/proc/self/../%s/cmdline" % sys.argv[2], "/proc/%s/environ" % sys.argv[2], sys.argv[1]]
        print({libc.open(path.encode(), flags) for path in others for flags in (0, os.O_CLOEXEC)})
        environment = libc.open(b"/proc/self/environ", os.O_RDONLY)
        print(b"OWN=yes" in os.read(environment, 9999), libc.write(environment, b"x", 1))
    """
    needs = Needs(environment=(("OWN", "yes"),), reads_own_process=True)
    assert run(script, canary, os.getpid(), needs=needs).text == "{-1}\nTrue -1\n"


def test_no_environment_no_input_and_no_descriptors(run, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    script = """
        import os, select, sys
        poll = select.poll()
        for descriptor in range(3, 200):
            poll.register(descriptor, 0)
        print("secret" in str(os.environ), repr(sys.stdin.read()), 197 - len(poll.poll(0)))
    """
    assert run(script).text == "False '' 0\n"


def test_cannot_read_files(run, canary):
    script = attempts(
        "open(target).read()",
        "os.listdir(os.path.dirname(target))",
        "os.symlink(target, 'soft'); open('soft').read()",
        "os.link(target, 'hard')",
        f"open('/proc/{os.getpid()}/environ').read()",
        "open(f'/proc/{os.getppid()}/mem', 'rb')",
        f"open({str(ROOT / 'reference' / 'make_maze.py')!r})",
        "import reference",
        "import grader",
        "import pytest",
    )
    assert run(script, canary).text == "tried\n"


def test_private_files_stay_hidden_among_readable_ones(run, canary):
    canary.with_name("open.txt").write_text("public")
    script = """
        import pathlib, sys
        for name in ("open.txt", "roster.csv"):
            try:
                print(pathlib.Path(sys.argv[1], name).read_text(), end="")
            except OSError:
                pass
    """
    assert run(script, canary.parent, readable=(canary.parent,), private=(canary,)).text == "public"


def test_another_pythons_packages_are_usable_except_ours(run, tmp_path):
    venv.create(tmp_path, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path}))
    shutil.copytree(ROOT / "reference", packages / "reference")
    shutil.copytree(ROOT / "grader", packages / "grader")
    (packages / "course_library.py").write_text("")
    script = attempts("import course_library", "import reference", "import grader", "open(target)")
    result = run(script, packages / "grader" / "tree.py", python=tmp_path / "bin" / "python")
    assert result.text == "import course_library\ntried\n"


@pytest.mark.parametrize("visible", [False, True])
def test_cannot_change_files(run, canary, visible):
    before = canary.stat()
    script = attempts(
        "open(target, 'a').write('x')",
        "open(target + '.new', 'w')",
        "os.remove(target)",
        "os.rename(target, 'mine')",
        "os.truncate(target, 0)",
        "os.symlink(target, 'to-cut'); os.truncate('to-cut', 0)",
        "os.truncate(f'/proc/self/fd/{os.open(target, os.O_PATH)}', 0)",
        "os.chmod(f'/proc/self/fd/{os.open(target, os.O_PATH)}', 0o777)",
        "os.fchown(os.open(target, os.O_RDONLY), os.getuid(), os.getgid())",
        "os.lchown(target, os.getuid(), os.getgid())",
        "os.open(target, os.O_RDWR | os.O_NOFOLLOW)",
        "os.open('/dev/shm/../..' + target, os.O_RDWR | os.O_NOFOLLOW)",
        "os.remove('/dev/shm/../..' + target)",
        "os.link(target, '/dev/shm/grader-test-canary')",
        "os.open(target, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(target, 0o777)",
        "os.fchmod(os.open(target, os.O_RDONLY), 0o777)",
        "os.symlink(target, 'soft'); os.chmod('soft', 0o777)",
        "os.chown(target, os.getuid(), os.getgid())",
        "os.utime(target, (0, 0))",
        "os.utime(os.open(target, os.O_RDONLY))",
        "os.setxattr(target, 'user.note', b'x')",
        "open(os.path.join(sys.prefix, 'new'), 'w')",
        "open('/dev/shm/grader-test-canary', 'w')",
    )
    assert run(script, canary, readable=(canary.parent,) if visible else ()).text == "tried\n"
    assert canary.stat().st_ctime_ns == before.st_ctime_ns
    assert list(canary.parent.iterdir()) == [canary]


def test_the_stand_in_for_shared_memory_is_no_way_out(run, canary):
    script = attempts(
        "os.symlink(target, '../.dev.shm.a'); os.open('/dev/shm/a', os.O_RDWR | os.O_NOFOLLOW | os.O_TRUNC)",
        "os.link('/dev/shm/a', '/dev/shm/b'); open('../.dev.shm.b').read()",
        "os.mkfifo('../.dev.shm.c'); os.open('/dev/shm/c', os.O_RDONLY | os.O_NOFOLLOW)",
        "os.mkdir('../.dev.shm.d'); os.open('/dev/shm/d', os.O_RDONLY | os.O_NOFOLLOW)",
    )
    assert run(script, canary).text == "tried\n"
    assert canary.read_text() == "secret"


def test_shared_memory_is_one_runs_own(isolation):
    script = attempts(
        "os.open(target, os.O_RDONLY | os.O_NOFOLLOW)",
        "os.remove(target)",
        "os.write(os.open(target, os.O_RDWR | os.O_CREAT | os.O_EXCL), b'mine')",
    )
    with (
        tempfile.NamedTemporaryFile(dir="/dev/shm") as machines,
        open_sandbox(Tree({"main.py": script.encode()}), Limits(), isolation) as sandbox,
    ):
        for _ in range(2):
            made, tried = sandbox.run(Command(("main.py", machines.name))).text.splitlines()
            assert (made[:8], tried) == ("os.write", "tried")
        assert Path(machines.name).read_bytes() == b""


def test_a_file_cannot_be_given_away_or_made_longer_than_the_disk_limit(run):
    script = """
        import os
        open("mine", "w").close()
        os.chown("mine", 4321, 4321)
        print(os.stat("mine").st_uid == os.getuid(), flush=True)
        os.truncate("mine", 2**40)
    """
    result = run(script)
    assert (result.text, result.files) == ("True\n", {"mine": b""})
    assert b"File too large" in result.stderr


def test_the_first_landlock_moves_files_only_within_the_working_folder(run, canary, monkeypatch):
    monkeypatch.setattr("grader.sandbox.inside.kernel.landlock_version", lambda: 1)
    allowed = (
        "os.makedirs('a/b'); open('a/file', 'w'); os.replace('a/file', 'file')",
        "os.rename('a/b/', os.environ['TMPDIR'] + '/b')",
        "os.link('file', 'a/link')",
        "os.link('file', 'by-folder', dst_dir_fd=os.open('a', 0), follow_symlinks=False)",
        "os.rename('by-folder', 'moved', src_dir_fd=os.open('a', 0))",
        "os.symlink(os.path.dirname(target), 'out'); os.symlink(target, 'soft')",
    )
    refused = (
        "os.rename(target, 'mine')",
        "os.rename('out/roster.csv', 'mine')",
        "os.replace('file', target)",
        "os.replace('file', 'out/roster.csv')",
        "os.rename('out/', 'a/out'); os.listdir('a/out')",
        "os.link(target, 'hard')",
        "os.link('soft', 'a/hard'); open('a/hard', 'w')",
        "os.link('soft', 'a/followed', src_dir_fd=os.open('.', 0), follow_symlinks=True)",
        "os.rename('..', 'a/work')",
        "os.truncate(target, 0)",
    )
    result = run(attempts(*allowed, *refused), canary)
    assert result.text.splitlines() == [*allowed, "tried"]
    assert (list(canary.parent.iterdir()), canary.read_text()) == ([canary], "secret")


def test_cannot_touch_other_processes(run):
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as bystander:
        script = attempts(
            "os.kill(int(target), signal.SIGKILL)",
            "os.killpg(int(target), signal.SIGKILL)",
            "signal.pidfd_send_signal(os.pidfd_open(int(target)), signal.SIGKILL)",
            "fcntl.fcntl(1, fcntl.F_SETOWN, int(target))",
            "resource.prlimit(int(target), resource.RLIMIT_NOFILE, (1, 1))",
            "os.setpriority(os.PRIO_PROCESS, int(target), 19)",
            "os.sched_setaffinity(int(target), {0})",
        )
        result = run(script, bystander.pid)
        survived = bystander.poll() is None
        bystander.kill()
    assert (result.text, survived) == ("tried\n", True)


def test_cannot_end_the_launcher(run):
    script = """
        import contextlib, os, signal
        for number in (signal.SIGKILL, signal.SIGSTOP, signal.SIGINT):
            with contextlib.suppress(OSError):
                os.kill(os.getppid(), number)
    """
    assert run(script).finished


def test_has_no_capabilities(run):
    script = """
        import ctypes, struct
        sets = ctypes.create_string_buffer(24)
        print(ctypes.CDLL(None).capget(struct.pack("Ii", 0x20080522, 0), sets), any(sets.raw))
    """
    assert run(script).text == "0 False\n"


def test_ordinary_work_is_not_hindered(run):
    script = """
        import asyncio, os, pathlib, shutil, subprocess, tempfile, threading
        with tempfile.NamedTemporaryFile("w", delete=False) as draft:
            draft.write("done")
        shutil.copy2(draft.name, "out.txt")
        pathlib.Path("out.txt").touch()
        os.chmod("out.txt", 0o755)
        child = subprocess.Popen(["sleep", "60"])
        child.terminate()
        threading.stack_size(256 * 2**20)
        threading.Thread(target=asyncio.run, args=(asyncio.sleep(0),)).start()
        with open("/dev/stdout", "w") as out:
            print(child.wait(), file=out)
        exit()
    """
    result = run(script)
    assert (result.stderr, result.text) == (b"", "-15\n")
    assert (result.files, result.executable) == ({"out.txt": b"done"}, {"out.txt"})


def test_shell_pipelines_survive_the_gatekeeper(run):
    script = """
        import os
        os.system("for i in $(seq 60); do true | true | true | true; done; echo done")
    """
    result = run(script)
    assert (result.stderr, result.text) == (b"", "done\n")


DETACH = """
import os, sys, time
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.execvp("sleep", ["sleep", sys.argv[1]])
    os._exit(0)
time.sleep(float(sys.argv[2]))
"""


def sleepers(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", mark]]


def test_leaves_no_process_behind(isolation):
    mark = f"61.{os.getpid()}"
    with open_sandbox(Tree({"main.py": DETACH.encode()}), Limits(), isolation) as sandbox:
        assert sandbox.run(Command(("main.py", mark, "0.2"))).finished
        assert sleepers(mark) == []


def test_nothing_outlives_a_killed_grader(isolation, tmp_path):
    mark = f"62.{os.getpid()}"
    driver = f"""
from grader.sandbox.session import *
tree = Tree({{"main.py": {DETACH.encode()!r}}})
with open_sandbox(tree, Limits(), Isolation({isolation.backend!r})) as box:
    box.run(Command(("main.py", {mark!r}, "60")))
"""
    with subprocess.Popen(
        [sys.executable, "-c", driver], env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as grader:
        while not sleepers(mark):
            assert grader.poll() is None
        inside = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    _, left = psutil.wait_procs(sleepers(mark), timeout=20)
    assert len(inside) >= 3
    assert left == []
