"""What `grade verify --mutants` found, in words and as JSON."""

from grader.search.mutants import Interrupted, Report
from grader.search.offered_cases import as_json
from grader.storage import to_json
from grader.text import counted


def mutants_text(report: Report) -> str:
    if not report.mutants:
        return "\nThere are no mutants: only a reference in Python can be changed."
    told = [each.change for each in report.survivors if each.case]
    untold = [each.change for each in report.survivors if not each.case]
    caught = report.mutants - len(report.survivors)
    lines = ["", f"The cases catch {caught:,} of {counted(report.mutants, 'small change')} to the reference."]
    for heading, items in (
        ("These are wrong, and keep full marks:", told),
        ("These keep full marks, and no input that was drawn tells them from the reference:", untold),
        ("Each of these cases catches nothing that another does not:", report.needless),
    ):
        if items:
            lines += ["", heading, *(f"  {item}" for item in items)]
    if told:
        lines += ["", f"To catch the wrong ones, add this to {report.paste_into}:", "", report.text.rstrip()]
    return "\n".join(lines)


def mutants_so_far(stop: Interrupted, total: int) -> str:
    caught = stop.tried - len(stop.survivors)
    lines = ["", f"Tried {stop.tried:,} of {counted(total, 'small change')}, and the cases catch {caught:,}."]
    if stop.survivors:
        lines += ["", "These keep full marks:", *(f"  {each.change}" for each in stop.survivors)]
    return "\n".join(lines)


def mutants_json(report: Report) -> str:
    survivors = [
        {"change": each.change, "case": each.case and as_json(each.case)} for each in report.survivors
    ]
    counts = {"mutants": report.mutants, "caught": report.mutants - len(survivors)}
    return to_json(counts | {"survivors": survivors, "needless": report.needless}, indent=1) + "\n"
