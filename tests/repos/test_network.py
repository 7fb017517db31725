"""Servers that misbehave. All are on loopback, or are a script in place of ssh."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.repos.errors import RepositoryError
from grader.repos.process import Cancelled, cancel_all
from tests.git_support import GitServer, make_repo, write_files

pytestmark = pytest.mark.usefixtures("repo")
FILES = {"a.py": b"one"}
PATIENCE = 60


def script(folder, text):
    path = write_files(folder, {"script": f"#!/bin/sh\n{text}\n"}) / "script"
    path.chmod(0o755)
    return str(path)


def test_a_missing_repository_is_asked_for_once(server, trouble_at):
    assert trouble_at(server.url("nobody")) == ("unreachable", "not-found")
    assert len(server.requests) == 1


@pytest.mark.parametrize("protocol", [0, 2])
def test_an_empty_repository_is_no_submission(server, trouble_at, gitconfig, protocol):
    gitconfig.write_text(f"[protocol]\nversion = {protocol}\n")
    make_repo(server.root / "new")
    assert trouble_at(server.url("new")) == ("no-submission", "empty")


@pytest.mark.parametrize("page", [b"", b"<h1>Please sign in</h1>\n", b"<p>\n\tSign in\n</p>\n"])
def test_a_web_page_is_not_an_empty_repository(server, trouble_at, page):
    server.page = page
    assert trouble_at(server.url("ada")) == ("unreachable", "not-a-repository")


def test_nobody_is_asked_for_a_password(server, trouble_at, tmp_path, gitconfig, monkeypatch):
    server.login = ("ada", "SECRET")
    prompt = script(tmp_path, f"touch {tmp_path}/asked")
    gitconfig.write_text(f"[core]\naskPass = {prompt}\n")
    for name in ("GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(name, prompt)
    assert trouble_at(server.url("ada")) == ("unreachable", "password")
    assert not (tmp_path / "asked").exists()


@pytest.mark.parametrize(
    ("written", "login"), [("ada:SECRET%24%27%5Cn", ("ada", "SECRET$'\\n")), ("SECRET", ("SECRET", ""))]
)
def test_a_token_is_used_and_written_nowhere(server, tree_at, tmp_path, gitconfig, written, login):
    server.login = login
    gitconfig.write_text("[credential]\nhelper = store\n")
    assert tree_at(server.url("ada", written)).files == FILES
    paths = [*tmp_path.rglob("*"), *gitconfig.parent.rglob("*")]
    assert [path for path in paths if path.is_file() and b"SECRET" in path.read_bytes()] == []


def test_a_refused_token_is_not_repeated(server, tree_at):
    server.login = ("ada", "right")
    with pytest.raises(RepositoryError) as raised:
        tree_at(server.url("ada", "ada:SECRET"))
    assert raised.value.cause == "password"
    assert "SECRET" not in repr(raised.value)


@pytest.mark.parametrize("written", [None, "student", "student:expired"])
def test_the_instructors_credential_helper_is_used(server, tree_at, gitconfig, written):
    server.login = ("teacher", "chalk")
    gitconfig.write_text("[credential]\nhelper = store\n")
    gitconfig.with_name(".git-credentials").write_text(server.url("", "teacher:chalk") + "\n")
    assert tree_at(server.url("ada", written)).files == FILES


def test_the_instructors_rewriting_of_addresses_is_used(server, tree_at, tmp_path, gitconfig):
    gitconfig.write_text(f'[url "{tmp_path}/"]\ninsteadOf = {server.url("class/")}\n')
    assert tree_at(server.url("class/ada/tree/main/hw")).files == FILES
    assert server.requests == []


@pytest.fixture
def ssh(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    return lambda text: monkeypatch.setenv("GIT_SSH_COMMAND", script(tmp_path, text))


def test_the_instructors_ssh_command_is_used(ssh, repo, tree_at):
    ssh('exec sh -c "$2"')
    assert tree_at(f"git@git.invalid:{repo}").files == FILES


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("git@git.invalid: Permission denied (publickey).", "password"),
        ("Host key verification failed.", "untrusted-host"),
        ("ERROR: Repository not found.", "not-found"),
        ("ssh: Could not resolve hostname git.invalid", "no-connection"),
        ("remote: No space left on device", "fetch-failed"),
    ],
)
def test_what_ssh_says_is_understood(ssh, trouble_at, said, cause):
    ssh(f"echo '{said}' >&2; exit 255")
    assert trouble_at("git@git.invalid:hw") == ("unreachable", cause)


@pytest.mark.parametrize(
    ("status", "cause"), [(503, "server-error"), (429, "server-error"), (None, "no-connection")]
)
def test_passing_failures_are_retried(server, tree_at, trouble_at, status, cause):
    server.failure_status, server.failures = status, 2
    assert tree_at(server.url("ada")).files == FILES
    server.failures = 100
    assert trouble_at(server.url("ada")) == ("unreachable", cause)


def test_a_server_that_has_gone_does_not_leave_us_grading_an_old_clone(tmp_path, tree_at, trouble_at):
    with GitServer(tmp_path) as server:
        tree_at(server.url("ada"))
    assert trouble_at(server.url("ada")) == ("unreachable", "no-connection")


def test_a_server_that_hangs_meets_the_time_limit(server, trouble_at):
    server.hang = True
    assert trouble_at(server.url("ada"), timeout=0.3) == ("unreachable", "time-out")
    assert not server.hanging.is_set() or server.hung_up.wait(PATIENCE)


def test_cancelling_ends_git_in_other_threads(server, tree_at):
    server.hang = True
    with ThreadPoolExecutor(1) as pool:
        fetch = pool.submit(tree_at, server.url("ada"))
        assert server.hanging.wait(PATIENCE)
        cancel_all()
        assert isinstance(fetch.exception(), Cancelled)
    assert server.hung_up.wait(PATIENCE)


def test_git_does_not_outlive_a_killed_run(server, tmp_path):
    server.hang = True
    code = f"""
from pathlib import Path
from grader.repos.address import parse_address
from grader.repos.source import open_source
with open_source(parse_address({server.url("ada")!r}, Path()), Path("clones"), "s01"): pass
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as run:
        reached = server.hanging.wait(PATIENCE)
        run.kill()
    assert reached
    assert server.hung_up.wait(PATIENCE)
