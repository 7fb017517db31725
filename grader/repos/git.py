"""Running git so that it never prompts, runs no hook and sees only the repository that we name."""

import os
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grader.errors import MachineError
from grader.repos import process
from grader.repos.address import redact
from grader.repos.trees import MIB
from grader.text import one_line

MAX_LISTING_BYTES = 32 * MIB
NO_REPOSITORY = Path(os.devnull)

# Kept, as the instructor may need them to reach a server. Others could redirect git, or log credentials.
_HONOURED = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_HTTP_", "GIT_PROXY_", "GIT_SSH", "GIT_SSL_")
_ENVIRONMENT = {
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",  # when empty, it also switches off core.askPass and SSH_ASKPASS
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "SSH_ASKPASS": "false",  # for OpenSSH before 8.4
    "SSH_ASKPASS_REQUIRE": "never",
}
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "fetch.fsckObjects=false",  # one odd path in an old commit must not cost a mark
    "fetch.unpackLimit=1",  # keep a download as one pack, which is quicker and can be measured
    "fetch.writeCommitGraph=false",
    "pack.threads=1",  # the students are already fetched side by side
    "protocol.ext.allow=never",
)
_OUR_FAULT = re.compile(
    r"^(?:fatal|error): (?:.*(?:No space left on device|Disk quota exceeded|Out of diskspace|File too large"
    r"|Read-only file system|Too many open files)$"
    r"|(?:cannot fork|unable to fork|cannot run ssh|unknown option).*)",
    re.MULTILINE,
)


class GitError(Exception):
    """git failed. `str()` of it is all that git said."""

    @property
    def summary(self) -> str:
        lines = [line for line in str(self).splitlines() if line.strip()]
        reasons = [line for line in lines if not line.lower().startswith(("warning:", "hint:"))]
        return one_line(redact(reasons[0]).removeprefix("fatal: ").strip(" .")) if reasons else "no reason"


class Output(NamedTuple):
    data: bytes
    log: str

    @property
    def text(self) -> str:
        return self.data.decode(errors="surrogateescape")


@dataclass(frozen=True)
class Git:
    """Runs git commands in one of our bare repositories."""

    folder: Path
    timeout: float

    def run(
        self,
        *args: str,
        feed: bytes | None = None,
        max_output: int = MAX_LISTING_BYTES,
        variables: Mapping[str, str | None] | None = None,  # None unsets one
        tether: bool = False,
        watch: Callable[[], None] = lambda: None,
    ) -> Output:
        if not (program := shutil.which("git")):
            raise MachineError("git is not installed. Install version 2.30 or later.")
        options = [word for setting in _SETTINGS for word in ("-c", setting)]
        command = [program, f"--git-dir={self.folder.absolute()}", *options, *args]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_HONOURED)
        }
        environment = {**inherited, **_ENVIRONMENT, **(variables or {})}
        done = process.run(
            process.tethered(command) if tether else command,
            {name: value for name, value in environment.items() if value is not None},
            timeout=self.timeout,
            max_output=max_output,
            feed=feed,
            watch=watch,
        )
        log = done.stderr.decode(errors="replace")
        if done.returncode == 0:
            return Output(done.stdout, log)
        if fault := _OUR_FAULT.search(log):
            raise MachineError(f"git cannot work in {self.folder}: {GitError(fault[0]).summary}.")
        raise GitError(log)


def check_settings(timeout: float) -> None:
    """Raise `MachineError` if it is the instructor's own settings that git cannot read."""
    try:
        Git(NO_REPOSITORY, timeout).run("config", "--list")
    except GitError as error:
        raise MachineError(f"git cannot read its settings: {error.summary}.") from None


def make_bare(folder: Path, *, sha256: bool, reftable: bool = False, settings: str = "") -> None:
    """What `git init --bare` makes, without the process, the templates or the instructor's defaults."""
    for name in ("objects/pack", "refs"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    extensions = ("objectFormat = sha256\n" if sha256 else "") + (
        "refStorage = reftable\n" if reftable else ""
    )
    config = f"[core]\nbare = true\nrepositoryFormatVersion = {1 if extensions else 0}\n"
    (folder / "config").write_text(config + (extensions and f"[extensions]\n{extensions}") + settings)
    (folder / "HEAD").write_text("ref: refs/default\n")
