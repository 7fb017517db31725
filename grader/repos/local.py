"""Telling a repository on this machine from a plain folder, without running git in it."""

import os
from pathlib import Path

from grader.repos.trouble import RepositoryError


def find_repository(path: Path, shown: str) -> Path | None:
    """What git should fetch from, or None if `path` is a plain folder. Never looks in a folder above."""
    try:
        names = set(os.listdir(path))
    except NotADirectoryError:
        if path.is_file():
            return path  # perhaps a bundle
        raise RepositoryError("not-a-repository", f"{shown} is not a folder or a git repository.") from None
    except FileNotFoundError:
        if os.path.isdir(with_suffix := Path(f"{path}.git")):
            return with_suffix
        raise RepositoryError("not-found", f"There is no folder {shown}.") from None
    except OSError as error:
        raise RepositoryError("unreadable", f"Cannot read {shown}: {error.strerror}.") from error
    if ".git" in names:
        return path / ".git"
    return path if {"HEAD", "objects"} <= names and names & {"refs", "packed-refs"} else None


def is_unused(repository: Path) -> bool:
    """Whether nothing was ever stored. git passes over a ref that is broken or that it may not read."""

    def fail(error: OSError) -> None:
        raise error

    try:
        has_refs = any(files for _, _, files in os.walk(repository / "refs", onerror=fail))
        packed = repository / "packed-refs"
        has_packed_refs = packed.is_file() and b" refs/" in packed.read_bytes()
        return not (has_refs or has_packed_refs or any(repository.glob("objects/*/*")))
    except OSError:
        return False
