"""A problem package as an assignment: a check for each group of cases that earns points by itself."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from grader.api import Assignment, Case, Check, Failure, Run, Toolchain, Tree, reason
from grader.course.settings import Settings
from grader.formats.package.custom_validator import BuiltValidator, build_validator, validate
from grader.formats.package.default_validator import compare, read_flags
from grader.formats.package.kit_folder import kit_folder
from grader.formats.package.problem import Outcome, ProblemCase
from grader.formats.package.programs import find
from grader.formats.package.reader import Problem, read_problem
from grader.formats.package.scores import checks_for, with_families
from grader.formats.package.submissions import ACCEPTED, FiledProgram, trees_of
from grader.formats.package.time_limit import inferred_limit
from grader.formats.source import ReferenceRunner
from grader.model.checks import BUILDS, STDOUT, RightOutput
from grader.model.run import MEGABYTE, Limits
from grader.storage import digest
from grader.toolchains.catalogue import COMPILERS, LANGUAGES

_USUAL_OUTPUT = 8 * MEGABYTE


def read_package_source(path: Path) -> "ProblemPackage":
    problem = read_problem(path)
    return ProblemPackage(problem, path.resolve() / "submissions", problem.limits.time_limit)


@dataclass(frozen=True)
class ProblemPackage:
    problem: Problem
    samples: Path
    time_limit: float | None
    validators: tuple[BuiltValidator, ...] = ()  # the problem's, built by `completed`

    @property
    def handed_out_as(self) -> str:
        return f"assignment/{self.problem.name}"  # the problem is named after its folder

    def assignment(self) -> Assignment:
        problem = self.problem
        compilers = (COMPILERS.get(str(each.toolchain.language)) for each in problem.validators)
        tools = tuple(compiler.programs[0] for compiler in compilers if compiler)
        groups = [replace(check, right_outputs=self._right_outputs) for check in checks_for(problem.data)]
        return Assignment(
            name=problem.name,
            toolchain=Toolchain(problem.choice.languages, tools=tools),
            find=partial(find, problem.choice),
            suggested=reason(
                "common.any-of",
                choices=tuple(problem.name + LANGUAGES[name].endings[0] for name in problem.choice.languages),
            ),
            packages=("numpy",) if problem.choice.has_numpy else (),
            reference=lambda: next(iter(self._accepted()), Tree({})),
            cpu_limit=self.time_limit,
            memory_limit=problem.limits.memory,
            cases=[replace(case, kept_bytes=self._most_output(case)) for case in with_families(problem.data)],
            parse=_refuse_added_case,
            read=self._validate,
            checks=[Check(BUILDS, 0, reason("title.builds"), basic=True), *groups],
            usage=reason("package.usage"),
        )

    def completed(self, reference: ReferenceRunner, settings: Settings) -> Self:
        """With its validators built, and with a time limit."""
        given = self.problem.limits
        limits = Limits(given.validation_time, given.validation_memory)
        validators = tuple(
            build_validator(each, limits, reference.isolation) for each in self.problem.validators
        )
        time_limit = (
            settings.cpu_limit
            or self.time_limit
            or inferred_limit(self.problem, self.assignment().cases, reference, settings)
        )
        return replace(self, validators=validators, time_limit=time_limit)

    def filed(self) -> tuple[FiledProgram, ...]:
        return self.problem.submissions

    def identity(self) -> str:
        validators = [(each.tree.digest(), each.toolchain) for each in self.problem.validators]
        return digest(replace(self.problem, submissions=(), validators=()), validators)

    def strategy_identity(self) -> str:
        return "package"  # it draws no cases

    def kit_files(self) -> dict[str, bytes]:
        files = kit_folder(self.problem, self.time_limit)
        return {f"{self.handed_out_as}/{name}": content for name, content in files.items()}

    def _accepted(self) -> list[Tree]:
        return trees_of(each for each in self.filed() if each.folder == ACCEPTED and not each.untried)

    def _most_output(self, case: ProblemCase) -> int:
        stated = self.problem.limits.output
        return stated * MEGABYTE if stated else max(_USUAL_OUTPUT, 2 * len(case.answer))

    def _right_outputs(self, case: Case) -> list[RightOutput]:
        assert isinstance(case, ProblemCase)
        if self.problem.validators:
            return [RightOutput(STDOUT, case.answer, heading="The answer file, which the validator reads")]
        return [RightOutput(STDOUT, case.answer, read_flags(case.flags).same)]

    def _validate(self, case: Case, run: Run) -> Outcome:
        assert isinstance(case, ProblemCase)
        assert len(self.validators) == len(self.problem.validators), "make_plan has them built"
        if len(run.stdout) > case.kept_bytes:
            message = reason("package.too-much-output", megabytes=case.kept_bytes // MEGABYTE)
            return Outcome(Failure(message, cause="output-limit"))
        return validate(self.validators, case, run) if self.validators else compare(case, run)


def _refuse_added_case(case: Case) -> Case:
    raise ValueError("a problem package has no answer for it; add it under data/")
