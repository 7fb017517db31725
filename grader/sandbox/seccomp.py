"""The two seccomp filters: calls that are refused, and calls that wait for the gatekeeper.

They are assembled here, not by libseccomp, so that the sandbox needs nothing installed.
"""

import errno
import fcntl
import os
import signal
import socket
import struct
import termios
from collections.abc import Collection, Mapping
from functools import cache

from grader.sandbox.syscalls import ARCHITECTURE, NUMBERS

Code = list[bytes]

SPAWNING = ("clone", "fork", "vfork")
SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
CHANGING_FILES = (
    *("chmod", "fchmod", "fchmodat", "utimensat", "truncate"),
    *("chown", "fchown", "lchown", "fchownat"),
)
READING = (os.O_RDONLY, os.O_RDONLY | os.O_CLOEXEC)  # the flags with which runtimes open /proc/self/...
OPENING = {"open": 0, "openat": 1}  # which argument is the path; the flags follow it

_LINKING = ("link", "linkat", "unlink", "unlinkat")
_MOVING = ("rename", "renameat", "renameat2")
_NETWORK = ("socket", "connect", "bind", "sendmsg", "sendmmsg")
_OTHER_PROCESSES = (
    *("ptrace", "process_vm_readv", "process_vm_writev", "kcmp", "migrate_pages", "move_pages"),
    *("setpriority", "ioprio_set"),
)
_SHARED_KERNEL_STATE = (
    *("shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl"),
    *("msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink", "add_key", "request_key", "keyctl"),
    *("unshare", "setns", "mount", "umount2", "pivot_root", "chroot"),
    *("bpf", "perf_event_open", "userfaultfd", "syslog"),
)
_FILES_BEHIND_LANDLOCK = (
    *("utime", "utimes", "futimesat"),
    *("inotify_add_watch", "fanotify_init", "name_to_handle_at", "open_by_handle_at"),
)
# Libraries carry on without these when told "not supported". The last two would slip past the disk limit.
_UNSUPPORTED = (
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    *("getxattr", "lgetxattr", "listxattr", "llistxattr", "fallocate", "memfd_create"),
)
_ONLY_ON_ITSELF = ("prlimit64", "sched_setaffinity", "sched_setparam", "sched_setscheduler", "sched_setattr")
_HARMLESS_IOCTLS = (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_F_SETOWN_EX, _PR_SET_DUMPABLE = 15, 4
_SIGNALLING_FCNTLS = (fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETLEASE)
_NAMESPACE_FLAGS = 0x7E020000
# From here on (Linux 5.1) come io_uring, pidfds, clone3, openat2, the x32 calls and whatever is added next.
# C libraries fall back on the older calls when told that these do not exist.
_FIRST_NEW_CALL = 424
# Its fallback reads /proc, which Landlock hides, and Python 3.13 starts no child without one of the two.
_CLOSE_RANGE, _CLOSE_RANGE_UNSHARE = 436, 2

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16


def _op(code: int, value: int, if_so: int = 0, if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_so, if_not, value)


_ALLOW = [_op(_RETURN, 0x7FFF0000)]
_ASK = [_op(_RETURN, 0x7FC00000)]


def _fail(error: int) -> Code:
    return [_op(_RETURN, 0x00050000 | error)]


def _when(argument: int, values: Collection[int], then: Code, otherwise: Code, mask: int = 2**32 - 1) -> Code:
    """Branch on the low 32 bits of an argument, which is all that the kernel reads of an `int`."""
    tests = [_op(_IF_EQUAL, value, len(values) - 1 - i + len(otherwise)) for i, value in enumerate(values)]
    return [_op(_LOAD, _ARGUMENTS_AT + 8 * argument), _op(_AND, mask), *tests, *otherwise, *then]


def _assemble(rules: Mapping[str, Code]) -> bytes:
    missing = _fail(errno.ENOSYS)
    code = [_op(_LOAD, _ARCHITECTURE_AT), _op(_IF_EQUAL, ARCHITECTURE, if_so=1), *missing]
    closing = _when(2, [0], _ALLOW, missing, mask=_CLOSE_RANGE_UNSHARE)
    code += [_op(_LOAD, _NUMBER_AT), _op(_IF_EQUAL, _CLOSE_RANGE, if_not=len(closing)), *closing]
    code += [_op(_IF_AT_LEAST, _FIRST_NEW_CALL, if_not=1), *missing]
    for name, rule in rules.items():
        if name in NUMBERS:
            code += [_op(_IF_EQUAL, NUMBERS[name], if_not=len(rule)), *rule]
    return b"".join(code + _ALLOW)


@cache
def refusals() -> bytes:
    refuse = _fail(errno.EPERM)
    rules = dict.fromkeys(_NETWORK + _OTHER_PROCESSES + _SHARED_KERNEL_STATE + _FILES_BEHIND_LANDLOCK, refuse)
    rules |= dict.fromkeys(_UNSUPPORTED, _fail(errno.EOPNOTSUPP))
    rules |= dict.fromkeys(_ONLY_ON_ITSELF, _when(0, [0], _ALLOW, refuse))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        truncating = [os.O_RDONLY | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC]
        rules[name] = _when(flags, truncating, refuse, _ALLOW, mask=os.O_ACCMODE | os.O_TRUNC)
    rules["clone"] = _when(0, [0], _ALLOW, refuse, mask=_NAMESPACE_FLAGS)
    # A datagram pair could write to other sockets. These two kinds reach only their other end.
    rules["socketpair"] = _when(1, [socket.SOCK_STREAM, socket.SOCK_SEQPACKET], _ALLOW, refuse, mask=0xF)
    rules["ioctl"] = _when(1, _HARMLESS_IOCTLS, _ALLOW, _fail(errno.ENOTTY))
    rules["fcntl"] = _when(1, _SIGNALLING_FCNTLS, refuse, _ALLOW)
    # A process that is not dumpable hides its open files from the meter.
    rules["prctl"] = _when(0, [_PR_SET_DUMPABLE], _when(1, [1], _ALLOW, refuse), _ALLOW)
    return _assemble(rules)


@cache
def questions(*, signals: bool, opening: bool, moves: bool) -> bytes:
    rules = dict.fromkeys(SPAWNING + CHANGING_FILES + _LINKING, _ASK)
    rules |= dict.fromkeys((SIGNALLING if signals else ()) + (_MOVING if moves else ()), _ASK)
    rules["rt_sigaction"] = _when(0, [signal.SIGCHLD], _when(1, [0], _ALLOW, _ASK), _ALLOW)
    # Most opens are spared the wait: we ask only for the flags of sem_open, shm_open and tmpfile.
    private = [os.O_EXCL, os.O_NOFOLLOW, os.O_EXCL | os.O_NOFOLLOW]
    telling = os.O_EXCL | os.O_NOFOLLOW | os.O_DIRECTORY | os.O_PATH
    for name, path in OPENING.items():
        rules[name] = _when(path + 1, private, _ASK, _ALLOW, mask=telling)
        if opening:  # and for plain reading
            rules[name] = _when(path + 1, READING, _ASK, rules[name])
    return _assemble(rules)
