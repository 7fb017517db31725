"""A `[[case]]` as a check, and taking its answer from the reference's run."""

from dataclasses import replace

from grader.api import Case, Check, Failure, Run, Trial
from grader.assignments.folder.definition import FILE_NAME, ListedCase
from grader.errors import InputError
from grader.sandbox.session import KEPT_BYTES
from grader.text import one_line

# A right answer with more white space or more decimals must still fit in what is kept of a run.
LONGEST_ANSWER = KEPT_BYTES // 2


def is_listed(case: Case) -> bool:
    return isinstance(case, ListedCase)


def check_for(listed: ListedCase) -> Check:
    def is_it(case: Case) -> bool:
        return case.name == listed.name and is_listed(case)

    return Check(listed.id, listed.points, listed.name, _wrong_answer, when=is_it)


def _wrong_answer(case: ListedCase, run: Run) -> Failure | None:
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


def answered(case: ListedCase, reference: Trial) -> ListedCase:
    def unusable(cause: str) -> InputError:
        return InputError(f'{FILE_NAME}: case "{case.name}": {cause}')

    run = reference.run
    if crash := reference.crash:
        advice = (
            f"If that is meant, set status = {run.exit_code}." if crash.variety.startswith("status") else ""
        )
        raise unusable("\n".join(filter(None, [crash.text, crash.detail, advice])))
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
