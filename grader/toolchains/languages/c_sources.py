"""Which files belong to a C or C++ program, in a folder that may hold other work too."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.model.assignment import Program
from grader.toolchains.diagnostics.crashes import Sources
from grader.toolchains.language import C_HEADERS

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_MAIN = re.compile(r"\bmain\s*\(")
_STRUCTURE = re.compile(
    r"""\"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
    r"|(?P<main>(?<![\w:.])main\s*\([^;{}]{0,999}(?=\{))"
    r"|(?P<opening>\{|^[ \t]*#[ \t]*if)|(?P<closing>\}|^[ \t]*#[ \t]*endif)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class CSources:
    sources: Sources
    program: Program
    endings: tuple[str, ...]

    @cached_property
    def headers(self) -> list[str]:
        beside = posixpath.join(posixpath.dirname(self.program.folder), "include")
        return self._ending_in(C_HEADERS) + self._ending_in(C_HEADERS, under=beside)

    @cached_property
    def include_folders(self) -> list[str]:
        """Each header's own, and those from which a name such as `shapes/circle.h` leads to one."""
        code = map(self.sources.code, (*self.headers, *self._ending_in(self.endings)))
        names = sorted({name for each in code for name in _INCLUDE.findall(each) if "/" in name})
        roots = (
            path.removesuffix(name).rstrip("/")
            for name in names
            for path in self.headers
            if f"/{path}".endswith(f"/{name}")
        )
        return list(dict.fromkeys([*map(posixpath.dirname, self.headers), *roots]))

    def companions(self, added: Collection[str], *, paired: bool) -> list[str]:
        """What to compile with the program: `added`, and if `paired`, list.c for an included list.h."""
        included, partners = self._reach(added, paired=paired)
        plain = [path for path in partners if paired and not _MAIN.search(self.sources.code(path))]
        return sorted({*added, *plain} - included)

    def defining(self, names: Collection[str], used: Collection[str]) -> list[str]:
        """More sources that may define these names. One is left out only if it surely has its own `main`."""
        included, partners = self._reach(used, paired=False)
        given = [path for path in self.program.laid_over if path.endswith(self.endings)]
        others = dict.fromkeys([*given, *partners, *self._ending_in(self.endings)])
        codes = {
            path: self.sources.code(path) for path in others.keys() - {self.program.path, *used, *included}
        }
        if "main" in names:  # the assignment's own tests may supply it
            return [path for path in given if _MAIN.search(codes.get(path, ""))][:1]
        libraries = [path for path in others if path in codes and not is_surely_a_program(codes[path])]
        # One file for each name, as a second may be an older copy of the first.
        found = {next((path for path in libraries if _defines(codes[path], name)), "") for name in names}
        return sorted(found - {""}) or [path for path in libraries if names and path in partners][:1]

    def sharing_headers(self, added: Collection[str]) -> list[str]:
        """The sources that include one of the headers which the program and `added` do."""
        included, _ = self._reach(added, paired=False)
        others = (path for path in self._ending_in(self.endings) if path != self.program.path)
        return [path for path in others if not included.isdisjoint(self._included_by(path))]

    def compiled(self, added: Collection[str]) -> set[str]:
        """All the files that the compiler reads for the program and `added`."""
        return {self.program.path, *added, *self._reach(added, paired=False)[0]}

    def _ending_in(self, endings: tuple[str, ...], under: str | None = None) -> list[str]:
        """Hidden folders hold tools and editors' old copies, and not the work."""
        start = len(self.program.folder) if under is None else len(under)
        paths = self.sources.ending_in(endings, under)
        return [path for path in paths if "/." not in f"/{path[start:]}" or path in self.program.laid_over]

    def _reach(self, added: Collection[str], *, paired: bool) -> tuple[set[str], list[str]]:
        """The files that are included, however indirectly, and the sources that are named after them."""
        reached, included, partners = [self.program.path, *added], set(), []
        for path in reached:
            for file in self._included_by(path):
                if file not in included:
                    included.add(file)
                    partner = self._partner(file)
                    partners += partner
                    is_followed = paired and partner and not _MAIN.search(self.sources.code(partner[0]))
                    reached += [file, *partner] if is_followed else [file]
        return included, [path for path in partners if path != self.program.path]

    def _included_by(self, path: str) -> Iterator[str]:
        for name in _INCLUDE.findall(self.sources.code(path)):
            if found := self._find(posixpath.normpath(posixpath.join(posixpath.dirname(path), name))):
                yield found

    def _partner(self, header: str) -> list[str]:
        stem = posixpath.splitext(header)[0]
        return list(filter(None, (self._find(stem + ending) for ending in self.endings)))[:1]

    def _find(self, path: str) -> str | None:
        """At that path, or else under that name in any of the program's folders."""
        return path if path in self.sources.tree.files else self._by_name.get(posixpath.basename(path))

    @cached_property
    def _by_name(self) -> dict[str, str]:
        paths = self.headers + self._ending_in(self.endings)
        return {posixpath.basename(path): path for path in reversed(paths)}


def is_surely_a_program(code: str) -> bool:
    """Whether it defines `main` outside every class, namespace and #if."""
    depth = 0
    for token in _STRUCTURE.finditer(code):
        if token["main"] and depth == 0:
            return True
        depth += bool(token["opening"]) - bool(token["closing"])
    return False


def _defines(code: str, name: str) -> bool:
    """Roughly: a function's body or a variable follows the name, on a line that declares something."""
    declared = rf"^(?![ \t]*(?:extern|return)\b)[^=(\n]{{0,200}}\b{name}\b"
    return bool(re.search(rf"{declared}\s*(?:\([^;{{]{{0,999}}\{{|[=;,\[])", code, re.MULTILINE))
