"""Whether anyone can read a repository without credentials. No address is tried but the repository's own."""

import os
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from grader.repos.address import Address
from grader.repos.credentials import Offer
from grader.repos.errors import RepositoryError
from grader.repos.git import Git, GitError
from grader.repos.remote import Remote

# ssh lets nobody in without a key, but its host may show the same repository on the web. That is "untried".
Exposure = Literal["public", "private", "untried"]

# These reach the server, and say nothing of who is asking.
_CARRIED_OVER = ("http.proxy", "http.sslcainfo", "http.sslcapath", "http.sslverify", "http.sslbackend")
_IDENTIFYING = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_PARAMETERS", "GIT_SSL_CERT", "GIT_SSL_KEY", "NETRC")


def exposure(written: Address, reached: Address, git: Git) -> Exposure:
    """`reached` is `written` after the instructor's `insteadOf`. Raises if the server does not answer."""
    if reached.path:
        return "private"
    for address in (reached, written):
        if address.server.startswith(("http://", "https://", "git://")):
            return "public" if _lets_a_stranger_read(address, git) else "private"
    return "untried"


def _lets_a_stranger_read(address: Address, git: Git) -> bool:
    remote = Remote(replace(address, login=None), git, [_as_a_stranger(address, git)])
    try:
        remote.list_refs()
    except RepositoryError as error:
        if error.cause in ("password", "not-found", "not-a-repository"):
            return False
        raise
    return True


def _as_a_stranger(address: Address, git: Git) -> Offer:
    """Without the instructor's home and settings, there is no helper, .netrc, cookie, header or key."""
    variables: dict[str, str | None] = dict.fromkeys(_IDENTIFYING)
    variables |= {"HOME": os.devnull, "XDG_CONFIG_HOME": None, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = []
    with suppress(GitError):  # there are none
        listing = git.run("config", "--get-urlmatch", "http", address.location).text
        settings = [line.partition(" ") for line in listing.splitlines()]
    kept = [(key, os.path.expanduser(value)) for key, _, value in settings if key in _CARRIED_OVER]
    for number, (key, value) in enumerate(kept):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return Offer((), variables | {"GIT_CONFIG_COUNT": str(len(kept))})
