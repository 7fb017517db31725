"""What each search for a fix found, in the output folder's `fixes/`. So a stopped search can carry on.

A file is named for the work and the assignment that were searched. If either changes, it is not asked for.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from grader.errors import InputError
from grader.model.register import Entry, Submission
from grader.search.fixes.brief import Brief, Mended, could_gain
from grader.storage import digest, read_json, to_json, write_atomically

FOLDER = "fixes"

_FORMAT = 1

Searched = tuple[str, str]  # the work's `content_id`, and the plan's identity


@dataclass(frozen=True)
class KeptSearch:
    seconds: float
    may_guess: bool
    found: Mended | None

    def answers(self, brief: Brief) -> bool:
        """Whether there is no point in searching again in that way."""
        is_as_thorough = (self.may_guess, self.seconds) >= (brief.may_guess, brief.seconds)
        return is_as_thorough or bool(self.found and self.found.is_full)


@dataclass(frozen=True)
class KeptFixes:
    out: Path

    def get(self, searched: Searched) -> KeptSearch | None:
        """A file that cannot be read is only a search to make again."""
        with suppress(InputError):
            return read_json(self._path(searched), KeptSearch, _FORMAT)
        return None

    def put(self, searched: Searched, search: KeptSearch) -> None:
        write_atomically(
            self._path(searched), to_json({"format": _FORMAT, **asdict(search)}, indent=1) + "\n"
        )

    def drop_all_but(self, wanted: Collection[Searched]) -> None:
        for path in set((self.out / FOLDER).glob("*.json")) - set(map(self._path, wanted)):
            path.unlink(missing_ok=True)

    def noted_in(self, entry: Entry) -> Entry:
        """With the fix that is kept for each of its submissions."""

        def noted(submission: Submission) -> Submission:
            kept = (
                self.get(searched)
                if could_gain(submission) and (searched := searched_in(submission))
                else None
            )
            return replace(submission, fix=kept.found.fix) if kept and kept.found else submission

        return replace(entry, submissions=tuple(map(noted, entry.submissions)))

    def _path(self, searched: Searched) -> Path:
        return self.out / FOLDER / f"{digest(searched)[:32]}.json"


def searched_in(submission: Submission) -> Searched | None:
    content, graded_by = submission.content_id, submission.graded_by
    return (content, graded_by.plan) if content and graded_by else None
