"""A hand-in's `.git` cannot have someone else's repository graded. Ada's is the other one."""

import pytest

from grader.repos.feedback_branch import repository_key
from tests.git_support import git, head, make_repo, write_files

HEAD = {".git/HEAD": "ref: refs/heads/main\n"}
# The hand-in's files, and its links.
POINTERS = {
    "a file": ({".git": "gitdir: ../ada/.git\n"}, {}),
    "a file with a zero byte": ({".git": "gitdir: ../ada/.git\0more"}, {}),
    "a link": ({}, {".git": "ada/.git"}),
    "a link to a bundle": ({}, {".git": "ada.bundle"}),
    "a file that names a link": ({".git": "gitdir: far"}, {"far": "ada/.git"}),
    "commondir": (HEAD | {".git/commondir": "../../ada/.git\n"}, {}),
    "a forged back link": (HEAD | {".git/commondir": "../../ada/.git", ".git/gitdir": "../.git"}, {}),
    "someone else's worktree": ({".git": "gitdir: ../ada/.git/worktrees/second"}, {}),
    "a second .git within": ({".git/.git": "gitdir: ../../ada/.git"}, {}),
    "a second .git beside": ({".git/x": "", ".git.git": "gitdir: ../ada/.git"}, {}),
    "linked contents": (HEAD, {".git/refs": "ada/.git/refs", ".git/objects": "ada/.git/objects"}),
    "a link further down": (HEAD | {".git/refs/x": ""}, {".git/refs/heads": "ada/.git/refs/heads"}),
}


@pytest.mark.parametrize(("files", "links"), POINTERS.values(), ids=POINTERS)
def test_a_pointer_to_another_repository_needs_review(files, links, repo, tmp_path, trouble_at):
    git(repo, "worktree", "add", tmp_path / "second")
    git(repo, "bundle", "create", tmp_path / "ada.bundle", "--all")
    write_files(tmp_path / "eve", {"a.py": "mine"} | files)
    for name, target in links.items():
        (tmp_path / "eve" / name).symlink_to(tmp_path / target)
    assert trouble_at("eve") == ("needs-review", "borrowed")


def test_a_file_in_place_of_a_bundle_is_no_way_round(repo, tmp_path, trouble_at):
    write_files(tmp_path, {"eve.bundle": "gitdir: ada/.git"})
    assert trouble_at("eve.bundle") == ("needs-review", "borrowed")


def test_borrowed_commits_need_review_until_they_are_copied(repo, tmp_path, trouble_at, tree_at):
    git(tmp_path, "clone", "--shared", repo, "eve")
    assert trouble_at("eve") == ("needs-review", "borrowed")
    git(tmp_path / "eve", "repack", "-a")
    (tmp_path / "eve/.git/objects/info/alternates").unlink()
    assert tree_at("eve").files == {"a.py": b"one"}


def test_a_real_worktree_and_a_real_submodule_are_graded(repo, tmp_path, opened):
    git(repo, "worktree", "add", tmp_path / "second")
    course = make_repo(tmp_path / "course", {"README": ""})
    git(course, "-c", "protocol.file.allow=always", "submodule", "add", repo, "work of ada")
    for where in ("second", "second/.git", "course/work of ada"):
        with opened(where) as source:
            assert source.head().id == head(repo)


def test_no_feedback_goes_through_such_a_pointer(repo, tmp_path):
    write_files(tmp_path / "eve", {".git": "gitdir: ../ada/.git"})
    assert [repository_key(name, tmp_path, 60) for name in ("ada", "eve")] == [repo / ".git", None]
