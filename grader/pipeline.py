"""One submission from its files to its result: judge it, mark the findings, and put both into words."""

from grader.judge.submission import judge_submission
from grader.model.findings import Findings
from grader.model.register import Submission
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.words import lone_result


def grade_submission(plan: Plan, tree: Tree, chosen: str | None = None) -> StudentResult:
    """Never raises: a fault of ours is a result with no score. `chosen` is a file that the user named."""
    return result_of(plan, judge_submission(plan, tree, chosen))


def result_of(plan: Plan, findings: Findings) -> StudentResult:
    return lone_result(Submission(findings, plan.scheme))
