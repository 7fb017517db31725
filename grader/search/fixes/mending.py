"""One submission to its fix. Plain values go in and come out, so any process or machine can do it."""

from contextlib import suppress
from dataclasses import replace

from grader.api import Program, Tree
from grader.errors import GraderError, InputError
from grader.model.findings import Findings
from grader.plan.plan import Plan
from grader.sandbox.allowance import Allowance
from grader.sandbox.spares import reusing_sandboxes
from grader.search.edits.catalogue import read_source
from grader.search.edits.source import SourceText
from grader.search.fixes.bench import Bench
from grader.search.fixes.brief import Brief, Mended, is_editable
from grader.search.fixes.proof import Prover
from grader.search.fixes.search import MOST_GUESSES, FixSearch
from grader.search.fixes.version import Version
from grader.similarity.tokens import sources_of

LARGEST_FILE = 50_000  # bytes. A larger one is not edited

_SECONDS_TO_CLOSE = 0.3
_PARSED_A_SECOND = 40_000  # characters. The work on a file's syntax tree cannot be cut short
_SECONDS_TO_REPORT = 15  # under a host's time limit, the mark must still be given
_LEAST_FOR_A_RUN, _SHARE_FOR_A_RUN = 2, 0.2


def mend(
    plan: Plan, tree: Tree, findings: Findings, brief: Brief, chosen: str | None = None
) -> Mended | None:
    """Ends within `brief.seconds`. Raises `GraderError` if the work cannot be run here."""
    own = tree if chosen else plan.surroundings.without_other_work(tree)
    program = plan.program_in(own, chosen)
    if not (isinstance(program, Program) and (sources := _editable(plan, tree, program))):
        return None
    margin = _SECONDS_TO_CLOSE + max(len(each.text) for each in sources.values()) / _PARSED_A_SECOND
    allowance = Allowance(brief.seconds - margin, plan.ends_at - _SECONDS_TO_REPORT)
    bench = Bench(_for_searching(plan, brief.seconds), program)
    prover = Prover(bench, findings, brief.fresh, plan.identity(), chosen, allowance)
    search = FixSearch(bench, prover, brief.worked, MOST_GUESSES * brief.may_guess)
    try:
        with reusing_sandboxes(allowance):
            search.run(Version(tree, sources), findings)
    except GraderError:
        if allowance.left > 0:
            raise
    if (proof := search.best) is None:
        return None
    files = {path: each.whole for path, each in proof.version.changed.items()}
    return Mended(proof.fix, proof.gain, proof.is_full, files, tuple(proof.version.places()))


def _editable(plan: Plan, tree: Tree, program: Program) -> dict[str, SourceText]:
    """The program's files that the student wrote."""
    sources = {}
    for each in sources_of(tree, program):
        content = each.content or b""
        if is_editable(each.path) and len(content) <= LARGEST_FILE and plan.surroundings.is_written(content):
            with suppress(InputError):
                sources[each.path] = read_source(each.path, tree.read(each.path) or b"")
    return sources


def _for_searching(plan: Plan, seconds: float) -> Plan:
    """One endless run must not take all the time. What passes with a lower limit passes with the real one."""
    limit = min(plan.settings.limits.cpu_seconds, max(_LEAST_FOR_A_RUN, seconds * _SHARE_FOR_A_RUN))
    settings = replace(plan.settings, cpu_limit=limit)
    return replace(plan, settings=settings, cores=None, with_picture=False, for_staff=False)
