"""Finding students' names in text and in the names of files, however they are written there."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grader.model.results import StudentResult
from grader.reports.privacy import telling_names
from grader.repos.archives import ENDINGS, OTHER_ENDINGS
from grader.similarity.tokens import language_of_file
from grader.text import folded

HIDDEN = "[hidden]"

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_LETTERS = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_AT_A_CAPITAL = re.compile(r"(?<=[a-zα-ω])(?=[A-ZΑ-Ω])")
_COULD_BE_A_WORD = re.compile(r"[^\W\d]{,5}")  # such as the username "mark"
# A path, and the words with a capital before it, since its name may have spaces.
_PERHAPS_A_FILE = re.compile(r"(?<![\w./@-])(?:[^\Wa-z][\w./@-]*+ ){,3}[\w./@-]++")
_OTHER_ENDINGS = {*ENDINGS, *OTHER_ENDINGS, ".txt", ".md", ".pdf", ".doc", ".docx", ".odt"}
_STUDENT_NUMBER, _ACCOUNT = r"\d{5,}", r"(?<=github\.com/)[\w-]+"
_TO_LATIN = str.maketrans("αβγδεζηικλμνξοπρστυφω", "avgdeziiklmnxoprstyfo")
_TO_LATIN_PAIRS = {"ου": "ou", "θ": "th", "χ": "ch", "ψ": "ps"}

# In code, anything shorter may as well be a variable or a constant.
_SHORTEST_ID, _SHORTEST_SURNAME = 5, 7
_SHORTEST_IN_A_PATH = 4  # of what is only part of a word, or of a name


def known_by(student: StudentResult) -> list[str]:
    """Their id and the spellings of their full name, where those cannot be taken for other words."""
    names = [*telling_names(student), *full_names(student)]
    return [each for each in names if not _COULD_BE_A_WORD.fullmatch(each)]


def in_others_code(student: StudentResult) -> list[str]:
    """As in the header of a file that was copied. An id counts if it is no likely word or number."""
    id = student.id
    is_telling = len(id) >= _SHORTEST_ID and any(map(str.isdigit, id)) and any(map(str.isalpha, id))
    return [*full_names(student), *[id] * is_telling]


def full_names(student: StudentResult) -> Iterator[str]:
    """In each order, with and without spaces."""
    for words in (_WORD.findall(each) for each in _spellings(student.name)):
        if len(words) == 1:  # Canvas joins the surname and the name, so any letter may begin the second
            orders = [[words[0][:cut], words[0][cut:]] for cut in range(2, len(words[0]) - 1)]
            orders += [each[::-1] for each in orders]
        else:
            orders = [words[cut:] + words[:cut] for cut in range(len(words))]
            orders += [[words[0], words[-1]], [words[-1], words[0]]] if words else []
        for order in orders:
            if not _COULD_BE_A_WORD.fullmatch("".join(order)):
                yield from (" ".join(order), "".join(order))


def _spellings(name: str) -> set[str]:
    """Greek students name their files in Latin letters."""
    latin = re.sub("|".join(_TO_LATIN_PAIRS), lambda found: _TO_LATIN_PAIRS[found[0]], folded(name))
    return {folded(name), latin.translate(_TO_LATIN)}


class Phrases:
    """Replaces runs of words, whatever their case, accents and punctuation. It is as quick for thousands."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._replacements = {
            tuple(map(folded, _WORD.findall(phrase))): text for phrase, text in replacements.items()
        }
        self._lengths = sorted({len(words) for words in self._replacements} - {0}, reverse=True)

    def replaced(self, text: str) -> str:
        return "".join(part for line in text.splitlines(keepends=True) for part in self._parts(line))

    def _parts(self, line: str) -> Iterator[str]:
        found = list(_WORD.finditer(line))
        words, done = tuple(folded(each[0]) for each in found), 0
        for place, word in enumerate(found):
            here = (words[place : place + length] for length in self._lengths if word.start() >= done)
            if phrase := next((each for each in here if each in self._replacements), None):
                yield line[done : word.start()] + self._replacements[phrase]
                done = found[place + len(phrase) - 1].end()
        yield line[done:]


class Authors:
    """Hides those who wrote one piece of work. They are few, so even a part of a name can be looked for."""

    def __init__(self, students: Sequence[StudentResult]) -> None:
        names = [_LETTERS.findall(name) for each in students for name in _spellings(each.name)]
        self._parts = {word for words in names for word in words if len(word) > 1}
        self._joined = tuple(words[0] for words in names if len(words) == 1)
        known = (name for each in students for name in known_by(each) if len(name) >= _SHORTEST_ID)
        self._whole = Phrases(dict.fromkeys(known, HIDDEN))
        usernames = (each.id.partition("@")[0] for each in students)
        ids = [rf"(?<![^\W_]){re.escape(each)}(?![^\W_])" for each in usernames if len(each) > 2]
        self._ids = re.compile("|".join([*ids, _STUDENT_NUMBER, _ACCOUNT]), re.IGNORECASE)
        self._programs = {each.program: self.in_path(each.program) for each in students if each.program}

    def in_path(self, path: str) -> str:
        return _LETTERS.sub(lambda found: self._in_letters(found[0]), self._ids.sub(HIDDEN, path))

    def in_paths(self, text: str) -> str:
        """Only in the files and addresses that the text mentions."""
        for path, hidden in self._programs.items():
            text = text.replace(path, hidden)
        return _PERHAPS_A_FILE.sub(
            lambda found: self.in_path(found[0]) if _is_a_file_or_an_address(found[0]) else found[0], text
        )

    def in_text(self, text: str) -> str:
        def without_surname(found: re.Match[str]) -> str:
            return HIDDEN if self._is_theirs(folded(found[0]), _SHORTEST_SURNAME) else found[0]

        return _LETTERS.sub(without_surname, self._whole.replaced(self.in_paths(text)))

    def _in_letters(self, letters: str) -> str:
        words = map(folded, [letters, *_AT_A_CAPITAL.split(letters)])
        return (
            HIDDEN
            if any(each in self._parts or self._is_theirs(each, _SHORTEST_IN_A_PATH) for each in words)
            else letters
        )

    def _is_theirs(self, word: str, shortest: int) -> bool:
        """Also "Alex" for Alexander, and "mjones" for Jones."""
        if len(word) < shortest:
            return False
        is_in_part = any(
            each in word or each.startswith(word) for each in self._parts if len(each) >= shortest
        )
        # Where surname and name are joined, nothing tells how long each is.
        return is_in_part or any(each.endswith(word) or each[: shortest + 1] in word for each in self._joined)


def _is_a_file_or_an_address(text: str) -> bool:
    endings = re.findall(r"\.\w+", text.lower())
    is_known = any(each in _OTHER_ENDINGS or language_of_file(f"file{each}") for each in endings)
    return is_known or bool(endings and re.search(r"//\w|\w@", text))
