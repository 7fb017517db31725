"""Names and identities for parametrised tests that depend on neither pytest's version nor their place."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from hashlib import sha256
from typing import Any

import pytest

_LONGEST_IN_A_NAME = 100
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class ShortNames:
    """A plug-in that names a long text by its place, as `text0`. pytest itself does so only from 9.2 on."""

    def __init__(self) -> None:
        self._long: list[tuple[str, object, int]] = []  # each one's argument, value and place

    @pytest.hookimpl(wrapper=True)
    def pytest_generate_tests(self, metafunc: Any) -> Generator[None, None, None]:
        parametrize = metafunc.parametrize

        def noting_places(argnames: Any, argvalues: Any, *more: Any, **options: Any) -> None:
            rows, ids = list(argvalues), options.get("ids")
            self._long = list(_long_texts(argnames, rows, ids if isinstance(ids, Sequence) else ()))
            parametrize(argnames, rows, *more, **options)

        metafunc.parametrize = noting_places
        return (yield)

    @pytest.hookimpl(trylast=True)
    def pytest_make_parametrize_id(self, val: object, argname: str) -> str | None:
        for number, (name, value, place) in enumerate(self._long):
            if name == argname and value is val:
                del self._long[number]
                return f"{name}{place}"
        return None


def _long_texts(argnames: Any, rows: list[Any], ids: Sequence[object]) -> Iterator[tuple[str, object, int]]:
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    is_bare = isinstance(argnames, str) and "," not in argnames
    for place, row in enumerate(rows):
        if not isinstance(row, type(pytest.param())):
            row = pytest.param(*(row if isinstance(row, (tuple, list)) and not is_bare else [row]))
        if row.id is None and (place >= len(ids) or ids[place] is None):
            for name, value in zip(names, row.values):  # noqa: B905
                if isinstance(value, (str, bytes)) and len(value) > _LONGEST_IN_A_NAME:
                    yield name, value, place


def lasting_name(name: str, item: pytest.Item) -> str:
    """In `test_sum[numbers2]` the 2 is a place, so a digest of the arguments stands for it."""
    arguments = getattr(getattr(item, "callspec", None), "params", {})
    function, _, label = name.partition("[")
    if not any(re.search(rf"(^|-){re.escape(each)}\d", label) for each in arguments):
        return name
    try:
        shown = _ADDRESS.sub("", ascii(arguments))
    except Exception:  # an argument may be of the student's class
        return name
    return f"{function}[{sha256(shown.encode()).hexdigest()[:16]}]"
