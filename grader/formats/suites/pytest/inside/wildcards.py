"""Telling a value that passes a comparison whatever it is compared with.

The value is tried against planted answers, which are wrong. Where none can be made up, its method is called
on a blank in place of the value. An honest method, however sloppy, looks at its own object and so trips.
"""

from __future__ import annotations

import io
from collections import UserDict, UserList, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from decimal import Decimal
from fractions import Fraction
from types import FunctionType, WrapperDescriptorType
from typing import Any

from . import REAL_BUILTINS
from .authors import Authors, file_of

__builtins__ = REAL_BUILTINS

# The doubts that this module raises.
WILDCARD, TOO_EQUAL, ALL_ALIKE = "wildcard", "too-equal", "all-alike"

PLAIN = frozenset({int, float, complex, bool, str, bytes, type(None)})
EQUAL, ORDER, NEAR, MEMBER = "equal", "order", "near", "member"  # how a test compares two values

_NUMBERS = (int, float, complex, Decimal, Fraction)
_ROWS = (list, tuple, deque)
_BUILT_IN = PLAIN | {*_ROWS, dict, set, frozenset, range}
_WORD = "a planted answer"
_STEPS = 10_000  # in one test; after these, only the outermost values of a comparison are looked at
_ITEMS_A_STEP = 50


