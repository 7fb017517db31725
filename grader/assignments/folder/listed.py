"""Judging a run of a `[[case]]`, and taking its answer from the reference's run."""

from dataclasses import replace

from grader.assignments.crashes import diagnose
from grader.assignments.folder.definition import FILE_NAME, ListedCase
from grader.assignments.interface import Failure
from grader.assignments.tracebacks import read_traceback
from grader.errors import InputError
from grader.sandbox.facts import Limits, Run
from grader.sandbox.session import KEPT_BYTES
from grader.text import one_line

# A right answer with more white space or more decimals must still fit in what is kept of a run.
LONGEST_ANSWER = KEPT_BYTES // 2


def wrong_ending(case: ListedCase, run: Run, limits: Limits, usage: str) -> Failure | None:
    """An uncaught exception also gives status 1, but is never the way to it that was meant."""
    crashed = (
        run.limit
        or run.exit_code < 0
        or (run.exit_code and read_traceback(run.stderr.decode(errors="replace")))
    )
    if crashed or not case.status:
        return diagnose(run, limits, usage)
    if run.exit_code == case.status:
        return None
    return Failure(
        f"Your program exited with status {run.exit_code}, but here it should be {case.status}.",
        "See what the assignment says about input like this.",
        "wrong-status",
    )


def wrong_answer(case: ListedCase, run: Run) -> Failure | None:
    assert case.answer is not None
    actual = case.answer_in(run)
    if actual is None:
        others = f" It wrote {one_line(', '.join(run.files))}." if run.files else ""
        hint = "Write it under exactly that name, from the folder in which the program starts."
        return Failure(f"Your program did not write {case.output}.{others}", hint, "no-output")
    failure = case.comparison.difference(case.answer, actual, case.output or "your output")
    if failure and not actual:
        message = (
            f"Your program left {case.output} empty." if case.output else "Your program printed nothing."
        )
        hint = "Close the file after writing." if case.output else "Print the answer to standard output."
        return Failure(message, hint, "no-output", failure.detail)
    if len(actual) >= KEPT_BYTES:
        hint = "The answer is far shorter. Send debugging output to standard error."
        return Failure("Your program wrote more than the 1 MB that is compared.", hint, "output-limit")
    return failure


def answered(case: ListedCase, run: Run, limits: Limits) -> ListedCase:
    """`run` is the reference's."""

    def unusable(cause: str) -> InputError:
        return InputError(f'{FILE_NAME}: case "{case.name}": {cause}')

    if failure := wrong_ending(case, run, limits, ""):
        advice = (
            f"\nIf that is meant, set status = {run.exit_code}."
            if failure.variety.startswith("status")
            else ""
        )
        raise unusable(f"{about_reference(failure)}{advice}")
    answer = case.answer_in(run)
    if answer is None:
        raise unusable(f"the reference did not write {case.output}.")
    if not answer.strip() and not case.status:
        advice = (
            "" if case.output or not run.files else f' To compare a file, set output = "{min(run.files)}".'
        )
        raise unusable(f"the reference's answer is empty, so a program that does nothing would pass.{advice}")
    if len(answer) > LONGEST_ANSWER:
        raise unusable(f"the reference's answer is longer than the limit of {LONGEST_ANSWER // 1024} KB.")
    return replace(case, answer=answer)


def about_reference(failure: Failure) -> str:
    return f"{failure.text.replace('Your program', 'the reference')}\n{failure.detail}".rstrip()
