"""Programs built with -fsanitize: what they ask of the sandbox, and what their reports mean."""

import re
import signal
from itertools import dropwhile, takewhile

from grader.model.checks import Failure
from grader.model.run import Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words
from grader.toolchains.diagnostics import crashes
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
_SIZE = "Compare the index or the length with the size that was set aside. A string needs room for its \\0."
_FREED = "Use nothing after you free it, and free each block once."
# What the program did, and what to try.
_KINDS = {
    "heap-buffer-overflow": ("went outside a block of memory that it allocated", _SIZE),
    "stack-buffer-overflow": ("went past the end of a local array", _SIZE),
    "dynamic-stack-buffer-overflow": ("went outside a local array", _SIZE),
    "stack-buffer-underflow": ("went before the start of a local array", _SIZE),
    "global-buffer-overflow": ("went outside a global array", _SIZE),
    "heap-use-after-free": ("used memory that it had already freed", _FREED),
    "double-free": ("freed the same memory twice", _FREED),
    "free": ("freed memory that it had not allocated", "Free only the very pointer that malloc gave."),
    "alloc-dealloc-mismatch": ("freed memory in the wrong way", "Pair new with delete, new[] with delete[]."),
    "stack-use-after-return": ("used a local variable of a finished call", "Allocate what must outlive it."),
    "stack-use-after-scope": ("used a variable whose block had ended", "Declare it further out."),
    "stack-overflow": ("ran out of stack", f"{crashes.ENDLESS_RECURSION} Allocate very large arrays."),
    "SEGV": ("used a pointer that leads nowhere", "The pointer may be NULL or unset, or an index far out."),
    "ABRT": ("called abort()", crashes.LOOK_THERE),
    "FPE": ("divided by zero", crashes.DIVIDED_BY_ZERO),
}


def is_sanitized(tree: Tree) -> bool:
    """Whether it holds such a program, or a Makefile or script that builds one."""
    return any(sign in content for content in tree.files.values() for sign in _SIGNS)


def explain_sanitizer(run: Run, who: Words, sources: Sources) -> Failure | None:
    lines = error_lines(run)
    report = _report(lines)
    if not report or not (first := _REPORT.search(report[0])):
        return _undefined_behaviour(lines[-1:], who, sources)
    places = reported_places(lines, sources)
    did, hint = _KINDS.get(first["kind"], (f"crashed with {first['kind']}", crashes.LOOK_THERE))
    said = [
        _REGISTERS.sub("", first["said"]),
        *(each[0].replace("is located", "It is") for each in map(_ABOUT_THE_MEMORY.search, report) if each),
    ]
    return crash(f"{who} {did}{where(places)}.", hint, first["kind"], said, places)


def reported_places(lines: list[str], sources: Sources) -> list[Place]:
    """Of the report's first stack. Later ones tell the memory's history."""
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
        message = f"{who} reached the end of the function{where(places)} without a `return`."
        hint = (
            "Return a value on every path, or declare the function void. Without that, anything can happen."
        )
        return crash(message, hint, NO_RETURN, (), places)
    message = f"{who} did something that the language leaves undefined{where(places)}."
    return crash(message, crashes.LOOK_THERE, "undefined-behaviour", last, places)
