"""Finding a program that has a fixed place, also when it is somewhere else."""

import posixpath
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from grader.finder.names import is_numbered, numbered_apart, telling_words
from grader.finder.ranking import Signs, ranked
from grader.model.assignment import Program, Toolchain
from grader.model.checks import Failure
from grader.model.tree import Tree
from grader.reasons import Reason, joined, reason
from grader.text import one_line
from grader.toolchains.catalogue import allowed_languages, language_by_ending, spellings

_SIMILAR = 0.8
_OTHERS_LISTED = 3


@dataclass(frozen=True)
class ByPlace:
    program: str  # where it belongs
    toolchain: Toolchain
    ignore_folders: bool = False  # for an upload, which may have lost its folders
    companions: tuple[str, ...] = ()  # names of the work's other files, which are not it under a wrong name

    def __call__(self, tree: Tree, chosen: str | None) -> Program | Failure:
        places = self.places
        contents = {path: tree.read(path) for path in places if chosen in (None, path)}
        if present := ranked(
            (path, Signs(size=len(code))) for path, code in contents.items() if code is not None
        ):
            folder, name = posixpath.split(present[0])
            return Program(
                posixpath.join(tree.resolve(folder), name), self.toolchain, rivals=tuple(present[1:])
            )
        if chosen:
            return self._misplaced(tree, chosen)
        found = self._elsewhere(tree) or self._lone_source(tree)
        if candidates := [path for path in found if posixpath.basename(path) not in self.companions]:
            return self._misplaced(tree, *candidates)
        usual = {language_by_ending(path): path for path in reversed(places)}
        return Failure(reason("program.belongs-at", paths=tuple(reversed(usual.values()))))

    @property
    def places(self) -> list[str]:
        """The right paths. With a choice of languages, or with no ending, any allowed ending is right."""
        if len(allowed_languages(self.toolchain, self.program)) > 1:
            return self._spellings
        has_no_ending = self.toolchain.language and not posixpath.splitext(self.program)[1]
        return [*self._spellings, self.program] if has_no_ending else [self.program]

    @property
    def _spellings(self) -> list[str]:
        if not self.toolchain.language and not language_by_ending(self.program):
            return []
        languages = allowed_languages(self.toolchain, self.program)
        return [path for language in languages for path in spellings(self.program, language)]

    def _elsewhere(self, tree: Tree) -> list[str]:
        meant = {*self.places, *self._spellings}
        return ranked(
            (path, signs)
            for path in sorted(tree.files)
            for expected in meant
            if (signs := _signs(path, tree.files[path], expected))
        )

    def _lone_source(self, tree: Tree) -> list[str]:
        """An upload is for this assignment alone, so its only file is the program, whatever its name."""
        endings = tuple(filter(None, (posixpath.splitext(path)[1] for path in self.places)))
        files = [path for path in tree.files if not path.lower().endswith((".pdf", ".md"))]
        return files if self.ignore_folders and len(files) == 1 and files[0].endswith(endings) else []

    def _misplaced(self, tree: Tree, found: str, *others: str) -> Program:
        places = self.places
        if self.ignore_folders and posixpath.basename(found) in map(posixpath.basename, places):
            namesakes = (path for path in others if posixpath.basename(path) == posixpath.basename(found))
            return Program(found, self.toolchain, rivals=tuple(dict.fromkeys(namesakes)))
        in_its_language = (path for path in places if language_by_ending(path) == language_by_ending(found))
        expected = next(in_its_language, places[0])
        name = posixpath.basename(expected)
        if self.ignore_folders:
            failure = Failure(
                reason("program.wrong-name", found=one_line(found), name=name), cause="wrong-name"
            )
        else:
            failure = _wrong_place(tree, found, expected, others)
        is_a_guess = posixpath.basename(found).lower() != name.lower() or numbered_apart(found, expected)
        doubt = guessed(found, expected) if is_a_guess else ""
        return Program(found, self.toolchain, misplaced=failure, doubt=doubt)


def guessed(found: str, meant: str) -> Reason:
    return reason("program.guessed", found=one_line(found), meant=meant)


def _signs(path: str, content: bytes, expected: str) -> Signs | None:
    """None for a file that is no attempt at this assignment."""
    folder, name = posixpath.split(path.lower())
    right_folder, right_name = posixpath.split(expected.lower())
    stem, suffix = posixpath.splitext(right_name)
    if name != right_name:
        is_source = bool(suffix) and name.endswith((suffix, f"{suffix}.txt"))
        is_bare = name in (stem, right_folder) and re.search(rb"\b(import|include)\b", content)
        if not (is_source or is_bare) or name.startswith(("test", "conftest", "__init__", "setup.")):
            return None
    own_stem = name.partition(".")[0]
    words = telling_words(posixpath.splitext(posixpath.basename(expected))[0])
    is_named_so = name == right_name and bool(words or is_numbered(stem))
    if numbered_apart(own_stem, stem) or (numbered_apart(path, expected) and not is_named_so):
        return None  # another week's work
    similarity = SequenceMatcher(None, own_stem, stem).ratio()
    own_words = telling_words(posixpath.basename(path).partition(".")[0])
    is_its_folder = bool(telling_words(right_folder) or is_numbered(right_folder))
    shares_words = all(word in name for word in words) or own_words <= words
    evidence = Signs(
        has_the_name=name == right_name,
        has_a_similar_name=similarity >= _SIMILAR,
        is_in_the_folder=is_its_folder and right_folder in (folder, name),
        has_the_words_in_its_name=bool(words and own_words) and shares_words,
        has_the_words_in_its_code=bool(words) and words <= telling_words(content.decode("latin-1")),
    )
    if evidence == Signs():
        return None
    # These only decide between candidates. Alone, they would make every script one.
    return evidence._replace(
        is_not_blank=bool(content.strip()),
        reads_arguments=b"argv" in content or b"argparse" in content,
        name_likeness=similarity,
        folder_likeness=SequenceMatcher(None, folder, right_folder).ratio(),
    )


def _wrong_place(tree: Tree, found: str, expected: str, others: tuple[str, ...]) -> Failure:
    folder, name = posixpath.split(expected)
    message = reason("program.misplaced", found=one_line(found), expected=expected)
    if others:
        listed = (*map(one_line, others[:_OTHERS_LISTED]), *["…"] * (len(others) > _OTHERS_LISTED))
        message = joined(message, reason("program.likeliest", count=len(others) + 1, others=listed))
    if folder in tree.files:
        hint = reason("program.make-the-folder", folder=folder, name=name)
        return Failure(message, hint, "file-named-like-folder", file=found)
    cause = "wrong-name" if posixpath.dirname(found) == folder else "wrong-folder"
    return Failure(message, reason("program.move-it", expected=expected), cause, file=found)
