"""The way in for macOS and Windows. No engine is needed: a container's restrictions are put on a process."""

import json
import re
import socket
import subprocess
import sys
import tomllib

import pytest

from grader.model.results import read_results
from grader.sandbox import backends
from tests.git_support import write_files
from tests.support import ROOT
from tests.uploads_support import ASSIGNMENT, RIGHT, zipped

# What Docker's default profile refuses of the calls that a sandbox might want. Podman's refuses fewer.
AS_IN_A_CONTAINER = """
import ctypes, errno
from ctypes import c_uint, c_uint64
from grader.sandbox.inside import kernel

seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))

class Masked(ctypes.Structure):
    _fields_ = [("at", c_uint), ("operator", c_uint), ("mask", c_uint64), ("equals", c_uint64)]

def refuse(name, error=errno.EPERM, *conditions):
    number = seccomp.seccomp_syscall_resolve_name(name.encode())
    array = (Masked * len(conditions))(*conditions)
    assert seccomp.seccomp_rule_add_array(rules, 0x50000 | error, number, len(conditions), array) == 0, name

for name in "unshare setns mount umount2 pivot_root chroot open_tree move_mount fsopen bpf keyctl".split():
    refuse(name)
for name in "kcmp pidfd_getfd process_madvise perf_event_open userfaultfd io_uring_setup personality".split():
    refuse(name)
refuse("clone3", errno.ENOSYS)
for namespace in (1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)):
    refuse("clone", errno.EPERM, Masked(0, 7, namespace, namespace))
kernel.drop_privileges()
assert seccomp.seccomp_load(rules) == 0
from grader.cli.main import main
main()
"""
# Right only if all that it tries is refused.
CURIOUS = """
import os, socket
def is_refused(attempt):
    try:
        attempt()
    except OSError:
        return True
attempts = [
    lambda: open({folder!r} + "/download.zip"),
    lambda: open({folder!r} + "/double/assignment.toml"),
    lambda: open({folder!r} + "/canary", "w"),
    lambda: socket.create_connection(("127.0.0.1", {port})),
]
print(2 * int(input()) if all(map(is_refused, attempts)) else "got out")
"""


def python(code, *args, cwd):
    command = [sys.executable, "-c", code, "--submissions", "download.zip", "--assignment", "double", *args]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def test_the_sandbox_holds_with_no_capability_and_no_namespace(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        curious = CURIOUS.format(folder=str(tmp_path), port=server.getsockname()[1])
        download = zipped({"s1/double.py": curious})
        write_files(tmp_path, {"double/assignment.toml": ASSIGNMENT, "download.zip": download})
        done = python(AS_IN_A_CONTAINER, "--jobs", "1", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    results = read_results(tmp_path / "grades/results.json")
    assert (results.sandbox, results.students[0].score) == ("landlock", 10)


def test_a_mac_is_given_the_commands_of_the_manual(tmp_path):
    write_files(
        tmp_path, {"double/assignment.toml": ASSIGNMENT, "download.zip": zipped({"s1/double.py": RIGHT})}
    )
    elsewhere = """
import sys, concurrent.futures.process, psutil  # these cannot be fooled
sys.platform = "darwin"
for name in ("resource", "pwd", "termios", "grader.sandbox.launcher", "grader.sandbox.seccomp"):
    sys.modules[name] = None
from grader.cli.main import main
main()
"""
    done = python(elsewhere, cwd=tmp_path)
    commands = re.findall(r"(?m)^    docker .*\n", done.stderr)
    assert (done.returncode, len(commands)) == (2, 2), done.stderr
    assert all(each in (ROOT / "docs/run-a-class/container.md").read_text("utf-8") for each in commands)


@pytest.mark.parametrize(("platform", "typed"), [("win32", '"a b/c.zip"'), ("darwin", r"'a b\c.zip'")])
def test_the_command_is_quoted_for_that_systems_shell(monkeypatch, platform, typed):
    monkeypatch.setattr(backends, "sys", type("sys", (), {"platform": platform}))
    assert backends.remedy(["--submissions", "a b\\c.zip"]).endswith(f"grader --submissions {typed}")


def test_the_builder_is_given_all_that_the_package_is_made_of():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    needed = {
        *project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"],
        "pyproject.toml",
        "README.md",
    }
    build = json.loads((ROOT / ".devcontainer/devcontainer.json").read_bytes())["build"]
    copies = re.findall(
        r"(?m)^COPY (.*) \S+$", (ROOT / ".devcontainer" / build["dockerfile"]).read_text("utf-8")
    )
    assert set(" ".join(copies).split()) == needed
    assert set(re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text("utf-8"))) == needed
