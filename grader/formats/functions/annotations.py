"""A strategy for each type annotation.

Hypothesis's own would give huge numbers, NaN and any Unicode, on which right coursework hangs or differs.
These give small values that often coincide, and values near the constants in the reference.
"""

import dataclasses
import inspect
import string
from collections import abc, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    NewType,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from hypothesis import strategies as st

from grader.formats.functions.inside.notation import Verbatim, Writer

Strategy = st.SearchStrategy[Any]

REFERENCE = "_grader_reference"  # the name of the module that holds the reference's definitions

_FEW, _SMALL, _LARGE = 3, 20, 200  # bounds of whole numbers
_LONGEST = 12  # of a collection or a text
_CROWDS: dict[object, Sequence[object]] = {int: range(5), str: "abcde"}
_OPENING, _CLOSING = "([{<", ")]}>"
_WIDEST_GRID = 5
_DEEPEST = 4  # objects within objects
_LARGEST_CONSTANT, _LONGEST_CONSTANT = 10_000, 30
_LAMBDAS = {
    (1, bool): ("x: x > 0", "x: x % 2 == 0", "x: True", "x: False"),
    (1, int): ("x: x", "x: x + 1", "x: 2 * x", "x: x * x", "x: -x", "x: x % 3"),
    (2, bool): ("x, y: x < y", "x, y: x > y", "x, y: x == y"),
    (2, int): ("x, y: x + y", "x, y: x - y", "x, y: x * y", "x, y: 2 * x + y"),
}


class UndrawableError(Exception):
    """No values are known for this annotation."""


