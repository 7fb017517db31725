"""How one browser sees the desk. All of it is in the address, so one desk serves several people."""

from collections.abc import Mapping
from functools import cached_property

from grader.desk.desk import Desk
from grader.desk.names import REAL_NAMES, Names
from grader.desk.queue import Queue, Share
from grader.text import one_line

# Every link passes these on: one assignment, who decides, whose share is shown, and "hidden".
CARRIED = ("only", "as", "whose", "names")


class Seat:
    def __init__(self, desk: Desk, query: Mapping[str, str]) -> None:
        self.desk, self._query = desk, query
        self.by = one_line(query.get("as", "").strip(), 100) or desk.by

    @cached_property
    def names(self) -> Names:
        return self.desk.aliases() if self._query.get("names") == "hidden" else REAL_NAMES

    @cached_property
    def course(self) -> Queue:
        return self.desk.queue(None, self.names)

    @cached_property
    def queue(self) -> Queue:
        """Of all markers."""
        only = self._query.get("only")
        return self.desk.queue(only, self.names) if only else self.course

    @cached_property
    def whose(self) -> str | None:
        """The key of the share that is shown, which is one's own unless another was chosen."""
        key = self._query.get("whose", self.by).casefold()
        return key if key in self.course.shares else None

    @property
    def ticked_share(self) -> str | None:
        """On a group's page. Widening it is not carried on, or "next" would lead into others' shares."""
        return None if self._query.get("ticks") == "all" else self.whose

    @property
    def share(self) -> Share:
        return self.share_of(self.queue)

    def share_of(self, queue: Queue) -> Share:
        if self.whose is None:
            return queue
        return queue.shares.get(self.whose) or Share(self.course.shares[self.whose].marker, ())
