"""Times as a platform words them, in its user's language and with no zone."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import cache

from grader.course.deadlines import date_in, parse_time
from grader.course.headings import heading_key
from grader.errors import InputError

_TIME = re.compile(r"(?:[^\d,]+, )?(?P<date>.*?\d{4}),? (?P<clock>\d\d?:\d\d.*)")
_LANGUAGES = ("en", "el", "pt", "es", "fr", "de", "it", "nl")


def read_times(texts: Collection[str]) -> dict[str, datetime]:
    """Of the texts that are times. Together, they can show whether the day or the month is first."""
    in_english = {text: _in_english(text) for text in texts}
    dates, times = tuple(set(map(date_in, in_english.values()))), {}
    for text, english in in_english.items():
        with suppress(InputError):
            times[text] = parse_time(english, "UTC", dates).replace(tzinfo=None)
    return times


def _in_english(text: str) -> str:
    """ "Δευτέρα, 31 Μαρτίου 2025, 11:10 μμ" becomes "31 March 2025 11:10 μμ"."""
    if not (found := _TIME.fullmatch(" ".join(text.split()))):
        return text
    words = re.findall(r"\d+|[^\W\d]+", found["date"])
    parts = (word if word.isdecimal() else _months().get(heading_key(word)) for word in words)
    return " ".join([*filter(None, parts), found["clock"]])


@cache
def _months() -> dict[str, str]:
    from babel.dates import get_month_names  # slow to import

    english = get_month_names("wide", locale="en")
    return {
        heading_key(name): english[number]
        for language in _LANGUAGES
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }
