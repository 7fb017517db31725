"""How every report words a mark, a status and a place."""

from collections.abc import Iterator, Mapping, Sequence

from grader.model.checks import LOCATION
from grader.model.points import legible, rounded, shown
from grader.model.results import CheckResult, StudentResult
from grader.text import counted

_STATUSES = {
    "graded": "Graded",
    "no-submission": "No submission",
    "unreachable": "Repository not reached",
    "needs-review": "Needs review",
    "grader-error": "Grader error",
}


def points(value: float) -> str:
    return f"{legible(value):f}".rstrip("0").rstrip(".")


def out_of(score: float, maximum: float) -> str:
    if legible(score) == legible(maximum):
        score = shown(score, maximum)
    return f"{points(score)} / {points(maximum)}"


def score_of(result: StudentResult) -> str:
    return "no mark" if result.score is None else out_of(result.score, result.max_score)


def points_of(check: CheckResult) -> str:
    """Nothing for a check that only informs."""
    if check.unjudged:
        return f"? / {points(check.max_points)}"
    return out_of(check.points, check.max_points) if check.max_points else ""


def status_of(result: StudentResult) -> str:
    return _STATUSES.get(result.status, result.status)


def mark_so_far(result: StudentResult) -> float | None:
    """The score, or while a part waits for a person, what the rest has earned."""
    return result.earned if result.score is None and result.unjudged else result.score


def so_far(result: StudentResult) -> str:
    """For a mark of which a part waits for a person."""
    if not result.unjudged or result.earned is None:
        return ""
    lost = points(max(rounded(result.max_score - result.earned - result.unjudged), 0))
    return f"{points(result.earned)} earned, {lost} lost, {points(result.unjudged)} wait for a person."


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


def tally(result: StudentResult) -> str:
    outcomes = [outcome(check) for check in result.checks]
    words = {"pass": "passed", "fail": "failed", "skip": "skipped", "wait": "waiting for a person"}
    return ", ".join(f"{outcomes.count(each)} {word}" for each, word in words.items() if each in outcomes)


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
        result.override or result.late_penalty or result.adjustment or by_hand or result.rubric
    ):
        most = result.automatic.max_score if result.automatic else result.max_score
        sentences.append(f"The checks gave {out_of(result.auto_score, most)}.")
    sentences += by_hand
    if result.late_penalty:
        unit = "point" if result.late_penalty == 1 else "points"
        sentences.append(f"Late penalty: {points(result.late_penalty)} {unit}.")
    if result.adjustment:
        sentences.append(f"Staff adjusted the mark by {result.adjustment:+}.")
    if result.override:
        reason = f" Reason: {result.override.reason}" if result.override.reason else ""
        sentences.append(f"The instructor set the mark to {points(result.override.score)}.{reason}")
    if result.provisional:
        sentences.append("This is provisional: it was graded before the deadline.")
    if result.score is None:
        sentences.append("There is no mark yet. This is not a zero.")
        if result.earlier_score is not None:
            sentences.append(f"An earlier run gave {points(result.earlier_score)}.")
    return sentences


def _given_by_hand(result: StudentResult) -> list[str]:
    checks = [(check.id, check.points, check.max_points) for check in result.checks if check.decided]
    items = [(item.title or item.id, item.points, item.max_points) for item in result.rubric]
    return [
        f"Staff gave {out_of(given, most)} for {name}."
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
        "Team": result.team,
        "Repository": result.repo,
        "Commit": result.commit,
        "Program": result.program,
        "Tried on": result.cases_run and counted(result.cases_run, "case"),
    }
    return {label: value for label, value in facts.items() if value}


def who(result: StudentResult) -> str:
    return f"{result.id} ({result.name})" if result.name else result.id


def under_titles(sections: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Each list that is not empty, indented under its title and its count."""
    for title, lines in sections.items():
        if lines:
            yield from ["", f"{title} ({len(lines):,}):", *(f"  {line}" for line in lines)]
