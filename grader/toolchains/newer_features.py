"""How it looks when a program uses something that the compiler or interpreter here is too old to know."""

import re
from dataclasses import dataclass

from grader.toolchains.installations import Version


@dataclass(frozen=True)
class Feature:
    since: Version
    sign: str  # a pattern for the tool's own error, which quotes the line of code

    def shows_in(self, error: str) -> bool:
        return re.search(self.sign, error, re.MULTILINE) is not None


def _java_syntax(code: str) -> str:
    """javac quotes the line of code below its first error."""
    return rf"\A.*(?:expected|illegal start|unclosed string|not a statement|preview feature).*\n.*(?:{code})"


def _java_method(names: str, of: str) -> str:
    return rf"\A.*\n.*\n.*\n *symbol: +method (?:{names})\(.*\n *location: .*\b(?:{of})\b"


def _python_name(module: str, names: str) -> str:
    return rf"cannot import name '(?:{names})' from '{module}'|'{module}' has no attribute '(?:{names})'"


def _python_syntax(code: str) -> str:
    return rf"^    (?:{code}).*\n(?:.*\n)?SyntaxError"


CPP = (
    Feature((13,), r"\A.*fatal error: format: No such file"),
    Feature((14,), r"\A.*fatal error: print: No such file"),
)
JAVA = (
    Feature((9,), _java_method("of|copyOf|ofEntries", "List|Set|Map")),
    Feature((10,), r"\A.*\n.*\n.*\n *symbol: +class var$"),
    Feature((11,), _java_method("isBlank|strip|stripLeading|stripTrailing|repeat|lines", "String")),
    Feature((11,), _java_method("of|readString|writeString", "Path|Files")),
    Feature((14,), _java_syntax(r"\b(?:case\b.*|default *)->|(?:=|return) *switch\b")),
    Feature((15,), _java_syntax('"""') + "|" + _java_method("formatted", "String")),
    Feature(
        (16,), _java_syntax(r"\brecord \w+ *[(<]|instanceof \w+ \w") + "|" + _java_method("toList", "Stream")
    ),
    Feature((16,), r"\A.*\n.*\n.*\n *symbol: +class record$"),
    Feature((17,), _java_syntax(r"\bsealed\b")),
    Feature((21,), _java_method("(?:get|add|remove)(?:First|Last)|reversed", "(?:Array)?List")),
    Feature((21,), r"\A.*patterns in switch|" + _java_method("clamp", "Math")),
    Feature((25,), r"\A.*(?:enum.* expected|preview feature).*\nvoid main\(|^ *symbol: +variable IO$"),
)
JAVASCRIPT = (
    Feature((14,), r"\ASyntaxError: Unexpected token '[.?]'\n.*\?[.?]"),
    Feature((16, 12), r"\.(?:replaceAll|at) is not a function|import statement outside a module"),
    Feature((18,), r"\.findLast(?:Index)? is not a function|readline/promises|structuredClone is not def"),
    Feature((20,), r"\.to(?:Sorted|Reversed|Spliced) is not a function"),
    Feature((20, 19), r"ERR_REQUIRE_ESM"),
    Feature((22,), r"\.(?:groupBy|fromAsync|withResolvers|union|intersection|difference) is not a function"),
)
PYTHON = (
    Feature((3, 10), _python_syntax(r"match\b.*: *(?:#|$)")),
    Feature((3, 10), r"for \|: '(?:type|types\.GenericAlias)' and|zip\(\) takes no keyword arguments"),
    Feature((3, 10), r"(?:dataclass|field)\(\) got an unexpected keyword argument '(?:slots|kw_only)'"),
    Feature((3, 10), r"'key' is an invalid keyword argument for (?:bisect|insort)"),
    Feature((3, 10), _python_name("itertools", "pairwise")),
    Feature((3, 10), r"'int' object has no attribute 'bit_count'|'Counter' object has no attribute 'total'"),
    Feature((3, 10), _python_name("typing", "TypeAlias|ParamSpec|TypeGuard")),
    Feature(
        (3, 11), _python_name("typing", "Self|Never|NotRequired") + "|" + _python_name("enum", "StrEnum")
    ),
    Feature((3, 11), _python_name("math", "cbrt|exp2") + "|" + _python_syntax(r"except\*")),
    Feature((3, 12), _python_name("itertools", "batched") + "|" + _python_name("typing", "override")),
    Feature((3, 12), _python_syntax(r"type \w+(?:\[.*\])? *=|(?:def|class) \w+\[")),
    Feature((3, 12), r"f-string expression part cannot include a backslash"),
    # The same quotes inside an f-string as around it, as in f"{row["name"]}".
    Feature((3, 12), _python_syntax(r""".*\bf(["'])(?:(?!\1).)*\{[^{}"']*\1[^"']*\1[^{}]*\}""")),
)
RUST = (Feature((1, 85), r"\Aerror\[E0658\]"),)  # what is still unstable in a recent rustc is the student's
