"""Ordinary things that the sandbox cannot allow. A program that stops at one gets no mark, not a 0."""

import os
import re
from dataclasses import replace

from grader.model.checks import Failure
from grader.model.run import Limits, Run
from grader.model.tree import Tree
from grader.reasons import Reason, Words, reason

# The two back ends refuse a path in different words.
_REFUSED = r"(?:Permission denied|Read-only file system|No such (?:file or directory|device or address))"
_SHARED_FOLDER = r"(?<![\w./-])/(?:var/tmp|tmp|dev/shm)\b(?!\S{0,200}/grader-sandbox-)"
_SYSTEM_FILE = r"(?<![\w./-])/(?:etc/|proc/|sys/|dev/tty\b)"
_ONE_FOR_EACH_CORE = re.compile(rb"Pool(?:Executor)?\(\)|cpu_count\(|hardware_concurrency\(")
_BESIDES_WORKERS = 5  # the program, a pool's three threads and the resource tracker


def _naming(path: str) -> str:
    """Python puts the path after the error, and C's tools put it before."""
    return rf"{_REFUSED}: '{path}|{path}.{{0,200}}{_REFUSED}"


# What the program tried, and how that shows on standard error.
_REFUSALS = (
    (
        reason("sandbox.local-socket"),
        r'multiprocessing/(?:connection|forkserver|reduction)\.py", .*\n(?: .*\n){0,8}PermissionError'
        r"|ValueError: (?:forkserver start method not|SCM_RIGHTS appears not to be) available",
    ),
    (
        reason("sandbox.user-account"),
        r"getpwuid\(\): uid not found|cannot find name for user"
        r"|\bgetlogin\(\).*\n(?: .*\n)?\w+Error: \[Errno",
    ),
    (
        reason("sandbox.shared-folder"),
        _naming(_SHARED_FOLDER),
    ),
    (
        reason("sandbox.terminal"),
        _naming(_SYSTEM_FILE) + r"|(?:OSError|termios\.error): .{0,12}Inappropriate ioctl"
        r"|NullPointerException: Cannot invoke .java\.io\.Console\.",
    ),
    (
        reason("sandbox.locale"),
        r"locale\.Error: unsupported locale setting|locale::facet::_S_create_c_locale name not valid",
    ),
    (
        reason("sandbox.thread"),
        r"RuntimeError: can't start new thread",
    ),
    (
        reason("sandbox.priority"),
        r"ValueError: not allowed to raise maximum limit"
        r"|os\.(?:nice|setpriority)\(.*\n(?: .*\n)?PermissionError",
    ),
)


def refusal(tree: Tree, run: Run, limits: Limits, who: Words, crash: Failure) -> Failure | None:
    """What replaces `crash` if the sandbox caused it. Faking this gains nothing but a person's review."""
    if run.limit == "process-limit" and _pool_cannot_fit(tree, limits):
        return _for_a_person(crash, who, reason("sandbox.large-pool", processes=limits.processes))
    errors = "" if run.limit else run.stderr.decode(errors="replace")
    for deed, sign in _REFUSALS:
        if re.search(sign, errors):
            return _for_a_person(crash, who, deed)
    return None


def _pool_cannot_fit(tree: Tree, limits: Limits) -> bool:
    too_many = (os.cpu_count() or 1) + _BESIDES_WORKERS > limits.processes
    return too_many and any(map(_ONE_FOR_EACH_CORE.search, tree.files.values()))


def _for_a_person(crash: Failure, who: Words, deed: Reason) -> Failure:
    return replace(
        crash,
        message=reason("sandbox.refused", who=who, deed=deed),
        hint="",
        cause="sandbox-refused",
        variety=deed.code,
        needs_review=True,
        review=reason("sandbox.review", deed=deed),
    )
