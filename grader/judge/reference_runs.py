"""Running the reference as a student's program would be run."""

from collections.abc import Sequence

from grader.assignments.interface import Case, Failure
from grader.judge.bench import Bench
from grader.judge.building import build, require_tools
from grader.sandbox.facts import Run
from grader.sandbox.session import open_sandbox


def run_solution(bench: Bench, cases: Sequence[Case]) -> list[Run] | Failure:
    """A run for each case, or why the reference does not build."""
    assignment, tree = bench.assignment, bench.assignment.solution()
    program = assignment.locate(tree, None)
    assert program is not None
    require_tools(bench, program, tree)
    built = build(bench, program, tree)
    if isinstance(built, Failure):
        return built
    with open_sandbox(built, bench.settings.limits, bench.isolation) as sandbox:
        return [sandbox.run(assignment.command(program, case), assignment.outputs) for case in cases]
