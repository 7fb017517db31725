"""Testing an assignment before it is set, on its reference, on junk and on its samples."""

import posixpath
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.api import Pass, Program
from grader.errors import InputError, MachineError
from grader.formats.source import Filed, filed_programs
from grader.judge.examination import Effort, examine
from grader.judge.runner import BuiltProgram
from grader.judge.submission import inquire
from grader.model.results import CheckResult, StudentResult
from grader.model.tree import Tree
from grader.pipeline import grade_submission, result_of
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.toolchains.languages.python import Python

RIGHT = "right"

# The order of a set of strings depends on the hash seed, and no student could match it.
_OTHER_HASH_SEEDS = (1, 2, 3)
_JUNK = """\
import contextlib, pathlib
junk = "lorem ipsum\\n42\\n"
print(junk, end="")
for path in map(pathlib.Path, {outputs!r}):
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(junk)
"""


@dataclass(frozen=True)
class Sample:
    """Filed as VERDICT/NAME: under `right`, a status, or the failed checks joined by `+`."""

    folder: Path

    @property
    def verdict(self) -> str:
        return self.folder.parent.name

    @property
    def name(self) -> str:
        return f"{self.verdict}/{self.folder.name}"


def find_samples(samples: Path) -> list[Sample]:
    return [Sample(folder) for folder in sorted(samples.glob("[!.]*/[!._]*")) if folder.is_dir()]


@dataclass(frozen=True)
class Claim:
    text: str
    problem: str = ""  # empty if it holds
    evidence: tuple[CheckResult, ...] = ()
    is_tried: bool = True


def verify(plan: Plan, pool: Pool) -> Iterator[Claim]:
    junk = _JUNK.format(outputs=plan.assignment.outputs)
    on_reference: list[Callable[[Plan], Claim]] = [
        partial(_reference_is_right, "The reference gets full marks"),
        _repeatable,
    ]
    tests: list[Callable[[Plan], Claim]] = [
        *([] if has_only_answers(plan) else on_reference),
        partial(_earns_nothing, "An empty program", ""),
        partial(_earns_nothing, "A program that writes junk", junk),
        *(
            [partial(_gets_its_verdict, filed) for filed in filed_programs(plan.source)]
            or [partial(_as_filed, sample) for sample in find_samples(plan.source.samples)]
        ),
    ]
    threads = ThreadPoolExecutor(pool.size)

    def tried(test: Callable[[Plan], Claim]) -> Claim:
        return pool.call(test, plan)

    waiting = deque(threads.submit(tried, test) for test in tests)
    try:
        while waiting:
            claim = waiting[0].result()
            waiting.popleft()
            yield claim
    except KeyboardInterrupt:  # later tests may have finished while an earlier one ran
        yield from [each.result() for each in waiting if each.done() and not each.exception()]
        raise
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def has_only_answers(plan: Plan) -> bool:
    """Whether there is no reference, and nothing needs one: no case is drawn, and all have their answers."""
    return not plan.assignment.reference().files and plan.assignment.strategy is None


def verdict(result: StudentResult) -> str:
    """The folder in which a sample with this result is filed."""
    if result.status != "graded":
        return result.status
    failed = "+".join(check.id for check in result.failures)
    return failed or (RIGHT if result.score == result.max_score else "skipped")


def _repeatable(plan: Plan) -> Claim:
    for seed in _OTHER_HASH_SEEDS:
        cases = tuple(replace(case, hash_seed=seed) for case in plan.cases if case.origin == "fixed")
        claim = _reference_is_right("The reference is repeatable", replace(plan, cases=cases))
        if claim.problem:
            return replace(claim, problem=f"Run again with PYTHONHASHSEED={seed}: {claim.problem}")
    return claim


def _reference_is_right(text: str, plan: Plan) -> Claim:
    solution = plan.assignment.reference()
    if not solution.files:
        return Claim(text, "The assignment has no reference.")
    result = grade_submission(plan, solution)
    if verdict(result) == RIGHT:
        return Claim(text)
    if result.status != "graded":
        waiting = tuple(check for check in result.checks if check.unjudged)
        return Claim(text, f"It gets {result.status}. {result.message}", waiting)
    lost = tuple(
        check for check in result.checks if check.status == "fail" or check.points < check.max_points
    )
    names = ", ".join(check.id for check in lost)
    return Claim(text, f"It gets {result.score} of {result.max_score}, and does not pass {names}.", lost)


def _earns_nothing(who: str, script: str, plan: Plan) -> Claim:
    text = f"{who} earns nothing"
    try:
        passes = _passed_by_output(plan, script) | _passed_in_harnesses(plan, script)
    except InputError as error:
        return Claim(text, f"It cannot be judged, so such a student would get no mark. {error}")
    telling = (check.id for check in plan.assignment.checks if plan.points[check.id] and not check.basic)
    passed = [check for check in telling if check in passes]
    return Claim(text, f"It passes {', '.join(passed)}." if passed else "")


def _passed_by_output(plan: Plan, script: str) -> set[str]:
    """The script is run as Python whatever the assignment's language, since only its output matters."""
    program = Program(posixpath.join(posixpath.dirname(plan.assignment.program), "junk.py"))
    tree = Tree({program.path: script.encode()})
    plan = replace(plan, cases=tuple(case for case in plan.cases if not (case.harness or case.command)))
    verdicts = examine(BuiltProgram(plan, Python(program, tree), tree), Effort("nothing")).verdicts
    return {check for check, verdict in verdicts.items() if isinstance(verdict, Pass)}


def _passed_in_harnesses(plan: Plan, script: str) -> set[str]:
    """A harness or a case's own command finds the program itself, so the script must stand in its place."""
    if not (cases := tuple(case for case in plan.cases if case.harness or case.command)):
        return set()
    tree = Tree({plan.assignment.program: script.encode()})
    findings = inquire(replace(plan, cases=cases), tree, Effort("nothing")).findings
    if (obstacle := findings.obstacle) and obstacle.status == "grader-error":
        raise (InputError if obstacle.cause == "assignment" else MachineError)(str(obstacle.reason))
    return {each.check for each in findings.checks if each.verdict == "pass"}


def _gets_its_verdict(filed: Filed, plan: Plan) -> Claim:
    if filed.untried:
        return Claim(f"The submission {filed.name} is not tried: {filed.untried}", is_tried=False)
    text = f"The submission {filed.name} gets its verdict"
    inquiry = inquire(plan, filed.tree, Effort("nothing"))
    result, trials = result_of(plan, inquiry.findings), inquiry.trials
    if result.status != "graded":
        return Claim(text, "\n".join([f"It gets {result.status}. {result.message}", *result.review]))
    if not trials:
        return Claim(text, "It does not build.", result.failures)
    return Claim(text, filed.objection(result, trials))


def _as_filed(sample: Sample, plan: Plan) -> Claim:
    text = f"The sample {sample.name} gets its verdict"
    try:
        result = grade_submission(plan, read_folder(sample.folder))
    except RepositoryError as error:
        return Claim(text, str(error))
    filed = set(sample.verdict.split("+"))
    if filed == set(verdict(result).split("+")):
        return Claim(text)
    surprises = tuple(check for check in result.failures if check.id not in filed)
    problem = f"It is filed under {sample.verdict}, but gets {verdict(result)}. {result.message}"
    return Claim(text, problem.rstrip(), surprises)
