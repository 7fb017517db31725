"""When work is due, and what it costs to be late.

Python compares two times in one zone by their local time, which is wrong around a clock change.
So times are compared here in UTC.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from datetime import timezone as fixed_offset
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from grader.course.quotes import shown
from grader.course.values import CLOCK, parse_clock, parse_date
from grader.errors import InputError

MOST_LATE_DAYS = 366

_LONGEST_TIME = 100
_OFFSET = r"(?:UTC|GMT)?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
_TIME = re.compile(
    rf"""(?P<date>.+?[\d.])
    (?:(?:T|,?\ (?:at\ )?){CLOCK})?
    (?:(?(hour)\ ?|\ )(?P<offset>Z|UTC|GMT|{_OFFSET}))?
    (?:(?:\ [\[(]?|\[)(?P<zone>[a-z][\w/+-]*)[\])]?)?""",
    re.IGNORECASE | re.VERBOSE,
)


def parse_deadline(text: str, timezone: str | None, dates: Collection[str] = ()) -> datetime:
    """The last instant that is on time. A time without seconds lasts for its whole minute."""
    moment, found = parse_time(text, timezone, dates), _match(text)
    return moment.replace(second=59) if found and not found["second"] else moment


def date_in(text: str) -> str:
    """The part of a time that names the day. Those of a column are the `dates` for reading each cell."""
    return found["date"] if (found := _match(text)) else ""


def is_later(one: datetime, other: datetime) -> bool:
    return one.astimezone(UTC) > other.astimezone(UTC)


def _match(text: str) -> re.Match[str] | None:
    return _TIME.fullmatch(" ".join(text.split())) if len(text) <= _LONGEST_TIME else None


def parse_time(text: str, timezone: str | None, dates: Collection[str] = ()) -> datetime:
    """The instant that `text` names, in the zone whose calendar counts late days. A bare date is 23:59:59."""
    course_zone = parse_zone(timezone) if timezone else None
    found = _match(text)
    try:
        if not found:
            raise ValueError("is not a time. Write it like 2026-03-31 23:59")
        day = parse_date(found["date"], dates)
        offset = parse_zone(found["offset"]) if found["offset"] else None
        named = parse_zone(found["zone"]) if found["zone"] else None
        zone = offset or named or course_zone
        if zone is None:
            raise ValueError("needs a zone. Add an offset such as +02:00, or give --timezone Europe/Athens")
        moment = _on_the_clock(day, parse_clock(found), zone) if found["hour"] else _end_of(day, zone)
        if named and moment.astimezone(named).utcoffset() != moment.utcoffset():
            raise ValueError(f"has an offset that {named} does not have at that time")
    except ValueError as error:
        raise InputError(f"{shown(text)} {error}.") from None
    return moment.astimezone(named or course_zone or zone)


@cache
def parse_zone(name: str) -> tzinfo:
    """A place such as Europe/Athens, UTC, or an offset. Names such as EST are ambiguous, and refused."""
    key = name.strip().lower()
    if key in ("z", "utc", "gmt"):
        return UTC
    if found := re.fullmatch(_OFFSET, key, re.IGNORECASE):
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return fixed_offset(-offset if found["sign"] == "-" else offset)
    for place in available_timezones():
        if "/" in place and place.lower() == key:
            return ZoneInfo(place)
    raise InputError(f"{shown(name)} is not a time zone. Name a place, such as Europe/Athens, or an offset.")


def _on_the_clock(day: date, clock: timedelta, zone: tzinfo) -> datetime:
    moment = datetime.combine(day, time(), zone) + clock
    before, after = _both_readings(moment)
    if before > after:
        raise ValueError(f"never happens in {zone}: the clocks skip it")
    if before < after:
        offsets = f"{moment:%z} or {moment.replace(fold=1):%z}"
        raise ValueError(f"happens twice in {zone}, as the clocks go back. Add the offset, {offsets}")
    return moment


def _end_of(day: date, zone: tzinfo) -> datetime:
    midnight = datetime.combine(day + timedelta(days=1), time(), zone)
    return (midnight.astimezone(UTC) - timedelta(seconds=1)).astimezone(zone)


def _both_readings(moment: datetime) -> tuple[datetime, datetime]:
    """The instant by the offset before a clock change, and by the one after. Equal on an ordinary day."""
    return moment.replace(fold=0).astimezone(UTC), moment.replace(fold=1).astimezone(UTC)


@dataclass(frozen=True)
class LatePolicy:
    """Takes a share of the mark for each day begun. The grace period extends the deadline and each day."""

    share_per_day: float
    grace_minutes: float = 0
    max_days: int = 7

    def __post_init__(self) -> None:
        _require("share_per_day", self.share_per_day, (int, float), 1, "a share (0.1 is 10%)")
        _require("grace_minutes", self.grace_minutes, (int, float), MOST_LATE_DAYS * 24 * 60, "a number")
        _require("max_days", self.max_days, (int,), MOST_LATE_DAYS, "a whole number")

    def window_end(self, deadline: datetime) -> datetime:
        """The last instant at which late work is still graded."""
        return self._end_of_day(deadline, self.max_days).astimezone(deadline.tzinfo)

    def share_lost(self, deadline: datetime, committed: datetime) -> float:
        """0 until the grace period has ended, then more for each day, and 1 after the last late day."""
        for days in range(self.max_days + 1):
            if committed <= self._end_of_day(deadline, days):
                return min(1.0, round(days * self.share_per_day, 12))
        return 1.0

    def _end_of_day(self, deadline: datetime, days: int) -> datetime:
        # Where a clock change skips or repeats that time of day, the student gets the later reading.
        end = max(_both_readings(deadline + timedelta(days=days))) if days else deadline.astimezone(UTC)
        return end + timedelta(minutes=self.grace_minutes)


def _require(name: str, value: float, types: tuple[type, ...], most: int, kind: str) -> None:
    if type(value) not in types or not 0 <= value <= most:
        raise InputError(f"The late policy's {name} must be {kind} from 0 to {most:,}, not {value!r}.")
