"""A digest that is the same for programs that differ only in comments, layout and names."""

import ast
import hashlib
import posixpath
import re
import warnings

from grader.api import Program
from grader.toolchains.catalogue import ENDINGS
from grader.toolchains.language import C_HEADERS, C_SOURCES
from grader.tree import Tree

_LARGEST_SOURCE = 200_000
_FEWEST_TOKENS = 60  # two stubs are alike without anyone having copied
_READ_LIKE_C = ("java", "javascript", "rust")
_C_TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+|\S)""", re.DOTALL
)
_NAME_FIELDS = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
    ast.Attribute: "attr",
}


def fingerprint(tree: Tree, program: Program) -> str | None:
    source = tree.read(program.path) or b""
    if not program.toolchain.is_script:
        language = str(program.toolchain.language)
        endings = ENDINGS[language] if language in _READ_LIKE_C else C_SOURCES + C_HEADERS
        inside = [
            path for path in sorted(tree.files) if path.startswith(program.folder) and path.endswith(endings)
        ]
        tokens = _c_tokens(b"\n".join(tree.files[path] for path in inside))
    else:
        tokens = _python_tokens(source)
        for name in sorted({token for token in tokens if token.isidentifier()}):  # its own modules
            tokens += _python_tokens(tree.files.get(posixpath.join(program.folder, f"{name}.py"), b""))
    if len(tokens) < _FEWEST_TOKENS:
        return None
    return hashlib.sha256(ascii(tokens).encode()).hexdigest()[:16]


def _python_tokens(source: bytes) -> list[str]:
    if not 0 < len(source) <= _LARGEST_SOURCE:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    remarks = [node for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)]
    ignored = {id(part) for remark in remarks for part in (remark, remark.value)}
    named = {
        id(node): getattr(node, _NAME_FIELDS[type(node)]) for node in nodes if type(node) in _NAME_FIELDS
    }
    chosen = {
        named[id(n)] for n in nodes if id(n) in named and not isinstance(getattr(n, "ctx", None), ast.Load)
    }
    numbers: dict[str, int] = {}
    tokens = []
    for node in nodes:
        if id(node) in ignored:
            continue
        name = named.get(id(node))
        if name and name in chosen:
            tokens.append(f"#{numbers.setdefault(name, len(numbers))}")
        elif isinstance(node, ast.Constant):
            tokens.append(hex(node.value) if type(node.value) is int else ascii(node.value))
        else:
            labels = (name, getattr(node, "module", None), getattr(node, "name", None), type(node).__name__)
            tokens.append(next(label for label in labels if isinstance(label, str)))
    return tokens


def _c_tokens(source: bytes) -> list[str]:
    if len(source) > _LARGEST_SOURCE:
        return []
    numbers: dict[str, int] = {}
    words = (token.decode("latin-1") for token in _C_TOKEN.findall(source) if token)
    return [f"#{numbers.setdefault(word, len(numbers))}" if word.isidentifier() else word for word in words]
