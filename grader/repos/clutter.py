"""Recognising virtual environments, caches and other folders that are not the student's work."""

import re
from collections.abc import Set

_TOOL_FOLDERS = {
    ".hypothesis", ".idea", ".ipynb_checkpoints", ".mypy_cache", ".nox", ".pytest_cache", ".ruff_cache",
    ".tox", ".venv", "__MACOSX", "__pycache__", "node_modules",
}  # fmt: skip
_INSTALLED_PACKAGES = re.compile(r"(?:^|/)(?:lib(?:64)?/(?:python|pypy)\d\.\d+t?|Lib/site-packages)$")
_ENVIRONMENT_PARTS = {
    ".DS_Store", ".gitignore", ".lock", "CACHEDIR.TAG", "Include", "Lib", "Scripts", "bin", "etc", "include",
    "lib", "lib64", "man", "pyvenv.cfg", "share",
}  # fmt: skip


def is_clutter(folder: str, names: Set[str]) -> bool:
    """Whether to skip a folder that holds `names`. An environment that also holds real work is kept."""
    return (
        folder.rpartition("/")[2] in _TOOL_FOLDERS
        or _INSTALLED_PACKAGES.search(folder) is not None
        or ("conda-meta" in names and not any(name.endswith(".py") for name in names))
        or ("pyvenv.cfg" in names and names <= _ENVIRONMENT_PARTS)
    )
