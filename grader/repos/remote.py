"""Asking a student's repository what it has, and fetching it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from grader.reasons import joined, reason
from grader.repos import pace
from grader.repos.address import Address
from grader.repos.credentials import Offer, offers
from grader.repos.errors import RepositoryError
from grader.repos.fetch_errors import PASSING_CAUSES, TOO_MANY_REQUESTS, diagnose
from grader.repos.git import Git, GitError, Output, check_settings
from grader.repos.process import pause
from grader.repos.trees import MIB

MAX_DOWNLOAD_BYTES = 2048 * MIB
RETRY_PAUSES = (0.5, 1.0, 3.0)

# upload-pack is the only command that runs inside a local repository. It obeys no hook from there, but a
# partial clone's settings could make it fetch by a command of the student's, so it gets no protocol.
LOCAL_UPLOAD_PACK = (
    "--upload-pack=export GIT_ALLOW_PROTOCOL=none;"
    " exec git -c 'safe.directory=*' -c pack.threads=1 upload-pack"
)
FETCH = (
    "fetch", "--quiet", "--prune", "--no-tags", "--update-shallow", "--no-write-fetch-head", "--no-auto-gc",
    "--no-recurse-submodules",
)  # fmt: skip
PUSH = ("push", "--quiet", "--no-follow-tags", "--no-verify", "--recurse-submodules=no")
BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")

BRANCHES = "refs/heads/"
TAGS = "refs/tags/"
# Where `grade publish` writes: to the second if the first is someone else's, such as GitHub Classroom's.
FEEDBACK_BRANCHES = ("refs/heads/feedback", "refs/heads/grade-feedback")

_LINE = re.compile(r"^([0-9a-f]{40,64})\t(HEAD|refs/(?:heads|tags)/[^\n^]+)(?:\^\{\})?$", re.MULTILINE)
_HEAD_LINE = re.compile(r"^ref: (refs/heads/.+)\tHEAD$", re.MULTILINE)


@dataclass(frozen=True)
class Refs:
    """The branches and tags that a repository offers."""

    ids: dict[str, str]  # by full name; for a tag, the id of what it marks
    default: str | None  # a key of `ids`

    @classmethod
    def parse(cls, listing: str) -> Self:
        """Read the output of `git ls-remote --symref`."""
        ids = {name: object_id for object_id, name in _LINE.findall(listing)}
        branches = [name for name in ids if name.startswith(BRANCHES)]
        usual = [name for name in branches if name.removeprefix(BRANCHES) in ("main", "master")]
        # A server's HEAD may name "master" although the student has only ever pushed "main".
        not_ours = [name for name in branches if name not in FEEDBACK_BRANCHES]
        guesses = [group[0] for group in (not_ours, usual, branches) if len(group) == 1]
        candidates = [*_HEAD_LINE.findall(listing), "HEAD", *guesses]
        return cls(ids, next((name for name in candidates if name in ids), None))

    @property
    def without_feedback(self) -> "Refs":
        others = {name: each for name, each in self.ids.items() if name not in FEEDBACK_BRANCHES}
        return Refs(others, self.default)

    @property
    def sha256(self) -> bool:
        return any(len(object_id) == 64 for object_id in self.ids.values())

    def named(self, ref: str) -> list[str]:
        """The full names that `ref` can stand for, a branch first."""
        if ref == "HEAD":
            return [self.default] if self.default else []
        for names in ([ref], [BRANCHES + ref, TAGS + ref], [BRANCHES + ref.removeprefix("origin/")]):
            if found := [name for name in names if name in self.ids]:
                return found
        return []


def short_name(name: str) -> str:
    return name.split("/", 2)[-1]


class Remote:
    def __init__(self, address: Address, git: Git, credentials: Sequence[Offer] = ()) -> None:
        self._address = address
        self._git = git
        self._offers = list(credentials or offers(address))

    def list_refs(self) -> Refs:
        """The repository's branches and tags. `ids` is empty only if the repository certainly is."""
        listing = self._ask(["ls-remote", "--symref"]).text
        refs = Refs.parse(listing)
        if listing and not refs.ids:
            raise RepositoryError("no-default-branch", reason("repo.no-branch", address=self._address.shown))
        if not listing:
            self._confirm_empty()
        return refs

    def fetch(self, refs: Refs) -> None:
        refspecs = list(BRANCHES_AND_TAGS)
        if refs.default:
            refspecs.append(f"+{'HEAD' if 'HEAD' in refs.ids else refs.default}:refs/default")
        self._ask([*FETCH], *refspecs, watch=self._check_download)

    def fetch_branch(self, name: str, into: str) -> None:
        self._ask([*FETCH], f"{name}:{into}", watch=self._check_download)

    def push(self, name: str) -> None:
        """Never forced. On this machine, push only to a stand-in: the receiver's hooks would run."""
        self._ask([*PUSH], f"{name}:{name}")

    def _confirm_empty(self) -> None:
        shown = self._address.shown
        if path := self._address.path:
            if not _is_unused(path):
                message = reason("repo.data-but-no-branch", address=shown)
                raise RepositoryError("damaged", message)
        # To git, a login page or a proxy's error page looks like an empty repository served as plain files.
        elif "packet:" not in self._ask(["ls-remote"], variables={"GIT_TRACE_PACKET": "1"}).log:
            raise RepositoryError("not-a-repository", reason("repo.web-page", address=shown))

    def _check_download(self) -> None:
        with suppress(FileNotFoundError), os.scandir(self._git.folder / "objects" / "pack") as packs:
            if any(pack.stat().st_size > MAX_DOWNLOAD_BYTES for pack in packs):
                message = reason("repo.history-too-large", limit=MAX_DOWNLOAD_BYTES // MIB)
                raise RepositoryError("too-large", message)

    def _ask(self, command: list[str], *refspecs: str, **options: Any) -> Output:
        """Run a command against the repository, and retry after a temporary failure."""
        upload_pack = [LOCAL_UPLOAD_PACK] if self._address.path and command[0] != "push" else []
        args = [*command, *upload_pack, "--", self._address.location, *refspecs]
        pauses = [] if self._address.path else list(RETRY_PAUSES)
        extra = options.pop("variables", {})
        while True:
            try:
                return self._run_at_pace(args, extra, options)
            except GitError as error:
                if "bad config" in str(error):
                    check_settings(self._git.timeout)
                trouble = diagnose(error, self._address, pushing=command[0] == "push")
                may_pass = trouble.cause in PASSING_CAUSES and not TOO_MANY_REQUESTS.search(str(error))
            if trouble.cause in ("password", "not-found") and len(self._offers) > 1:
                del self._offers[0]
            elif may_pass and pauses:
                pause(pauses.pop(0))
            elif trouble.cause == "password" and (prompt := self._prompt_program()):
                advice = reason("repo.no-prompts", program=prompt)
                raise RepositoryError(trouble.cause, joined(trouble.message, advice))
            else:
                raise trouble

    def _run_at_pace(self, args: list[str], variables: dict[str, str], options: dict[str, Any]) -> Output:
        offer, server = self._offers[0], pace.pace_of(self._address.server)
        tries_left = 2 * len(pace.PAUSES)  # ends it if the server refuses this repository alone
        while True:
            began = server.wait_for_turn()
            try:
                output = self._git.run(
                    *offer.options, *args, variables={**offer.variables, **variables}, tether=True, **options
                )
            except GitError as error:
                if not (TOO_MANY_REQUESTS.search(str(error)) and tries_left and server.refused(began)):
                    raise
                tries_left -= 1
            else:
                server.succeeded()
                return output

    def _prompt_program(self) -> str | None:
        """The name of the setting through which plain git would have asked for the password."""
        if os.environ.get("GIT_ASKPASS"):
            return "GIT_ASKPASS"
        return "core.askPass" if self._git.run("config", "--default=", "core.askPass").text.strip() else None


def _is_unused(repository: Path) -> bool:
    """Whether nothing was ever stored. git passes over a ref that is broken or that it may not read."""

    def fail(error: OSError) -> None:
        raise error

    try:
        # Beside a reftable, refs/ holds only a file that keeps older gits out.
        has_refs = not (repository / "reftable").is_dir() and any(
            files for _, _, files in os.walk(repository / "refs", onerror=fail)
        )
        packed = repository / "packed-refs"
        has_packed_refs = packed.is_file() and b" refs/" in packed.read_bytes()
        return not (has_refs or has_packed_refs or any(repository.glob("objects/*/*")))
    except OSError:
        return False