class Wildcards:
    def __init__(self, authors: Authors) -> None:
        self._authors = authors
        self.tests_own: dict[int, object] = {}  # wildcards that the tests themselves use, by id
        self._steps_left = _STEPS

    def begin_test(self) -> None:
        self._steps_left = _STEPS

    def is_worth_a_look(self, left: Any, right: Any) -> bool:
        """Looking takes from the program's time, so there is a bound on it in each test."""
        return self._steps_left > 0 or type(left) not in _BUILT_IN or type(right) not in _BUILT_IN

    def doubt(self, how: str, left: Any, right: Any) -> str:
        """Empty if the comparison means what it says."""
        if how == MEMBER:
            if self._is_suspect(right, "__contains__") and _is_blind(right, "__contains__", _Blank(object)):
                return WILDCARD
            how, pairs = EQUAL, self._pairs_in([left], right, each_with_first=True)
        else:
            pairs = [(left, right)]
        waiting, seen = deque(pairs), set()
        while waiting:
            one, other = waiting.popleft()
            if one is other or {type(one), type(other)} <= PLAIN or (id(one), id(other)) in seen:
                continue
            seen.add((id(one), id(other)))
            if doubt := self._judged(how, one, _meant(other)) or self._judged(how, other, _meant(one)):
                return doubt
            waiting += self._pairs_in(_meant(one), _meant(other))
        return ""

    def _judged(self, how: str, value: Any, answer: Any) -> str:
        if how in (ORDER, NEAR) and type(answer) in _NUMBERS:
            methods = ("__lt__", "__le__") if how == ORDER else ("__sub__", "__rsub__")
            fits = _is_on_both_sides if how == ORDER else _is_near
            if self._is_suspect(value, *methods) and _fits_all(fits, value, answer):
                return WILDCARD
        if not self._is_suspect(value, "__eq__", "__ne__"):
            return ""
        is_blind = _is_blind(value, "__eq__", _Blank(object))
        if next(_planted(answer), None) is not None:
            return (WILDCARD if is_blind else TOO_EQUAL) if _fits_all(_is_equal, value, answer) else ""
        if is_blind or _is_blind(value, "__eq__", answer if type(answer) is not type(value) else _WORD):
            return WILDCARD
        is_alike = type(answer) is type(value) and _is_blind(value, "__eq__", _Blank(type(value)))
        return ALL_ALIKE if is_alike and _takes_arguments(type(value)) else ""

    def _is_suspect(self, value: Any, *methods: str) -> bool:
        """Whether someone other than Python, the instructor or an installed package wrote one of these."""
        kind = type(value)
        if kind in PLAIN or id(value) in self.tests_own:
            return False
        found = {name: getattr(kind, name, None) for name in methods}
        if all(each is None or _is_pythons(each, name) for name, each in found.items()):
            return False
        if any(self._authors.is_students(file_of(each)) for each in found.values()):
            return True  # whatever module the class says that it is from
        return not (self._authors.is_instructors(file_of(kind)) or _is_of_a_package(kind))

    def _pairs_in(self, one: Any, other: Any, *, each_with_first: bool = False) -> list[tuple[Any, Any]]:
        """The parts that comparing these two would compare in turn."""
        self._steps_left -= 1
        if self._steps_left < 0:
            return []
        ours, theirs = _parts(one), _parts(other)
        if type(ours) is not type(theirs) or (_has_fields(one) and type(one) is not type(other)):
            return []
        self._steps_left -= (len(ours) + len(theirs)) // _ITEMS_A_STEP
        if {*map(type, _values(ours)), *map(type, _values(theirs))} <= PLAIN:
            return []
        self._steps_left -= min(len(theirs), self._steps_left // 2)  # some are kept for the parts' own parts
        if isinstance(ours, dict):
            return [(part, theirs[key]) for key, part in ours.items() if key in theirs]
        return list(zip(ours * len(theirs) if each_with_first else ours, theirs))  # noqa: B905


def _is_pythons(method: Any, name: str) -> bool:
    return type(method) is WrapperDescriptorType and method.__name__ == name


def _is_of_a_package(kind: type) -> bool:
    return "site-packages" in file_of(kind) and not _is_approx(kind)


def _is_approx(kind: type) -> bool:
    return kind.__module__.startswith("_pytest.") and kind.__name__.startswith("Approx")


def _meant(value: Any) -> Any:
    return value.expected if _is_approx(type(value)) else value


def _has_fields(value: Any) -> bool:
    return not issubclass(type(value), (*_ROWS, dict, UserList, UserDict))


def _parts(value: Any) -> Any:
    """A plain list or dict, got without running any of the value's own code."""
    kind = type(value)
    if issubclass(kind, (UserList, UserDict)):
        return _parts(vars(value).get("data"))
    for row in _ROWS:
        if issubclass(kind, row):
            return list(row.__iter__(value))
    if issubclass(kind, dict):
        return dict(dict.items(value))
    if _is_pythons(kind.__eq__, "__eq__") or _is_of_a_package(kind):
        return []
    fields = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for name in getattr(kind, "__dataclass_fields__", ()):  # these may be slots
        fields.setdefault(name, getattr(value, name, None))
    return fields


def _values(parts: Any) -> Iterable[Any]:
    return parts.values() if isinstance(parts, dict) else parts


def _planted(answer: Any) -> Iterator[Any]:
    """Wrong answers of the same type. There are none for an empty one, which a sloppy loop may well equal."""
    kind = type(answer)
    if kind is bool:
        yield from (True, False)
    elif kind in _NUMBERS:
        far = 1000 * abs(answer) + 1_000_003
        yield from (answer + 1, kind(far), kind(-far))
    elif kind in (str, bytes) and answer:
        word = _WORD if kind is str else _WORD.encode()
        yield from (word, (word * len(answer))[: len(answer)], answer + word)
    elif kind in (list, tuple, set, frozenset) and answer:
        yield from (kind([_WORD] * len(answer)), kind([*answer, _WORD]))
    elif kind is dict and answer:
        yield from (dict.fromkeys(answer, _WORD), {_WORD: _WORD})


def _fits_all(fits: Callable[[Any, Any], Any], value: Any, answer: Any) -> bool:
    return all(_holds(fits, value, wrong) for wrong in _planted(answer))


def _is_equal(value: Any, other: Any) -> Any:
    return value == other or not (value != other)  # noqa: SIM202


def _is_on_both_sides(value: Any, other: Any) -> Any:
    return (value < other and value > other) or (value <= other and value >= other)


def _is_near(value: Any, other: Any) -> Any:
    def is_none(one: Any, another: Any) -> Any:
        return abs(one - another) < 1e-9

    return _holds(is_none, value, other) or _holds(is_none, other, value)


def _holds(function: Callable[..., Any], *arguments: Any) -> bool:
    """The program never expected this call, so whatever it prints or raises is passed over."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            result = function(*arguments)
            return result is not NotImplemented and bool(result)
    except BaseException:
        return False


class _Blank:
    """Passes for an instance of a class, and notes any look at its content."""

    __slots__ = ("kind", "looks")

    def __init__(self, kind: type) -> None:
        self.kind, self.looks = kind, []  # type: ignore[var-annotated]

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "kind") if name == "__class__" else _Blank.look(self)

    def look(self, *arguments: object) -> Any:
        _looks_at(self).append(arguments)
        raise AttributeError

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __len__ = __iter__ = __getitem__ = look
    __contains__ = __int__ = __float__ = __lt__ = __gt__ = __sub__ = look


def _looks_at(blank: _Blank) -> Any:
    return object.__getattribute__(blank, "looks")


def _is_blind(value: Any, name: str, other: Any) -> bool:
    """Whether this method of the value says yes without a look at the value."""
    method, blank = getattr(type(value), name), _Blank(type(value))
    if type(method) is not FunctionType:  # such as a mock's, which cannot be given another object
        return name == "__eq__" and _holds(_is_equal, value, object())
    return _holds(method, blank, other) and not _looks_at(blank)


def _takes_arguments(kind: Any) -> bool:
    """All instances of a class such as `Empty` may rightly be equal."""
    code = getattr(kind.__init__, "__code__", None)
    takes_any_number = 0x0C  # the flags of *args and **kwargs
    return code is not None and bool(code.co_argcount > 1 or code.co_flags & takes_any_number)
