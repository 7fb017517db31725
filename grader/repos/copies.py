"""A snapshot's own copy of one student's work, which depends on nothing outside its folder."""

import base64
import json
from pathlib import Path

from grader.errors import MachineError
from grader.repos.git import Git, make_bare
from grader.repos.git_source import GitSource
from grader.repos.remote import FETCH, LOCAL_UPLOAD_PACK
from grader.repos.trouble import RepositoryError
from grader.storage import write_atomically
from grader.tree import Tree

_TREE_FILE = "tree.json"


def copy_repository(source: GitSource, folder: Path) -> None:
    """By fetching, which checks every object. Copying files would also copy any damage to the clone."""
    try:
        make_bare(folder, sha256=source.refs.sha256)
    except OSError as error:
        raise MachineError(f"Cannot write {folder}: {error.strerror}.") from error
    clone = source.history.git
    refspecs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", f"+{source.head().id}:refs/default"]
    # Only protocol 2 lets us ask for a commit by its id.
    args = [
        "-c",
        "protocol.version=2",
        *FETCH,
        LOCAL_UPLOAD_PACK,
        "--",
        str(clone.folder.absolute()),
        *refspecs,
    ]
    source.history.repairing(lambda: Git(folder, clone.timeout).run(*args, tether=True))


def copy_tree(tree: Tree, folder: Path) -> None:
    files = {path: base64.b64encode(content).decode() for path, content in tree.files.items()}
    data = vars(tree) | {"files": files, "executable": sorted(tree.executable)}
    write_atomically(folder / _TREE_FILE, json.dumps(data))


def read_tree(folder: Path, digest: str) -> Tree:
    try:
        data = json.loads((folder / _TREE_FILE).read_bytes())
        files = {path: base64.b64decode(content) for path, content in data["files"].items()}
        tree = Tree(files, frozenset(data["executable"]), data["links"], data["left_out"])
        if tree.digest() == digest:
            return tree
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise RepositoryError("snapshot-damaged", f"The snapshot's copy in {folder} is missing or has changed.")
