"""C++, built by g++."""

import re
from typing import ClassVar

from grader.model.checks import Failure
from grader.model.run import Run
from grader.reasons import Words, reason
from grader.text import one_line
from grader.toolchains import newer_features
from grader.toolchains.diagnostics import crashes
from grader.toolchains.diagnostics.crashes import crash, error_lines, where
from grader.toolchains.diagnostics.sanitizers import has_aborted, reported_places
from grader.toolchains.dialects import CPP_DIALECTS
from grader.toolchains.installations import Compiler
from grader.toolchains.languages.c import C

_THROWN = re.compile(r"terminate called after throwing an instance of '(.+)'")
_HINTS = {
    "std::out_of_range": reason("c.out-of-range"),
    "std::invalid_argument": reason("c.invalid-argument"),
    "std::length_error": reason("c.length-error"),
}


class Cpp(C):
    title = "C++"
    endings = (".cpp", ".cc", ".cxx", ".c++", ".C")
    compiler = Compiler(("g++",), ("g++",), system_first=True)
    dialects = CPP_DIALECTS
    # Whether a function may end without its `return` differs between compilers, so it never passes by luck.
    purposes: ClassVar = C.purposes | {
        "plain": ("-fsanitize=return",),
        "checked": ("-fsanitize=address,return",),
    }
    newer_features = newer_features.CPP
    signal_hint = crashes.MAYBE_NO_RETURN
    sample = """
#include <iostream>
int main() { int n = 0; std::cin >> n; std::cout << 2 * n << "\\n"; }
"""

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        lines = error_lines(run)
        if has_aborted(run) and (thrown := next(filter(None, map(_THROWN.search, lines)), None)):
            name, places = one_line(thrown[1], 80), reported_places(lines, self.sources)
            said = [thrown[0], *(line for line in lines if line.startswith("  what():"))][:2]
            message = reason("c.uncaught", who=who, where=where(places), error=name)
            return crash(message, name, said, places, hint=_HINTS.get(name, crashes.LOOK_THERE))
        return super().explain(run, who, usage)
