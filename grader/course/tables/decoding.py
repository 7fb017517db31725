"""Bytes to text: by the byte-order mark, as UTF-8, as told, or by a guess that is owned up to."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from grader.course.wording import shown
from grader.errors import InputError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# In order of preference. General detectors need more text than a short list of names holds.
_CODE_PAGES = ("windows-1252", "windows-1253", "iso-8859-7", "mac-roman")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_WORDS_SAMPLED = 500


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str
    mark: bytes = b""
    notices: tuple[str, ...] = ()

    def encode(self, content: str) -> bytes:
        """Other content, stored the way that this was."""
        return self.mark + content.encode(self.encoding)


def decode(path: Path, data: bytes, encoding: str | None) -> Text:
    """A file that shows its own encoding outranks `encoding`, which is given once for several files."""
    if encoding:
        _check_name(encoding)
    for mark, marked in _MARKS.items():
        if data.startswith(mark):
            return Text(_strictly(path, data[len(mark) :], marked), marked, mark)
    if b"\0" not in data and _is_utf8(data):
        overruled = encoding and not data.isascii() and not codecs.lookup(encoding).name.startswith("utf-8")
        notices = (f"{path} is UTF-8, so it was not read as {encoding}.",) if overruled else ()
        return Text(data.decode(), "utf-8", notices=notices)
    if encoding:
        return Text(_strictly(path, data, encoding), encoding)
    guess = _guess(data)
    content = _strictly(path, data, guess)
    word = next((word for word in re.findall(r"\w+", content) if not word.isascii()), None)
    example = f", which gives {shown(word)}" if word else ""
    notice = f"{path} is not UTF-8. Guessed {guess}{example}. If that is wrong, give --encoding."
    return Text(content, guess, notices=(notice,))


def _check_name(encoding: str) -> None:
    try:
        b"test".decode(encoding, errors="ignore")
    except (LookupError, ValueError):
        raise InputError(f"{shown(encoding)} is not an encoding. Try utf-8 or windows-1253.") from None


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _strictly(path: Path, data: bytes, encoding: str) -> str:
    try:
        content = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding} text. Save the file as UTF-8, or give --encoding."
        ) from None
    if "\0" in content:
        line = content.count("\n", 0, content.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte. The file is damaged, or is not CSV, TSV or XLSX.")
    return content


def _guess(data: bytes) -> str:
    if data.count(0) > max(1, len(data) // 50):  # in UTF-16, every separator and digit has one
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    words = [word for word in _WORD.findall(data) if not word.isascii()][:_WORDS_SAMPLED]
    if 2 * sum(map(_is_utf8, words)) >= len(words):
        return "utf-8"  # with a line pasted in from elsewhere, which the error will name
    return max(_CODE_PAGES, key=lambda page: sum(_is_likely(word.decode(page, "replace")) for word in words))


def _is_likely(word: str) -> bool:
    """Whether it is spelled like a Greek or a Western word: Δείγμα or Sámple, not Äåßãìá or Sαmple."""
    word = word.strip().replace("’", "'")
    letters = word.replace("'", "")
    if not letters.isalpha() or not (word.istitle() or word.isupper() or word.islower()):
        return False
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}
    return scripts == {"GREEK"} or (scripts == {"LATIN"} and any(map(str.isascii, letters)))