class Drawer:
    def __init__(self, names: dict[str, Any], constants: Iterable[object], graded: str) -> None:
        """`names` are the reference's, which an annotation in quotes may use."""
        self._graded = graded
        self.named: dict[str, str] = {}  # by class, the variable to give in place of a new object
        self._names, self._depth, self._longest = names, 0, _LONGEST
        self.is_crowded = False
        found = list(dict.fromkeys(constants))
        numbers = [
            each for each in found if isinstance(each, int | float) and _FEW <= each <= _LARGEST_CONSTANT
        ]
        texts = [each for each in found if isinstance(each, str) and 0 < len(each) <= _LONGEST_CONSTANT]
        self._simple: dict[object, Strategy] = {
            int: (whole := _whole_numbers([int(each) for each in numbers])),
            float: _floats([float(each) for each in found if isinstance(each, int | float)]),
            str: _texts(texts),
            bool: st.booleans(),
            NoneType: st.none(),
            bytes: st.binary(max_size=_LONGEST),
            complex: st.builds(complex, st.integers(-_FEW, _FEW), st.integers(-_FEW, _FEW)),
            Fraction: st.fractions(-_SMALL, _SMALL, max_denominator=_LONGEST),
            Decimal: st.decimals(-_LARGE, _LARGE, places=2),
            Any: whole,
            object: whole,
        }

    def crowded(self) -> "Drawer":
        """One with only a few numbers and texts. Keys then meet again, and edges make paths."""
        drawer = copy(self)
        drawer._simple = self._simple | {kind: st.sampled_from(few) for kind, few in _CROWDS.items()}
        drawer.is_crowded = True
        return drawer

    def hints(self, owner: Any) -> dict[str, Any]:
        getattr(owner, "__annotations__", {}).pop("return", None)  # it may name a package that is not here
        return get_type_hints(owner, self._names)

    def values(self, annotation: Any) -> Strategy:
        kind, parts = get_origin(annotation) or annotation, get_args(annotation)
        if isinstance(annotation, TypeVar):
            return self.values(annotation.__bound__ or next(iter(annotation.__constraints__), Any))
        if isinstance(annotation, NewType):
            return self.values(annotation.__supertype__)
        if isinstance(annotation, ForwardRef | str):  # an alias may hold itself, as nested lists do
            text = str(getattr(annotation, "__forward_arg__", annotation))
            return self._deeper(lambda: self.values(eval(text, self._names)), _DEEPEST // 2)
        if hasattr(kind, "__value__"):  # made by a `type` statement
            return self._deeper(lambda: self.values(kind.__value__))
        if kind is Annotated:
            return self.values(parts[0])
        if kind is Literal:
            return st.sampled_from(parts)
        if kind in (Union, UnionType):
            return st.one_of(*map(self.values, sorted(parts, key=lambda each: each is not NoneType)))
        if kind in self._simple:
            return self._simple[kind]
        if kind is abc.Callable:
            return _lambdas(parts)
        found = self._collections(kind, parts)
        return self._objects(kind) if found is None else found

    def _collections(self, kind: Any, parts: Sequence[Any]) -> Strategy | None:
        if kind is tuple and parts and parts[-1] is not ...:
            return st.tuples(*map(self.values, parts))
        if kind in (dict, abc.Mapping, abc.MutableMapping):
            return self._dictionaries(*parts or (str, int))
        makers: dict[Any, Callable[[list[Any]], Any]] = {
            **dict.fromkeys((list, abc.MutableSequence, abc.Sequence, abc.Iterable, abc.Collection), list),
            **dict.fromkeys((set, abc.Set, abc.MutableSet), set),
            **{each: each for each in (tuple, frozenset, deque)},
            abc.Iterator: lambda items: Verbatim(f"iter({Writer().write(items)})"),
        }
        if kind not in makers:
            return None
        item = self.values(parts[0] if parts else Any)
        items = st.just([]) if item.is_empty else st.lists(item, max_size=self._longest)
        # Sorted ones find faults of their own, and satisfy the commonest precondition.
        choices = [items, items.map(_sorted)]
        if parts and get_origin(parts[0]) is list:
            choices += [_grids(self.values(get_args(parts[0])[0]))]
        return st.one_of(choices).map(makers[kind])

    def _dictionaries(self, key: Any, value: Any) -> Strategy:
        if not (self.is_crowded and key in _CROWDS and self._longest == _LONGEST):
            return st.dictionaries(self.values(key), self.values(value), max_size=max(self._longest // 2, 2))
        sparse = copy(self)  # as a graph, it has every node and few edges
        sparse._longest = 2
        return st.fixed_dictionaries(dict.fromkeys(_CROWDS[key], sparse.values(value)))

    def _deeper(self, values: Callable[[], Strategy], levels: int = 1) -> Strategy:
        if self._depth >= _DEEPEST:
            return st.nothing()
        self._depth += levels
        try:
            return values()
        finally:
            self._depth -= levels

    def _objects(self, kind: Any) -> Strategy:
        """One of the reference's classes is written as a call, which makes one of the student's."""
        if not isinstance(kind, type) or kind.__module__ != REFERENCE:
            raise UndrawableError(getattr(kind, "__name__", str(kind)))
        if issubclass(kind, Enum):
            return st.sampled_from(kind)
        if kind.__name__ in self.named:
            return st.just(Verbatim(self.named[kind.__name__]))
        kinds = [kind] if kind.__name__ == self._graded else _concrete_kinds(kind)
        return self._deeper(lambda: st.one_of(*map(self._instances, kinds)))

    def _instances(self, kind: Any) -> Strategy:
        is_record = dataclasses.is_dataclass(kind) or issubclass(kind, tuple | dict)
        hints = self.hints(kind if is_record else kind.__init__)
        if issubclass(kind, dict):  # a TypedDict
            return st.fixed_dictionaries({name: self.values(each) for name, each in hints.items()})
        return self.arguments(kind, hints, 0, {}).map(lambda given: Verbatim(f"{kind.__name__}({given})"))

    def arguments(
        self, function: Any, hints: dict[str, Any], skipped: int, landmarks: Mapping[str, Sequence[int]]
    ) -> st.SearchStrategy[str]:
        """The text between a call's brackets. `landmarks` are the numbers that matter to each parameter."""
        usual = {name: self.values(hints[name]) for name in _drawn_parameters(function, hints, skipped)}
        marks = {
            name: sorted(set(each))
            for name, each in landmarks.items()
            if name in usual and hints[name] is int and max(map(abs, each)) > _FEW  # small ones are common
        }
        # Some faults need every argument on a landmark at once, as February of 1900 does.
        on = {name: st.sampled_from(each) for name, each in marks.items()}
        among = {name: st.integers(each[0] - 1, each[-1] + 1) for name, each in marks.items()}
        likeliest = on if len(on) == len(usual) else usual
        ways = [usual, usual | on, usual | among, likeliest] if marks else [usual]
        if len(texts := [name for name in usual if hints[name] is str]) == 2 and not self.is_crowded:
            ways += [usual | dict(zip(texts, _akin(usual[texts[0]]), strict=True))]
        return st.one_of([_written(function, each) for each in ways])


def _concrete_kinds(kind: Any) -> list[Any]:
    """It and its subclasses, apart from a base whose methods are left to those."""
    below = [each for child in kind.__subclasses__() for each in _concrete_kinds(child)]
    codes = (getattr(each, "__code__", None) for each in vars(kind).values())
    is_a_base = inspect.isabstract(kind) or any(
        each and "NotImplementedError" in each.co_names for each in codes
    )
    return below if below and is_a_base else [kind, *below]


def _akin(first: Strategy) -> tuple[Strategy, Strategy]:
    """Two texts of the same letters, in another order and perhaps another case."""
    shared = st.shared(first)
    shuffled = shared.flatmap(st.permutations).map("".join)
    return shared, shuffled | shuffled.map(str.capitalize)


def _drawn_parameters(function: Any, hints: dict[str, Any], skipped: int) -> Iterator[str]:
    for name, each in list(inspect.signature(function).parameters.items())[skipped:]:
        if name not in hints and _is_needed(each):
            raise UndrawableError(f"{name}, which has no annotation")
        if name not in hints or each.kind == each.VAR_KEYWORD or (name[0] == "_" and not _is_needed(each)):
            return
        yield name


def _is_needed(parameter: inspect.Parameter) -> bool:
    is_starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_starred


def _written(function: Any, values: dict[str, Strategy]) -> st.SearchStrategy[str]:
    """Parameters with defaults are sometimes left out."""
    needed: list[st.SearchStrategy[str]] = []
    optional: list[st.SearchStrategy[str]] = []
    for name, strategy in values.items():
        parameter = inspect.signature(function).parameters[name]
        texts = strategy.map(lambda value: Writer().write(value))
        if parameter.kind == parameter.VAR_POSITIONAL:
            texts = st.lists(texts, max_size=_LONGEST // 2).map(", ".join)
        elif parameter.kind == parameter.KEYWORD_ONLY:
            texts = texts.map(f"{name}={{}}".format)
        (needed if _is_needed(parameter) else optional).append(texts)
    choices = (st.tuples(*needed, *optional[:count]) for count in range(len(optional) + 1))
    return st.one_of(*choices).map(lambda texts: ", ".join(sorted(filter(None, texts), key=_is_keyword)))


def _grids(cell: Strategy) -> Strategy:
    """Rows of one length, which hardly ever come about by chance. Half of the grids are square."""

    def of(height: int, width: int) -> Strategy:
        return st.lists(st.lists(cell, min_size=width, max_size=width), min_size=height, max_size=height)

    side = st.integers(1, _WIDEST_GRID)
    shapes = st.tuples(side, side) | side.map(lambda each: (each, each))
    return st.nothing() if cell.is_empty else shapes.flatmap(lambda shape: of(*shape))


def _is_keyword(argument: str) -> bool:
    return "=" in argument and argument.partition("=")[0].isidentifier()


def _sorted(items: list[Any]) -> list[Any]:
    with suppress(TypeError):
        return sorted(items)
    return items


def _whole_numbers(constants: list[int]) -> Strategy:
    """Their first choice is the one towards which Hypothesis shrinks."""
    ranges = [
        st.integers(-_SMALL, _SMALL),
        st.integers(0, _FEW),
        st.integers(-_FEW, _FEW),
        st.integers(0, _SMALL),
    ]
    near = {each * times + step for each in constants for times in (1, 2, 3) for step in (-1, 0, 1)}
    near |= {first * second for first in constants for second in constants if first * second <= _LARGE}
    edges = sorted({each + step for each in constants for step in (-1, 0, 1)})
    special = [st.sampled_from(edges), st.sampled_from(sorted(near))] if constants else []
    return st.one_of(*ranges, st.integers(0, _LARGE), *special)


def _floats(constants: list[float]) -> Strategy:
    quarters = st.integers(-4 * _SMALL, 4 * _SMALL).map(lambda each: each / 4)
    hundredths = st.integers(-100 * _LARGE, 100 * _LARGE).map(lambda each: each / 100)
    usable = (each for each in constants if abs(each) <= 100 * _LARGEST_CONSTANT)
    near = sorted({round(each + step, 9) for each in usable for step in (-0.01, 0, 0.01)})
    return st.one_of(
        quarters, st.integers(0, _FEW).map(float), hundredths, *[st.sampled_from(near)] * bool(near)
    )


def _texts(constants: list[str]) -> Strategy:
    def of(pieces: Sequence[str]) -> Strategy:
        return st.lists(st.sampled_from(pieces), max_size=_LONGEST).map("".join)

    words = st.lists(st.text(string.ascii_lowercase, min_size=1, max_size=5), max_size=5).map(" ".join)
    letters = sorted(set("".join(constants)))
    special = [st.sampled_from(constants), of(letters), of([*constants, "a", " "])] if constants else []
    brackets = [each for each in letters if each in _OPENING]
    special += [_in_halves(brackets) for _ in brackets] or [_in_halves("abc")]
    return st.one_of(of("ab"), of("abAB "), words, of("aeiouAEbcdxyzXYZ019 .,!-"), *special)


def _in_halves(signs: Sequence[str]) -> Strategy:
    """Palindromes and repeats, or brackets that nest or cross. Chance hardly ever makes those."""

    def whole(half: list[str], is_mirrored: bool) -> str:
        second = "".join(half[::-1] if is_mirrored else half)
        return "".join(half) + second.translate(str.maketrans(_OPENING, _CLOSING))

    return st.builds(whole, st.lists(st.sampled_from(signs), min_size=2, max_size=4), st.booleans())


def _lambdas(parts: Sequence[Any]) -> Strategy:
    given, result = parts if parts and parts[0] is not ... else ([], None)
    is_on_numbers = all(each in (int, float) or isinstance(each, TypeVar) for each in given)
    bodies = is_on_numbers and _LAMBDAS.get((len(given), bool if result is bool else int))
    if not bodies or result is str:
        raise UndrawableError("such a Callable")
    return st.sampled_from([Verbatim(f"lambda {body}") for body in bodies])
