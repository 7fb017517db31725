"""No order of ordinary steps loses a decision or blanks a mark. A plain model says what each mark must be."""

from contextlib import chdir
from dataclasses import dataclass, field

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.classroom.support import PROGRAMS, Class
from tests.git_support import write_files

ids = st.sampled_from(["s1", "s2"])


@dataclass
class Expected:
    pushed: int = 4  # which of the programs
    recorded: int | None = None
    reachable: bool = True
    checks: float = 4  # what they gave when last graded
    adjustment: float = 0
    scores: dict = field(default_factory=dict)  # by where they came from, the latest last
    comments: list = field(default_factory=list)
    cpu_limit: int | None = None

    @property
    def score(self):
        return list(self.scores.values())[-1] if self.scores else self.checks + self.adjustment


class Term(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.course, self.model = Class(folder), {"s1": Expected(), "s2": Expected()}
        self.large, self.rows, self.here = 6, {}, chdir(folder)
        self.here.__enter__()
        self.course.roster(*self.model)
        for name in self.model:
            self.course.push(name, 4)
        self.course.grade()

    def teardown(self):
        self.here.__exit__()

    def grade(self, *flags, only=None):
        self.course.grade(*flags, *(["--only", only] if only else []))
        for name, student in self.model.items():
            if only not in (None, name):
                continue
            result = self.course.students[name]
            if student.reachable or student.recorded is not None:
                program = student.pushed if student.recorded is None else student.recorded
                student.checks = 4 + self.large if program == 10 else program
                assert result.own_settings.get("cpu_limit") == student.cpu_limit
            else:
                assert any("the earlier result stands" in each for each in result.review) or student.scores

    @rule(name=ids, program=st.sampled_from(list(PROGRAMS)))
    def push(self, name, program):
        if self.model[name].reachable:
            self.course.push(name, program)
            self.model[name].pushed = program

    @rule(name=ids)
    def vanish_or_return(self, name):
        places = [self.course.folder / "work" / name, self.course.folder / f"{name}-away"]
        student = self.model[name]
        places[not student.reachable].rename(places[student.reachable])
        student.reachable = not student.reachable
        self.grade()

    @rule()
    def snapshot(self):
        self.course.snapshot("--replace")
        for student in self.model.values():
            if student.reachable:
                student.recorded = student.pushed

    @rule(only=st.none() | ids)
    def regrade(self, only):
        self.grade(only=only)

    @rule(name=ids)
    def give_more_time(self, name):
        self.model[name].cpu_limit = 30
        self.grade("--cpu-limit", 30, only=name)

    @rule(points=st.sampled_from([1, 6]))
    def change_a_weight(self, points):
        self.course.settings(f"weights.large = {points}")
        self.large = points
        self.grade()

    @rule(rows=st.dictionaries(ids, st.sampled_from([2, 5])))
    def override(self, rows):
        lines = "".join(f"{name},{score}\n" for name, score in rows.items())
        write_files(self.course.folder, {"overrides.csv": "id,score\n" + lines})
        for name, student in self.model.items():
            if student.scores.get("file") != rows.get(name):
                student.scores.pop("file", None)
                student.scores |= {"file": rows[name]} if name in rows else {}
        self.grade("--overrides", "overrides.csv")

    @rule(name=ids, points=st.sampled_from([1, 3]))
    def give_a_score(self, name, points):
        self.course.mark(name, "--score", points)
        self.model[name].scores.pop("mark", None)
        self.model[name].scores["mark"] = points

    @rule(name=ids, points=st.sampled_from([0.5, 2]))
    def adjust_and_comment(self, name, points):
        student = self.model[name]
        student.adjustment = points
        student.comments.append(f"Comment {len(student.comments)}")
        self.course.mark(name, "--adjust", points, "--comment", student.comments[-1])

    @rule(name=ids)
    def clear(self, name):
        self.course.mark(name, "--clear")
        student = self.model[name]
        student.adjustment, student.scores, student.comments, student.cpu_limit = 0, {}, [], None

    @precondition(lambda self: all(each.reachable for each in self.model.values()))
    @rule()
    def lose_the_results(self):
        (self.course.out / "results.json").unlink()
        self.grade()

    @invariant()
    def every_mark_is_the_models(self):
        found = {
            name: (each.status, each.score, list(each.comments))
            for name, each in self.course.students.items()
        }
        assert found == {name: ("graded", each.score, each.comments) for name, each in self.model.items()}
        last = {change.student: change.after for change in self.course.book.read()[1].history}
        assert last.items() <= self.course.scores.items()


def test_no_sequence_loses_a_decision_or_blanks_a_mark(small_class, tmp_path_factory):
    @seed(14)
    def term():
        return Term(tmp_path_factory.mktemp("term"))

    quick = settings.get_current_profile_name() == "quick"
    run_state_machine_as_test(
        term, settings=settings(max_examples=5 if quick else 100, stateful_step_count=20)
    )


def test_one_term_with_every_kind_of_step(small_class, tmp_path_factory):
    """Hypothesis leaves out some rules in each example, so a few examples can miss one altogether."""
    term = Term(tmp_path_factory.mktemp("term"))
    for step, arguments in [
        (term.adjust_and_comment, {"name": "s1", "points": 2}),
        (term.give_more_time, {"name": "s1"}),
        (term.vanish_or_return, {"name": "s1"}),
        (term.override, {"rows": {"s2": 5}}),
        (term.give_a_score, {"name": "s2", "points": 3}),
        (term.push, {"name": "s2", "program": 10}),
        (term.snapshot, {}),
        (term.change_a_weight, {"points": 1}),
        (term.vanish_or_return, {"name": "s1"}),
        (term.lose_the_results, {}),
        (term.clear, {"name": "s2"}),
        (term.vanish_or_return, {"name": "s2"}),
    ]:
        step(**arguments)
        term.every_mark_is_the_models()
    term.teardown()
