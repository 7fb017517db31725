"""Ordinary things that the sandbox cannot allow. A program that stops at one gets no mark, not a 0."""

import os
import re
from dataclasses import replace

from grader.model.checks import Failure
from grader.model.run import Limits, Run
from grader.model.tree import Tree
from grader.reasons import Words

# The two back ends refuse a path in different words.
_REFUSED = r"(?:Permission denied|Read-only file system|No such (?:file or directory|device or address))"
_SHARED_FOLDER = r"(?<![\w./-])/(?:var/tmp|tmp|dev/shm)\b(?!\S{0,200}/grader-sandbox-)"
_SYSTEM_FILE = r"(?<![\w./-])/(?:etc/|proc/|sys/|dev/tty\b)"
_ONE_FOR_EACH_CORE = re.compile(rb"Pool(?:Executor)?\(\)|cpu_count\(|hardware_concurrency\(")
_BESIDES_WORKERS = 5  # the program, a pool's three threads and the resource tracker


def _naming(path: str) -> str:
    """Python puts the path after the error, and C's tools put it before."""
    return rf"{_REFUSED}: '{path}|{path}.{{0,200}}{_REFUSED}"


# What the program tried, how that shows on standard error, and what it can do instead.
_REFUSALS = (
    (
        "open a local socket for multiprocessing",
        r'multiprocessing/(?:connection|forkserver|reduction)\.py", .*\n(?: .*\n){0,8}PermissionError'
        r"|ValueError: (?:forkserver start method not|SCM_RIGHTS appears not to be) available",
        "Pool, Process, Queue, Pipe, Lock and Value all work. Manager and forkserver do not.",
    ),
    (
        "look up its user's account",
        r"getpwuid\(\): uid not found|cannot find name for user"
        r"|\bgetlogin\(\).*\n(?: .*\n)?\w+Error: \[Errno",
        "getpass.getuser() works, and so does the variable USER.",
    ),
    (
        "use a temporary folder that the whole machine shares",
        _naming(_SHARED_FOLDER),
        "Use the folder that TMPDIR names, as Python's tempfile does.",
    ),
    (
        "use the terminal, or read about the machine",
        _naming(_SYSTEM_FILE) + r"|(?:OSError|termios\.error): .{0,12}Inappropriate ioctl"
        r"|NullPointerException: Cannot invoke .java\.io\.Console\.",
        "A graded program has only its standard input and output, and its own files.",
    ),
    (
        "use a locale that is not installed",
        r"locale\.Error: unsupported locale setting|locale::facet::_S_create_c_locale name not valid",
        "The locale C.UTF-8 is always there.",
    ),
    (
        "start another thread",
        r"RuntimeError: can't start new thread",
        "Use fewer threads, or smaller stacks for them.",
    ),
    (
        "change its own priority or limits",
        r"ValueError: not allowed to raise maximum limit"
        r"|os\.(?:nice|setpriority)\(.*\n(?: .*\n)?PermissionError",
        "The limits are the same for everyone. For deep recursion, start a thread with a larger stack.",
    ),
)


def refusal(tree: Tree, run: Run, limits: Limits, who: Words, crash: Failure) -> Failure | None:
    """In place of `crash`, if the sandbox caused it. A program can fake this, and gains only a look."""
    if run.limit == "process-limit" and _pool_cannot_fit(tree, limits):
        deed = f"start a worker for each of this machine's cores, past the limit of {limits.processes}"
        return _for_a_person(crash, who, deed, "Give the pool a size, as in Pool(4).")
    errors = "" if run.limit else run.stderr.decode(errors="replace")
    for deed, sign, hint in _REFUSALS:
        if re.search(sign, errors):
            return _for_a_person(crash, who, deed, hint)
    return None


def _pool_cannot_fit(tree: Tree, limits: Limits) -> bool:
    too_many = (os.cpu_count() or 1) + _BESIDES_WORKERS > limits.processes
    return too_many and any(map(_ONE_FOR_EACH_CORE.search, tree.files.values()))


def _for_a_person(crash: Failure, who: Words, deed: str, hint: str) -> Failure:
    return replace(
        crash,
        message=f"{who} tried to {deed}. The sandbox does not allow that, so a person will judge it.",
        hint=hint,
        cause="sandbox-refused",
        variety=deed,
        needs_review=True,
        review=f"The sandbox did not let the program {deed}. Read it, and give the mark yourself.",
    )
