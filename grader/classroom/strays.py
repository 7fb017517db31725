"""Output folders that belong to no assignment of the course, as after one was renamed."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.records import SNAPSHOT_FOLDER, Records, holds_records, read_records
from grader.course.term import Term
from grader.errors import InputError
from grader.plan.plan import Plan
from grader.reasons import Reason, reason
from grader.repos.snapshots import read_snapshot


@dataclass(frozen=True)
class Stray:
    folder: Path

    @property
    def notice(self) -> Reason:
        return reason("class.stray-folder", folder=str(self.folder), name=self.folder.name)


def stray_folders(term: Term) -> list[Stray]:
    folders = sorted(term.common.out.glob("*/")) if term.assignments else []
    used = [each.out for each in term.assignments.values() if each.out.exists()]
    return [Stray(each) for each in folders if holds_records(each) and not any(map(each.samefile, used))]


def reasons_about(strays: list[Stray], plan: Plan) -> dict[str, Reason]:
    """By id, for those whose mark for this assignment may lack what a stray folder holds."""
    reasons: dict[str, Reason] = {}
    for stray in strays:
        with suppress(InputError):  # the notice names the folder all the same
            if _may_be_for(records := read_records(stray.folder), plan):
                reasons |= dict.fromkeys(_lacking(read_records(plan.settings.out), records), stray.notice)
    return reasons


def _lacking(ours: Records, stray: Records) -> list[str]:
    """Nobody lacks anything from a folder that is a backup of ours."""
    made = {(each.student, each.number, each.made) for each in ours.decisions.decisions}
    standing = (each for theirs in stray.decisions.standing().values() for each in theirs)
    ids = [each.student for each in standing if (each.student, each.number, each.made) not in made]
    ids += [fall.student for fall in stray.decisions.falls if fall not in ours.decisions.falls]
    snapshot = None if (ours.out / SNAPSHOT_FOLDER).exists() else read_snapshot(stray.out / SNAPSHOT_FOLDER)
    return [*ids, *(snapshot.records if snapshot else ())]


def _may_be_for(records: Records, plan: Plan) -> bool:
    if records.register is None:
        return records.decisions.assignment in ("", plan.assignment.name)
    checks = records.register.settings.get("weights", {})
    return records.register.assignment == plan.assignment.name or checks.keys() == plan.points.keys()
