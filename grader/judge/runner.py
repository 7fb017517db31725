"""One program in its sandbox, ready to be tried on any case."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache

from grader.assignments.interface import Case
from grader.assignments.location import Program
from grader.assignments.trials import Trial
from grader.judge.plan import Plan
from grader.sandbox.facts import USUAL_HASH_SEED
from grader.sandbox.session import Sandbox, open_sandbox
from grader.tree import Tree


class Runner:
    def __init__(
        self, plan: Plan, program: Program, sandbox_for: Callable[[bool], Sandbox], warm: bool
    ) -> None:
        self.plan, self.assignment, self.program = plan, plan.assignment, program
        self.warm = warm and not program.argv
        self.seconds = 0.0
        self._sandbox_for = sandbox_for
        self._remembered: dict[tuple[object, ...], Trial] = {}

    def run(self, case: Case, *, fresh: bool = False) -> Trial:
        warm = self.warm and not fresh and case.hash_seed == USUAL_HASH_SEED
        command = replace(self.assignment.command(self.program, case), warm=warm)
        run = self._sandbox_for(case.hidden).run(command, self.assignment.outputs)
        self.seconds += run.seconds
        trial = replace(self.assignment.judge(case, run), fresh=not warm)
        self._remembered.setdefault((case.input, case.hash_seed, trial.fresh), trial)
        return trial

    def recall(self, case: Case, *, fresh: bool = False) -> Trial:
        """The first run of this case, made now if there has been none."""
        known = self._remembered.get((case.input, case.hash_seed, fresh or not self.warm))
        return known or self.run(case, fresh=fresh)


@contextmanager
def open_runner(plan: Plan, program: Program, tree: Tree, *, warm: bool) -> Iterator[Runner]:
    stale = {posixpath.join(program.folder, name) for name in plan.assignment.outputs}
    tree = replace(
        tree,
        files={path: content for path, content in tree.files.items() if path not in stale},
        links={path: target for path, target in tree.links.items() if path not in stale},
    )
    with ExitStack() as stack:

        @cache
        def sandbox_for(hidden: bool) -> Sandbox:
            """Hidden cases have their own: even a folder's time could carry one into a visible run."""
            return stack.enter_context(open_sandbox(tree, plan.settings.limits, plan.isolation))

        yield Runner(plan, program, sandbox_for, warm)
