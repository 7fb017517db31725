"""Similar programs, from the code that the last run kept."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.classroom.code import KeptCode, starter_code
from grader.classroom.kept_work import KeptWork
from grader.course.settings import Settings
from grader.desk.source_lines import highlighted
from grader.formats.catalogue import find_source
from grader.model.results import StudentResult
from grader.plan.starter import starter_tree
from grader.similarity.pairs import Pair, SimilarityIndex


@dataclass(frozen=True)
class ComparedFile:
    path: str
    lines: Sequence[str]
    shared: set[int]


class Pairs:
    def __init__(self, settings: Settings, work: KeptWork, students: Sequence[StudentResult]) -> None:
        assignment = find_source(settings).assignment()
        cache = KeptCode(work.store)
        found = ((each.id, cache.program_of(each, assignment)) for each in students)
        self.programs = {id: program.code for id, program in found if program and program.code}
        authors = {each.id: f"team {each.team.casefold()}" if each.team else each.repo for each in students}
        starter = starter_code(starter_tree(settings), assignment)
        self._comparison = SimilarityIndex(self.programs.items(), authors, starter)
        self.ranked = self._comparison.near_pairs()
        self.standing_out = set(self._comparison.standing_out())
        self._by_student = defaultdict(list)
        for pair in self.ranked:
            self._by_student[pair.a].append(pair)
            self._by_student[pair.b].append(pair)

    def of(self, student: StudentResult) -> Sequence[Pair]:
        return self._by_student.get(student.id, ())

    def pair(self, a: str, b: str) -> Pair:
        return Pair(min(a, b), max(a, b), self._comparison.score(a, b))

    def side(self, id: str, other: str) -> list[ComparedFile]:
        shared = self._comparison.shared(id, other)
        return [
            ComparedFile(
                file.path, highlighted(file.path, file.text), file.lines_shared(self.programs[other], shared)
            )
            for file in self.programs[id]
        ]
