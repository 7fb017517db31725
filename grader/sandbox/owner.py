"""Acting as the user who runs the programs.

Without CAP_SYS_PTRACE, which Docker drops, root cannot look into another user's processes. That user can.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from grader.sandbox.syscalls import NUMBERS, SUPPORTED

_UNCHANGED = -1


@contextmanager
def acting_as(owner: tuple[int, int] | None) -> Iterator[None]:
    """For this thread alone: `os.seteuid` would change every thread. Import nothing meanwhile."""
    if owner is None or not SUPPORTED:
        yield
        return
    from grader.sandbox.inside.kernel import syscall  # Linux only

    user, group = os.geteuid(), os.getegid()
    try:
        syscall(NUMBERS["setresgid"], _UNCHANGED, owner[1], _UNCHANGED)
        syscall(NUMBERS["setresuid"], _UNCHANGED, owner[0], _UNCHANGED)
        yield
    finally:
        syscall(NUMBERS["setresuid"], _UNCHANGED, user, _UNCHANGED)
        syscall(NUMBERS["setresgid"], _UNCHANGED, group, _UNCHANGED)
