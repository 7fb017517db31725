"""The versions of C and C++ that students' own compilers use by default.

A program is built in the first that accepts it, so its mark does not depend on which gcc is installed here.
"""

import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    commands: tuple[str, ...]  # the compiler's names
    standard: tuple[str, ...]
    lenience: tuple[str, ...] = ()

    @property
    def flags(self) -> tuple[str, ...]:
        return *self.standard, *self.lenience

    def scripts(self) -> dict[str, bytes]:
        """For a build whose commands are not ours: `sh run COMMAND` runs it with these as its compilers."""
        flags = {"standard": shlex.join(self.standard), "lenience": shlex.join(self.lenience)}
        compilers = {name: _COMPILER.format(name=name, **flags) for name in self.commands}
        return {name: text.encode() for name, text in {"run": _RUN, **compilers}.items()}


_RUN = 'PATH=$(cd "${0%/*}" && pwd):$PATH\nexec "$@"\n'
# A command that names a standard, or turns warnings into errors, keeps that choice.
_COMPILER = """#!/bin/sh
case " $* " in *" -std="* | *" --std"* | *" -ansi "*) ;; *) set -- {standard} "$@" ;; esac
case " $* " in *" -Werror"* | *" -pedantic-errors "*) ;; *) set -- {lenience} "$@" ;; esac
PATH=${{PATH#*:}}
exec {name} "$@"
"""

_C, _CPP = ("gcc", "cc"), ("g++", "c++")
_AS_OLDER_GCC = (
    "-fcommon",  # until gcc 10, two files could share `int count;` from a header
    "-fpermissive",  # for what gcc 14 made errors; the rest does the same for clang
    *("-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-return-type"),
    *("-Wno-int-conversion", "-Wno-incompatible-pointer-types"),
)
# A student's library may include these by way of other headers, so their code may rely on that.
_OFTEN_IMPLIED = ("algorithm", "climits", "cmath", "cstdint", "cstring", "limits")

# 2x, 2a and 2b are the spellings of C23, C++20 and C++23 that older compilers know too.
C_DIALECTS = (
    Dialect(_C, ("-std=gnu17",), _AS_OLDER_GCC),
    Dialect(_C, ("-std=c17",), _AS_OLDER_GCC),  # leaves getline, index and y1 free to be one's own names
    # The default from gcc 15 on. Before gcc 13, it lacks these keywords.
    Dialect(_C, ("-std=gnu2x", "-include", "stdbool.h", "-Dnullptr=((void *)0)"), _AS_OLDER_GCC),
)
CPP_DIALECTS = (
    *(Dialect(_CPP, (f"-std=gnu++{year}",)) for year in ("2a", "17", "14", "11")),
    Dialect(_CPP, ("-std=gnu++2b",), tuple(word for name in _OFTEN_IMPLIED for word in ("-include", name))),
)
