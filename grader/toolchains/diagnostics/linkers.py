"""Reading a linker's error, in the words of GNU ld, gold, lld, mold or Apple's ld."""

import re
from dataclasses import dataclass

_UNDEFINED = (
    re.compile(r"^\S.*undefined reference to [`'‘](.+)['’]"),  # GNU ld and gold
    re.compile(r"^\S+: error: undefined (?:hidden )?symbol: (.+)"),  # lld and mold
    re.compile(r'^ ++"?_?(.+?)"?, referenced from:$'),  # Apple's ld, which puts _ before a name of C
)
_DUPLICATE = (
    re.compile(r"^\S.*multiple definition of [`'‘](.+?)['’]"),
    re.compile(r"^\S+: error: duplicate symbol: (?:.+: )?(.+)"),  # mold names the two files first
    re.compile(r"^duplicate symbol '?_?(.+?)'? in:$"),
)
_BARE_NAME = re.compile(r"(?:\w+ for )?(?:\w+::)*~?(\w+)")


@dataclass(frozen=True)
class LinkError:
    symbol: str  # such as Stack::push(int)
    is_duplicate: bool

    @property
    def name(self) -> str:
        """As it stands in the definition, such as push."""
        found = _BARE_NAME.match(self.symbol)
        return found[1] if found else ""

    def __str__(self) -> str:
        return (
            f"{'multiple definition of' if self.is_duplicate else 'undefined reference to'} `{self.symbol}'"
        )


def link_error(line: str) -> LinkError | None:
    for pattern in (*_UNDEFINED, *_DUPLICATE):
        if found := pattern.search(line):
            is_main = found[1].startswith("WinMain")  # what MinGW asks for when there is no main
            return LinkError("main" if is_main else found[1], pattern in _DUPLICATE)
    return None
