"""What becomes of each kind of file, in a commit and in a plain folder."""

import os
import subprocess
import sys

import pytest

from grader.repos import folder, trees
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from tests.git_support import Link, commit, git, make_repo, write_files


@pytest.fixture(params=[make_repo, write_files], ids=["git", "folder"])
def submit(request, tmp_path):
    return lambda files: request.param(tmp_path / "work", files)


def test_files_arrive_byte_for_byte(submit, tree_at):
    files = {
        "main": b"",
        "HEAD": b"\0\xff\r\n",
        "α β/-x\n\t.py": b"a",
        "caf\udce9": b"b",
        "big": b"x" * 300_000,
    }
    assert tree_at(submit(files)).files == files


def test_links_are_kept_only_if_they_stay_inside(submit, tree_at, tmp_path):
    (tmp_path / "secret").write_text("answers")
    links = {
        "file": "src/a.py",
        "folder": "src",
        "src/chain": "../folder/./a.py",
        "up": "../secret",
        "absolute": str(tmp_path / "secret"),
        "src/top": "..",
        "sneaky": "src/top/../secret",
        "loop": "loop",
        "dangling": "nothing",
    }
    tree = tree_at(submit({"src/a.py": "a"} | {name: Link(target) for name, target in links.items()}))
    assert tree.files == {"src/a.py": b"a"}
    assert tree.links == {"file": "src/a.py", "folder": "src", "src/chain": "src/a.py", "src/top": ""}
    assert tree.left_out == {
        **dict.fromkeys(["up", "absolute", "sneaky"], "outside-link"),
        **dict.fromkeys(["loop", "dangling"], "unreadable"),
    }


def test_a_huge_file_costs_only_itself(submit, tree_at):
    tree = tree_at(submit({"a.py": "a", "film": bytes(trees.MAX_FILE_BYTES + 1), "link": Link("film")}))
    assert (tree.files, tree.left_out) == ({"a.py": b"a"}, {"film": "too-large", "link": "too-large"})


def test_environments_and_caches_are_skipped_and_not_counted(submit, tree_at, monkeypatch):
    for module in (trees, folder):
        monkeypatch.setattr(module, "MAX_ITEMS", 10)
    work = ["env/maze.py", "hw/a.py", "hw/lib/mine.py", "hw/pyvenv.cfg"]
    clutter = ["hw/lib/python3.12/site-packages/x.py", "__pycache__/a.pyc", "venv/pyvenv.cfg", "venv/bin/pip"]
    clutter += [f"venv/lib/{number}.py" for number in range(20)]
    assert sorted(tree_at(submit(dict.fromkeys(work + clutter, ""))).files) == work


@pytest.mark.parametrize("limit", ["MAX_ITEMS", "MAX_TOTAL_BYTES"])
def test_too_much_in_all_needs_review(submit, trouble_at, monkeypatch, limit):
    monkeypatch.setattr(trees, limit, 2)
    assert trouble_at(submit(dict.fromkeys("abc", "x"))) == ("needs-review", "too-large")


def test_a_commit_and_its_working_tree_read_alike(repo, tree_at):
    (repo / "a.py").chmod(0o755)
    commit(repo, {"b/c": "c", "d": Link("b")})
    assert tree_at(repo) == read_folder(repo)
    assert tree_at(repo).executable == {"a.py"}


def test_attributes_change_nothing(repo, tree_at):
    commit(repo, {"b.py": "$Id$ $Format:%H$\n"})
    commit(repo, {".gitattributes": "a.py export-ignore\nb.py export-subst ident eol=crlf\n"})
    files = tree_at(repo).files
    assert (files["a.py"], files["b.py"]) == (b"one", b"$Id$ $Format:%H$\n")


def forge_tree(repo, *entries):
    body = b"".join(
        f"{mode} {name}\0".encode() + bytes.fromhex(object_id) for mode, name, object_id in entries
    )
    return git(repo, "hash-object", "-w", "-t", "tree", "--literally", "--stdin", feed=body)


def publish(repo, tree):
    git(repo, "update-ref", "HEAD", git(repo, "commit-tree", "-m", "Forged", tree))


def test_submodules_and_unsafe_paths_are_left_out(repo, tree_at, gitconfig):
    gitconfig.write_text("[transfer]\nfsckObjects = true\n")
    blob, inner = git(repo, "rev-parse", "HEAD:a.py", "HEAD^{tree}").split()
    folders = [("40000", name, inner) for name in ("..", ".GIT", "twice")]
    files = [("100644", name, blob) for name in ("a.py", "a.py/under", "n" * 256)]
    publish(repo, forge_tree(repo, *folders, *files, ("120000", "twice", blob), ("160000", "lib", "1" * 40)))
    tree = tree_at(repo)
    assert (tree.files, tree.links) == ({"a.py": b"one"}, {})
    assert tree.left_out == dict.fromkeys(["..", ".GIT", "twice", "n" * 256], "unsafe-path") | {
        "lib": "submodule"
    }


@pytest.mark.parametrize("with_files", [True, False])
def test_a_git_bomb_is_refused(repo, trouble_at, with_files):
    tree = git(repo, "rev-parse", "HEAD^{tree}") if with_files else forge_tree(repo)
    for _ in range(10):
        tree = forge_tree(repo, *[("40000", f"{digit}" * 50, tree) for digit in range(10)])
    publish(repo, tree)
    assert trouble_at(repo) == ("needs-review", "too-large")


def test_a_pipe_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert read_folder(tmp_path).left_out == {"pipe": "unreadable"}


def test_an_absolute_link_within_a_folder_is_kept(tmp_path):
    write_files(tmp_path, {"a.py": "a", "b/link": Link(str(tmp_path / "a.py"))})
    assert read_folder(tmp_path).links == {"b/link": "a.py"}


def test_a_folder_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.py": "a", "closed/b.py": "b"})
    scandir = os.scandir  # permissions would not stop root
    monkeypatch.setattr(os, "scandir", lambda path: scandir(path.replace("closed", "gone")))
    assert read_folder(tmp_path).left_out == {"closed": "unreadable"}


def test_a_missing_folder_is_not_an_empty_one(tmp_path):
    with pytest.raises(RepositoryError) as raised:
        read_folder(tmp_path / "nothing")
    assert raised.value.cause == "not-found"


def test_reading_a_folder_needs_nothing_of_git():
    code = "import sys, grader.repos.folder; print(*sorted(m for m in sys.modules if 'grader.repos.' in m))"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).replace("grader.repos.", "")
    assert modules.split() == ["errors", "folder", "trees"]
