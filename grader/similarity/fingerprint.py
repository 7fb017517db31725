"""A digest that is the same for programs that differ only in comments, layout and names."""

import hashlib
from collections.abc import Sequence

from grader.api import Program
from grader.model.tree import Tree
from grader.similarity.tokens import SourceFile, Token, read_sources, sources_of

# Two stubs are alike without anyone having copied.
_FEWEST_TOKENS, _FEWEST_DIFFERENT = 60, 10


def fingerprint(tree: Tree, program: Program) -> str | None:
    return fingerprint_of(read_sources(sources_of(tree, program)))


def fingerprint_of(files: Sequence[SourceFile]) -> str | None:
    tokens = [token for file in files for token in file.tokens]
    chosen = _chosen_names(tokens)
    words = [f"#{chosen[each.text]}" if each.text in chosen else each.text for each in tokens]
    if len(words) < _FEWEST_TOKENS or len(set(words)) < _FEWEST_DIFFERENT:
        return None
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:16]


def _chosen_names(tokens: Sequence[Token]) -> dict[str, int]:
    """A number for each name that the author chose. A library's names, such as `max` or `.sort`, count."""
    texts = ["", *(token.text for token in tokens), "", ""]
    chosen, imported, import_line = set(), set(), 0
    for token, before, after, next_after in zip(tokens, texts, texts[2:], texts[3:], strict=False):
        if token.text == "import":
            import_line = token.line
        if not token.is_name:
            continue
        if before in ("def", "class", "as", "for") or (after == "=" and next_after != "="):
            chosen.add(token.text)
        elif token.line == import_line:
            imported.add(token.text)
        elif before != "." and token.text not in imported and (token.kind == "name" or after != "("):
            chosen.add(token.text)
    in_order = dict.fromkeys(token.text for token in tokens if token.text in chosen)
    return {name: number for number, name in enumerate(in_order)}
