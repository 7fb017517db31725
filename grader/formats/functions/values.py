"""Reading the values that the driver wrote, and comparing them. The text is a student's: none is run."""

import ast
import cmath
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from grader.formats.functions.inside.notation import LONGEST_VALUE


class Instance(SimpleNamespace):
    """An object of one of the program's classes, with its public attributes."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(sorted(vars(self).items())))


class NamedTuple(tuple[Any, ...]):
    """It equals a plain tuple, and also stands for an object of its name with those attributes."""

    name: str


class Yielded(list[Any]):
    """What a generator, or any other iterator, gave."""


@dataclass(frozen=True)
class Unreadable:
    text: str


_MINUS_BEFORE_ZERO = re.compile(r"(\w?)-(?=0\.0+(?!\d))")
_MAKERS: dict[str, Callable[..., Any]] = {
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "iter": Yielded,
    "float": float,
    "Decimal": lambda text: Decimal(str(text).lower().replace("snan", "nan")),  # comparing an sNaN raises
    "Fraction": lambda above, below: Fraction(int(above), int(below)),  # as text, 1e999999999 takes hours
}


def value_of(text: str) -> Any:
    try:
        return (
            _value(ast.parse(text, mode="eval").body) if len(text) <= 3 * LONGEST_VALUE else Unreadable(text)
        )
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        return Unreadable(text)


def with_plain_zeros(text: str) -> str:
    """Whether a zero comes out as -0.0 depends on the order of the arithmetic."""
    return _MINUS_BEFORE_ZERO.sub(lambda found: found[1] and f"{found[1]}+", text)


def opaque_in(text: str) -> str:
    """The class of an object in this value that shows nothing of itself, if there is one."""
    nodes = ast.walk(ast.parse(text)) if "(...)" in text else ()
    calls = (ast.unparse(node) for node in nodes if isinstance(node, ast.Call))
    return next((name for each in calls if (name := each.removesuffix("(...)")).isidentifier()), "")


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.List(items):
            return list(map(_value, items))
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Set(items):
            return set(map(_value, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(ast.Name(name), arguments, fields):
            return _made(name, list(map(_value, arguments)), {str(f.arg): _value(f.value) for f in fields})
        case ast.Attribute() | ast.Call():  # a member of an enumeration, or a date
            return Instance(_class=ast.unparse(node))
    return ast.literal_eval(node)  # type: ignore[arg-type]


def _made(name: str, arguments: list[Any], fields: dict[str, Any]) -> Any:
    if arguments == [...] or fields:
        return Instance(**fields | {"_class": name})
    if name in _MAKERS:
        return _MAKERS[name](*arguments)
    made = NamedTuple(arguments)
    made.name = name
    return made


@dataclass(frozen=True)
class Tolerance:
    """How far a number may be from a float of the reference's. Whole numbers must be exact."""

    absolute: float = 1e-9
    relative: float = 1e-9

    def same(self, right: Any, given: Any) -> bool:
        """As Python's == would say, but for floats, iterators, and attributes that only `given` has."""
        if isinstance(right, float | complex) and isinstance(given, int | float | complex | Fraction):
            return self._is_near(right, given)
        if isinstance(right, set | frozenset) and isinstance(given, set | frozenset):
            return right == given or self.same(_in_order(right), _in_order(given))
        if isinstance(right, str) and isinstance(given, str):
            return with_plain_zeros(right) == with_plain_zeros(given)
        if isinstance(right, tuple) and isinstance(given, tuple):
            right, given = tuple(right), tuple(given)
        elif {type(right), type(given)} == {Instance, NamedTuple}:
            right, given = _as_record(right), _as_record(given)
        if type(right) is not type(given):
            return not isinstance(right, list) and bool(right == given)
        if isinstance(right, Instance):
            right, given = (
                vars(right),
                {name: each for name, each in vars(given).items() if name in vars(right)},
            )
        if isinstance(right, dict):
            return right.keys() == given.keys() and all(self.same(right[key], given[key]) for key in right)
        if isinstance(right, list | tuple | deque):
            return len(right) == len(given) and all(map(self.same, right, given))
        return bool(right == given)

    def _is_near(self, right: complex, given: Any) -> bool:
        try:
            both_nan = cmath.isnan(right) and cmath.isnan(given)
            return both_nan or cmath.isclose(right, given, rel_tol=self.relative, abs_tol=self.absolute)
        except OverflowError:
            return False


def _as_record(value: Instance | NamedTuple) -> tuple[Any, ...]:
    """The fields in their order, and then the name of the class."""
    return tuple(vars(value).values()) if isinstance(value, Instance) else (*value, value.name)


def _in_order(items: set[Any] | frozenset[Any]) -> list[Any]:
    try:
        return sorted(items)
    except (TypeError, ArithmeticError):
        return sorted(items, key=repr)
