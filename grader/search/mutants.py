"""Testing an assignment's cases: which small changes to the reference keep full marks."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from grader.api import Case, Program, Tree
from grader.course.weights import weights
from grader.errors import MachineError
from grader.finder import find_program
from grader.formats.folder.assignment import Folder
from grader.judge.examination import Effort
from grader.judge.submission import inquire, try_cases
from grader.pipeline import result_of
from grader.plan.answers import Reference
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.search.cover import fewest_covering
from grader.search.edits.mutations import mutations
from grader.search.fuzzer import round_seed, search_cases, with_new_cases
from grader.search.offered_cases import offer

T = TypeVar("T")

_CASES_SEARCHED = 500
# Many mutants never end. Their limit is a multiple of the reference's slowest run, with a minimum.
_PATIENCE, _LEAST_SECONDS = 10, 0.5


@dataclass(frozen=True)
class Mutant:
    change: str
    tree: Tree


@dataclass(frozen=True)
class Survivor:
    change: str
    case: Case | None  # one of the offered cases that tells it from the reference


@dataclass(frozen=True)
class Report:
    mutants: int
    survivors: Sequence[Survivor]
    # The fewest cases that catch every catchable survivor, ready to paste.
    paste_into: str  # the name of a file
    text: str
    needless: Sequence[str]  # named cases that are never alone in catching a mutant


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came when this many mutants had been tried, and these of them had kept full marks."""

    def __init__(self, tried: int, survivors: Sequence[Mutant]) -> None:
        self.tried, self.survivors = tried, survivors


def mutants_of(plan: Plan) -> list[Mutant]:
    """Empty unless the reference is in Python."""
    tree = plan.assignment.reference()
    program = find_program(plan.assignment, tree)
    if not (isinstance(program, Program) and program.path.endswith(".py")):
        return []
    sources = [path for path in sorted(tree.files) if path.endswith(".py")]
    return [
        Mutant(
            f"{path}, {change}" if sources[1:] else change, replace(tree, files={**tree.files, path: changed})
        )
        for path in sources
        for change, changed in mutations(tree.files[path])
    ]


def try_mutants(plan: Plan, mutants: Sequence[Mutant], pool: Pool, on_step: Callable[[], None]) -> Report:
    def each(work: Callable[[Tree], T], among: Sequence[Mutant]) -> Iterator[T]:
        for result in threads.map(lambda mutant: pool.call(work, mutant.tree), among):
            on_step()
            yield result

    plan, threads = _with_short_limit(plan), ThreadPoolExecutor(pool.size)
    catchers: list[list[str] | None] = []
    survivors: list[Mutant] = []
    try:
        for mutant, caught_by in zip(mutants, each(partial(_caught_by, plan), mutants), strict=True):
            catchers.append(caught_by)
            survivors += [mutant] if caught_by is None else []
        search = with_new_cases(_comparing(plan), round_seed(plan, 1), _CASES_SEARCHED * bool(survivors))
        found = {
            finding.case.input: finding.case
            for _, findings in each(partial(search_cases, search), survivors)
            for finding in findings.values()
            if finding.case
        }
        cases = list(found.values())
        broken = [set(kinds) for kinds in each(partial(try_cases, search, cases), survivors)]
    except KeyboardInterrupt:
        raise Interrupted(len(catchers), survivors) from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    chosen = fewest_covering(
        cases, [{n for n, by in enumerate(broken) if at in by} for at in range(len(cases))]
    )
    told = (next((cases[at] for at in chosen if at in by), None) for by in broken)
    return Report(
        len(mutants),
        [Survivor(mutant.change, case) for mutant, case in zip(survivors, told, strict=True)],
        *offer(search, [cases[at] for at in chosen]),
        _needless(plan, catchers),
    )


def _with_short_limit(plan: Plan) -> Plan:
    with Reference(plan.assignment, plan.settings, plan.isolation) as reference:
        slowest = max((reference.run(case, warm=True).run.seconds for case in plan.cases), default=0)
    seconds = min(plan.settings.limits.cpu_seconds, max(_LEAST_SECONDS, _PATIENCE * slowest))
    return replace(plan, settings=replace(plan.settings, cpu_limit=seconds))


def _comparing(plan: Plan) -> Plan:
    """In a folder assignment, any answer that differs from the reference's catches a mutant."""
    if not isinstance(plan.source, Folder):
        return plan
    source = plan.source.with_generated()
    return replace(plan, source=source, points=weights(source.assignment(), plan.settings))


def _caught_by(plan: Plan, tree: Tree) -> list[str] | None:
    """The names of the cases that it fails, or None if it keeps full marks."""
    inquiry = inquire(plan, tree, Effort("nothing"))
    result = result_of(plan, inquiry.findings)
    if result.status == "grader-error" and result.cause != "assignment":
        raise MachineError(result.message)
    names = [trial.case.name for trial in inquiry.trials if trial.crash or trial.failed]
    return None if result.score == result.max_score else names


def _needless(plan: Plan, catchers: Sequence[list[str] | None]) -> list[str]:
    alone = {names[0] for names in catchers if names and len(set(names)) == 1}
    counts = Counter(case.name for case in plan.cases if not case.harness)
    return [name for name, count in counts.items() if name and count == 1 and name not in alone]
