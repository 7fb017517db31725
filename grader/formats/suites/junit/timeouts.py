"""A test's own timeout: as the file asks for it, and as JUnit reports it."""

import re

_AMOUNT = r"(?P<amount>\w+)"
_ASKED = (
    (rf"\btimeout\s*=\s*{_AMOUNT}(?P<unit>)", "millis"),
    (rf"@Timeout\s*\(\s*(?:value\s*=\s*)?{_AMOUNT}(?:\s*,\s*unit\s*=\s*(?:\w+\.)*(?P<unit>\w+))?", "seconds"),
    (rf"\bTimeout\.(?P<unit>seconds|millis)\(\s*{_AMOUNT}", ""),
    (rf"\bassertTimeout\w*\(\s*(?:\w+\.)*of(?P<unit>\w+)\(\s*{_AMOUNT}", ""),
)
_REPORTED = re.compile(r"timed out after (\d{1,12}) (\w+)")
_UNITS = {"nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "ms": 1e-3, "second": 1, "minute": 60, "hour": 3600}


def longest_timeout(code: str) -> float:
    """In seconds, or 0 if there is none. The amount may be a constant of the same file."""
    constants = dict(re.findall(r"\bfinal\s+\w+\s+(\w+)\s*=\s*(\w+)\s*;", code))
    asked = ((found, unit) for pattern, unit in _ASKED for found in re.finditer(pattern, code))
    amounts = (
        (constants.get(each["amount"]) or each["amount"], each["unit"] or unit) for each, unit in asked
    )
    return max((_seconds(*each) for each in amounts), default=0)


def timeout_in(message: str) -> float:
    found = _REPORTED.search(message)
    return _seconds(*found.groups()) if found else 0


def _seconds(amount: str, unit: str) -> float:
    digits = amount.replace("_", "").rstrip("lL")
    size = next((size for name, size in _UNITS.items() if unit.lower().startswith(name)), 0)
    return round(int(digits) * size, 9) if digits.isdecimal() else 0
