"""From a check's verdict to what is stored and shown."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace

from grader.api import Assignment, Case, Check, Failure, Pass, Skip
from grader.judge.verdicts import Verdict
from grader.results import CheckResult
from grader.text.binary import described, is_binary
from grader.toolchains.language import Language
from grader.toolchains.tracebacks import NEVER_STARTED

_LONGEST_INPUT_SHOWN, _LONGEST_BINARY_TYPED = 2000, 32
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")

# Fixed words, since anything quoted from the run could leak the hidden input.
_ON_A_HIDDEN_CASE = {
    "wrong-answer": "gives a wrong answer",
    "wrong-status": "exits with the wrong status",
    "no-output": "gives no answer",
    "crash": "crashes",
    "faked-pass": "passes in a way that does not count",
    "syntax-error": "has a syntax error",
    "missing-module": "imports a module that is not there",
    "sandbox-refused": "does something that the sandbox does not allow",
    "needs-screen": "opens a window",
    "needs-input": "asks for more input than there is",
    "cpu-limit": "takes too long",
    "wall-limit": "waits too long",
    "out-of-time": "ran out of the time for the whole grading",
    "memory-limit": "uses too much memory",
    "process-limit": "starts too many processes",
    "disk-limit": "writes too much",
    "output-limit": "writes too much",
}


def explain_all(
    assignment: Assignment, language: Language, verdicts: Mapping[str, Verdict]
) -> tuple[CheckResult, ...]:
    """Where one fault fails several checks, the later ones point to the first that can show it."""
    failures = {check: each for check, each in verdicts.items() if isinstance(each, Failure)}
    first: dict[object, str] = {}
    same_as = {}
    for check in sorted(failures, key=lambda check: _is_hidden(failures[check])):
        if (fault := _fault(failures[check])) and first.setdefault(fault, check) != check:
            same_as[check] = first[fault]
    return tuple(
        replace(explain(assignment, language, check, verdicts[check.id]), same_as=same_as.get(check.id))
        for check in assignment.checks
    )


def _fault(failure: Failure) -> object:
    """Equal for two crashes at one place, and for two near misses of one kind. Otherwise None."""
    crash = failure.trial and failure.trial.crash
    if failure.needs_review or not (failure.review or (crash and crash.kind == failure.kind)):
        return None
    return failure.kind, failure.file, failure.line, failure.review


def _is_hidden(failure: Failure) -> bool:
    return failure.trial is not None and failure.trial.case.hidden


def explain(assignment: Assignment, language: Language, check: Check, verdict: Verdict) -> CheckResult:
    """Without points, which `marks` adds."""
    result = CheckResult(check.id, "pass", 0, 0, title=check.title, key=check.key)
    if isinstance(verdict, Pass):
        return replace(result, message=verdict.message, detail=verdict.detail)
    if isinstance(verdict, Skip):
        return replace(result, status="skip", message=verdict.message)
    result = replace(result, status="skip" if verdict.needs_review else "fail")
    result = replace(result, cause=verdict.cause, file=language.program.path)
    if _is_hidden(verdict):
        return replace(
            result,
            message=f"On a hidden case, your program {_ON_A_HIDDEN_CASE.get(verdict.cause, 'fails')}.",
            hint="Think of inputs that the visible cases leave out.",
        )
    result = replace(result, message=verdict.text, hint=verdict.hint, detail=verdict.detail)
    result = replace(result, file=verdict.file or result.file, line=verdict.line)
    return _with_its_run(result, assignment, language, verdict)


def command_line(language: Language, case: Case) -> str:
    if case.driver:
        return shlex.join(case.driver.typed)
    case = language.program.adapt(case)
    words = shlex.join([*language.run_command(), *case.args])
    if not case.stdin or not _can_be_typed(case.stdin):
        return words
    escaped = case.stdin.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n").replace("\r", "\\r")
    escaped = _CONTROL.sub(lambda found: f"\\{ord(found[0]):03o}", escaped)
    return f"printf {'-- ' if escaped.startswith('-') else ''}{shlex.quote(escaped)} | {words}"


def _can_be_typed(stdin: str) -> bool:
    return len(stdin) <= (_LONGEST_BINARY_TYPED if is_binary(stdin) else _LONGEST_INPUT_SHOWN)


def _with_its_run(
    result: CheckResult, assignment: Assignment, language: Language, failure: Failure
) -> CheckResult:
    if (trial := failure.trial) is None:
        return result
    given = [] if failure.variety == NEVER_STARTED else _other_input(language.program.adapt(trial.case))
    return replace(
        result,
        detail="\n\n".join(filter(None, [result.detail, *given])),
        command=command_line(language, trial.case),
        input="" if failure.variety == NEVER_STARTED else _whole_input(trial.case),
        figure=assignment.picture(trial.case, trial.reading, failure) if trial.answered else None,
    )


def _whole_input(case: Case) -> str:
    stdin = case.stdin.rstrip("\n") if _can_be_typed(case.stdin) else ""
    return "\n".join(filter(None, [shlex.join(case.args), stdin, *_other_input(case)]))


def _other_input(case: Case) -> list[str]:
    """What does not fit on the command line."""
    long_stdin = {} if _can_be_typed(case.stdin) else {"standard input": case.stdin}
    return [f"{name}:\n{_beginning(content)}" for name, content in {**case.files, **long_stdin}.items()]


def _beginning(content: bytes | str) -> str:
    if is_binary(content):
        return described(content)
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return text[:_LONGEST_INPUT_SHOWN].rstrip() + " …" * (len(text) > _LONGEST_INPUT_SHOWN)
