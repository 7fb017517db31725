"""Which of a course's assignments a student has begun, and which one they are standing in."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.course.settings import Settings
from grader.finder import find_program
from grader.finder.surroundings import Surroundings
from grader.formats.catalogue import find_source
from grader.model.assignment import Assignment, Program
from grader.model.tree import Tree
from grader.plan.starter import surroundings_of
from grader.reasons import Words
from grader.repos.working_tree import find_working_tree
from grader.toolchains.catalogue import language_by_ending


@dataclass(frozen=True, eq=False)
class Attempt:
    """What a working tree holds for one assignment."""

    settings: Settings
    assignment: Assignment
    tree: Tree

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings_of(self.settings, self.assignment)

    @property
    def place(self) -> Words:
        """Where to put the work."""
        return self.assignment.suggested or self.assignment.program

    @cached_property
    def program(self) -> Program | None:
        own = self.surroundings.without_other_work(self.tree)
        found = find_program(self.assignment, own, ignore_folders=self.settings.ignore_folders)
        return found if isinstance(found, Program) else None

    @property
    def is_sure(self) -> bool:
        """Whether the program has the right place or name, and was not merely the likeliest file."""
        if self.program is None or self.program.misplaced:
            return False
        is_named_so = PurePosixPath(self.program.path).stem == PurePosixPath(self.assignment.program).stem
        return is_named_so or not self.assignment.find

    @property
    def is_out_of_reach(self) -> bool:
        """Whether the program's place is in something that is not read, such as a submodule."""
        return any(map(PurePosixPath(self.assignment.program).is_relative_to, self.tree.left_out))

    def differs_from_starter(self) -> bool:
        """The starter's files beside the program count too, since all the work may be in one of them."""
        if self.program is None:
            return False
        starter, folder = self.surroundings.starter, PurePosixPath(self.program.folder)
        names = {name for name in starter.values() if language_by_ending(name)}
        beside = [
            path
            for path in self.tree.files
            if posixpath.basename(path) in names and PurePosixPath(path).is_relative_to(folder)
        ]
        contents = map(self.tree.read, [self.program.path, *self.program.rivals, *beside])
        return any(each is None or self.surroundings.is_written(each) for each in contents)


class CourseSurvey:
    """One working tree, looked at for each assignment of a course. Nothing is run."""

    def __init__(self, path: Path, everyone: list[Settings]) -> None:
        assignments = [find_source(settings).assignment() for settings in everyone]
        places = [(find_working_tree(path, each.program), each.program) for each in assignments]
        holding = [place for place, program in places if (place.root / program).exists()]
        self.place = min(holding or [place for place, _ in places], key=lambda place: len(place.root.parts))
        self._here = PurePosixPath(
            self.place.chosen or path.resolve().relative_to(self.place.root).as_posix()
        )
        tree = self.place.read()
        self.attempts: Mapping[str, Attempt] = {
            settings.name: Attempt(settings, assignment, tree)
            for settings, assignment in zip(everyone, assignments, strict=True)
        }

    def begun(self) -> list[Attempt]:
        return [
            each for each in self.attempts.values() if each.is_out_of_reach or each.differs_from_starter()
        ]

    def pointed_at(self) -> list[Attempt]:
        """The attempts whose program or folder the path names. There are none if it is the root."""
        here, attempts = self._here, self.attempts.values()
        if not here.parts:
            return []
        due = [(each, PurePosixPath(each.assignment.program)) for each in attempts]
        found = [(each, PurePosixPath(program.path)) for each in attempts if (program := each.program)]
        for places in (due, found):
            if named := [each for each, program in places if program.is_relative_to(here)]:
                return named
        for folder in here.parents[:-1]:
            if around := {
                each.settings.name: each for each, program in due + found if program.parent == folder
            }:
                return list(around.values())
        return []
