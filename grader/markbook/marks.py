"""A class's findings, decisions and results at one moment. Nothing here reads or writes a file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from grader.errors import InputError
from grader.marks.review import Assessor, assess_class
from grader.model.decisions import Decisions
from grader.model.register import Entry, Register
from grader.model.results import Results, StudentResult
from grader.text import one_line
from grader.words import class_results, graded_result, student_result


@dataclass(frozen=True, eq=False)
class Marks:
    """The records at one moment. A later decision makes new `Marks`, and leaves these as they are."""

    register: Register
    decisions: Decisions
    results: Results  # worked out from those two
    as_graded: Mapping[str, StudentResult]  # by id, without any decision
    origin: "Marks | None" = None  # the earliest with the same findings, whose indexes the desk can reuse

    @classmethod
    def of(cls, register: Register, decisions: Decisions) -> "Marks":
        assessed = assess_class(register, decisions)
        graded = {
            each.entry.id: graded_result(each) for each in (*assessed.students, *assessed.former_students)
        }
        return cls(register, decisions, class_results(assessed, graded), graded)

    @property
    def as_read(self) -> "Marks":
        """The same object for as long as the findings, and the commits that count, stay the same."""
        return self.origin or self

    def named(self, ids: Collection[str]) -> list[Entry]:
        if strangers := [each for each in ids if each not in self.register.everyone]:
            raise InputError(f"There is no student {one_line(strangers[0])} in the results.")
        return [self.register.everyone[each] for each in dict.fromkeys(ids)]

    def with_teammates(self, ids: Collection[str]) -> list[Entry]:
        """Someone who has left the roster still names their teammates, but is no longer one of them."""
        everyone = self.register.everyone
        teammates = [
            id
            for each in self.named(ids)
            for id in each.teammates
            if id in everyone and each.id in everyone[id].teammates
        ]
        return self.named([*ids, *teammates])

    def changed_by(self, log: Decisions) -> list[str]:
        """The ids of those for whom `log` differs from these decisions."""
        old, new = self.decisions.by_student(), log.by_student()
        ids = {id for id in {*old, *new} if old[id] != new[id]}
        ids |= {fall.student for fall in {*self.decisions.falls} ^ {*log.falls}}
        ids |= {id for id, _ in self.decisions.markers.items() ^ log.markers.items()}
        return [id for id, each in self.register.everyone.items() if ids.intersection([id, *each.former_ids])]

    def after(self, log: Decisions, ids: Collection[str]) -> "Marks":
        """With new decisions. Only these students and their teammates are worked out again."""
        assessor, old = Assessor(self.register, log), self.results
        assessed = {each.id: assessor.of(each) for each in self.with_teammates(ids)}
        graded = {**self.as_graded, **{id: graded_result(each) for id, each in assessed.items()}}
        anew = {id: student_result(each, graded=graded[id]) for id, each in assessed.items()}
        results = replace(
            old,
            students=tuple(anew.get(each.id, each) for each in old.students),
            former_students=tuple(anew.get(each.id, each) for each in old.former_students),
            last_decision=log.number_for_reports,
            undone_decisions=log.undone,
        )
        is_same_work = all(each.commit == old.everyone[id].commit for id, each in anew.items())
        return Marks(self.register, log, results, graded, self.as_read if is_same_work else None)
