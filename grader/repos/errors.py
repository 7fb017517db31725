"""What can keep one student's files from us, and what that means for their mark."""

from typing import Literal

Status = Literal["unreachable", "no-submission", "needs-review"]

# Only "no-submission" is a score of 0, so only what is surely the student's doing may lead to it.
STATUS_OF_CAUSE: dict[str, Status] = {
    "empty": "no-submission",
    "no-address": "unreachable",
    "bad-address": "unreachable",
    "not-found": "unreachable",
    "not-a-repository": "unreachable",
    "unreadable": "unreachable",
    "password": "unreachable",
    "untrusted-host": "unreachable",
    "no-connection": "unreachable",
    "server-error": "unreachable",
    "time-out": "unreachable",
    "fetch-failed": "unreachable",
    "emptied": "needs-review",
    "no-default-branch": "needs-review",
    "unknown-ref": "needs-review",
    "ambiguous-ref": "needs-review",
    "shallow": "needs-review",
    "too-large": "needs-review",
    "damaged": "needs-review",
    "not-in-snapshot": "needs-review",
    "snapshot-damaged": "needs-review",
}


class RepositoryError(Exception):
    """One student's trouble: it never stops the class. `str()` of it is the message."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.status: Status = STATUS_OF_CAUSE.get(cause, "needs-review")
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message
