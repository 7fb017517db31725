"""`grade translate`: a gettext catalogue to fill in, for feedback in another language."""

from io import BytesIO
from pathlib import Path

import click
from babel.messages import Catalog, pofile

from grader.cli.options import PATH
from grader.errors import InputError
from grader.reasons.translation import (
    SHIPPED_LOCALES,
    Translation,
    is_usable,
    language_tag,
    messages,
    read_catalogue,
    source_of,
)
from grader.storage import write_atomically
from grader.text import counted, one_line, printable

_HEADER = """\
# What students read. Keep each {name} as it is, with any format after its colon.
# {name:capital} begins with a capital letter, and you may add or drop that."""


@click.command("translate")
@click.argument("locale")
@click.argument("folder", type=PATH, default="translations")
def command(locale: str, folder: Path) -> None:
    """Begin a translation of the feedback, or add new sentences to one.

    It writes LOCALE.po in FOLDER, for a text editor or a tool such as Poedit.
    """
    try:
        tag = language_tag(locale)
    except ValueError as error:
        raise InputError(f"{one_line(locale, 40)} {error}.") from None
    path = folder / f"{tag}.po"
    start = next(filter(Path.is_file, (path, SHIPPED_LOCALES / path.name)), None)
    try:
        catalogue = read_catalogue(source_of(start)) if start else _empty(tag)
    except ValueError as error:
        raise InputError(f"{path} is not a gettext catalogue: {one_line(str(error))}") from None
    pofile.write_po(written := BytesIO(), _updated(catalogue), width=110)
    write_atomically(path, written.getvalue())
    left = counted(len(Translation(tag, written.getvalue()).missing), "sentence")
    click.echo(printable(f"Wrote {path}, with {left} to translate. Until then, those stay English."))
    click.echo(printable(f'In grade.toml, set translations = "{folder.as_posix()}" and locale = "{tag}".'))


def _empty(tag: str) -> Catalog:
    """Babel knows the plural forms of most languages."""
    return Catalog(tag.replace("-", "_"), header_comment=_HEADER, fuzzy=False)


def _updated(old: Catalog) -> Catalog:
    """A translation that no longer fits its sentence is kept, and marked fuzzy. Nothing written is lost."""
    new = Catalog(header_comment=old.header_comment, fuzzy=False)
    new.mime_headers, new.charset = old.mime_headers, "utf-8"
    earlier = {each.context: each for each in old if each.id}
    for context, english in messages().items():
        message = new.add(english, context=context)
        message.flags.clear()
        if kept := earlier.pop(context, None):
            forms = (kept.string,) if isinstance(kept.string, str) else tuple(kept.string or ())
            message.string = (
                (forms * new.num_plurals)[: new.num_plurals] if message.pluralizable else forms[0]
            )
            message.user_comments = kept.user_comments
            if any(forms) and not (is_usable(kept) and kept.pluralizable == message.pluralizable):
                message.flags.add("fuzzy")
    new.obsolete = old.obsolete | {str(context): each for context, each in earlier.items()}
    return new
