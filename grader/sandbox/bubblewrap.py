"""The bubblewrap command line: new namespaces, and a file system built from nothing."""

import shutil
from pathlib import Path

from grader.sandbox.facts import LauncherError
from grader.sandbox.view import View

# An empty folder would still import, as a namespace package.
_ABSENT = 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n'


def wrapper(view: View, runtime: Path, work: Path) -> list[str]:
    program = shutil.which("bwrap")
    if program is None:
        raise LauncherError("bwrap is not installed")
    stand_in = runtime / "absent"
    stand_in.mkdir()
    (stand_in / "__init__.py").write_text(_ABSENT)

    # As process 1, the launcher cannot be killed from inside, and when it ends so does every process.
    words: list[str | Path] = [program, "--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session"]
    words += ["--cap-drop", "ALL", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for root in (*view.roots, runtime):
        words += ["--ro-bind", root, root]
    for alias, real in view.aliases:
        words += ["--symlink", real, alias]
    for path in view.hidden:
        words += ["--ro-bind", stand_in if path.is_dir() else "/dev/null", path]
    words += ["--bind", work, work, "--chdir", work]
    for mount in ("/proc", "/dev", "/"):
        words += ["--remount-ro", mount]
    return [*map(str, words), "--"]
