"""`[[case]]`s as checks, and taking their answers from the reference's runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from grader.api import Case, Check, Failure, Run, Tree, Trial, joined, reason
from grader.errors import InputError
from grader.formats.comparisons.comparison import CONTAINS, EXACT, REGEX, as_bytes, as_text
from grader.formats.comparisons.leniency import PROMPTS
from grader.formats.comparisons.literals import as_shown
from grader.formats.comparisons.near_misses import Printed, explained
from grader.formats.comparisons.prompts import printed_texts, prompts_in
from grader.formats.comparisons.roles import Role
from grader.formats.folder.definition import (
    FILE_NAME,
    LONGEST_ANSWER,
    Answer,
    Generated,
    ListedCase,
)
from grader.model.checks import GENERATED, STDERR, STDOUT, RightOutput
from grader.model.run import CUT_MARK, MEGABYTE
from grader.text import one_line

# A right output may be longer than the answer, with more white space or more decimals.
_ROOM_FOR_A_BYTE, _MOST_ROOM = 16, 3 * LONGEST_ANSWER
_HEADINGS = {CONTAINS: "Must contain", REGEX: "Must match"}
_STREAMS = {STDOUT: reason("compare.your-output"), STDERR: reason("folder.your-errors")}
_EMPTY_STREAMS = {STDOUT: reason("folder.printed-nothing"), STDERR: reason("folder.no-errors")}
_START_OF_AN_ANSWER = 20_000  # bytes, in which to look for the lines that answers have

# Returns lines of right answers, to tell a program's prompts from its answers. Few runs need them.
AnswerLines = Callable[[], str]


def is_listed(case: Case) -> bool:
    """Whether it comes from a `[[case]]` or from `[[tests]]`, and not from the module."""
    return isinstance(case, ListedCase) or case.harness is not None


def checks_for(cases: Sequence[ListedCase]) -> list[Check]:
    """One for each group, and one for each case that is in none."""
    members: dict[str, list[ListedCase]] = {}
    for case in cases:
        members.setdefault(case.id, []).append(case)
    answers = [case.answers[STDOUT] for case in cases if STDOUT in case.answers]
    lines = _lines_of(
        lambda: (as_text((each.preferred or each.content)[:_START_OF_AN_ANSWER]) for each in answers)
    )
    return [_check_for(each, lines) for each in members.values()]


def _lines_of(texts: Callable[[], Iterable[str]]) -> AnswerLines:
    return cache(lambda: "\n".join({line.strip(): None for text in texts() for line in text.splitlines()}))


def generated_check(generated: Generated, reference: Tree) -> Check:
    """Each of the module's cases is judged as a listed case would be, with the reference's answer."""

    def as_listed(case: Case, answers: Mapping[str, Answer]) -> ListedCase:
        given = ListedCase(case.args, case.stdin, case.files, status=case.status, answers=answers)
        return replace(given, outputs=generated.outputs, comparison=generated.comparison)

    def answers(case: Case, run: Run) -> dict[str, Answer]:
        return {output: _answer_in(run, as_listed(case, {}), output) for output in generated.outputs}

    lines = _lines_of(lambda: (text for source in reference.files.values() for text in printed_texts(source)))
    return Check(
        GENERATED,
        generated.points,
        reason("title.generated"),
        lambda case, run, expected: _wrong_answer(as_listed(case, expected), run, lines),
        when=lambda case: not is_listed(case),
        from_reference=answers,
        listed_share=generated.listed_share,
        right_outputs=lambda case: _right_outputs(as_listed(case, (case.expected or {}).get(GENERATED, {}))),
    )


def with_room(case: ListedCase) -> ListedCase:
    """Set how much output is kept: enough for any right answer, but a flood must not fill the memory."""

    def room(output: str) -> int:
        answer = case.answers.get(output)
        if answer is None or case.comparison.way.searches:
            return LONGEST_ANSWER
        return min(_ROOM_FOR_A_BYTE * len(answer.content), _MOST_ROOM)

    return replace(case, kept_bytes=MEGABYTE + sum(map(room, case.outputs)))


def _check_for(members: list[ListedCase], lines: AnswerLines) -> Check:
    names, first = {case.name for case in members}, members[0]

    def is_member(case: Case) -> bool:
        return case.name in names and isinstance(case, ListedCase)

    points = sum(case.points for case in members)
    title = first.group or first.name
    judge = partial(_wrong_answer, lines=lines)
    return Check(first.id, points, title, judge, when=is_member, right_outputs=_right_outputs)


def _right_outputs(case: Case) -> list[RightOutput]:
    assert isinstance(case, ListedCase)
    same, heading = case.comparison.same_line, _HEADINGS.get(case.comparison.compare, "")
    return [
        RightOutput(name, answer.preferred or answer.content, same, heading)
        for name, answer in case.answers.items()
    ]


def _wrong_answer(case: ListedCase, run: Run, lines: AnswerLines) -> Failure | None:
    failures = list(filter(None, (_wrong_output(case, output, run, lines) for output in case.outputs)))
    # A plainly wrong output is reported before a near miss in another.
    failure = min(failures, key=lambda each: (each.needs_review, bool(each.review)), default=None)
    if failure and case.group:
        return replace(failure, message=reason("folder.in-case", case=case.name, failure=failure.words))
    return failure


def _wrong_output(case: ListedCase, output: str, run: Run, lines: AnswerLines) -> Failure | None:
    actual, answer, comparison = case.written(output, run), case.answers[output], case.comparison
    if actual is None:
        others = (
            reason("folder.other-files-written", files=one_line(", ".join(run.files))) if run.files else ""
        )
        return Failure(joined(reason("folder.file-not-written", file=output), others), cause="no-output")
    forms = [
        as_text(each) for each in (answer.preferred, answer.content, answer.with_prompts) if each is not None
    ]
    if PROMPTS not in comparison.ignore and as_text(actual) in forms[:2] and not comparison.way.searches:
        return None
    printed, readings = _readings(case, output, actual, run.source, lines)
    tries = [(expected, reading) for reading in readings for expected in forms]
    if any(comparison.accepts(*each) for each in tries[1:]):
        return None
    failure = comparison.difference(*tries[0], _STREAMS.get(output, output))
    if failure is None:
        return None
    if not actual:
        return _nothing_in(output, failure)
    if CUT_MARK in actual and output != STDERR:
        message = reason("folder.too-much-output", megabytes=case.kept_bytes // MEGABYTE)
        return Failure(message, cause="output-limit")
    right = Printed(forms[0], forms[0] if answer.unprompted is None else as_text(answer.unprompted))
    return explained(failure, comparison, case, right, printed)


def _readings(
    case: ListedCase, output: str, content: bytes, source: bytes, lines: AnswerLines
) -> tuple[Printed, list[str]]:
    """What was printed, and the ways to read it. One must be right, and a failure shows the first."""
    text, comparison = as_text(content), case.comparison
    prompts = prompts_in(source if output == STDOUT else b"", lines())
    printed = Printed(text, prompts.removed_from(text, case.stdin))
    if PROMPTS not in comparison.ignore:
        readings = [text]
    elif comparison.way.searches or prompts.begin_answers:
        readings = [printed.unprompted]  # nothing that stands in a prompt may count as the answer
    else:
        readings = [printed.unprompted, text]  # a written answer may hold the same prompts
    if comparison.compare != EXACT:
        readings += [as_shown(each, source) for each in readings]
    return printed, list(dict.fromkeys(readings))


def _nothing_in(output: str, failure: Failure) -> Failure:
    message = _EMPTY_STREAMS.get(output) or reason("folder.file-empty", file=output)
    return Failure(message, cause="no-output", detail=failure.detail)


def answered(case: ListedCase, reference: Trial) -> ListedCase:
    """With its missing answers taken from the reference's run. Raises `InputError` if that has none."""
    run = reference.run
    if crash := reference.crash:
        advice = (
            f"If that is meant, set status = {run.exit_code}." if crash.variety.startswith("status") else ""
        )
        raise _unusable(case, "\n".join(filter(None, [crash.text, str(crash.detail), advice])))
    answers = {**case.answers, **{output: _answer_in(run, case, output) for output in case.unanswered}}
    is_blank = [not answer.content.strip() for answer in answers.values()]
    if any(is_blank) if case.comparison.way.searches else all(is_blank) and not case.status:
        has_file = run.files and case.outputs == (STDOUT,)
        advice = f' To compare a file, set output = "{min(run.files)}".' if has_file else ""
        cause = f"the reference's answer is empty, so a program that does nothing would pass.{advice}"
        raise _unusable(case, cause)
    return replace(case, answers=answers)


