"""Translations: a gettext catalogue for each language, such as `locales/el.po`.

A message's context is its reason's code, and that is what it is looked up by. So rewording the English loses
no translation. What a catalogue lacks, or gets wrong, is said in English.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, TypeGuard

from grader.errors import InputError
from grader.reasons import ENGLISH, Catalogue, Value, all_sentences
from grader.text import listed, one_line
from grader.text.encodings import readable

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

SHIPPED_LOCALES = Path(__file__).with_name("locales")
LARGEST_CATALOGUE = 4 * 2**20  # bytes

_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2}|\d{3}))?")
_FOR_STAFF_ALONE = ("copies.", "decision.", "fall.", "slip.")


class Translation(Catalogue):
    def __init__(self, language: str, source: bytes) -> None:
        from babel.messages import Catalog, mofile

        self.language = language
        read = read_catalogue(source)
        by_context = Catalog(read.locale, fuzzy=False)
        by_context.mime_headers = [("Plural-Forms", read.plural_forms)]
        usable = {str(each.context): each for each in read if is_usable(each)}
        for context, message in usable.items():
            by_context.add((context, context) if message.pluralizable else context, message.string)
        mofile.write_mo(compiled := BytesIO(), by_context)
        self._gettext = GNUTranslations(BytesIO(compiled.getvalue()))
        self._is_plural = {context: message.pluralizable for context, message in usable.items()}

    @property
    def missing(self) -> list[str]:
        return [context for context in messages() if context not in self._is_plural]

    def text(self, code: str, count: Value = None) -> str:
        return self._translated(code, count) or super().text(code, count)

    def hint(self, code: str, count: Value = None) -> str:
        return self._translated(f"{code} hint", count) or super().hint(code, count)

    def _translated(self, context: str, count: Value) -> str:
        if context not in self._is_plural:
            return ""
        if self._is_plural[context]:
            return self._gettext.ngettext(context, context, int(count) if _is_whole(count) else 2)
        return self._gettext.gettext(context)


def _is_whole(count: Value) -> TypeGuard[float]:
    return isinstance(count, int | float) and count == int(count)


def language_tag(name: str) -> str:
    """As a page's `lang` has it, such as pt-BR. Raises ValueError for any other text."""
    if not (found := _TAG.fullmatch(name.strip())):
        raise ValueError("is no language's code, such as el or pt")
    return found[1].lower() + (f"-{found[2].upper()}" if found[2] else "")


def find_catalogue(locale: str | None, own: Path | None = None) -> Catalogue:
    """The instructor's folder `own` comes first. A region with no catalogue of its own has its language's."""
    folders = [*filter(None, [own]), SHIPPED_LOCALES]
    try:
        tag = language_tag(locale or ENGLISH.language)
    except ValueError as error:
        raise InputError(f"The locale {one_line(locale or '', 40)} {error}.") from None
    for name in (tag, tag.partition("-")[0]):
        if path := next(filter(Path.is_file, (folder / f"{name}.po" for folder in folders)), None):
            try:
                return _translation(name, source_of(path))
            except ValueError as error:
                raise InputError(f"{path} is not a gettext catalogue: {one_line(str(error))}") from None
        if name == ENGLISH.language:
            return ENGLISH
    known = sorted({ENGLISH.language, *(path.stem for folder in folders for path in folder.glob("*.po"))})
    advice = f"`grade translate {tag}` begins one."
    raise InputError(f"There is no translation for the locale {tag}, only {listed(known)}. {advice}")


def own_catalogues(folder: Path | None) -> dict[str, bytes]:
    """By file name, to be copied to wherever the folder is not at hand."""
    return {path.name: source_of(path) for path in sorted(folder.glob("*.po"))} if folder else {}


def source_of(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_CATALOGUE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_CATALOGUE // 2**20} MB.")
    return path.read_bytes()


_translation = lru_cache(maxsize=16)(Translation)


def read_catalogue(source: bytes) -> "Catalog":
    """Raises ValueError if it is none."""
    from babel.messages import pofile

    try:
        return pofile.read_po(readable(source).splitlines(), abort_invalid=True)
    except pofile.PoFileError as error:
        raise ValueError(str(error)) from None


@lru_cache(maxsize=1)
def messages() -> dict[str, str | tuple[str, str]]:
    """By context, the English that is to be translated. With a count, it is a singular and a plural."""
    return dict(_messages())


def _messages() -> Iterator[tuple[str, str | tuple[str, str]]]:
    for code, entry in all_sentences().items():
        for context, text, one in (
            (code, entry["text"], entry.get("one")),
            (f"{code} hint", entry.get("hint"), None),
        ):
            if text and not code.startswith(_FOR_STAFF_ALONE) and not re.fullmatch(r"(\s*{[^{}]*})+", text):
                yield context, (one or text, text) if one or "{count" in text else text


def is_usable(message: "Message") -> bool:
    """Whether it is translated, and asks for no value that its reason does not have."""
    english, context = all_sentences(), message.context or ""
    forms = (message.string,) if isinstance(message.string, str) else message.string
    if message.fuzzy or not forms or not all(forms) or context not in messages():
        return False
    try:
        return fields_in(*forms) <= fields_in(*english[context.removesuffix(" hint")].values())
    except ValueError:  # a stray brace
        return False


def fields_in(*texts: str) -> set[tuple[str, str]]:
    """Each value's name and format. Whether it starts a sentence is the translator's choice."""
    fields = (field for text in texts for field in Formatter().parse(text))
    return {
        (name + (f"!{conversion}" if conversion else ""), "" if spec == "capital" else spec or "")
        for _, name, spec, conversion in fields
        if name is not None
    }
