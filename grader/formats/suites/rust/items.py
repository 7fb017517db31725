"""The items of a Rust file, read from its text: enough to tell the tests from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.formats.suites.source_text import Span, cut, spaces_for

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*|\b[bc]?r(\#*)".*?(?:"\1|\Z)|"(?:\\.|[^"\\])*"?|'(?:\\[^\n][^'\n]{0,9}|[^'\\\n])'""",
    re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_PUNCTUATION = re.compile(r"[][(){};]")
_NAMED = re.compile(
    r"\s*(?:pub\s*(?:\(\s*\))?\s+)?(?:(?:async|unsafe|const|extern)\s+)*(mod|fn)\s+(?:r#)?(\w+)"
)
# In these a closing brace is not the end.
_UP_TO_A_SEMICOLON = re.compile(
    r"\s*(?:pub\s*(?:\(\s*\))?\s+)?(?:use\b|(?:const|static|type)\b(?!.*\bfn\s+\w))", re.DOTALL
)
_ONLY_IN_TESTS = re.compile(r"cfg\((?:test|all\((?:[^()]*,)?test[,)].*)\)?$")
_NOT_IN_TESTS = re.compile(r"#\s*\[\s*cfg\s*\(\s*not\s*\(\s*test\s*\)\s*\)\s*]")
_LONGEST_HEAD = 300  # enough to tell what an item is
_MOST_DEPTH = 50  # of modules within modules


@dataclass(frozen=True)
class Item:
    span: Span  # with the comments and the attributes before it
    attributes: tuple[str, ...]  # without their spaces
    kind: str  # "mod", "fn", "macro" for the use of one, or empty
    name: str
    members: tuple["Item", ...]  # of a module that is written in place

    @property
    def is_a_test(self) -> bool:
        return "test" in self.attributes

    @property
    def is_ignored(self) -> bool:
        return any(each.rstrip("=") == "ignore" for each in self.attributes)

    @property
    def is_for_tests(self) -> bool:
        is_named_so = self.kind == "mod" and self.name in ("test", "tests")
        return self.is_a_test or is_named_so or any(map(_ONLY_IN_TESTS.match, self.attributes))


def masked(text: str) -> str:
    """With spaces in place of comments and literals."""
    pieces, done = [], 0
    while found := _NOT_CODE.search(text, done):
        end = _end_of_comment(text, found.start()) if found[0] == "/*" else found.end()
        pieces += [text[done : found.start()], spaces_for(text[found.start() : end])]
        done = end
    return "".join([*pieces, text[done:]])


def items_of(text: str) -> tuple[Item, ...]:
    return tuple(_items(masked(text), 0, len(text), 0))


def walk(items: tuple[Item, ...], around: tuple[Item, ...] = ()) -> Iterator[tuple[Item, ...]]:
    """Each item at any depth, after the modules that hold it."""
    for item in items:
        yield *around, item
        yield from walk(item.members, (*around, item))


def tests_of(text: str) -> dict[str, tuple[Item, ...]]:
    """By each test's name, the modules around it and then its function."""
    paths = (path for path in walk(items_of(text)) if path[-1].is_a_test)
    return {"::".join(each.name for each in path): path for path in paths}


def without_tests(text: str) -> str:
    return cut(text, (path[-1].span for path in walk(items_of(text)) if path[-1].is_for_tests))


def as_outside_tests(text: str) -> str:
    """With the `cfg(not(test))` items switched on, for a file whose `cfg(test)` items are cut out."""
    code = masked(text)
    paths = (path for path in walk(items_of(text)) if "cfg(not(test))" in path[-1].attributes)
    found = (_NOT_IN_TESTS.search(code, *path[-1].span) for path in paths)
    return cut(text, (each.span() for each in found if each))


def only_tests(text: str) -> str:
    items = items_of(text)
    rest = (items[-1].span[1] if items else 0, len(text))
    return cut(text, [*(item.span for item in items if not item.is_for_tests), rest])


def _end_of_comment(text: str, start: int) -> int:
    """Rust's comments nest."""
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def _items(code: str, start: int, end: int, level: int) -> Iterator[Item]:
    """An item that is never closed is left out, so that rustc can say what is wrong with it."""
    attributes: list[str] = []
    head, done, opened, depth = "", start, start, 0  # `head` has nothing between brackets
    for found in _PUNCTUATION.finditer(code, start, end):
        sign = found[0]
        if not depth:
            head = (head + " ".join(code[done : found.start()].split()))[:_LONGEST_HEAD]
            opened = found.end()
        depth += (sign in "[({") - (sign in "])}")
        if depth:
            continue
        done = found.end()
        if (head, sign) == ("#", "]"):
            attributes.append("".join(code[opened : done - 1].split()))
            head = ""
        elif (
            (head, sign) == ("#!", "]") or sign == ";" or (sign == "}" and not _UP_TO_A_SEMICOLON.match(head))
        ):
            named = _NAMED.match(head)
            kind, name = (
                named.groups() if named else ("macro" * bool(re.match(r"\s*[\w:]+!\s*(\(\) )?$", head)), "")
            )
            has_members = kind == "mod" and sign == "}" and level < _MOST_DEPTH
            members = tuple(_items(code, opened, done - 1, level + 1)) if has_members else ()
            yield Item((start, done), tuple(attributes), kind, name, members)
            attributes, head, start = [], "", done
        else:
            head += "() "
