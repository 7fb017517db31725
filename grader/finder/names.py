"""What the name of a file or folder says about the work in it."""

import posixpath
import re
from functools import lru_cache
from itertools import accumulate

# Numbered, these name one piece of a term's work.
_UNITS = {"assignment", "homework", "hw", "lab", "project", "week"}
# Names that could belong to any week's work.
_VAGUE_WORDS = _UNITS | {
    "answer", "app", "code", "ex", "exercise", "index", "main", "make", "my", "part", "problem", "prog",
    "program", "run", "script", "solution", "source", "src", "task", "work",
}  # fmt: skip
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBERING = re.compile(r"\d+|(?<=[\d_-])[a-h](?![a-z])")  # the 2 of hw2, and the b of part_b
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def stem(path: str) -> str:
    """Without any ending: that of main.py.txt is main."""
    return posixpath.basename(path).partition(".")[0]


def telling_words(text: str) -> set[str]:
    return _words(text) - _VAGUE_WORDS


def is_numbered(name: str) -> bool:
    return bool(_NUMBERING.search(name))


def is_telling(name: str) -> bool:
    """True of hw2 and of count_paths, but not of main or src."""
    return is_numbered(name.lower()) or bool(telling_words(name)) or not name.isascii()


def numbered_apart(one: str, other: str) -> bool:
    """True of hw1 and hw2, but not of hw and hw2, nor of assignment1 and assignment-2015-1."""
    ours, theirs = ({part.lstrip("0") for part in _NUMBERING.findall(each.lower())} for each in (one, other))
    return not (ours <= theirs or theirs <= ours)


def is_for_another_week(path: str, expected: str) -> bool:
    """True of hw1/main.py when hw2/main.py is due. Not of 1042.zip, or of Untitled1.ipynb."""
    series = [_words(part) for part in _parts(expected) if is_numbered(part.lower())]
    return any(
        (words := _words(part)) and (words <= _UNITS or words in series) and numbered_apart(part, expected)
        for part in _parts(path)
    )


def is_same_name(one: str, other: str) -> bool:
    """OddEcho and odd_echo are both oddecho, and HW02 is hw2."""
    return bool(pieces := _pieces(one)) and "".join(pieces) == "".join(_pieces(other))


def holds_name(longer: str, name: str) -> bool:
    """True of test_double and double, but not of hw10 and hw1, nor of resort and sort."""
    pieces, wanted = _pieces(longer), "".join(_pieces(name))
    if not wanted or wanted not in (whole := "".join(pieces)):
        return False
    edges = {0, *accumulate(map(len, pieces))}
    return any(whole.startswith(wanted, edge) and edge + len(wanted) in edges for edge in edges)


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text) if len(word) > 1}


@lru_cache(maxsize=4096)  # each file of a repository is compared with each name of a course
def _pieces(name: str) -> tuple[str, ...]:
    return tuple(piece.casefold().lstrip("0") or "0" for piece in _PIECE.findall(name))


def _parts(path: str) -> list[str]:
    return [*path.split("/")[:-1], stem(path)]
