"""Writes the manual's tables of keys from the schemas. Run `python docs/generate.py` after changing one.

A table stands between `<!-- keys of CLASS -->` and `<!-- end -->`. A key's meaning is its field's docstring.
"""

import ast
import inspect
import json
import re
from collections.abc import Iterator
from dataclasses import MISSING, Field, fields
from itertools import pairwise
from pathlib import Path
from typing import Any

from grader.cli.roster import command as grade
from grader.course.settings import Settings
from grader.formats.folder.keys import CaseKeys, GeneratedKeys, SharedKeys, TopKeys
from grader.formats.functions.targets import ClassKeys, FunctionKeys
from grader.formats.suites.tables import TestsKeys

PAGES = [Path(__file__).parent / "reference" / name for name in ("settings.md", "assignment-toml.md")]

_SCHEMAS = {
    each.__name__: each
    for each in (Settings, TopKeys, SharedKeys, CaseKeys, GeneratedKeys, TestsKeys, FunctionKeys, ClassKeys)
}
_NOT_KEYS = {(Settings, "course")}
_FLAGS = {flag for option in grade.params for flag in option.opts}
_TABLE = re.compile(r"(<!-- keys of (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_current_tables(page: str) -> str:
    return _TABLE.sub(lambda found: f"{found[1]}\n{_table(_SCHEMAS[found[2]])}\n{found[3]}", page)


def _table(schema: type) -> str:
    return "| Key | Default | Meaning |\n|---|---|---|\n" + "".join(_rows(schema))


def _rows(schema: type) -> Iterator[str]:
    """For the keys that the class declares itself. Inherited ones have a table of their own."""
    meanings = _docstrings(schema)
    for field in fields(schema):
        if field.name not in inspect.get_annotations(schema) or (schema, field.name) in _NOT_KEYS:
            continue
        if field.name not in meanings:
            raise ValueError(f"{schema.__name__}.{field.name} needs a docstring, to describe the key.")
        has_flag = schema is Settings and f"--{field.name.replace('_', '-')}" in _FLAGS
        key = field.name.removesuffix("_")
        yield f"| `{key}`{'*' if has_flag else ''} | {_default(field)} | {meanings[field.name]} |\n"


def _docstrings(schema: type) -> dict[str, str]:
    """By field. Python discards these, so they are read from the source."""
    found = {}
    for pair in pairwise(ast.parse(inspect.getsource(schema)).body[0].body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                found[name] = " ".join(text.split())
    return found


def _default(field: Field[Any]) -> str:
    if field.default is MISSING and field.default_factory is MISSING:
        return "required"
    if field.default in (MISSING, None, ()):
        return ""
    return f"`{json.dumps(field.default, default=Path.as_posix)}`"


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(with_current_tables(path.read_text("utf-8")), "utf-8")
