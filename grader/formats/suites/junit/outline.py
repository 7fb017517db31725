"""The test methods of a Java file, read from its text."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.formats.suites.source_text import Span, spaces_for
from grader.text.encodings import readable

_NOT_CODE = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?' r"|'(?:\\.|[^'\\\n])*'?|//[^\n]*|/\*.*?(?:\*/|\Z)",
    re.DOTALL,
)
_PUNCTUATION = re.compile(r"[(){};]")
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_METHOD = re.compile(r"([\w$]+)\s*\(\)\s*(?:throws[\w$.,\s]+)?$")
_ANNOTATION = re.compile(r"@\s*(?:[\w$]+\.)*([\w$]+)")
_MARKS_A_TEST = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
_SWITCHED_OFF = {"Disabled", "Ignore"}


@dataclass(frozen=True)
class Member:
    """A class or a method."""

    name: str
    head: str  # all before its body, with nothing between parentheses
    span: Span
    owners: tuple["Member", ...]  # the classes around it, the outermost first
    is_class: bool

    @property
    def annotations(self) -> set[str]:
        return set(_ANNOTATION.findall(self.head))

    def says(self, words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", self.head))


def masked(text: str) -> str:
    """With spaces in place of comments and literals."""
    return _NOT_CODE.sub(lambda found: spaces_for(found[0]), text)


@lru_cache(maxsize=64)
def code_of(content: bytes) -> str:
    return masked(readable(content))


def stem_of(path: str) -> str:
    """The name that the file's main class should have."""
    return posixpath.basename(path).removesuffix(".java")


def test_methods(code: str, main_class: str) -> dict[str, Member]:
    """By the names that the driver gives them. Those that are switched off are among them."""
    uses: Counter[str] = Counter()
    methods = {}
    for member in _members(code):
        if not member.is_class and member.annotations & _MARKS_A_TEST and not member.says("private|static"):
            path = [each.name for each in (*member.owners, member)]
            uses[name := ".".join(path[path[0] == main_class :])] += 1
            methods[name if uses[name] == 1 else f"{name} #{uses[name]}"] = member
    return methods


def tests_that_run(code: str, main_class: str) -> tuple[str, ...]:
    """Empty if the text does not settle it, as when tests are inherited or depend on a condition."""
    methods = test_methods(code, main_class)
    holders = {owner for method in methods.values() for owner in method.owners}
    classes = [each for each in _members(code) if each.is_class]
    may_inherit = (each for each in classes if not each.owners or "Nested" in each.annotations)
    marks = {name for each in (*holders, *methods.values()) for name in each.annotations} - _SWITCHED_OFF
    if (
        any(each.says("extends|implements|abstract|interface") for each in (*holders, *may_inherit))
        or any(name.startswith(("Enabled", "Disabled")) for name in marks)
        or any(" #" in name for name in methods)
    ):
        return ()
    return tuple(name for name, method in methods.items() if _is_run(method))


def _is_run(method: Member) -> bool:
    is_on = all(each.annotations.isdisjoint(_SWITCHED_OFF) for each in (*method.owners, method))
    return is_on and all(each.says("static") or "Nested" in each.annotations for each in method.owners[1:])


def _members(code: str) -> Iterator[Member]:
    """A class's span ends at its opening brace."""
    owners: list[Member] = []
    opened: Member | None = None  # the method, or other block, that is being passed over
    head, start, done, parentheses, braces = "", 0, 0, 0, 0
    for found in _PUNCTUATION.finditer(code):
        sign, before, done = found[0], code[done : found.start()], found.end()
        if opened:
            braces += (sign == "{") - (sign == "}")
            if not braces:
                yield replace(opened, span=(start, done))
                opened, start = None, done
        elif parentheses or sign == "(":
            head += "" if parentheses else f"{before}()"
            parentheses += (sign == "(") - (sign == ")")
        elif sign == "{" and (named := _TYPE.search(head := head + before)):
            owners.append(Member(named[1], head, (start, done), tuple(owners), is_class=True))
            yield owners[-1]
            head, start = "", done
        elif sign == "{":
            named = _METHOD.search(head)
            opened = Member(named[1] if named else "", head, (start, done), tuple(owners), is_class=False)
            head, braces = "", 1
        else:
            del owners[len(owners) - (sign == "}") :]
            head, start = "", done
