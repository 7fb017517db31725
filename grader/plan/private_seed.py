"""A seed that every copy of an assignment's folder gives, and that a student cannot work out.

It comes from the reference's code, which is the one thing that staff always have and students never do.
"""

import codecs
import hashlib
import re

from grader.model.tree import Tree
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.language import C_HEADERS

# Each matches a comment, or as its group a text in which a comment's sign means nothing.
_QUOTED = rb'"(?:\\.|[^"\\\n])*"'
_SCRIPT_COMMENT = re.compile(rb"""(?s)#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}|(%s|'(?:\\.|[^'\\\n])*')""" % _QUOTED)
_C_COMMENT = re.compile(rb"(?s)//[^\n]*|/\*.*?\*/|(%s|'(?:\\.|[^'\\\n])')" % _QUOTED)


def private_seed(reference: Tree) -> int:
    """Comments, docstrings, layout, file names and files that are not code make no difference."""
    sources = [path for path in reference.files if language_by_ending(path) or path.endswith(C_HEADERS)]
    codes = sorted(_bare_code(path, reference.files[path]) for path in sources or reference.files)
    return int.from_bytes(hashlib.sha256(b"".join(codes)).digest()[:16])


def _bare_code(path: str, content: bytes) -> bytes:
    is_like_c = language_by_ending(path) not in (None, "python") or path.endswith(C_HEADERS)
    code = (_C_COMMENT if is_like_c else _SCRIPT_COMMENT).sub(rb"\1", content.removeprefix(codecs.BOM_UTF8))
    return b"".join(code.split())
