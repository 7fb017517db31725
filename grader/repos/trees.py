"""Building a `Tree` from a folder's or a commit's listing, with the same limits and omissions for both."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Literal, NamedTuple

from grader.model.tree import Omission, Tree
from grader.reasons import reason
from grader.repos.errors import RepositoryError

MIB = 1024 * 1024
MAX_FILE_BYTES = 10 * MIB
MAX_TOTAL_BYTES = 200 * MIB
MAX_ITEMS = 20_000
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1000
MAX_DEPTH = 64

Kind = Literal["file", "executable", "link", "folder", "submodule", "unreadable"]

_MAX_HOPS = 40  # as in Linux

# Clutter: virtual environments, caches and other folders that are not the student's work.
_TOOL_FOLDERS = {
    ".hypothesis", ".idea", ".ipynb_checkpoints", ".mypy_cache", ".nox", ".pytest_cache", ".ruff_cache",
    ".tox", ".venv", "__MACOSX", "__pycache__", "node_modules",
    ".grader-tests",  # where the tests' driver goes, which must import nothing of a student's
}  # fmt: skip
_INSTALLED_PACKAGES = re.compile(r"(?:^|/)(?:lib(?:64)?/(?:python|pypy)\d\.\d+t?|Lib/site-packages)$")
_ENVIRONMENT_PARTS = {
    ".DS_Store", ".gitignore", ".lock", "CACHEDIR.TAG", "Include", "Lib", "Scripts", "bin", "etc", "include",
    "lib", "lib64", "man", "pyvenv.cfg", "share",
}  # fmt: skip


class Item(NamedTuple):
    path: str
    kind: Kind
    size: int = 0
    key: str = ""  # where the reader finds the content


# The bytes of each file and the target of each link, in order; None for one that cannot be read.
Reader = Callable[[Sequence[Item]], Iterable[bytes | None]]


def assemble(items: Iterable[Item], read: Reader) -> Tree:
    wanted: list[Item] = []
    left_out: dict[str, Omission] = {}
    for item, omission in select(items):
        if omission:
            left_out[item.path] = omission
        elif item.kind != "folder":
            wanted.append(item)
    if (total := sum(item.size for item in wanted)) > MAX_TOTAL_BYTES:
        raise RepositoryError(
            "too-large",
            reason("repo.files-too-large", size=total / MIB, limit=MAX_TOTAL_BYTES // MIB),
        )

    files: dict[str, bytes] = {}
    targets: dict[str, str] = {}
    for item, content in zip(wanted, read(wanted), strict=True):
        if content is None:
            left_out[item.path] = "unreadable"
        elif item.kind == "link":
            targets[item.path] = content.decode(errors="surrogateescape")
        else:
            files[item.path] = content
    executable = frozenset(item.path for item in wanted if item.kind == "executable" and item.path in files)
    links, broken = _sort_links(targets, files, left_out)
    return Tree(files, executable, links, left_out | broken)


def select(items: Iterable[Item]) -> Iterator[tuple[Item, Omission | None]]:
    """Each item that is not clutter, with any reason to leave it out. Enters only folders that are kept."""
    contents: defaultdict[str, dict[str, Item | None]] = defaultdict(dict)
    for item in items:
        folder, _, name = item.path.rpartition("/")
        # A forged commit can hold one name twice, say as a link and as a folder.
        contents[folder][name] = None if name in contents[folder] else item

    folders = [""]
    count = 0
    while folders:
        folder = folders.pop()
        for name, found in sorted(contents[folder].items()):
            path = f"{folder}/{name}" if folder else name
            if found and found.kind == "folder" and is_clutter(path, contents[path].keys()):
                continue
            if (count := count + 1) > MAX_ITEMS:
                raise too_many_files()
            if found is None or not is_safe(found.path):
                yield Item(path, "unreadable"), "unsafe-path"
                continue
            yield found, _omission(found)
            if found.kind == "folder":
                folders.append(path)


def is_clutter(folder: str, names: Set[str]) -> bool:
    """Whether to skip a folder that holds `names`. An environment that also holds real work is kept."""
    return (
        folder.rpartition("/")[2] in _TOOL_FOLDERS
        or _INSTALLED_PACKAGES.search(folder) is not None
        or ("conda-meta" in names and not any(name.endswith(".py") for name in names))
        or ("pyvenv.cfg" in names and names <= _ENVIRONMENT_PARTS)
    )


def too_many_files() -> RepositoryError:
    return RepositoryError("too-large", reason("repo.too-many-files", limit=MAX_ITEMS))


def is_safe(path: str) -> bool:
    encoded = path.encode(errors="surrogateescape")
    parts = encoded.lower().split(b"/")
    return (
        len(encoded) <= MAX_PATH_BYTES
        and len(parts) <= MAX_DEPTH
        and all(part not in (b"", b".", b"..", b".git") and len(part) <= MAX_NAME_BYTES for part in parts)
    )


def _omission(item: Item) -> Omission | None:
    if item.kind == "submodule" or item.kind == "unreadable":
        return item.kind
    if item.kind == "link" and item.size > MAX_PATH_BYTES:
        return "unsafe-path"
    return "too-large" if item.size > MAX_FILE_BYTES else None


def _sort_links(
    targets: Mapping[str, str], files: Mapping[str, bytes], left_out: Mapping[str, Omission]
) -> tuple[dict[str, str], dict[str, Omission]]:
    """The links that lead to something in the tree, and why each of the others does not."""
    if not targets:
        return {}, {}
    present = {""}
    for path in files:
        while path not in present:
            present.add(path)
            path = path.rpartition("/")[0]
    links: dict[str, str] = {}
    broken: dict[str, Omission] = {}
    for link in targets:
        end = _follow_link(link, targets)
        if end is None:
            broken[link] = "outside-link"
        elif end in present:
            links[link] = end
        else:
            broken[link] = left_out.get(end, "unreadable")
    return links, broken


def _follow_link(link: str, targets: Mapping[str, str]) -> str | None:
    """Where `link` leads, without touching the disk. None if it leaves the tree; `link` if it loops."""
    walked: list[str] = []
    ahead = link.split("/")[::-1]
    hops = 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            if not walked:
                return None
            walked.pop()
        elif part not in ("", "."):
            walked.append(part)
            if (target := targets.get("/".join(walked))) is None:
                continue
            if target.startswith("/"):
                return None
            if (hops := hops + 1) > _MAX_HOPS:
                return link
            walked.pop()
            ahead += target.split("/")[::-1]
    return "/".join(walked)
