"""Similar programs, from the code that the last run kept."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.classroom.code import KeptCode, lexed, starter_code
from grader.classroom.copies import not_compared, published_programs
from grader.classroom.kept_work import KeptWork
from grader.course.settings import Settings
from grader.desk.source_lines import highlighted
from grader.formats.catalogue import find_source
from grader.model.register import Entry
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.plan.starter import starter_tree
from grader.reasons import Reason, Words
from grader.similarity.pairs import Code, Pair, SimilarityIndex


@dataclass(frozen=True)
class ComparedFile:
    path: str
    lines: Sequence[str]
    shared: set[int]


def is_about_size(words: Words) -> bool:
    """This reason is filed with those about copying, but names nothing to compare with."""
    return isinstance(words, Reason) and words.code == not_compared(()).code


def is_about_a_sample(words: Words) -> bool:
    return isinstance(words, Reason) and words.code in ("copies.same-as-sample", "copies.same-as-reference")


class Pairs:
    def __init__(
        self, settings: Settings, work: KeptWork, students: Sequence[StudentResult], entries: Sequence[Entry]
    ) -> None:
        self._source, self._entries = find_source(settings), entries
        self._assignment = self._source.assignment()
        cache = KeptCode(work.store)
        found = ((each.id, cache.program_of(each, self._assignment)) for each in students)
        self.programs = {id: program.code for id, program in found if program and program.code}
        authors = {each.id: f"team {each.team.casefold()}" if each.team else each.repo for each in students}
        self._starter = starter_code(starter_tree(settings, self._assignment), self._assignment)
        self._comparison = SimilarityIndex(self.programs.items(), authors, self._starter)
        self.ranked = self._comparison.near_pairs
        self.standing_out = set(self._comparison.standing_out())
        self._by_student = defaultdict(list)
        for pair in self.ranked:
            self._by_student[pair.a].append(pair)
            self._by_student[pair.b].append(pair)

    def of(self, student: StudentResult) -> Sequence[Pair]:
        return self._by_student.get(student.id, ())

    def pair(self, a: str, b: str) -> Pair:
        return Pair(min(a, b), max(a, b), self._comparison.score(a, b))

    def closest(self, student: StudentResult, suspicion: Words | None) -> str | None:
        """The id of the most alike classmate. With a reason, of those who are listed for that very one."""
        if suspicion is None or student.id not in self.programs:
            return next((each.b if each.a == student.id else each.a for each in self.of(student)), None)
        authors = self._comparison.authors
        listed = (each.id for each in self._entries if suspicion in each.about_copying)
        others = (id for id in listed if id in self.programs and authors[id] != authors[student.id])
        return max(others, key=lambda other: self._comparison.score(student.id, other), default=None)

    def sample(self, suspicion: Words) -> Code:
        """The sample or the reference that the reason names. Empty if the assignment no longer has it."""
        tree = self._published.get(suspicion) if isinstance(suspicion, Reason) else None
        return lexed(tree, self._assignment).code if tree else ()

    @cached_property
    def _published(self) -> dict[Reason, Tree]:
        return published_programs(self._source, self._assignment)

    def side(self, code: Code, other: Code, masked: Callable[[str], str] = str) -> list[ComparedFile]:
        two = SimilarityIndex([("a", code), ("b", other)], {"a": "a", "b": "b"}, self._starter)
        shared = two.shared("a", "b")
        return [
            ComparedFile(
                file.path, highlighted(file.path, masked(file.text)), file.lines_shared(other, shared)
            )
            for file in code
        ]
