"""The assignment's reference, run like a student's program to get the answers that checks need."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from grader.api import Assignment, Case, Check, Failure, Run, Tree, Trial, reason
from grader.course.settings import Settings
from grader.errors import InputError
from grader.finder import find_program
from grader.model.case import BatchCase, in_batches
from grader.model.run import USUAL_HASH_SEED, Isolation, Limits, Request
from grader.sandbox.kept import KeptRuns
from grader.text import counted, one_line
from grader.toolchains.builds import build
from grader.toolchains.case_builds import CaseSandboxes, needs_usual_build
from grader.toolchains.catalogue import language_of
from grader.toolchains.endings import bad_ending
from grader.toolchains.self_test import require_working

KIT_FILE = "expected.pickle"


def limits_for(settings: Settings, case: Case) -> Limits:
    usual = settings.limits
    if not (case.cpu_limit or case.memory_limit or case.spare_threads):
        return usual
    return replace(
        usual,
        cpu_seconds=case.cpu_limit or usual.cpu_seconds,
        memory_mb=case.memory_limit or usual.memory_mb,
        spare_threads=case.spare_threads,
    )


def awaits_reference(assignment: Assignment, case: Case) -> bool:
    return case.expected is None and bool(_askers(assignment, case))


def _askers(assignment: Assignment, case: Case) -> list[Check]:
    return [check for check in assignment.checks_on_reference if check.applies(case)]


class Reference(ExitStack):
    """It is built, and its sandbox is opened, only when a run is asked for. Use it in a `with`."""

    def __init__(
        self, assignment: Assignment, settings: Settings, isolation: Isolation, kept: KeptRuns | None = None
    ) -> None:
        super().__init__()
        self._assignment, self._settings, self.isolation = assignment, settings, isolation
        self._kept = kept
        self._stopped_at: list[int] = []  # the sizes of the cases on which it hit a limit

    @cached_property
    def exists(self) -> bool:
        """A student kit has none."""
        return bool(self._assignment.reference().files)

    def run(self, case: Case, *, warm: bool = False) -> Trial:
        if isinstance(sandboxes := self._built.serving(case), Failure):
            return Trial(case, Run(), replace(sandboxes, message=reason("no-answer.does-not-build")))
        language, limits = sandboxes.language, limits_for(self._settings, case)
        warm = warm and language.program.toolchain.is_script and case.hash_seed == USUAL_HASH_SEED
        command = replace(language.command(case), warm=warm)
        request = Request(command, limits, self._assignment.outputs, case.kept_bytes)
        run = language.completed(sandboxes.run(request))
        return Trial(case, run, bad_ending(language, case, run, limits, who=reason("common.the-reference")))

    def run_instead(self, program: Tree, cases: Sequence[Case]) -> list[Trial]:
        assignment = replace(self._assignment, reference=lambda: program)
        with Reference(assignment, self._settings, self.isolation) as other:
            return list(map(other.run, cases))

    def answered(self, case: Case) -> Case | Failure:
        """The case with `expected` filled in from the reference's run, or why that failed."""
        if not awaits_reference(self._assignment, case):
            return case
        if not self.exists:
            return Failure(reason("no-answer.absent"))
        if self._stopped_at[1:] and case.bulk >= max(self._stopped_at):
            return Failure(reason("no-answer.hit-limit-earlier"))
        trial = self.run(case, warm=self._settings.warm)
        if trial.crash:
            self._stopped_at += [case.bulk] if trial.run.limit else []
            return trial.crash
        return self._with_answers(case, trial.run)

    def answered_together(self, cases: Sequence[BatchCase]) -> Iterator[Case | Failure]:
        """As `answered` for each, in few runs. A case that ends a run is tried alone."""
        while cases and self.exists and not self._stopped_at[1:]:
            first, *others = cases
            runs = first.parts(others, self.run(first.joined(others), warm=self._settings.warm).run)
            yield from map(self._with_answers, cases, runs)
            yield from map(self.answered, cases[len(runs) : len(runs) + 1])
            cases = cases[len(runs) + 1 :]
        yield from map(self.answered, cases)

    def _with_answers(self, case: Case, run: Run) -> Case | Failure:
        checks = _askers(self._assignment, case)
        try:
            taken = {each.id: each.from_reference(case, run) for each in checks if each.from_reference}
        except InputError as error:
            return Failure(str(error))
        return replace(case, expected=taken)

    @cached_property
    def _built(self) -> CaseSandboxes:
        name, tree = self._assignment.name, self._assignment.reference()
        program = find_program(self._assignment, tree)
        if isinstance(program, Failure):
            raise InputError(f"{name}: the reference holds no program. {program.text}")
        language = language_of(program, tree)
        require_working(language, self._settings.limits, self.isolation)
        is_built = needs_usual_build(self._assignment, language)
        built = build(language, self.isolation, self._kept) if is_built else language.tree
        if isinstance(built, Failure):
            raise InputError(f"{name}: the reference does not build.\n{built.detail or built.text}")
        sandboxes = CaseSandboxes(self._assignment, language, built, self.isolation, self._kept)
        return self.enter_context(sandboxes)


def answer_all(reference: Reference, cases: Sequence[Case]) -> tuple[tuple[Case, ...], str]:
    """The cases that can be judged, and a notice to the instructor about the others."""
    by_size = sorted(cases, key=lambda case: case.bulk)
    known: dict[int, Case | Failure] = {}
    for batch in in_batches(case for case in by_size if case.expected is None):
        known |= zip(map(id, batch), reference.answered_together(batch), strict=True)
    known |= {id(case): reference.answered(case) for case in by_size if id(case) not in known}
    answers = [known[id(case)] for case in cases]
    usable = tuple(each for each in answers if isinstance(each, Case))
    tried = {case.input for case in usable}  # a listed case may be too slow only as a drawn one
    pairs = zip(cases, answers, strict=True)
    failed = [(case, each) for case, each in pairs if isinstance(each, Failure) and case.input not in tried]
    if not failed or not reference.exists:
        return usable, ""
    case, failure = min(failed, key=lambda pair: pair[0].bulk)
    given = {"args": case.args, "stdin": case.stdin, "files": case.files}
    shown = ", ".join(f"{key} {one_line(repr(value), 120)}" for key, value in given.items() if value)
    return usable, (
        f"The reference fails on {counted(len(failed), 'input')}, left out at no cost to anyone. "
        f"On the smallest ({shown or 'no input'}), {failure.text}"
    )


def for_kit(cases: Iterable[Case]) -> bytes:
    return pickle.dumps(
        {case.input: case.expected for case in cases if case.expected and not case.hidden}, protocol=5
    )


def with_kits_answers(cases: Sequence[Case], kit_folder: Path) -> list[Case]:
    path = kit_folder / KIT_FILE
    known = pickle.loads(path.read_bytes()) if path.exists() else {}
    return [replace(case, expected=known[case.input]) if case.input in known else case for case in cases]
