"""The bytes of a person's file as text."""

import codecs
from dataclasses import dataclass

from grader.errors import InputError

# What chardet calls plain ASCII, plain UTF-8 and a file with a byte order mark. Any other answer is a guess.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A short list of names holds too little evidence to choose among all that chardet knows.
_GUESSES = ("utf-16-le", "utf-16-be", "cp1251", "cp1252", "cp1253", "iso8859-7", "mac-roman")
_DOS_END_OF_FILE = b"\x1a"
_BYTE_ORDERS = {
    ("utf-16", codecs.BOM_UTF16_LE): "utf-16-le",
    ("utf-16", codecs.BOM_UTF16_BE): "utf-16-be",
    ("utf-32", codecs.BOM_UTF32_LE): "utf-32-le",
    ("utf-32", codecs.BOM_UTF32_BE): "utf-32-be",
}


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str
    mark: bytes  # the byte order mark, if the file has one
    guessed: bool

    def encode(self, content: str) -> bytes:
        """Other content, saved the way that this was."""
        if ordered := _BYTE_ORDERS.get((self.encoding, self.mark)):  # or Python would use this machine's
            return self.mark + content.encode(ordered)
        return content.encode(self.encoding)


def decode(data: bytes, source: object, instead_of_guess: str | None = None) -> Text:
    """Raises `InputError`, naming `source`, if the data is not text."""
    import chardet  # slow to import

    # In lower case, a title such as "BME 101" is not taken for the signature of a BMP picture.
    detected = chardet.detect(
        data.removesuffix(_DOS_END_OF_FILE).lower(),
        include_encodings=_CERTAIN + _GUESSES,
        max_bytes=len(data) + 1,
        compat_names=False,
        prefer_superset=False,
    )["encoding"]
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
