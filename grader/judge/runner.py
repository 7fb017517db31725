"""One program in its sandbox, ready to be tried on any case."""

import math
import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache

from grader.api import Case, Failure, Run, Trial
from grader.judge.answering import Reference
from grader.judge.clock import OUT_OF_TIME, Clock
from grader.judge.plan import Plan
from grader.judge.verdicts import judge_run
from grader.sandbox.arguments import require_passable
from grader.sandbox.facts import USUAL_HASH_SEED, Limits
from grader.sandbox.session import Sandbox
from grader.toolchains.endings import bad_ending
from grader.toolchains.equipping import open_for
from grader.toolchains.language import Language
from grader.tree import Tree

_BRIEF_SHARE, _BRIEFEST_SECONDS = 0.1, 0.3


class Runner:
    def __init__(
        self,
        plan: Plan,
        language: Language,
        sandbox_for: Callable[[bool, Limits], Sandbox],
        reference: Reference,
        warm: bool,
    ) -> None:
        self.plan, self.language, self.reference = plan, language, reference
        # Under a time limit, there may be no time to confirm a fork's result.
        self.warm = warm and language.program.toolchain.is_script and plan.ends_at == math.inf
        self.seconds = 0.0
        self.clock = Clock(plan.ends_at)
        self._sandbox_for = sandbox_for
        self._remembered: dict[tuple[object, ...], Trial] = {}

    def run(self, case: Case, *, fresh: bool = False, briefly: bool = False) -> Trial:
        """A case on which the reference fails is not run, and gives a trial with no answer and no crash."""
        answered = self.reference.answered(case)
        if isinstance(answered, Failure):
            return Trial(case, Run(), answered=False)
        case = answered
        assignment, language, limits = self.plan.assignment, self.language, self.plan.limits(case)
        require_passable(case.args, "A generated case")  # the plan has checked the others
        warm = self.warm and not fresh and case.hash_seed == USUAL_HASH_SEED and not case.driver
        command = replace(language.command(language.program.adapt(case)), warm=warm)
        wanted = _brief(limits) if briefly else limits
        if (allowed := self.clock.allowed(wanted)) is None:
            return Trial(case, Run(limit="wall-limit"), OUT_OF_TIME, answered=False)
        sandbox = self._sandbox_for(case.hidden, allowed)
        run = language.completed(sandbox.run(command, assignment.outputs, case.kept_bytes))
        self.seconds += run.seconds
        crash = bad_ending(language, case, run, limits, assignment.usage)
        if run.limit in ("cpu-limit", "wall-limit"):
            self.clock.hangs += 1
            crash = crash if allowed == wanted else OUT_OF_TIME
        trial = replace(judge_run(assignment, case, run, crash), fresh=not warm)
        if trial.answered or not (briefly and run.limit):
            self._remembered.setdefault((case.input, case.hash_seed, trial.fresh), trial)
        return trial

    def recall(self, case: Case, *, fresh: bool = False) -> Trial:
        """The first run of this case, made now if there has been none."""
        known = self._remembered.get((case.input, case.hash_seed, fresh or not self.warm))
        return known or self.run(case, fresh=fresh)


def _brief(limits: Limits) -> Limits:
    seconds = max(limits.cpu_seconds * _BRIEF_SHARE, min(limits.cpu_seconds, _BRIEFEST_SECONDS))
    return replace(limits, cpu_seconds=seconds)


@contextmanager
def open_runner(plan: Plan, language: Language, built: Tree, *, warm: bool) -> Iterator[Runner]:
    stale = {posixpath.join(language.program.folder, name) for name in plan.assignment.outputs}
    tree = replace(
        built,
        files={path: content for path, content in built.files.items() if path not in stale},
        links={path: target for path, target in built.links.items() if path not in stale},
    )
    with ExitStack() as stack:

        @cache
        def sandbox_for(hidden: bool, limits: Limits) -> Sandbox:
            """Hidden cases get their own: even a folder's date could leak an input to a visible run."""
            return stack.enter_context(open_for(language, tree, limits, plan.isolation))

        reference = stack.enter_context(Reference(plan.assignment, plan.settings, plan.isolation))
        yield Runner(plan, language, sandbox_for, reference, warm)
