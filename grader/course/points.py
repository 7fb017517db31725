"""Marks as people write them, with a decimal point or a decimal comma."""

import re

from grader.course.quoting import shown

_NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]*)?([eE][+-]?0?[0-9])?|[.,][0-9]+")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[0-9]{1,3}(?P<group>[., \u202f'])[0-9]{3}(?!(?P=group))[.,][0-9]+")


def parse_points(text: str, *, may_be_thousands: bool = True) -> float:
    """Raises ValueError with the cause. A sign is refused: "+5" may mean five more."""
    if may_be_thousands and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(f"{shown(text)} could be thousands or decimals. Write at most two decimals.")
    if found := _GROUPED.fullmatch(text):
        text = text.replace(found["group"], "")
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{shown(text)} is not a plain number of points, such as 80 or 72.5.")
    return float(text.replace(",", "."))
