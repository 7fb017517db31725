"""An instructor's own assignment: a check for each listed case, and the module's property checks."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignments.base import BUILDS, LOCATION, Assignment, RunSolution
from grader.assignments.folder import listed
from grader.assignments.folder.definition import FILE_NAME, Definition, ListedCase
from grader.assignments.folder.kit_folder import kit_folder
from grader.assignments.folder.reading import RESERVED_IDS, read_definition
from grader.assignments.interface import Case, Check, Failure
from grader.assignments.location import Program
from grader.assignments.trials import Findings, Trial
from grader.course.settings import AddedCase, Settings
from grader.errors import InputError
from grader.sandbox.facts import Run
from grader.tree import Tree

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from grader.assignments.folder.properties import Properties


def from_folder(path: Path, settings: Settings) -> "Custom":
    return Custom(read_definition(path), path.resolve(), settings)


class Custom(Assignment):
    def __init__(self, definition: Definition, folder: Path, settings: Settings) -> None:
        super().__init__(settings)
        self._definition, self._folder = definition, folder
        self._properties = _properties(definition)
        self.name, self.program = definition.name, definition.program
        self.outputs = tuple(sorted({case.output for case in definition.cases if case.output}))
        self.checks = (
            Check(LOCATION, 0, f"The program is at {self.program}", basic=True),
            *([Check(BUILDS, 0, "It builds", basic=True)] if definition.build else []),
            *(Check(case.id, case.points, case.name) for case in definition.cases),
            *(self._properties.checks if self._properties else ()),
        )

    def __reduce__(self) -> tuple[object, ...]:
        # The module cannot be pickled, so the receiver loads it from the definition's bytes.
        return Custom, (self._definition, self._folder, self.settings)

    # The submission.

    def locate(self, tree: Tree, chosen: str | None) -> Program | None:
        program = super().locate(tree, chosen)
        return program and replace(program, argv=_filled(self._definition.run, program))

    def build_command(self, program: Program) -> tuple[str, ...] | None:
        return _filled(self._definition.build, program) or None

    def tools_needed(self, program: Program, tree: Tree) -> list[str]:
        return [*self._definition.build[:1], *self._definition.run[:1], *self._definition.tools]

    # The cases.

    def record_answers(self, run_solution: RunSolution) -> None:
        cases = {case.id: case for case in self._definition.cases}
        if not (unanswered := [case for case in cases.values() if case.answer is None]):
            return
        runs = run_solution(unanswered)
        if isinstance(runs, Failure):
            raise InputError(f"{FILE_NAME}: the reference does not build.\n{runs.detail or runs.text}")
        for case, run in zip(unanswered, runs, strict=True):
            cases[case.id] = listed.answered(case, run, self.settings.limits)
        self._definition = replace(self._definition, cases=tuple(cases.values()))

    def fixed_cases(self) -> list[Case]:
        return [*self._definition.cases, *(self._properties.fixed_cases if self._properties else ())]

    def added_case(self, added: AddedCase) -> Case:
        if self._properties is None:
            raise ValueError(f"{self.name} has no property checks to judge it; add it to {FILE_NAME}")
        files = {name: text.encode() for name, text in added.files.items()}
        for case in self._definition.cases:
            # A fuzz run keeps these too, and they may lie outside what the properties are about.
            if not case.hidden and (case.args, case.stdin, case.files) == (added.args, added.stdin, files):
                raise ValueError(f'it is already the case "{case.name}" of {FILE_NAME}')
        return self._properties.added(super().added_case(added))

    def strategy(self) -> "SearchStrategy[Case] | None":
        return self._properties.strategy if self._properties else None

    def generated_cases(self, seed: int, count: int) -> list[Case]:
        if not (self._properties and count):
            return []
        drawn = {case.input: case for case in self._properties.draw(seed, count)}
        return [replace(case, origin="generated") for case in drawn.values()]

    def simpler(self, case: Case) -> Iterable[Case] | None:
        return () if isinstance(case, ListedCase) else None

    # The judging.

    def judge(self, case: Case, run: Run) -> Trial:
        if not isinstance(case, ListedCase):
            return super().judge(case, run)
        if crash := listed.wrong_ending(case, run, self.settings.limits, self.usage(case)):
            return Trial(case, {case.id: crash}, limit=run.limit)
        digest = hashlib.sha256(self.answer(run, run)).digest()
        return Trial(case, {case.id: listed.wrong_answer(case, run)}, run, digest)

    def blame_crash(self, case: Case, crash: Failure) -> Findings:
        """Every property fails, or crashing on the hard cases would be a way to pass."""
        return {check.id: crash for check in self.checks if check.judge}

    # For the instructor.

    def identity(self) -> str:
        parts = vars(self._definition) | {"reference": self._definition.reference.digest()}
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def samples_folder(self) -> Path:
        return self._folder / "samples"

    def solution(self) -> Tree:
        return self._definition.reference

    def kit_files(self) -> dict[str, bytes]:
        """A folder for `from_folder`, with the answers that `make_plan` recorded and no reference."""
        return kit_folder(self._definition)


def _properties(definition: Definition) -> "Properties | None":
    if definition.module is None:
        return None
    from grader.assignments.folder.properties import Properties  # imports Hypothesis, which is slow

    properties = Properties(definition.module)
    taken = {*RESERVED_IDS, *(case.id for case in definition.cases)}
    for check in properties.checks:
        if check.id in taken:
            raise properties.error(f"there is already a check called {check.id}; rename the function")
        taken.add(check.id)
    return properties


def _filled(command: tuple[str, ...], program: Program) -> tuple[str, ...]:
    return tuple(word.replace("{program}", program.name) for word in command)
