"""From the `[[function]]` and `[[class]]` tables of `assignment.toml` to targets, and back for a kit."""

import ast
import keyword
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from msgspec import Meta

from grader.course.toml import Name, Words, mistake, within
from grader.text import one_line

Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]

_SIMPLE_STATEMENTS = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete)


@dataclass(frozen=True)
class FunctionKeys:
    name: Name
    """As the reference defines it. It is also the check's id, with `-` for `_`."""
    points: float = 1
    """For agreeing with the reference on every call."""
    calls: Words = ()
    """Always tried, such as `["search(3, (1, 5))"]`. For a class each is a sequence: `"q = Queue(); q.put(1);
    q.get()"`."""
    hidden_calls: Words = ()
    """More such calls, which are kept from students."""
    listed_share: Share = 0.5
    """The [share of the points](../set-work/functions.md#points) that listed calls earn one by one. With 1
    and some listed calls, none are drawn."""
    compare_arguments: bool | None = None
    """Whether a call must leave its arguments as the reference does. Unset, it must if the reference is a
    function that neither returns nor prints anything."""
    tolerance: float | None = None
    """How far a float may be from the reference's. Unset, it is that at the top of the file, or 1e-9."""
    relative_tolerance: float | None = None
    """The same, as a share of the reference's."""


@dataclass(frozen=True)
class ClassKeys(FunctionKeys):
    methods: Words = ()
    """The methods, properties and attributes to draw. Unset, all public methods and properties, and operators
    such as `__len__`."""


@dataclass(frozen=True)
class Target:
    """A function or a class that is graded. Its listed calls are in the form that `lines_of` gives."""

    keys: FunctionKeys

    @property
    def name(self) -> str:
        return self.keys.name

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-").strip("-")

    @property
    def is_class(self) -> bool:
        return isinstance(self.keys, ClassKeys)

    @property
    def table(self) -> str:
        return "class" if self.is_class else "function"

    @property
    def is_drawn(self) -> bool:
        return self.keys.listed_share < 1 or not (self.keys.calls or self.keys.hidden_calls)

    def lines_of(self, code: str) -> str:
        """With one statement on each line. Raises ValueError unless the code tries this target."""
        try:
            statements = ast.parse(code.strip()).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(f"{one_line(code, 80)} is not valid Python") from None
        lines = list(map(ast.unparse, statements))
        if not all(isinstance(each, _SIMPLE_STATEMENTS) for each in statements) or "\n" in "".join(lines):
            raise ValueError(f"{one_line(code, 80)} may hold only calls and assignments")
        names = (node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name))
        if self.name not in names:
            raise ValueError(f"{one_line(code, 80)} does not call {self.name}")
        return "\n".join(lines)

    def for_kit(self) -> dict[str, object]:
        return {
            key: each for key, each in asdict(self.keys).items() if key != "hidden_calls" and each is not None
        }


def read_targets(functions: Sequence[FunctionKeys], classes: Sequence[ClassKeys]) -> Iterator[Target]:
    for tables in (functions, classes):
        for number, target in enumerate(map(Target, tables), 1):
            with within(f"{target.table} {number}: "):
                if not target.name.isidentifier() or keyword.iskeyword(target.name) or not target.id:
                    raise mistake("name", f"must be a name in Python, without brackets, not {target.name!r}")
                calls, hidden = (_calls(target, key) for key in ("calls", "hidden_calls"))
            yield Target(replace(target.keys, calls=calls, hidden_calls=hidden))


def _calls(target: Target, key: str) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(map(target.lines_of, getattr(target.keys, key))))
    except ValueError as error:
        raise mistake(key, str(error)) from None
