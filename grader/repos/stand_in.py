"""Pushing to a repository on this machine without running anything of its owner's.

git obeys the hooks and the settings of the repository that receives a push. So the push goes to a stand-in,
which has settings of our own, and links to the real objects and refs.
"""

from pathlib import Path

from grader.reasons import reason
from grader.repos.errors import RepositoryError
from grader.repos.git import Git, GitError, make_bare
from grader.repos.remote import short_name

_SHARED = ("objects", "refs", "packed-refs", "reftable", "shallow", "worktrees")
_WRITTEN = ("objects", "objects/pack", "refs", "refs/heads", "reftable")
_SETTINGS = """\
[core]
hooksPath = /dev/null
logAllRefUpdates = false
# Lists nothing, where git would ask the repositories that lend this one objects.
alternateRefsCommand = true
# The owner must be able to read what we add, whatever our umask.
sharedRepository = 0644
[receive]
autoGc = false
denyCurrentBranch = refuse
# One pack, and no new folder that the owner could not write in.
unpackLimit = 1
"""


def make_stand_in(git: Git, storage: Path, branch: str, *, sha256: bool) -> None:
    """It is made in `git.folder`, for a push to `branch`."""
    folder = git.folder
    for name in (*_WRITTEN, branch):
        if (storage / name).is_symlink():
            raise RepositoryError("refused", reason("repo.link-in-storage", path=str(storage / name)))
    folder.mkdir()
    for name in _SHARED:
        if (storage / name).exists():
            (folder / name).symlink_to(storage / name)
    make_bare(folder, sha256=sha256, reftable=(storage / "reftable").is_dir(), settings=_SETTINGS)
    try:
        git.run("symbolic-ref", "--quiet", branch)
    except GitError:
        return
    raise RepositoryError("refused", reason("repo.branch-is-link", name=short_name(branch)))
