"""Which language each student reads. The output folder remembers it, apart from the marks and findings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from grader.course.roster import Student
from grader.course.settings import Settings
from grader.course.toml import within
from grader.marks.review import Assessor
from grader.model.results import StudentResult
from grader.reasons import ENGLISH
from grader.reasons.translation import Translation, find_catalogue, own_catalogues
from grader.storage import read_json, to_json_lines, write_atomically
from grader.text import one_line
from grader.words import student_result

_FILE, _FORMAT = "locales.json", 1
_FOLDER = "locales"  # copies of the instructor's own catalogues, so that a decision needs no settings


@dataclass(frozen=True)
class Locales:
    of_class: str | None = None
    by_student: Mapping[str, str] = field(default_factory=dict)  # from the roster


def locales_of(students: Sequence[Student], settings: Settings) -> Locales:
    """Raises `InputError` for a language that has no translation."""
    own = {student.id: student.locale for student in students if student.locale}
    for locale, student in {locale: student for student, locale in own.items()}.items():
        with within(f"In the roster, for {one_line(student)}: "):
            find_catalogue(locale, settings.translations)
    return Locales(settings.locale, own)


def gaps_in(locales: Locales, translations: Path | None) -> Iterator[str]:
    """A notice for each of the instructor's own catalogues that is in use and is not whole."""
    used = (find_catalogue(each, translations) for each in {locales.of_class, *locales.by_student.values()})
    for tag, catalogue in sorted({each.language: each for each in used}.items()):
        if isinstance(catalogue, Translation) and translations and (count := len(catalogue.missing)):
            yield f"{count:,} of the sentences of {tag} have no translation, and stay English."


def read_locales(out: Path, locale: str | None = None) -> Locales:
    """`locale` takes the place of the class's."""
    advice = "Move it away, and grade again."
    stored = read_json(out / _FILE, Locales, _FORMAT, advice) if (out / _FILE).exists() else Locales()
    return replace(stored, of_class=locale or stored.of_class)


def save_locales(locales: Locales, out: Path, translations: Path | None) -> None:
    own = own_catalogues(translations)
    for name, content in own.items():
        write_atomically(out / _FOLDER / name, content)
    for outdated in [path for path in (out / _FOLDER).glob("*.po") if path.name not in own]:
        outdated.unlink()
    if locales != Locales() or (out / _FILE).exists():
        write_atomically(out / _FILE, to_json_lines(locales, _FORMAT))


class Readers:
    """Those who read the feedback. Unless they are `ReadersOfClass`, they all read English."""

    @contextmanager
    def reading(self, *students: StudentResult) -> Iterator[list[StudentResult]]:
        """Their results, in their language. Reports that are made within the block are in it too."""
        yield list(students)


IN_ENGLISH = Readers()


class ReadersOfClass(Readers):
    def __init__(self, out: Path, assessor: Callable[[], Assessor], settings: Settings | None = None) -> None:
        """`assessor` is called only if someone reads another language. `settings` win over the last run's."""
        locale, own = (settings.locale, settings.translations) if settings else (None, None)
        self._locales, self._assessor = read_locales(out, locale), cache(assessor)
        self._catalogue = cache(partial(find_catalogue, own=own or out / _FOLDER))

    @contextmanager
    def reading(self, *students: StudentResult) -> Iterator[list[StudentResult]]:
        of_class = self._locales.of_class
        theirs = {self._locales.by_student.get(student.id, of_class) for student in students}
        catalogue = self._catalogue(theirs.pop() if len(theirs) == 1 else of_class)  # a team may have several
        with catalogue.in_use():
            yield list(students if catalogue is ENGLISH else map(self._worded_again, students))

    def _worded_again(self, student: StudentResult) -> StudentResult:
        assessor = self._assessor()
        return student_result(assessor.of(assessor.register.everyone[student.id]))
