"""Programs built with -fsanitize: what they ask of the sandbox, and what their reports mean."""

import re
import signal
from itertools import dropwhile, takewhile

from grader.model.checks import Failure
from grader.model.run import Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.toolchains.diagnostics.crashes import Place, Sources, crash, error_lines, where

FLAG = "-fsanitize="
NO_RETURN = "no-return"  # the variety of a C++ function that ends without returning its value
NEEDS = Needs(
    environment=(
        # Looking for leaks takes ptrace, which the sandbox refuses. Freed memory that is held back counts
        # against the memory limit, and the default is 256 MB of it.
        ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=32:handle_abort=1"),
        ("LSAN_OPTIONS", "detect_leaks=0"),
    ),
    reserves_addresses=True,
    reads_own_process=True,
)

_SIGNS = (b"__asan_init", b"__lsan_init", b"__tsan_init", FLAG.encode())
_REPORT = re.compile(r"==\d+==ERROR: (?P<said>AddressSanitizer: (?:attempting )?(?P<kind>[\w-]+).*)")
_REGISTERS = re.compile(r" (?:at pc|\(pc|on (?:unknown )?address|on 0x).*")
# A frame names the file as it was in the sandbox that built the program.
_FRAME = re.compile(r"^\s+#\d+ (?:.*?/work/repository/|.* )(?P<file>[^:]+):(?P<line>\d{1,9})(?::\d+)?$")
_ABOUT_THE_MEMORY = re.compile(r"^(?:READ|WRITE) of size \d+|is located \d+ bytes .* \d+-byte region")
_UNDEFINED = re.compile(r"^(?P<file>[^:]+):(?P<line>\d{1,9}):\d+: runtime error: (?P<what>.*)")
# AddressSanitizer's name for a fault, and the code of our sentence for it.
_KINDS = {
    "heap-buffer-overflow": "sanitizer.heap-buffer-overflow",
    "stack-buffer-overflow": "sanitizer.stack-buffer-overflow",
    "dynamic-stack-buffer-overflow": "sanitizer.dynamic-stack-buffer-overflow",
    "stack-buffer-underflow": "sanitizer.stack-buffer-underflow",
    "global-buffer-overflow": "sanitizer.global-buffer-overflow",
    "heap-use-after-free": "sanitizer.heap-use-after-free",
    "double-free": "sanitizer.double-free",
    "free": "sanitizer.bad-free",
    "alloc-dealloc-mismatch": "sanitizer.alloc-dealloc-mismatch",
    "stack-use-after-return": "sanitizer.stack-use-after-return",
    "stack-use-after-scope": "sanitizer.stack-use-after-scope",
    "stack-overflow": "sanitizer.stack-overflow",
    "SEGV": "sanitizer.bad-pointer",
    "ABRT": "sanitizer.abort",
    "FPE": "sanitizer.divided-by-zero",
}


def is_sanitized(tree: Tree) -> bool:
    """Whether it holds a program built with -fsanitize, or a Makefile or script that builds one."""
    return any(sign in content for content in tree.files.values() for sign in _SIGNS)


def explain_sanitizer(run: Run, who: Words, sources: Sources) -> Failure | None:
    lines = error_lines(run)
    report = _report(lines)
    if not report or not (first := _REPORT.search(report[0])):
        return _undefined_behaviour(lines[-1:], who, sources)
    places = reported_places(lines, sources)
    if code := _KINDS.get(first["kind"]):
        message = reason(code, who=who, where=where(places))
    else:
        message = reason("sanitizer.other", who=who, kind=first["kind"], where=where(places))
    said = [
        _REGISTERS.sub("", first["said"]),
        *(each[0].replace("is located", "It is") for each in map(_ABOUT_THE_MEMORY.search, report) if each),
    ]
    return crash(message, first["kind"], said, places)


def reported_places(lines: list[str], sources: Sources) -> list[Place]:
    """The places in the report's first stack. Later stacks tell where the memory was allocated or freed."""
    return sources.places(_FRAME, takewhile(str.strip, _report(lines)))


def has_aborted(run: Run) -> bool:
    return run.exit_code == -signal.SIGABRT or b"AddressSanitizer: ABRT" in run.stderr


def _report(lines: list[str]) -> list[str]:
    return list(dropwhile(lambda line: not _REPORT.search(line), lines))


def _undefined_behaviour(last: list[str], who: Words, sources: Sources) -> Failure | None:
    """Only a report that is the last thing printed has stopped the program."""
    if not (last and _UNDEFINED.search(last[0])):
        return None
    places = sources.places(_UNDEFINED, last)
    if "without returning a value" in last[0]:
        return crash(reason("sanitizer.no-return", who=who, where=where(places)), NO_RETURN, (), places)
    message = reason("sanitizer.undefined", who=who, where=where(places))
    return crash(message, "undefined-behaviour", last, places)
