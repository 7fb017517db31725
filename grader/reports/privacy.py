"""What may go out in feedback: no classmate's name, and to a team nothing that is private to one member."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial

from grader.model.results import Results, StudentResult
from grader.reasons import say
from grader.text import normalized

# Shorter ids, such as 7 or 100, cannot be told from the other words and numbers in a comment.
_TELLING_ID = re.compile(r"\d{4,}|(?!\d+$).{2,}")
_GAP = re.compile(r"[\s,]+")


class Classmates:
    """Staff may write "Copied from s41". This finds everyone's ids and full names in such text."""

    def __init__(self, results: Results) -> None:
        self._owners: dict[str, set[str]] = defaultdict(set)
        for student in results.students + results.former_students:
            for name in telling_names(student):
                self._owners[_key(name)].add(student.id)

    @cached_property
    def _anyone(self) -> re.Pattern[str]:
        longest_first = sorted(self._owners, key=len, reverse=True)
        patterns = (_GAP.pattern.join(map(re.escape, name.split(" "))) for name in longest_first)
        return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")

    def hidden_from(self, result: StudentResult, readers: Collection[str] = ()) -> StudentResult:
        """`result` without the names of anyone but its student, their teammates and `readers`."""
        hide = partial(self.hidden, result=result, readers=readers)
        override = result.override and replace(result.override, reason=hide(result.override.reason))
        return replace(result, override=override, comments=tuple(map(hide, result.comments)))

    def hidden(self, text: str, result: StudentResult, readers: Collection[str] = ()) -> str:
        known = {result.id, *result.teammates, *readers}
        text = normalized("NFC", text)
        for found in reversed([*self._anyone.finditer(_plain(text))] if self._owners else []):
            if known.isdisjoint(self._owners.get(_key(found[0]), ())):
                text = text[: found.start()] + say("feedback.a-classmate") + text[found.end() :]
        return text


def _plain(text: str) -> str:
    """In small letters without accents, each where it was."""
    return "".join(unicodedata.normalize("NFD", letter)[0].casefold()[0] for letter in text)


def _key(name: str) -> str:
    return _GAP.sub(" ", _plain(normalized("NFC", name)))


def telling_names(student: StudentResult) -> list[str]:
    """Their id and the orders of their full name, where those cannot be taken for other words."""
    names = [student.id] if _TELLING_ID.fullmatch(student.id) else []
    words = student.name.replace(",", " ").split()
    if len(words) > 1:
        names += [student.name, *(" ".join(words[cut:] + words[:cut]) for cut in range(len(words)))]
    return names


def for_team(members: Sequence[StudentResult], team: str) -> StudentResult | None:
    """The result of the work that they share, or None if they were not all marked on the same work."""
    first, *others = map(_about_the_work, members)
    if any(other != first for other in others):
        return None
    to_all = [text for text in members[0].comments if all(text in each.comments for each in members)]
    # With one member, a note about the work cannot be told from one about their extension.
    shared = [note for note in members[0].notes if others and all(note in each.notes for each in others)]
    first = replace(first, provisional=any(each.provisional for each in members))
    return replace(
        first,
        id=say("feedback.team-name", team=team),
        notes=(say("feedback.for-the-team"), *shared),
        comments=tuple(to_all if others else ()),
    )


def _about_the_work(result: StudentResult) -> StudentResult:
    """Field by field, so that a new field stays private until it is named here. Notes tell of extensions."""
    earned = result.auto_score if result.earned is None else result.earned
    return StudentResult(
        commit=result.commit,
        status="no-submission" if result.status == "no-submission" else "graded",
        message=result.message if result.status in ("graded", "no-submission") else "",
        score=None if result.unjudged else earned,
        max_score=result.max_score,
        cases_run=result.cases_run,
        program=result.program,
        checks=result.checks,
        figure=result.figure,
        rubric=result.rubric,
        accepted_fix=result.accepted_fix,
    )
