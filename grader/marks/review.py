"""Why a person should look at a mark, and which of those reasons nobody has answered yet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.marks.arithmetic import Mark, mark_of
from grader.marks.falls import reason_for
from grader.marks.fixes import FOUND, about_fix
from grader.marks.former_ids import about_former_ids
from grader.marks.late_work import ranked
from grader.model.decisions import Decision, Decisions, describe, standing_of
from grader.model.points import exact, legible, rounded
from grader.model.register import Entry, Register, RubricItem, Submission
from grader.reasons import Reason, Words, key_of, reason
from grader.upgrade.sentences import earlier_keys


@dataclass(frozen=True)
class Assessment:
    """One student's mark, with every decision so far, and why a person should look at it."""

    entry: Entry
    mark: Mark
    rival: Mark | None = None  # that of the other commit, which does not count
    rubric: Sequence[RubricItem] = ()
    decisions: Sequence[Decision] = ()  # those that count
    review: Sequence[Words] = ()
    marker: str | None = None
    as_graded: "Assessment | None" = None  # without the decisions and the rubric, if that differs


@dataclass(frozen=True)
class ClassAssessment:
    register: Register
    log: Decisions
    students: Sequence[Assessment]
    former_students: Sequence[Assessment]


def assess_class(register: Register, log: Decisions) -> ClassAssessment:
    assessor = Assessor(register, log)
    students, former = (
        list(map(assessor.of, each)) for each in (register.students, register.former_students)
    )
    return ClassAssessment(register, log, students, former)


def undecided(entry: Entry, commit: str | None) -> Assessment:
    """As the grader left one of the student's submissions."""
    return _undecided(entry, entry.submission(commit))


def _undecided(entry: Entry, submission: Submission) -> Assessment:
    mark = mark_of(submission)
    return Assessment(entry, mark, review=_from_the_run(entry, mark))


class Assessor:
    """A class's findings and decisions, from which any student's assessment is worked out."""

    def __init__(self, register: Register, log: Decisions) -> None:
        self.register, self._falls, self._marker_of = register, log.falls, log.marker_of
        self._decisions: Mapping[str, Sequence[Decision]] = log.by_student()

    def of(self, entry: Entry) -> Assessment:
        mark, *rest = self._ranked(entry)
        in_force, rival = self._in_force(entry), next(iter(rest), None)
        standing, rubric = standing_of(in_force), self._rubric(entry)
        automatic = _undecided(entry, mark.submission)
        reasons = [
            *automatic.review,
            *_about_decisions(standing, mark, rival),
            *(_about_two_rubrics(mark, rival) if rival else ()),
            *(self._about_teammates(entry, mark) if standing else ()),
            *about_former_ids(entry, self._decisions),
        ]
        about_this_work = [each for each in standing if each.commit in (mark.submission.work, None)]
        review = [
            *self._unseen_falls(entry, in_force),
            *(each for each in reasons if not _is_answered(each, about_this_work)),
            *_too_high(standing, mark),  # it has to be changed, and not merely seen
        ]
        review = list(dict.fromkeys(review))
        as_graded = automatic if standing or rubric or review != automatic.review else None
        return Assessment(entry, mark, rival, rubric, standing, review, self._marker_of(entry), as_graded)

    def _in_force(self, entry: Entry) -> list[Decision]:
        return [each for each in self._decisions.get(entry.id, ()) if not each.undone]

    def _rubric(self, entry: Entry) -> Sequence[RubricItem]:
        return self.register.rubric if entry.rubric is None else entry.rubric

    def _ranked(self, entry: Entry) -> list[Mark]:
        return ranked(entry, self._in_force(entry), self._rubric(entry))

    def _about_teammates(self, entry: Entry, mark: Mark) -> Iterator[Reason]:
        teammates = filter(None, map(self.register.everyone.get, entry.teammates))
        enrolled = (each for each in teammates if each.rubric is None)
        if ids := tuple(each.id for each in enrolled if exact(self._ranked(each)[0].earned - mark.earned)):
            yield reason("decision.team-differs", ids=ids)

    def _unseen_falls(self, entry: Entry, in_force: Sequence[Decision]) -> Iterator[Reason]:
        """Once seen, a fall stays seen whatever is pushed later."""
        for fall in self._falls:
            if fall.student in (entry.id, *entry.former_ids):
                later = [each for each in in_force if each.number > fall.after_decision]
                if not _is_answered(reason_for(fall), later):
                    yield reason_for(fall)


def doubts(mark: Mark) -> Sequence[Words]:
    """A doubt about what was graded matters only if points were lost."""
    is_full = mark.is_settled and exact(mark.earned) == exact(mark.most)
    return () if is_full else (*mark.submission.findings.doubts, *mark.submission.doubts)


def _from_the_run(entry: Entry, automatic: Mark) -> list[Words]:
    submission, earlier = automatic.submission, entry.earlier_score
    reasons = [
        *(submission.findings.review or [FOUND] * bool(submission.fix)),
        *doubts(automatic),
        *entry.about_repository,
        *([] if earlier is None else [reason("class.earlier-score", score=earlier)]),
        *entry.about_last_run,
        *entry.about_team,
        *entry.about_copying,
    ]
    return list(dict.fromkeys(reasons))


def _is_answered(words: Words, decisions: Sequence[Decision]) -> bool:
    answered = {key for each in decisions for key in each.reasons}
    return bool(answered) and (key_of(words) in answered or not answered.isdisjoint(earlier_keys(words)))


def _about_decisions(standing: Sequence[Decision], mark: Mark, rival: Mark | None) -> Iterator[Reason]:
    for decision in standing:
        most = mark.most_for(decision.kind, decision.key)
        if decision.fix:
            yield from about_fix(decision, mark, rival)
        elif decision.points is not None and most is None:
            yield reason("decision.subject-gone", decision=describe(decision), key=decision.key)
        elif decision.kind not in ("seen", "setting", "note"):
            yield from _about_other_work(
                decision, mark.submission.work, rival.submission.work if rival else None
            )
        is_rescaled = most is not None and decision.out_of not in (None, most, rounded(most))
        if is_rescaled and legible(decision.points or 0) <= (most or 0):
            yield reason(
                "decision.maximum-changed", decision=describe(decision), out_of=decision.out_of, most=most
            )


def _about_other_work(decision: Decision, work: str | None, rival: str | None) -> Iterator[Reason]:
    then, named = decision.commit, describe(decision)
    if not work or then in (work, None):
        return
    if not then:
        yield reason("decision.work-reached", decision=named)
    elif then == rival:
        yield reason("decision.other-commit-counts", decision=named, decided_on=then[:7], counted=work[:7])
    else:
        yield reason("decision.work-changed", decision=named, commit=then[:7])


def _about_two_rubrics(mark: Mark, rival: Mark) -> Iterator[Reason]:
    """Points that were meant as a correction for both commits may have gone to just one."""
    if mark.is_settled and replace(rival, rubric=mark.rubric).bounds[0] > mark.bounds[1]:
        yield reason("decision.rubric-differs", commit=str(rival.submission.work)[:7])


def _too_high(standing: Sequence[Decision], mark: Mark) -> Iterator[Reason]:
    for decision in standing:
        most = None if decision.points is None else mark.most_for(decision.kind, decision.key)
        if most is not None and abs(legible(decision.points or 0)) > most:
            yield reason("decision.above-maximum", decision=describe(decision), most=most)
