"""Turning git's output after a failed fetch or push into a cause and a plain message."""

import re

from grader.reasons import reason
from grader.repos.address import Address, redact
from grader.repos.errors import RepositoryError
from grader.repos.git import GitError
from grader.text import one_line

PASSING_CAUSES = ("no-connection", "server-error")
TOO_MANY_REQUESTS = re.compile(r"(error:|HTTP) 429")

# git's exit status is 128 for all of these, so only its output tells them apart. The first match wins.
# Each row is a cause, a pattern for git's output, and the code of our sentence.
_SYMPTOMS = (
    (
        "untrusted-host",
        r"Host key verification failed|SSL certificate|certificate (verification failed|subject name)",
        "repo.untrusted-host",
    ),
    (
        "password",
        r"could not read (Username|Password)|Authentication failed|error: 40[13]"
        r"|Permission denied( \(|, please)",
        "repo.password",
    ),
    (
        "server-error",
        r"(error:|HTTP) (5\d\d|429|408)",
        "repo.server-error",
    ),
    (
        "damaged",
        r"repository corruption|is corrupt|bad object|not our ref|bad config line|did not send all necessary",
        "repo.damaged",
    ),
    (
        "unreadable",
        r"dubious ownership|unsafe repository",
        "repo.other-owner",
    ),
    (
        "unreadable",
        r"unknown repository extension",
        "repo.newer-git",
    ),
    (
        "not-a-repository",
        r"is this a git repository|invalid gitfile|too large to be a \.git file|redirection|bad line length",
        "repo.not-a-repository",
    ),
    (
        "not-found",
        r"not found|not be found|does not appear to be a git repo|not exported|does not exist|error: 410",
        "repo.not-found",
    ),
    (
        "no-connection",
        r"resolve (host|proxy)|look up|connect to|Connection (refused|reset|closed)|timed out|unreachable"
        r"|Empty reply|early EOF|RPC failed|hung up|unexpected disconnect|transfer closed|(Recv|Send) failure"
        r"|gnutls_handshake|SSL_(connect|read)|TLS connection",
        "repo.no-connection",
    ),
)
_REJECTED = re.compile(r"^ ! \[(?:remote )?rejected\] .* \((.*)\)$", re.MULTILINE)
_SERVERS_WORDS = re.compile(r"^remote: *(\S.*?) *$", re.MULTILINE)


def diagnose(error: GitError, address: Address, *, pushing: bool = False) -> RepositoryError:
    if login := address.login:  # a server may repeat what it was sent
        error = GitError(str(error).replace(login.password or login.user, "***"))
    if rejected := _REJECTED.search(str(error)):
        said = one_line(redact(" ".join([f"{rejected[1]}.", *_SERVERS_WORDS.findall(str(error))])), 400)
        return RepositoryError("refused", reason("repo.push-refused", address=address.shown, said=said))
    said = str(error).replace(address.location, "")
    cause, code = next(
        ((cause, code) for cause, symptom, code in _SYMPTOMS if re.search(symptom, said, re.IGNORECASE)),
        ("fetch-failed", "repo.cannot-push" if pushing else "repo.cannot-fetch"),
    )
    if pushing and cause == "password":
        code = "repo.read-only"
    if address.path and cause in ("not-found", *PASSING_CAUSES):
        message = reason("repo.closed-or-damaged", address=address.shown)
        return RepositoryError("damaged", message)
    return RepositoryError(cause, reason(code, address=address.shown, said=error.summary))
