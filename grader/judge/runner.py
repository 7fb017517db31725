"""One program in its sandbox, ready to be tried on any case."""

import math
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from grader.api import Case, Failure, Run, Trial
from grader.judge.answering import Reference
from grader.judge.clock import OUT_OF_TIME, Clock, brief
from grader.judge.plan import Plan
from grader.judge.verdicts import judge_run
from grader.sandbox.arguments import require_passable
from grader.sandbox.facts import USUAL_HASH_SEED, Limits, Request
from grader.sandbox.kept import KeptRuns
from grader.toolchains.endings import bad_ending
from grader.toolchains.language import Language
from grader.toolchains.running import Sandboxes
from grader.tree import Tree


class Runner:
    def __init__(
        self, plan: Plan, language: Language, sandboxes: Sandboxes, reference: Reference, warm: bool
    ) -> None:
        self.plan, self.language, self.reference = plan, language, reference
        # Under a time limit, there may be no time to confirm a fork's result.
        self.warm = warm and language.program.toolchain.is_script and plan.ends_at == math.inf
        self.seconds = 0.0
        self.brief_seconds = 0.0  # the part of those in runs that were given less time
        self.clock = Clock(plan.ends_at)
        self._sandboxes = sandboxes
        self._remembered: dict[tuple[object, ...], Trial] = {}

    def run(self, case: Case, *, fresh: bool = False, briefly: bool = False) -> Trial:
        """A case on which the reference fails is not run, and gives a trial with no answer and no crash."""
        answered = self.reference.answered(case)
        if isinstance(answered, Failure):
            return Trial(case, Run(), answered=False)
        case = answered
        assignment, language, limits = self.plan.assignment, self.language, self.plan.limits(case)
        require_passable(case.args, "A generated case")  # the plan has checked the others
        wanted = brief(limits) if briefly else limits
        if (allowed := self.clock.allowed(wanted)) is None:
            return Trial(case, Run(limit="wall-limit"), OUT_OF_TIME, answered=False)
        request = self._request(case, allowed, fresh=fresh)
        run = language.completed(self._sandboxes.run(request))
        self.seconds += run.seconds
        self.brief_seconds += run.seconds if briefly else 0
        crash = bad_ending(language, case, run, limits, assignment.usage)
        if run.limit in ("cpu-limit", "wall-limit"):
            self.clock.hangs += 1
            crash = crash if allowed == wanted else OUT_OF_TIME
        trial = replace(judge_run(assignment, case, run, crash), fresh=not request.command.warm)
        if trial.answered or not (briefly and run.limit):
            self._remembered.setdefault((case.input, case.hash_seed, trial.fresh), trial)
        return trial

    def recall(self, case: Case, *, fresh: bool = False) -> Trial:
        """The first run of this case, made now if there has been none."""
        known = self._remembered.get((case.input, case.hash_seed, fresh or not self.warm))
        return known or self.run(case, fresh=fresh)

    def expecting(self, cases: Iterable[Case]) -> AbstractContextManager[None]:
        """Within the block, idle cores run these of the plan's cases ahead. All are hidden, or none."""
        plan = self.plan
        # Under a time limit, a run's limits depend on the runs before it.
        if plan.cores is None or plan.ends_at != math.inf:
            return nullcontext()
        requests = (self._request(case, plan.limits(case), fresh=False) for case in cases)
        return self._sandboxes.expecting(requests, plan.cores)

    def _request(self, case: Case, limits: Limits, *, fresh: bool) -> Request:
        warm = self.warm and not fresh and case.hash_seed == USUAL_HASH_SEED and not case.driver
        command = replace(self.language.command(self.language.program.adapt(case)), warm=warm)
        return Request(command, limits, self.plan.assignment.outputs, case.kept_bytes, case.hidden)


@contextmanager
def open_runner(
    plan: Plan, language: Language, built: Tree, kept: KeptRuns | None, *, warm: bool
) -> Iterator[Runner]:
    stale = {posixpath.join(language.program.folder, name) for name in plan.assignment.outputs}
    tree = replace(
        built,
        files={path: content for path, content in built.files.items() if path not in stale},
        links={path: target for path, target in built.links.items() if path not in stale},
    )
    with (
        Sandboxes(language, tree, plan.isolation, kept) as sandboxes,
        Reference(plan.assignment, plan.settings, plan.isolation, kept) as reference,
    ):
        yield Runner(plan, language, sandboxes, reference, warm)
