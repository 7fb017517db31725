"""Rust, built by rustc. It follows `mod` to the other files by itself."""

import re
import signal
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from grader.model.checks import Failure
from grader.model.run import Limits, Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.toolchains import newer_features
from grader.toolchains.diagnostics import crashes
from grader.toolchains.diagnostics.crashes import Place, crash, error_lines, where
from grader.toolchains.dialects import Dialect
from grader.toolchains.installations import Compiler, Version, is_before, version_in
from grader.toolchains.language import Language, Native, above_src
from grader.toolchains.languages.cargo import Library, Package

# Each edition, and the first rustc that knows it. The usual one comes first, and then rustc's own default.
_EDITIONS = {"2021": (1, 56), "2015": (1, 0), "2018": (1, 31), "2024": (1, 85)}
# Before Rust 1.73 the message stood in quotes before the place. Now it is on the next line.
_PANIC = re.compile(r"^thread '.*' (?:\(\d+\) )?panicked at ")
_PLACE = re.compile(r"(?:panicked at |', )(?P<file>[^:']+):(?P<line>\d{1,9}):\d+:?$")
_THREAD_NUMBER = re.compile(rb"(?m)^(thread '[^'\n]*') \(\d+\)")
_NO_MEMORY = re.compile(rb"(?m)^memory allocation of \d+ bytes failed")
_PANICKED = (101, -signal.SIGABRT)  # with any other status, the program survived the panic
_LINES_SHOWN = 4
_LIBRARY_FILE = "libown.rlib"
_HINTS = {
    "index out of bounds": crashes.OUT_OF_RANGE,
    "divide by zero": crashes.DIVIDED_BY_ZERO,
    "divisor of zero": crashes.DIVIDED_BY_ZERO,
    "ParseIntError": crashes.NOT_A_NUMBER,
    "ParseFloatError": crashes.NOT_A_NUMBER,
    "NotFound": crashes.NO_SUCH_FILE,
    "not yet implemented": reason("rust.unwritten"),
    "not implemented": reason("rust.unwritten"),
    "on a `None` value": reason("rust.unwrap-none"),
    "on an `Err` value": reason("rust.unwrap-error"),
}


class Rust(Native):
    title = "Rust"
    endings = (".rs",)
    compiler = Compiler(
        ("rustc",),
        ("rustc", "gcc", "libc6-dev"),
        home_query=("--print", "sysroot"),
        places=("$CARGO_HOME/bin", "~/.cargo/bin", "/usr/local/cargo/bin"),
        helpers=("cargo",),
    )
    newer_features = newer_features.RUST
    sample = """
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", 2 * line.trim().parse::<i32>().unwrap());
}
"""

    @classmethod
    def needs(cls, limits: Limits, version: Version, tree: Tree) -> Needs:
        return Needs(environment=(("CARGO_MANIFEST_DIR", "."),))  # by which code finds its data files

    @classmethod
    def usual_home(cls, program: str) -> str:
        return above_src(program)

    def usual_build(self) -> tuple[str, ...]:
        return (
            *self.rustc(self.program.path),
            "-O",
            "--crate-name=main",
            *self.link_options,
            "-o",
            self.executable,
        )

    def earlier_builds(self) -> list[tuple[str, ...]]:
        return [(*self.rustc(self.library.path), "-O", *self.library_options)] if self.library else []

    @property
    def library_options(self) -> tuple[str, ...]:
        assert self.library
        return "--crate-type=rlib", f"--crate-name={self.library.name}", "-o", _LIBRARY_FILE

    @property
    def link_options(self) -> tuple[str, ...]:
        return ("--extern", f"{self.library.name}={_LIBRARY_FILE}") if self.library else ()

    def other_builds(self) -> Iterable[Language]:
        others = self.editions[1:] if self.has_usual_build else []
        return [replace(self, dialect=Dialect(("rustc",), (f"--edition={each}",))) for each in others]

    def version_needed(self, failure: Failure) -> Version:
        if failure.cause != "build-error":
            return ()
        edition = _EDITIONS.get(self.package.setting("edition"), ())
        return max(edition, version_in(self.package.setting("rust-version")), super().version_needed(failure))

    def unwrap(self, run: Run) -> Run:
        run = replace(run, stderr=_THREAD_NUMBER.sub(rb"\1", run.stderr))  # it differs from run to run
        is_out_of_memory = run.exit_code and not run.limit and _NO_MEMORY.search(run.stderr)
        return replace(run, limit="memory-limit") if is_out_of_memory else run

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        lines = error_lines(run)
        if any(line.endswith("has overflowed its stack") for line in lines):
            message = reason("rust.out-of-stack", who=who)
            return crash(message, "stack-overflow", (), (), hint=crashes.ENDLESS_RECURSION)
        start = next((number for number, line in enumerate(lines) if _PANIC.search(line)), None)
        if start is None or run.exit_code not in _PANICKED:
            return super().explain(run, who, usage)
        said = [line for line in lines[start:][:_LINES_SHOWN] if line and not line.startswith("note: ")]
        return explain_panic(said, self.sources.places(_PLACE, said), who)

    def rustc(self, path: str) -> tuple[str, ...]:
        edition = self.dialect.flags if self.dialect else (f"--edition={self.editions[0]}",)
        # rustc would start a thread for each core, and a large machine has more than the limit allows.
        return (
            "rustc",
            *edition,
            "--cap-lints=allow",
            "-Ccodegen-units=1",
            "-Cstrip=debuginfo",
            self.as_typed(path),
        )

    @property
    def editions(self) -> list[str]:
        """The editions to try in turn. If this rustc lacks the program's, the usual one mostly works."""
        known = [each for each, since in _EDITIONS.items() if not is_before(self.version, since)]
        given = self.package.setting("edition")
        return [given] if given in known else known[:1] if given else known

    @cached_property
    def package(self) -> Package:
        return Package(self.sources)

    @cached_property
    def library(self) -> Library | None:
        return self.package.library(self.program.path)


def explain_panic(said: Sequence[str], places: Sequence[Place], who: Words) -> Failure:
    known = next((words for words in _HINTS if words in "\n".join(said)), "panic")
    message = reason("rust.panic", who=who, where=where(places))
    return crash(message, known, said[:_LINES_SHOWN], places, hint=_HINTS.get(known, crashes.LOOK_THERE))
