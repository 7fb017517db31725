"""One test that was written inside a program or a notebook."""

import doctest
from dataclasses import dataclass
from typing import Any, Literal

from grader.errors import InputError


@dataclass(frozen=True)
class InnerTest:
    name: str
    # A "cell" is code that must not raise. So is a "given" one, but it only prepares for the others.
    # In a "function", each `@test_case` is called with the variables that its parameters name.
    # One that is marked "by hand" has no code.
    kind: Literal["doctest", "cell", "function", "given", "by hand"]
    code: str
    points: float | None = None
    hidden: bool = False
    mark: str = ""  # of the notebook's cell at which it runs; without one, it runs after all cells

    @property
    def counts(self) -> bool:
        return self.kind not in ("given", "by hand")


def has_examples(name: str, text: str) -> bool:
    try:
        examples = doctest.DocTestParser().get_examples(text, name)
    except ValueError as error:
        raise InputError(f"doctest cannot read an example: {error}.") from None
    return any(not example.options.get(doctest.SKIP) for example in examples)


def as_points(value: Any) -> float:
    if not 0 <= float(value) < float("inf"):
        raise ValueError(f"{value} points")
    return value if isinstance(value, int) else float(value)
