"""File operations that the gatekeeper makes for a program, where the kernel cannot confine them.

Each is made on a file or folder that we hold open. If it were only approved, the program could swap the
path before the kernel read it.
"""

import errno
import os
import re
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_UTIME_NOW, _UTIME_OMIT = 2**30 - 1, 2**30 - 2
_PATH_MAX = 4096
# The C library keeps semaphores, shared memory and tmpfile()'s files here, whatever TMPDIR says.
_MACHINE_WIDE = re.compile(r"/dev/shm/[^/]+|/tmp/tmpf\w{6}")
_OPEN_FLAGS_KEPT = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND


@dataclass(frozen=True)
class Rules:
    work: Path
    largest_file: int
    moves: bool  # the first Landlock refuses every move or link from one folder to another


class FileCalls:
    def __init__(self, caller: int, rules: Rules) -> None:
        self._caller, self._rules = caller, rules

    def change(self, call: str, arguments: list[int]) -> None:
        """Change a file's mode, times, size or owner. Raises for a file outside the working folder."""
        match call, arguments:
            case "chmod", [name, mode, *_]:
                self._set_mode(self._path(_AT_FDCWD, name), mode)
            case "fchmod", [file, mode, *_]:
                self._set_mode(self._path(file), mode)
            case "fchmodat", [folder, name, mode, *_]:
                self._set_mode(self._path(folder, name), mode)
            case "utimensat", [folder, name, times, flags, *_]:
                self._set_times(self._path(folder, name), times, flags)
            case "truncate", [name, size, *_]:
                self._set_size(self._path(_AT_FDCWD, name), size)
            case "chown", [name, *_]:
                self._keep_owner(self._path(_AT_FDCWD, name))
            case "lchown", [name, *_]:
                self._keep_owner(self._path(_AT_FDCWD, name), _AT_SYMLINK_NOFOLLOW)
            case "fchown", [file, *_]:
                self._keep_owner(self._path(file))
            case "fchownat", [folder, name, _, _, flags, *_]:
                self._keep_owner(self._path(folder, name), flags)
            case _:
                raise PermissionError

    def relink(self, call: str, arguments: list[int]) -> bool:
        """Add, move or remove a name. False leaves the call to the kernel, which does confine it."""
        match call, arguments:
            case ("unlink", [name, *_]) | ("unlinkat", [_, name, 0, *_]):
                if stand_in := self._stand_in(name):
                    os.unlink(stand_in)
                    return True
            case "link" | "rename", [old, new, *_]:
                return self._move_or_link(call, (_AT_FDCWD, old), (_AT_FDCWD, new))
            case "renameat", [old_folder, old, new_folder, new, *_]:
                return self._move_or_link(call, (old_folder, old), (new_folder, new))
            case "renameat2" | "linkat", [old_folder, old, new_folder, new, 0, *_]:  # with no flags
                return self._move_or_link(call, (old_folder, old), (new_folder, new))
        return False

    def open_stand_in(self, name_at: int, flags: int, mode: int) -> int | None:
        """A descriptor, if the path is one that has a stand-in."""
        if not (stand_in := self._stand_in(name_at)):
            return None
        # The program can put a link or a pipe there, and we must neither follow it nor wait for it.
        file = os.open(stand_in, flags & _OPEN_FLAGS_KEPT | os.O_NOFOLLOW | os.O_NONBLOCK, mode & 0o777)
        if not stat.S_ISREG(os.fstat(file).st_mode):
            os.close(file)
            raise PermissionError
        return file

    def _stand_in(self, name_at: int) -> Path | None:
        """The run's own file for one that the whole machine would share. It is counted like any other."""
        with suppress(OSError, OverflowError):
            if _MACHINE_WIDE.fullmatch(name := self._text(name_at)):
                return self._rules.work / name.replace("/", ".")
        return None

    def _move_or_link(self, call: str, old: tuple[int, int], new: tuple[int, int]) -> bool:
        is_link = call.startswith("link")
        if is_link and (first := self._stand_in(old[1])) and (second := self._stand_in(new[1])):
            os.link(first, second, follow_symlinks=False)
            return True
        if not self._rules.moves:
            return False
        old_folder, old_name = os.path.split(self._path(*old).rstrip("/"))
        new_folder, new_name = os.path.split(self._path(*new).rstrip("/"))
        with self._held(old_folder) as source, self._held(new_folder) as target:
            if is_link:
                os.link(f"{source}/{old_name}", f"{target}/{new_name}", follow_symlinks=False)
            else:
                os.rename(f"{source}/{old_name}", f"{target}/{new_name}")
        return True

    def _set_mode(self, path: str, mode: int) -> None:
        with self._held(path) as file:
            os.chmod(file, mode & 0o777)

    def _set_times(self, path: str, times_at: int, flags: int) -> None:
        seconds, nanoseconds = (
            struct.unpack("16xqq", peek(self._caller, times_at, 32)) if times_at else (0, _UTIME_NOW)
        )
        with self._held(path, flags) as file:
            if nanoseconds == _UTIME_NOW:
                os.utime(file)
            elif nanoseconds != _UTIME_OMIT:
                os.utime(file, ns=(seconds * 10**9 + nanoseconds,) * 2)

    def _set_size(self, path: str, size: int) -> None:
        with self._held(path) as file:
            if size > self._rules.largest_file:
                raise OSError(errno.EFBIG, "past the disk limit")
            os.truncate(file, size)

    def _keep_owner(self, path: str, flags: int = 0) -> None:
        """Succeed, and change nothing. `tar x` sets owners only if it is root, and fails if it cannot."""
        with self._held(path, flags):
            pass

    @contextmanager
    def _held(self, path: str, flags: int = 0) -> Iterator[str]:
        """A name for a file in the working folder, which stays that file's whatever the program does."""
        descriptor = os.open(path, os.O_PATH | (os.O_NOFOLLOW if flags & _AT_SYMLINK_NOFOLLOW else 0))
        try:
            held = f"/proc/self/fd/{descriptor}"
            if not os.readlink(held).startswith(f"{self._rules.work}/"):
                raise PermissionError
            yield held
        finally:
            os.close(descriptor)

    def _path(self, folder: int, name_at: int = 0) -> str:
        """What the caller's folder and name mean, as a path that we can follow."""
        process, name = f"/proc/{self._caller}", self._text(name_at) if name_at else ""
        if name.startswith("/proc/self/"):  # as the C library names a file that it holds open
            return process + name.removeprefix("/proc/self")
        if name.startswith("/"):
            return f"{process}/root{name}"
        start = f"{process}/cwd" if signed(folder) == _AT_FDCWD else f"{process}/fd/{signed(folder)}"
        return f"{start}/{name}" if name else start

    def _text(self, address: int) -> str:
        return os.fsdecode(peek(self._caller, address, _PATH_MAX).partition(b"\0")[0])


def peek(process: int, address: int, size: int) -> bytes:
    with open(f"/proc/{process}/mem", "rb", 0) as memory:
        return os.pread(memory.fileno(), size, address)


def signed(argument: int) -> int:
    """A system call's argument as an `int`."""
    return (argument + 2**31) % 2**32 - 2**31
