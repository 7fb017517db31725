"""Turning git's output after a failed fetch or push into a cause and a plain message."""

import re

from grader.repos.address import Address, redact
from grader.repos.errors import RepositoryError
from grader.repos.git import GitError
from grader.text import one_line

PASSING_CAUSES = ("no-connection", "server-error")
TOO_MANY_REQUESTS = re.compile(r"(error:|HTTP) 429")

# git's exit status is 128 for all of these, so only its output tells them apart. The first match wins.
_SYMPTOMS = (
    (
        "untrusted-host",
        r"Host key verification failed|SSL certificate|certificate (verification failed|subject name)",
        "The server of {} is not trusted by this machine. Add its ssh key or its certificate.",
    ),
    (
        "password",
        r"could not read (Username|Password)|Authentication failed|error: 40[13]"
        r"|Permission denied( \(|, please)",
        "{} asks for a password or a key that git does not have. It may be private, or misspelt.",
    ),
    (
        "server-error",
        r"(error:|HTTP) (5\d\d|429|408)",
        "The server of {} failed on every try.",
    ),
    (
        "damaged",
        r"repository corruption|is corrupt|bad object|not our ref|bad config line|did not send all necessary",
        "The repository {} is damaged.",
    ),
    (
        "unreadable",
        r"dubious ownership|unsafe repository",
        "git may not read {}, which belongs to another user. Add it to safe.directory.",
    ),
    (
        "unreadable",
        r"unknown repository extension",
        "{} was made by a newer git than this machine's.",
    ),
    (
        "not-a-repository",
        r"is this a git repository|invalid gitfile|too large to be a \.git file|redirection|bad line length",
        "{} is not a git repository.",
    ),
    (
        "not-found",
        r"not found|not be found|does not appear to be a git repo|not exported|does not exist|error: 410",
        "There is no repository at {}, or none that git's account may see.",
    ),
    (
        "no-connection",
        r"resolve (host|proxy)|look up|connect to|Connection (refused|reset|closed)|timed out|unreachable"
        r"|Empty reply|early EOF|RPC failed|hung up|unexpected disconnect|transfer closed|(Recv|Send) failure"
        r"|gnutls_handshake|SSL_(connect|read)|TLS connection",
        "The connection to {} failed on every try.",
    ),
)
_REJECTED = re.compile(r"^ ! \[(?:remote )?rejected\] .* \((.*)\)$", re.MULTILINE)
_SERVERS_WORDS = re.compile(r"^remote: *(\S.*?) *$", re.MULTILINE)


def diagnose(error: GitError, address: Address, *, pushing: bool = False) -> RepositoryError:
    if login := address.login:  # a server may repeat what it was sent
        error = GitError(str(error).replace(login.password or login.user, "***"))
    if rejected := _REJECTED.search(str(error)):
        reason = one_line(redact(" ".join([f"{rejected[1]}.", *_SERVERS_WORDS.findall(str(error))])), 400)
        return RepositoryError("refused", f"{address.shown} refused the push: {reason}")
    said = str(error).replace(address.location, "")
    cause, words = next(
        ((cause, words) for cause, symptom, words in _SYMPTOMS if re.search(symptom, said, re.IGNORECASE)),
        ("fetch-failed", "Cannot push to {}." if pushing else "Cannot fetch {}."),
    )
    if pushing and cause == "password":
        words = "git's account may read {}, but may not write to it."
    if address.path and cause in ("not-found", *PASSING_CAUSES):
        message = f"git cannot read {address.shown}: it is damaged, or closed to this user."
        return RepositoryError("damaged", message)
    return RepositoryError(cause, f"{words.format(address.shown)} git said: {error.summary}.")
