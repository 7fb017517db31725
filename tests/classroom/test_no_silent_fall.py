"""Over a term, no mark falls and no decision is dropped without the student being listed.

The machine uses only commands and stored files, so it can be run against any release.
"""

import json
import os
import shutil
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from itertools import count
from unittest.mock import patch

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.classroom.support import ASSIGNMENT, PROGRAMS, Class
from tests.git_support import commit, make_repo, write_files

ON_TIME, LATE, TOO_LATE = (f"2025-03-{day}T12:00:00Z" for day in ("01", "11", "30"))
COURSE = """\
roster = "roster.csv"
timezone = "UTC"
deadline = "2025-03-10 23:59"
late = {{ share_per_day = 0.2, max_days = 2 }}
[assignments.{name}]
assignment = "double"
weights.large = {large}
[assignments.other]
assignment = "other"
"""
GRADEBOOK = "Student,ID,SIS User ID,Section,{} (1)\nPoints Possible,,,,10\nSample One,1,{},A,\n"
FAULTY_CHECK = "from grader.api import check\n@check(0)\ndef sound(case, run):\n    {}\n"

people = st.sampled_from(["git", "folder"])
programs = st.sampled_from(list(PROGRAMS))


class Killed(BaseException):
    """Nothing catches it, and nothing is written after it."""


@dataclass
class Person:
    id: str
    share: float = 1  # of the maximum, at the last look
    work: tuple = ()  # what that was for
    owed: float = 0  # what they had before a fall that nobody has seen
    has_excuse: bool = False  # new work or new weights have yet to be graded
    comments: set = field(default_factory=set)  # those that must show, unless they are listed


