"""What goes into the sandbox, and the facts that come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from grader.errors import MachineError
from grader.storage import digest

MEGABYTE = 2**20
KEPT_ERROR_BYTES = 2**16  # of a run's standard error
USUAL_HASH_SEED = 0
RUNTIME_FOLDER = "{runtime}"
CUT_MARK = b"\n[... cut by the grader ...]\n"

Backend = Literal["bubblewrap", "landlock", "none"]
Limit = Literal["cpu-limit", "wall-limit", "memory-limit", "process-limit", "disk-limit", "output-limit"]


class LauncherError(MachineError):
    """The process that starts programs inside the sandbox did not come up, or died."""


@dataclass(frozen=True)
class Limits:
    """For one run, all of its processes together."""

    cpu_seconds: float = 10
    memory_mb: int = 512
    processes: int = 64  # threads count
    disk_mb: int = 64
    output_mb: int = 128
    spare_threads: int = 0  # allowed beyond `processes`, and then with no limit on how many come and go

    @property
    def wall_seconds(self) -> float:
        return 3 * self.cpu_seconds


@dataclass(frozen=True)
class Needs:
    """What a compiler, or the programs of its language, cannot do without."""

    readable: tuple[Path, ...] = ()
    path: tuple[Path, ...] = ()  # folders of commands, ahead of the system's
    environment: tuple[tuple[str, str], ...] = ()
    reserves_addresses: bool = False  # far more than it ever fills
    reads_own_process: bool = False  # /proc/self/maps, environ, cmdline and stat
    stack_mb: int = 0  # where the usual stack is too small; the memory limit or more means no other limit
    # Files to put in a folder that programs can read. In `environment`, RUNTIME_FOLDER stands for its path.
    files: tuple[tuple[str, str], ...] = ()
    fixed_addresses: bool = False  # so that memory which was never set holds the same in every run

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(
            self.readable + other.readable,
            self.path + other.path,
            self.environment + other.environment,
            self.reserves_addresses or other.reserves_addresses,
            self.reads_own_process or other.reads_own_process,
            max(self.stack_mb, other.stack_mb),
            self.files + other.files,
            self.fixed_addresses or other.fixed_addresses,
        )


@dataclass(frozen=True)
class Packages:
    """Packages that programs may import. They are named, so that any machine can install them."""

    wanted: tuple[str, ...] = ()  # requirements, for pip
    lent: tuple[str, ...] = ()  # libraries that the grader itself is installed with, such as pytest
    npm: tuple[tuple[str, str], ...] = ()  # the names and texts of a package.json, and of its lock file


@dataclass(frozen=True)
class Prerequisite:
    """A test framework, or a part of one, that comes from the system's packages."""

    title: str
    files: tuple[str, ...]  # all must exist, and programs may read them; or folders, or names of commands
    packages: tuple[str, ...]  # Debian's and Ubuntu's
    otherwise: str = ""  # for the instructor: how to do without the packages


@dataclass(frozen=True)
class Isolation:
    backend: Backend
    python: Path | None = None  # an interpreter whose packages the program may use
    private: tuple[Path, ...] = ()  # unreadable even if they lie among the system's libraries
    readable: tuple[Path, ...] = ()  # beyond the system's libraries, such as a toolchain
    user: str | None = None  # root can have programs run as someone else
    packages: Packages = Packages()
    needs: Needs = Needs()


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    python: bool = True  # argv[0] is a Python script, rather than a program
    folder: str = ""  # where it starts, from the tree's root
    stdin: bytes = b""
    files: Mapping[str, bytes] = field(default_factory=dict)  # laid in `folder` for this run alone
    hash_seed: int = USUAL_HASH_SEED
    warm: bool = False  # a fork of the waiting interpreter may stand in for a fresh one
    line_by_line: bool = False  # each line of `stdin` arrives when the program waits for it, as at a terminal


@dataclass(frozen=True)
class Request:
    command: Command
    limits: Limits
    wanted: tuple[str, ...] = ()  # files that are kept first
    keep: int = MEGABYTE  # of standard output, and of the files together
    hidden: bool = False  # it must share no sandbox with a run whose output a student sees

    @cached_property
    def digest(self) -> str:
        """Of all that the program can notice."""
        return digest(self.command, self.limits, self.hidden)


@dataclass(frozen=True)
class Run:
    """What a program left behind."""

    exit_code: int = 0  # minus the signal's number, if one ended it
    stdout: bytes = b""
    stderr: bytes = b""
    files: Mapping[str, bytes] = field(default_factory=dict)  # new or changed, from the starting folder
    limit: Limit | None = None
    executable: frozenset[str] = frozenset()  # among `files`
    not_files: tuple[str, ...] = ()  # new links, pipes and folders, which are never opened
    seconds: float = 0  # on a CPU or asleep; waiting for a CPU is left out
    source: bytes = field(default=b"", repr=False)  # the program's own file, which tells its prompts
    links: tuple[tuple[str, str], ...] = ()  # the links among `not_files`, and their ends in the tree, if any

    @property
    def finished(self) -> bool:
        return self.exit_code == 0 and self.limit is None

    @property
    def text(self) -> str:
        """Standard output as text."""
        return self.stdout.decode(errors="replace")

    @property
    def tail(self) -> bytes:
        """Standard output, or its last whole lines if it was too long to keep."""
        _, cut, tail = self.stdout.rpartition(CUT_MARK)
        return tail.partition(b"\n")[2] if cut else tail
