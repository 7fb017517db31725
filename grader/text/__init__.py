"""Making other people's text safe to show, and to use in a file name."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

# Control characters, lone surrogates, line separators, direction overrides and what XML forbids.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MANY_ACCENTS = re.compile(r"([^\w\x00-\x7f]{100})")
_MARKED_LETTER = re.compile(r"LATIN SMALL LETTER (?:DOTLESS )?(\w\w?)(?: WITH .+)?")
MOST_LISTED = 12
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_READABLE_NAME = re.compile(r"[^\W_][\w.@-]{0,59}(?<!\.)")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def printable(text: str) -> str:
    """Spell out every character that a terminal or an XML parser would act on. Keeps tabs and newlines."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, width: int = 200) -> str:
    line = printable(text[: width + 1]).replace("\n", "\\n").replace("\t", "\\t")
    return line if len(line) <= width else line[: width - 1] + "…"


def line_by_line(lines: Iterable[str]) -> str:
    """For a terminal. No text within a line can begin another."""
    return "\n".join(one_line(line, width=1000) for line in lines)


def normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    """For a student's text. `unicodedata.normalize` alone takes quadratic time on a long run of accents."""
    return "".join(unicodedata.normalize(form, piece) for piece in _MANY_ACCENTS.split(text))


def folded(text: str) -> str:
    """For searching: without capitals, accents, or the strokes of letters such as ł and ø."""
    text = text.casefold()
    return text if text.isascii() else "".join(map(_plain_letter, normalized("NFD", text)))


def _plain_letter(character: str) -> str:
    if unicodedata.combining(character):
        return ""
    latin = _MARKED_LETTER.fullmatch(unicodedata.name(character, ""))
    return latin[1].lower() if latin else character


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > MOST_LISTED:
        words[MOST_LISTED:] = [f"{len(words) - MOST_LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def file_stem(student_id: str) -> str:
    """A name that stays in its folder and that no other id shares, even where letter case is ignored."""
    if _PLAIN_NAME.fullmatch(student_id) and not _WINDOWS_DEVICE.fullmatch(student_id):
        return student_id
    readable = re.sub(r"\W+", "-", student_id).strip("-")[:40] or "id"
    digest = hashlib.sha256(student_id.encode(errors="surrogatepass")).hexdigest()[:16]
    return f"{readable}+{digest}"


def file_stems(ids: Collection[str]) -> dict[str, str]:
    """By id, a name for its file in one folder. It is the id itself, wherever every system allows that."""

    def as_a_mac_sees_it(name: str) -> str:
        return unicodedata.normalize("NFKD", name).casefold()

    namesakes = Counter(map(as_a_mac_sees_it, ids))

    def will_do(name: str) -> bool:
        folded = as_a_mac_sees_it(name)
        is_device = _WINDOWS_DEVICE.fullmatch(folded.partition(".")[0])
        return bool(_READABLE_NAME.fullmatch(name)) and namesakes[folded] == 1 and not is_device

    return {each: each if will_do(each) else file_stem(each) for each in ids}
