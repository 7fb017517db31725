"""An instructor's own assignment: a check for each listed case, and all that the module gives."""

import hashlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from grader.api import Assignment, Case, Check, Toolchain, Trial, reason
from grader.course.settings import Settings
from grader.formats.folder import listed
from grader.formats.folder.definition import FILE_NAME, Definition
from grader.formats.folder.functions import (
    draws_identity,
    graded_targets,
    only_serves_targets,
    with_functions,
)
from grader.formats.folder.kit_folder import kit_folder
from grader.formats.folder.module import blamed_on, data_identity, load_module
from grader.formats.folder.properties import module_assignment
from grader.formats.folder.reader import SAMPLES, read_definition
from grader.formats.folder.supplies import supplies_of
from grader.formats.source import ReferenceRunner
from grader.formats.strategies import FIXED_SEED, draw
from grader.formats.suites.checks import with_tests
from grader.formats.suites.known_tests import with_names
from grader.model.checks import BUILDS, GENERATED, LOCATION, STDERR, STDOUT
from grader.model.run import Limits
from grader.sandbox.arguments import too_long
from grader.storage import digest
from grader.toolchains.catalogue import has_build, stand_ins


def read_folder_source(path: Path, private: Sequence[Path] = ()) -> "Folder":
    """`private` are the course's own files, such as the roster, which may lie in the folder."""
    return Folder(read_definition(path, private), path.resolve() / SAMPLES)


@dataclass(frozen=True)
class Folder:
    definition: Definition
    samples: Path
    handed_out_as = "assignment"

    def assignment(self) -> Assignment:
        definition, own = self.definition, self._from_module()
        toolchain = own.toolchain if definition.toolchain == Toolchain() else definition.toolchain
        generated = definition.generated.outputs if definition.generated.is_set else ()
        outputs = {*generated, *(output for case in definition.cases for output in case.outputs)}
        is_only_tested = not (definition.cases or definition.module) and all(
            language.for_case(suite.case())
            for suite in definition.tests
            for language in stand_ins(toolchain, definition.program)
        )
        builds = has_build(toolchain, definition.program) and not is_only_tested
        before_any_run = [
            Check(LOCATION, 0, reason("title.location"), basic=True),
            *([Check(BUILDS, 0, reason("title.builds"), basic=True)] if builds else []),
        ]
        own_ids = {check.id for check in own.checks}
        assignment = replace(
            own,
            name=definition.name,
            program=definition.program,
            toolchain=replace(toolchain, tools=(*toolchain.tools, *definition.started)),
            home=definition.home,
            cpu_limit=definition.cpu_limit or own.cpu_limit,
            memory_limit=definition.memory_limit or own.memory_limit,
            packages=(*definition.packages, *own.packages),
            supplies=supplies_of(definition),
            notice="\n".join(f"{FILE_NAME}: {each}" for each in definition.unused_keys),
            reference=lambda: definition.reference,
            starter=lambda: definition.starter,
            cases=(*map(listed.with_room, definition.cases), *own.cases),
            parse=lambda case: self._parse(own, case),
            outputs=(*sorted(outputs - {STDOUT, STDERR}), *own.outputs),
            checks=(
                *(check for check in before_any_run if check.id not in own_ids),
                *listed.checks_for(definition.cases),
                *own.checks,
            ),
        )
        return with_functions(with_tests(assignment, definition.tests), definition)

    def completed(self, reference: ReferenceRunner, settings: Settings) -> Self:
        """With the answers that the cases leave to the reference, and the list of tests."""

        def run_starter(case: Case) -> Trial:
            return reference.run_instead(self.definition.starter, [case])[0]

        cases = tuple(
            listed.answered(case, reference.run(listed.with_room(case))) if case.unanswered else case
            for case in self.definition.cases
        )
        tests = with_names(
            self.definition.tests,
            reference.run if self.definition.reference.files else None,
            run_starter if self.definition.starter.files else None,
            settings.cpu_limit or self.definition.cpu_limit or Limits.cpu_seconds,
            [*self.definition.reference.files.values(), *self.definition.starter.files.values()],
        )
        return replace(self, definition=replace(self.definition, cases=cases, tests=tests))

    def with_generated(self) -> Self:
        """As if it had `[generated]`, provided that its module has a strategy."""
        definition = self.definition
        names = vars(load_module(definition.module)) if definition.module else {}
        if names.get("strategy") is None or isinstance(names.get("assignment"), Assignment):
            return self
        generated = replace(definition.generated, is_set=True)
        return replace(self, definition=replace(definition, generated=generated))

    def blamed(self, doing: str) -> AbstractContextManager[object]:
        return blamed_on(self.definition.module, doing) if self.definition.module else nullcontext()

    def identity(self) -> str:
        return digest(
            vars(self.definition)
            | {"reference": self.definition.reference.digest(), "starter": self.definition.starter.digest()},
            *data_identity(self.definition.module),
        )

    def has_own_checks(self) -> bool:
        judges_results = any(each.module.checks for each in graded_targets(self.definition))
        return judges_results or any(check.id != GENERATED for check in self._from_module().checks)

    def strategy_identity(self) -> str:
        """Stored cases are named by this, so the text that is hashed must never change."""
        module = self.definition.module
        text = f"Source(name={module.name!a}, content={module.content!a})" if module else "None"
        parts = [text, *map(ascii, data_identity(module)), *draws_identity(self.definition)]
        return hashlib.sha256("".join(parts).encode()).hexdigest()

    def kit_files(self) -> dict[str, bytes]:
        return {
            f"{self.handed_out_as}/{name}": content for name, content in kit_folder(self.definition).items()
        }

    def _from_module(self) -> Assignment:
        if self.definition.module is None or only_serves_targets(self.definition):
            return Assignment(checks=())
        generated = self.definition.generated
        compared = [listed.generated_check(generated, self.definition.reference)] if generated.is_set else []
        return module_assignment(
            self.definition.module, {case.id for case in self.definition.cases}, compared
        )

    @cached_property
    def _cases_hold_data(self) -> bool:
        own = self._from_module()
        drawn = draw(self, FIXED_SEED, own.fixed_draws or 1, cached=True)
        return any(each.data is not None for each in (*own.cases, *drawn))

    def _parse(self, own: Assignment, case: Case) -> Case:
        module = self.definition.module
        if module is None or not own.checks:
            raise ValueError(
                f"{self.definition.name} has no property checks to judge it; add it to {FILE_NAME}"
            )
        files = {name: text.encode() if isinstance(text, str) else text for name, text in case.files.items()}
        for each in self.definition.cases:
            # A fuzz run keeps these too, and they may lie outside what the properties are about.
            if not each.hidden and (each.args, each.stdin, each.files) == (case.args, case.stdin, files):
                raise ValueError(f'it is already the case "{each.name}" of {FILE_NAME}')
        if cause := too_long(case.args):
            raise ValueError(cause)
        if own.parse:
            return own.parse(case)
        if [check.id for check in own.checks] == [GENERATED]:
            return case
        if self._cases_hold_data:
            raise ValueError(f"the checks need the case's data, and {module.name} has no parse(case)")
        return case