class Term(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.course, self.here = Class(folder), chdir(folder)
        self.here.__enter__()
        self.people = {"git": Person("g1"), "folder": Person("f1")}
        self.name, self.large, self.numbers = "hw1", 6, count(1)
        other = ASSIGNMENT.replace('"double"', '"other"').replace("small", "tiny")
        write_files(folder, {"other/assignment.toml": other})
        write_files(folder, {"double/assignment.toml": f'module = "checks.py"\n{ASSIGNMENT}'})
        write_files(folder, {"double/checks.py": FAULTY_CHECK.format("pass")})
        for person in self.people:
            self.hand_in(person, 10, ON_TIME)
        self.lay_out()
        self.regrade_all()

    def teardown(self):
        self.here.__exit__()

    def lay_out(self):
        write_files(self.course.folder, {"grade.toml": COURSE.format(name=self.name, large=self.large)})
        self.course.roster(*(f"{each.id},work/{person}" for person, each in self.people.items()))

    def hand_in(self, person, program, date, **options):
        place = self.course.folder / "work" / person
        files = {"double.py": f"{PROGRAMS[program]}  # {next(self.numbers)}"}
        if person == "folder":
            write_files(place, files)
        elif (place / ".git").exists():
            commit(place, files, date=date, **options)
        else:
            make_repo(place, files, date=date)

    def stored(self, person):
        results = json.loads((self.course.out / self.name / "results.json").read_bytes())
        return next(each for each in results["students"] if each["id"] == self.people[person].id)

    def look(self, persons):
        """After a run. A result that stands in for a new one does not use up an excuse."""
        for person in persons:
            expected, stored = self.people[person], self.stored(person)
            if stored["score"] is None:
                continue
            share = stored["score"] / stored["max_score"]
            if share < expected.share and not expected.has_excuse:
                expected.owed = max(expected.owed, expected.share)
            expected.owed *= share < expected.owed
            work = stored["commit"], stored.get("content_id"), stored["max_score"]
            expected.has_excuse &= work == expected.work
            expected.share, expected.work = share, work

    @rule(person=people, program=programs, date=st.sampled_from([ON_TIME, LATE]))
    def push(self, person, program, date):
        self.hand_in(person, program, date)
        self.people[person].has_excuse = True

    @rule(program=programs, date=st.sampled_from([LATE, TOO_LATE]), then_push=st.booleans())
    def amend_after_the_deadline(self, program, date, then_push):
        self.hand_in("git", program, date, amend=True)
        self.regrade_another_assignment()
        if then_push:
            self.hand_in("git", program, TOO_LATE)
        self.regrade_all()

    @rule(person=people)
    def empty(self, person):
        shutil.rmtree(self.course.folder / "work" / person)
        (self.course.folder / "work" / person).mkdir()
        self.regrade_all()

    @rule(person=people)
    def rename_a_student(self, person):
        self.people[person].id = self.people[person].id.swapcase()
        self.lay_out()
        self.regrade_all()

    @rule()
    def rename_the_assignment(self):
        """The run must name the old folder. The instructor then does as it says."""
        old, self.name = self.name, f"hw{next(self.numbers)}x"
        self.lay_out()
        assert f"grades/{old} " in self.course.grade("--assignment", self.name)
        self.nothing_is_dropped_in_silence()
        shutil.rmtree(self.course.out / self.name)
        (self.course.out / old).rename(self.course.out / self.name)
        self.regrade_all()

    @rule(points=st.sampled_from([0, 1, 6]))
    def reweigh(self, points):
        before = [(each["score"], each["max_score"]) for each in map(self.stored, self.people)]
        for expected in self.people.values():
            expected.has_excuse |= points != self.large
        self.large = points
        self.lay_out()
        said = self.regrade_all()
        after = [(each["score"], each["max_score"]) for each in map(self.stored, self.people)]
        assert ("No marks changed" in said) == (before == after)

    @rule()
    def break_a_check_for_one_run(self):
        write_files(self.course.folder, {"double/checks.py": FAULTY_CHECK.format("1 / 0")})
        had_marks = [person for person in self.people if self.stored(person)["score"] is not None]
        self.regrade_all()
        assert all(self.stored(person)["score"] is not None for person in had_marks)
        write_files(self.course.folder, {"double/checks.py": FAULTY_CHECK.format("pass")})

    @rule(person=people)
    def decide(self, person):
        comment = f"Comment {next(self.numbers)}"
        self.course.mark(self.people[person].id, "--assignment", self.name, "--comment", comment)
        self.people[person].comments.add(comment)

    @rule(person=people)
    def see(self, person):
        expected = self.people[person]
        self.course.mark(expected.id, "--assignment", self.name, "--seen")
        expected.owed = 0
        expected.comments &= set(self.stored(person)["comments"])

    @rule(person=people)
    def regrade_one(self, person):
        self.course.grade("--assignment", self.name, "--only", self.people[person].id)
        self.look([person])

    @rule()
    def regrade_all(self):
        said = self.course.grade("--assignment", self.name)
        self.look(self.people)
        return said

    @rule()
    def regrade_another_assignment(self):
        self.course.grade("--assignment", "other")

    @rule(writes=st.integers(0, 3), program=programs)
    def kill_a_run(self, writes, program):
        """It dies before one of the files that hold the marks is written. A fall is under way."""
        self.hand_in("git", program, TOO_LATE, amend=True)
        replace, written = os.replace, count()

        def dying(draft, path):
            is_a_record = os.path.dirname(path).endswith(self.name)
            if is_a_record and next(written) >= writes:
                raise Killed
            replace(draft, path)

        with patch("os.replace", dying), suppress(Killed):
            self.course.grade("--assignment", self.name)
        self.look(self.people)

    @invariant()
    def nothing_is_dropped_in_silence(self):
        for person, expected in self.people.items():
            stored = self.stored(person)
            is_listed = stored["review"] or stored["score"] is None
            assert is_listed or expected.comments <= set(stored["comments"]), "a decision was dropped"

    @invariant()
    def no_mark_falls_in_silence(self):
        owed = [person for person, expected in self.people.items() if expected.owed]
        for stored in map(self.stored, owed):
            # A plain folder is always listed, for having no dates. That tells nobody of a fall.
            reasons = [each for each in stored["review"] if "plain folder" not in each]
            assert reasons or stored["score"] is None, "a mark fell"
            rows = GRADEBOOK.format(self.name, stored["id"])
            write_files(self.course.folder, {"canvas.csv": rows})
            said = self.course.export(
                "canvas", "--gradebook", "canvas.csv", "-o", "up.csv", "--assignment", self.name
            )
            assert stored["score"] is None or reasons[0][:40] in said, "the export does not name it"


def test_no_sequence_lowers_a_mark_in_silence(small_class, tmp_path_factory):
    @seed(20)
    def term():
        return Term(tmp_path_factory.mktemp("term"))

    quick = settings.get_current_profile_name() == "quick"
    run_state_machine_as_test(
        term, settings=settings(max_examples=3 if quick else 60, stateful_step_count=12)
    )


def test_one_term_with_every_kind_of_step(small_class, tmp_path_factory):
    """A few examples can miss a rule altogether."""
    term = Term(tmp_path_factory.mktemp("term"))
    for step, arguments in [
        (term.decide, {"person": "git"}),
        (term.empty, {"person": "folder"}),
        (term.kill_a_run, {"writes": 1, "program": 4}),
        (term.break_a_check_for_one_run, {}),
        (term.amend_after_the_deadline, {"program": 4, "date": LATE, "then_push": True}),
        (term.rename_the_assignment, {}),
        (term.rename_a_student, {"person": "git"}),
        (term.push, {"person": "git", "program": 0, "date": LATE}),
        (term.regrade_one, {"person": "git"}),
        (term.see, {"person": "git"}),
        (term.reweigh, {"points": 0}),
    ]:
        step(**arguments)
        term.nothing_is_dropped_in_silence()
        term.no_mark_falls_in_silence()
    term.teardown()
