"""A case as a person would type it, to see a failure for themselves."""

import re
import shlex

from grader.api import Case, Reason, Trial, Words, reason
from grader.reasons.snippets import binary_data
from grader.text.binary import is_binary
from grader.toolchains.language import Language

_LONGEST_INPUT_SHOWN, _LONGEST_BINARY_TYPED = 2000, 32
_MOST_COPIED = 3
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def command_line(language: Language, case: Case) -> str:
    if case.harness:
        builder = language.for_case(case)
        steps = (builder.typed_build() if builder else (), case.harness.typed)
        return " && ".join(shlex.join(words) for words in steps if words)
    case = language.program.adapt(case)
    words = shlex.join([*(language.own_command(case) or language.run_command()), *case.args])
    if not case.stdin or not _can_be_typed(case.stdin):
        return words
    escaped = case.stdin.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n").replace("\r", "\\r")
    escaped = _CONTROL.sub(lambda found: f"\\{ord(found[0]):03o}", escaped)
    return f"printf {'-- ' if escaped.startswith('-') else ''}{shlex.quote(escaped)} | {words}"


def both_commands(language: Language, first: Trial, second: Trial) -> str:
    """For a fault that takes two runs to see. A file that both write is copied in between."""
    written = sorted(first.run.files.keys() & second.run.files.keys())[:_MOST_COPIED]
    copies = (shlex.join(["cp", name, f"{name}.first"]) for name in written)
    return "\n".join([command_line(language, first.case), *copies, command_line(language, second.case)])


def _can_be_typed(stdin: str) -> bool:
    return len(stdin) <= (_LONGEST_BINARY_TYPED if is_binary(stdin) else _LONGEST_INPUT_SHOWN)


def whole_input(case: Case) -> str:
    stdin = case.stdin.rstrip("\n") if _can_be_typed(case.stdin) else ""
    return "\n".join(filter(None, [shlex.join(case.args), stdin, *map(str, other_input(case))]))


def other_input(case: Case) -> list[Reason]:
    """The files, and a standard input that is too long for the command line."""
    inputs: list[tuple[Words, bytes | str]] = [*case.files.items()]
    if not _can_be_typed(case.stdin):
        inputs.append((reason("judge.standard-input"), case.stdin))
    return [reason("judge.input", name=name, content=_beginning(content)) for name, content in inputs]


def _beginning(content: bytes | str) -> Words:
    if is_binary(content):
        return binary_data(content)
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return text[:_LONGEST_INPUT_SHOWN].rstrip() + " …" * (len(text) > _LONGEST_INPUT_SHOWN)
