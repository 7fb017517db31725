"""Why a student's files could not be read, and the status that each cause gives them."""

from typing import Literal

from grader.reasons import Words

Status = Literal["unreachable", "no-submission", "needs-review"]

# "no-submission" scores 0, so use it only for a cause that is certainly the student's doing.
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
    "borrowed": "needs-review",
    "damaged": "needs-review",
    "not-in-snapshot": "needs-review",
    "snapshot-damaged": "needs-review",
}


class RepositoryError(Exception):
    """A problem with one student's repository. The rest of the class is still graded."""

    def __init__(self, cause: str, message: Words) -> None:
        super().__init__(cause, message)
        self.status: Status = STATUS_OF_CAUSE.get(cause, "needs-review")
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return str(self.message)
