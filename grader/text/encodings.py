"""The bytes of a person's file as text. chardet says what the encoding is."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.errors import InputError

# What chardet calls plain ASCII, plain UTF-8 and a file with a byte order mark. Any other answer is a guess.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A word in capitals, in one of Windows' code pages. It never ends in the first byte of a UTF-8 character.
_CAPITALS = re.compile(rb"(?<![A-Za-z\xc0-\xff])[A-Z\xc0-\xde]{3,}+(?![a-z\x80-\xff])")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_OF_NAMES = (
    *("cp850", "cp852", "cp737", "cp857", "cp866", "cp862", "cp775"),
    *("cp1252", "cp1253", "cp932", "cp949", "gb18030", "big5"),
)
_DOS_END_OF_FILE = b"\x1a"


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str
    mark: bytes  # the byte order mark, if the file has one
    guessed: bool

    def encode(self, content: str) -> bytes:
        """Other content, saved the way that this was."""
        if self.encoding in ("utf-16", "utf-32"):  # Python would use this machine's byte order
            order = "le" if self.mark.startswith(codecs.BOM_UTF16_LE) else "be"
            return self.mark + content.encode(f"{self.encoding}-{order}")
        return content.encode(self.encoding)


def encoding_of(data: bytes) -> str | None:
    """None if the data is not text."""
    import chardet  # slow to import

    # chardet knows languages by their small letters, and many lists of names are all in capitals.
    sample = _CAPITALS.sub(lambda word: word[0].decode("latin-1").lower().encode("latin-1"), data).lower()
    era = chardet.EncodingEra
    return chardet.detect(
        sample.removesuffix(_DOS_END_OF_FILE),
        encoding_era=era.MODERN_WEB | era.LEGACY_ISO | era.LEGACY_MAC,  # older ones claim some plain ASCII
        max_bytes=len(data) + 1,
        compat_names=False,
        prefer_superset=False,
    )["encoding"]


def file_names(raw: Sequence[bytes]) -> list[str]:
    """An archive's names. Those that are not UTF-8 share one encoding, which on Windows is one of DOS's."""
    names = [each.decode(errors="surrogateescape") for each in raw]
    old = [each for each, name in zip(raw, names, strict=True) if _NOT_UTF8.search(name)]
    if not old:
        return names
    import chardet  # slow to import

    encoding = chardet.detect(b"\n".join(old), include_encodings=_OF_NAMES, compat_names=False)["encoding"]
    return [
        each.decode(encoding or "cp850", errors="replace") if _NOT_UTF8.search(name) else name
        for each, name in zip(raw, names, strict=True)
    ]


def readable(data: bytes) -> str:
    """For what a student wrote, which is never refused: a byte that is not text becomes U+FFFD."""
    return data.decode(encoding_of(data) or "utf-8", errors="replace")


def decode(data: bytes, source: object, instead_of_guess: str | None = None) -> Text:
    """Raises `InputError`, naming `source`, if the data is not text."""
    detected = encoding_of(data)
    encoding = detected if detected in _CERTAIN else instead_of_guess or detected
    if encoding is None:
        raise InputError(f"{source} is damaged, or is not a text file.")
    try:
        content = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: this is not {encoding} text. Save it as UTF-8.") from None
    mark = data[: len("".encode(encoding))]
    return Text(content, encoding, mark, guessed=detected not in _CERTAIN and not instead_of_guess)
