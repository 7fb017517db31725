"""A submission that has been judged, and the last step, which gives it its points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader import marks
from grader.judge.plan import Plan
from grader.results import StudentResult


@dataclass(frozen=True)
class Assessment:
    """All that is known without the weights, so that new weights need no new judging."""

    result: StudentResult
    shares: Mapping[str, marks.Share] | None = None  # None if there was nothing to judge
    is_misplaced: bool = False
    doubts: tuple[str, ...] = ()  # told to the student and to staff, if any points were lost

    def marked(self, plan: Plan) -> StudentResult:
        result, shares = self.result, self.shares
        if shares is None:
            return replace(result, max_score=plan.max_score)
        waiting = [check for check, share in shares.items() if share == "unjudged" and plan.points[check]]
        if waiting and result.status == "graded":
            message = f"The grader could not judge {', '.join(waiting)}."
            result = replace(result, cause="unjudged", message=message)
        basic = {check.id for check in plan.assignment.checks if check.basic}
        result = marks.marked(result, shares, plan.points, basic)
        if self.is_misplaced and plan.settings.misplaced == "zero":
            result = marks.as_misplaced(result)
        if result.score == result.max_score:
            return result
        return replace(result, review=(*result.review, *self.doubts), notes=(*result.notes, *self.doubts))
