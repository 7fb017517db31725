"""What a harness's own report says, whatever its format."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.formats.suites.report import Event


@dataclass(frozen=True)
class Outcomes:
    events: tuple[Event, ...] = ()  # one for each test
    flaw: str = ""  # for the instructor: why it is not a whole report
    has_two_authors: bool = False  # it holds results that the harness cannot have written


def told_apart(events: Iterable[Event]) -> tuple[Event, ...]:
    """A second test called `adds` becomes `adds #2`."""
    seen: Counter[str] = Counter()
    distinct = []
    for event in events:
        seen[event.name] += 1
        count = seen[event.name]
        distinct.append(event if count == 1 else replace(event, name=f"{event.name} #{count}"))
    return tuple(distinct)
