"""Dates, clock times and marks as people and spreadsheets write them. Raises ValueError with the cause."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from grader.course.quotes import shown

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

_NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]*)?([eE][+-]?0?[0-9])?|[.,][0-9]+")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[0-9]{1,3}(?P<group>[., \u202f'])[0-9]{3}(?!(?P=group))[.,][0-9]+")


def parse_clock(found: re.Match[str]) -> timedelta:
    """The time since midnight, from a match of CLOCK. 24:00 is the next midnight."""
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half = (found["half"] or "").lower()
    if minute > 59 or second > 59 or (hour, minute, second) > (24, 0, 0) or (half and not 1 <= hour <= 12):
        raise ValueError("is not a time of day")
    if half:
        hour = hour % 12 + (0 if half[0] in "aπ" else 12)
    return timedelta(hours=hour, minutes=minute, seconds=second)


def parse_date(text: str, column: Collection[str] = ()) -> date:
    """The one day that the text can mean. Dates in its `column` can show whether day or month is first."""
    weekday, parts = _split(text)
    readings = _readings(parts)
    if not readings:
        raise ValueError("is not a date. Write it like 2026-03-31 23:59")
    days = set(readings.values())
    if len(days) > 1:
        days = {readings[order] for order in _orders(tuple(column)) & readings.keys()} or days
    if len(days) > 1:
        raise ValueError(f"could be {' or '.join(map(str, sorted(days)))}. Write it in that form")
    day = days.pop()
    if weekday and day.isoweekday() != weekday:
        raise ValueError(f"names the wrong weekday: {day} is a {_WEEKDAYS[day.weekday()].title()}")
    return day


def _split(text: str) -> tuple[int | None, list[str]]:
    """The weekday, if it is named, and the other words and numbers."""
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()))
    weekday = _position(parts[0], _WEEKDAYS) if parts else None
    return weekday, parts[1:] if weekday else parts


@lru_cache(maxsize=1)
def _orders(column: tuple[str, ...]) -> frozenset[str]:
    """Those that fit every date. One with a month's name or a full year first says nothing of the others."""
    orders = {"dmy", "mdy", "ymd"}
    for text in column:
        parts = _split(text)[1]
        if (readings := _readings(parts)) and "".join(parts).isdecimal() and len(parts[0]) < 4:
            orders &= readings.keys()
    return frozenset(orders)


def _readings(parts: list[str]) -> dict[str, date]:
    if len(parts) != 3:
        return {}
    first, second, third = parts
    orders = {"dmy": (third, second, first), "mdy": (third, first, second)}
    # Nobody writes 15-Mar-26 with the year first.
    if len(first) == 4 or second.isdecimal():
        orders["ymd"] = (first, second, third)
    days = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError, OverflowError):
            full_year = int(year) + (2000 if len(year) == 2 else 0)
            if full_year in _YEARS:
                days[order] = date(full_year, _position(month, _MONTHS) or int(month), int(day))
    return days


def _position(word: str, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word)), None)


def parse_adjustment(text: str) -> float:
    """Points to add, or with a minus to take away."""
    size = parse_points(re.sub("^[+−-]", "", text).strip())
    return -size if text.startswith(("-", "−")) else size


def parse_points(text: str, *, may_be_thousands: bool = True) -> float:
    """With a decimal point or a decimal comma. A sign is refused: "+5" may mean five more."""
    if may_be_thousands and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(f"{shown(text)} could be thousands or decimals. Write at most two decimals.")
    if found := _GROUPED.fullmatch(text):
        text = text.replace(found["group"], "")
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{shown(text)} is not a plain number of points, such as 80 or 72.5.")
    return float(text.replace(",", "."))
