"""How every report words a mark, a status and a place."""

from collections.abc import Iterator, Mapping, Sequence

from grader.model.checks import LOCATION
from grader.model.points import legible, rounded, shown
from grader.model.results import CheckResult, StudentResult
from grader.reasons import has_code, say, with_local_marks
from grader.text import counted


def points(value: float) -> str:
    return with_local_marks(plain_points(value))


def plain_points(value: float) -> str:
    """For a program to read."""
    return f"{legible(value):f}".rstrip("0").rstrip(".")


def out_of(score: float, maximum: float) -> str:
    if legible(score) == legible(maximum):
        score = shown(score, maximum)
    return f"{points(score)} / {points(maximum)}"


def score_of(result: StudentResult) -> str:
    return say("feedback.no-mark") if result.score is None else out_of(result.score, result.max_score)


def points_of(check: CheckResult) -> str:
    """Nothing for a check that only informs."""
    if check.unjudged:
        return f"? / {points(check.max_points)}"
    if check.max_points:
        return out_of(check.points, check.max_points)
    return points(check.points) if check.points else ""  # a cost


def status_of(result: StudentResult) -> str:
    code = f"feedback.status-{result.status}"
    return say(code) if has_code(code) else result.status


def mark_so_far(result: StudentResult) -> float | None:
    """The score, or while a part waits for a person, what the rest has earned after any penalty."""
    if result.score is None and result.unjudged and result.earned is not None:
        return rounded(result.earned * (1 - result.late_share))
    return result.score


def so_far(result: StudentResult) -> str:
    """For a mark of which a part waits for a person."""
    if not result.unjudged or result.earned is None or result.override:
        return ""
    lost = points(max(rounded(result.max_score - result.earned - result.unjudged), 0))
    return say("feedback.so-far", earned=points(result.earned), lost=lost, waiting=points(result.unjudged))


def why(result: StudentResult) -> str:
    """The status with its cause, for someone who has no score."""
    cause = " ".join(filter(None, [so_far(result), result.message or result.cause]))
    return f"{status_of(result)}: {cause}" if cause else status_of(result)


def outcome(check: CheckResult) -> str:
    """The check's status, told more finely: "wait" is for a person, and "info" and "note" cost nothing."""
    if check.unjudged:
        return "wait"
    if check.id == LOCATION and check.status == "fail" and not check.max_points:
        return "note"
    return "info" if check.status == "pass" and not check.max_points else check.status


def as_it_stands(outcome: str, result: StudentResult) -> str:
    """Once staff have set the whole mark, a check that could not be judged no longer waits."""
    return "unjudged" if outcome == "wait" and result.override else outcome


def tally(result: StudentResult) -> str:
    outcomes = [as_it_stands(outcome(check), result) for check in result.checks]
    counts = {each: outcomes.count(each) for each in ("pass", "fail", "skip", "wait", "unjudged")}
    return ", ".join(say(f"feedback.tally-{each}", count=count) for each, count in counts.items() if count)


def place(check: CheckResult) -> str:
    return f"{check.file}:{check.line}" if check.file and check.line else ""


def notice(result: StudentResult) -> str:
    """What the student should read before the checks, if anything."""
    return result.message if result.status == "graded" else why(result)


def adjustments(result: StudentResult) -> list[str]:
    """Why the mark is not simply the sum of the checks."""
    sentences = []
    by_hand = _given_by_hand(result)
    if result.auto_score is not None and (
        result.override
        or result.late_penalty
        or result.adjustment
        or by_hand
        or result.rubric
        or result.accepted_fix
    ):
        most = result.automatic.max_score if result.automatic else result.max_score
        sentences.append(say("feedback.checks-gave", score=out_of(result.auto_score, most)))
    sentences += by_hand
    if penalty := result.late_penalty:
        sentences.append(say("feedback.late-penalty", points=points(penalty), count=penalty))
    if result.adjustment:
        sentences.append(say("feedback.adjusted", points=with_local_marks(f"{result.adjustment:+}")))
    if given := result.override:
        code = "feedback.mark-set-because" if given.reason else "feedback.mark-set"
        sentences.append(say(code, points=points(given.score), why=given.reason))
    if result.provisional:
        sentences.append(say("feedback.provisional"))
    if result.score is None:
        sentences.append(say("feedback.not-a-zero"))
        if result.earlier_score is not None:
            sentences.append(say("class.earlier-score", score=points(result.earlier_score)))
    return sentences


def _given_by_hand(result: StudentResult) -> list[str]:
    checks = [(check.id, check.points, check.max_points) for check in result.checks if check.decided]
    items = [(item.title or item.id, item.points, item.max_points) for item in result.rubric]
    return [
        say("feedback.staff-gave", score=out_of(given, most), name=name)
        for name, given, most in checks + (items if result.status != "no-submission" or result.earned else [])
        if given is not None
    ]


def decided(result: StudentResult) -> list[str]:
    """What staff have decided, in brief. It is for staff alone."""
    given = [(check.id, check.points, check.max_points) for check in result.checks if check.decided]
    if result.status != "no-submission" or result.earned:
        given += [
            (each.id, each.points, each.max_points) for each in result.rubric if each.points is not None
        ]
    parts = [f"{name} {out_of(earned, most)}" for name, earned, most in given]
    if result.accepted_fix:
        parts.append(f"fix accepted at a cost of {points(result.accepted_fix.cost or 0)}")
    if result.adjustment:
        parts.append(f"adjusted by {result.adjustment:+}")
    if result.override:
        instead = "" if result.auto_score is None else f", where the checks gave {points(result.auto_score)}"
        parts.append(f"mark set to {points(result.override.score)}{instead}")
        if result.override.reason:
            parts.append(f"reason shown to them: {result.override.reason}")
        if result.private_reason:
            parts.append(f"private reason: {result.private_reason}")
    if result.comments:
        parts.append(counted(len(result.comments), "comment"))
    if result.automatic and set(result.automatic.review) - set(result.review):
        parts.append("seen")
    return parts


def own_settings(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in settings.items())


def provenance(result: StudentResult) -> dict[str, str]:
    """What was graded."""
    facts = {
        "feedback.team": result.team,
        "feedback.repository" if result.commit else "feedback.from": result.repo,
        "feedback.commit": result.commit,
        "feedback.program": result.program,
        "feedback.tried-on": result.cases_run and say("feedback.cases", count=result.cases_run),
    }
    return {say(label): value for label, value in facts.items() if value}


def who(result: StudentResult) -> str:
    return f"{result.id} ({result.name})" if result.name else result.id


def heading(assignment: str, student: str) -> str:
    return say(
        "feedback.heading-for" if student else "feedback.heading", assignment=assignment, student=student
    )


def under_titles(sections: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Each list that is not empty, indented under its title and its count."""
    for title, lines in sections.items():
        if lines:
            yield from ["", f"{title} ({len(lines):,}):", *(f"  {line}" for line in lines)]
