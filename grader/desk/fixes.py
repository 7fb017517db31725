"""The cost that the desk suggests for a fix, so that one key can accept it."""

from grader.desk.books import Sheet
from grader.model.points import legible
from grader.model.results import FixResult

_SHARE_FOR_AN_EDIT = 0.1


def suggested_cost(sheet: Sheet, fix: FixResult) -> float:
    """What staff last charged for the same fix, so that equal slips cost the same."""
    usual = min(fix.max_score * _SHARE_FOR_AN_EDIT * fix.edits, fix.gain / 2)
    return legible(min(sheet.fix_costs.get(fix.title, usual), fix.gain))