def _answer_in(run: Run, case: ListedCase, output: str) -> Answer:
    content = case.written(output, run)
    if content is None:
        raise _unusable(case, f"the reference did not write {output}.")
    if output == STDERR and CUT_MARK in content:
        raise _unusable(case, "the reference writes more to standard error than is kept.")
    if len(content) > LONGEST_ANSWER or CUT_MARK in content:
        raise _unusable(
            case, f"the reference's answer is longer than the limit of {LONGEST_ANSWER // MEGABYTE} MB."
        )
    ending = b"\n" if case.comparison.way.searches else b""

    def without(least: Role) -> bytes:
        prompts = prompts_in(run.source if output == STDOUT else b"", least=least)
        return as_bytes(prompts.removed_from(as_text(content), case.stdin)).removesuffix(ending)

    whole, barest = content.removesuffix(ending), without(Role.PERHAPS_PROMPT)
    # What may be a message stays in the answer. A program that lacks only that is a near miss.
    answer = without(Role.PROMPT) if PROMPTS in case.comparison.ignore else whole
    return Answer(
        answer,
        with_prompts=None if whole == answer else whole,  # in case a heading was taken for a prompt
        unprompted=None if barest == answer else barest,
    )


def _unusable(case: ListedCase, cause: str) -> InputError:
    return InputError(f'{FILE_NAME}: case "{case.name}": {cause}' if case.name else cause)
