"""Local repositories as they come, and our clones as an earlier run may have left them."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.errors import MachineError
from grader.repos import process, remote
from grader.repos.process import Cancelled, cancel_all
from tests.git_support import commit, git, head, make_repo, write_files


def test_an_empty_repository_is_no_submission_until_it_has_a_commit(tmp_path, trouble_at, tree_at):
    repo = make_repo(tmp_path / "new")
    assert trouble_at(repo) == ("no-submission", "empty")
    commit(repo, {"a.py": "a"})
    assert tree_at(repo).files == {"a.py": b"a"}


def test_a_repository_that_has_lost_its_commits_is_not_a_zero(repo, tree_at, trouble_at):
    tree_at(repo)
    shutil.rmtree(repo)
    assert trouble_at(repo) == ("unreachable", "not-found")
    assert trouble_at(make_repo(repo)) == ("needs-review", "emptied")


@pytest.mark.parametrize("lost", ["HEAD", "refs/heads/main", "objects/*/*"])
def test_a_damaged_repository_is_not_a_zero(repo, trouble_at, lost):
    for path in (repo / ".git").glob(lost):
        path.unlink()
    assert trouble_at(repo) == ("needs-review", "damaged")


def test_a_file_is_a_repository_only_if_it_is_a_bundle(repo, tmp_path, tree_at, trouble_at):
    git(repo, "bundle", "create", tmp_path / "work.bundle", "--all")
    assert tree_at("work.bundle").files == {"a.py": b"one"}
    assert trouble_at(repo / "a.py") == ("unreachable", "not-a-repository")


def test_bare_repositories_and_worktrees_work(repo, tmp_path, tree_at):
    git(tmp_path, "clone", "--bare", repo, "bare.git")
    git(repo, "worktree", "add", tmp_path / "second")
    for where in ("bare.git", "bare", "second", repo.as_uri()):
        assert tree_at(where).files == {"a.py": b"one"}


def test_rewritten_history_is_followed_and_reported_again_after_a_killed_run(repo, opened, tree_at):
    tree_at(repo)
    old = commit(repo, {"a.py": "two"})
    with opened(repo) as source:
        assert source.notices == ()
    new = commit(repo, {"a.py": "three"}, amend=True)
    for _ in range(2):
        with opened(repo) as source:
            assert source.head().id == new
            assert tuple(map(str, source.notices)) == (
                f"The history was rewritten: commit {old[:7]}, fetched earlier, is no longer in it.",
            )


def test_notices_that_were_stored_as_sentences_are_kept(repo, clone, opened, tree_at):
    tree_at(repo)
    record = clone / "fetched.json"
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"notices": ["It was rewritten."]}))
    with opened(repo) as source:
        assert source.notices == ("It was rewritten.",)


def test_a_renamed_default_branch_is_followed(repo, opened, tree_at):
    tree_at(repo)
    git(repo, "branch", "-m", "main/new")
    with opened(repo) as source:
        assert source.head().id == head(repo)
        assert tuple(map(str, source.notices)) == ("The default branch is now main/new; it was main.",)


def test_a_changed_address_leaves_nothing_of_the_old_one(repo, tmp_path, opened, tree_at):
    tree_at("ada")
    with opened(make_repo(tmp_path / "other", {"b.py": "b"})) as source:
        assert source.tree(source.head()).files == {"b.py": b"b"}
        assert tuple(map(str, source.notices)) == ("The address has changed: it was ada.",)
        assert source.history.beginning_with(head(repo)) == []


def remove(pattern):
    return lambda clone: [path.unlink() for path in clone.glob(pattern)]


@pytest.mark.parametrize("pushed", [False, True])
@pytest.mark.parametrize(
    "harm",
    [
        remove("fetched.json"),
        remove("HEAD"),
        remove("objects/pack/*"),
        lambda clone: write_files(clone, {"config": "[[[", "fetched.json": "{"}),
        lambda clone: write_files(clone, {"config": "[[["}),
        lambda clone: write_files(clone, {"refs/heads/main": ""}),
        lambda clone: write_files(clone, {"refs/heads/main.lock": "", "packed-refs.lock": ""}),
        lambda clone: write_files(clone, dict.fromkeys(clone.glob("objects/pack/*.pack"), "PACK")),
    ],
    ids=[
        "unfinished",
        "no-head",
        "no-objects",
        "garbage",
        "bad-config",
        "empty-ref",
        "stale-locks",
        "cut-pack",
    ],
)
def test_a_broken_clone_mends_itself(repo, clone, tree_at, harm, pushed):
    tree_at(repo)
    harm(clone)
    if pushed:
        commit(repo, {"b.py": "b"})
    assert tree_at(repo).files == {"a.py": b"one"} | ({"b.py": b"b"} if pushed else {})


def test_a_folder_in_the_way_is_left_alone(repo, clone, tree_at):
    write_files(clone, {"notes.txt": "mine"})
    assert tree_at(repo).files == {"a.py": b"one"}
    assert os.listdir(clone) == ["notes.txt"]


def test_runs_that_share_a_clone_take_turns(repo, tmp_path, tree_at):
    other = make_repo(tmp_path / "other", {"a.py": "other"})
    with ThreadPoolExecutor(4) as pool:
        assert [tree.files["a.py"] for tree in pool.map(tree_at, [repo, other] * 2)] == [b"one", b"other"] * 2


def test_waiting_for_a_clone_can_be_cancelled(repo, opened, tree_at):
    with opened(repo), ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(tree_at, repo)
        cancel_all()
        assert isinstance(waiting.exception(), Cancelled)


def test_an_unchanged_repository_costs_two_commands(repo, opened, tree_at, monkeypatch):
    tree_at(repo)
    started, run = [], process.run
    monkeypatch.setattr(
        process, "run", lambda *args, **options: started.append(args) or run(*args, **options)
    )
    with opened(repo) as source:
        source.head()
    assert len(started) == 2


def test_a_download_past_the_limit_is_stopped(repo, trouble_at, monkeypatch):
    monkeypatch.setattr(remote, "MAX_DOWNLOAD_BYTES", 10)
    assert trouble_at(repo) == ("needs-review", "too-large")


@pytest.mark.parametrize("partial", [False, True])
def test_nothing_of_the_students_runs(repo, tmp_path, tree_at, trouble_at, monkeypatch, partial):
    trap = write_files(tmp_path / "hooks", {"trap": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}) / "trap"
    trap.chmod(0o755)
    shutil.copy(trap, trap.with_name("reference-transaction"))
    blob = git(repo, "rev-parse", "HEAD:a.py")
    commands = (
        "core.fsmonitor",
        "core.alternateRefsCommand",
        "uploadpack.packObjectsHook",
        "remote.x.uploadpack",
    )
    settings = {"core.hooksPath": trap.parent, "remote.x.url": repo, "remote.x.promisor": "true"}
    for name, value in (dict.fromkeys(commands, trap) | settings).items():
        git(repo, "config", name, value)
    monkeypatch.chdir(repo)
    if partial:
        (repo / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
        assert trouble_at(repo) == ("needs-review", "damaged")
    else:
        assert tree_at(repo).files == {"a.py": b"one"}
    assert not (tmp_path / "ran").exists()


def test_a_repository_of_another_user_is_read(repo, tree_at):
    if os.getuid() == 0:
        subprocess.run(["chown", "-R", "12345", repo], check=True)
    assert tree_at(repo).files == {"a.py": b"one"}


def test_gits_variables_in_our_environment_are_ignored(repo, tmp_path, tree_at, monkeypatch):
    for name in ("GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_COMMON_DIR", "GIT_TRACE"):
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    assert tree_at(repo).files == {"a.py": b"one"}
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("said", "message"),
    [(None, "git is not installed"), ("fatal: write error: No space left on device", "No space left")],
)
def test_our_own_faults_are_not_the_students(repo, tmp_path, tree_at, monkeypatch, said, message):
    programs = write_files(tmp_path / "bin", {"git": f"#!/bin/sh\necho '{said}' >&2; exit 128\n"})
    (programs / "git").chmod(0o755 if said else 0o644)
    monkeypatch.setenv("PATH", str(programs))
    with pytest.raises(MachineError, match=message):
        tree_at(repo)


def test_the_instructors_broken_settings_are_not_the_students_fault(repo, tree_at, trouble_at, gitconfig):
    write_files(repo, {".git/config": "[[["})
    assert trouble_at(repo) == ("needs-review", "damaged")
    gitconfig.write_text("[[[")
    with pytest.raises(MachineError, match="cannot read its settings"):
        tree_at(repo)


def test_an_empty_reftable_repository_is_unused(tmp_path):
    """Laid out as by `git init --ref-format=reftable`, which needs git 2.45."""
    layout = {"refs/heads": "this repository uses the reftable format\n", "reftable/tables.list": ""}
    assert remote._is_unused(write_files(tmp_path, layout))
    assert not remote._is_unused(write_files(tmp_path, {"objects/ab/cdef": ""}))


def test_a_feedback_branch_changes_neither_what_is_graded_nor_the_notices(tmp_path, opened):
    repo = make_repo(tmp_path / "bob", {"a.py": "one"}, branch="work")
    with opened(repo):
        tip = commit(repo, {"a.py": "two"}, amend=True)
    git(repo, "symbolic-ref", "HEAD", "refs/heads/master")
    with opened(repo) as source:
        notices = source.notices
    git(repo, "branch", "feedback", "work")
    with opened(repo) as source:
        assert (source.head().id, source.notices) == (tip, notices)
    assert "rewritten" in str(notices[0])
