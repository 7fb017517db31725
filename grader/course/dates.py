"""Dates and clock times as people and spreadsheets write them. Raises ValueError with the cause."""

import re
from contextlib import suppress
from datetime import date, timedelta

# Not calendar.month_name, which follows the machine's language.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_YEARS = range(1970, 3000)

CLOCK = (
    r"(?P<hour>\d{1,2})(?=:|\ ?[ap]\.?m|\ ?[πμ]\.?μ)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r"(?:\ ?(?P<half>[ap]\.?m|[πμ]\.?μ)\b\.?)?"
)


def parse_clock(found: re.Match[str]) -> timedelta:
    """The time since midnight, from a match of CLOCK. 24:00 is the next midnight."""
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half = (found["half"] or "").lower()
    if minute > 59 or second > 59 or (hour, minute, second) > (24, 0, 0) or (half and not 1 <= hour <= 12):
        raise ValueError("is not a time of day")
    if half:
        hour = hour % 12 + (0 if half[0] in "aπ" else 12)
    return timedelta(hours=hour, minutes=minute, seconds=second)


def parse_date(text: str) -> date:
    """The one day that the text can mean."""
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()))
    weekday = _position(parts[0], _WEEKDAYS) if parts else None
    days = _readings(parts[1:] if weekday else parts)
    if not days:
        raise ValueError("is not a date. Write it like 2026-03-31 23:59")
    if len(days) > 1:
        raise ValueError(f"could be {' or '.join(map(str, sorted(days)))}. Write it in that form")
    day = days.pop()
    if weekday and day.isoweekday() != weekday:
        raise ValueError(f"names the wrong weekday: {day} is a {_WEEKDAYS[day.weekday()].title()}")
    return day


def _readings(parts: list[str]) -> set[date]:
    if len(parts) != 3:
        return set()
    first, second, third = parts
    orders = [(third, second, first), (third, first, second)]
    # Nobody writes 15-Mar-26 with the year first.
    if len(first) == 4 or second.isdecimal():
        orders.append((first, second, third))
    days = set()
    for year, month, day in orders:
        with suppress(ValueError, OverflowError):
            full_year = int(year) + (2000 if len(year) == 2 else 0)
            if full_year in _YEARS:
                days.add(date(full_year, _position(month, _MONTHS) or int(month), int(day)))
    return days


def _position(word: str, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word)), None)
