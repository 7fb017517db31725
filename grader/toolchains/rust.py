"""Rust, built by rustc. It follows `mod` to the other files by itself."""

import posixpath
import re
import signal
from dataclasses import replace

from grader.interface.checks import Failure
from grader.sandbox.facts import Run
from grader.toolchains import crashes
from grader.toolchains.crashes import crash, error_lines, where
from grader.toolchains.installations import Compiler
from grader.toolchains.language import Native

_EDITION = re.compile(rb"""^edition *= *["'](20\d\d)["']""", re.MULTILINE)
# Before Rust 1.73 the message stood in quotes before the place. Now it is on the next line.
_PANIC = re.compile(r"^thread '.*' (?:\(\d+\) )?panicked at ")
_PLACE = re.compile(r"(?:panicked at |', )(?P<file>[^:']+):(?P<line>\d{1,9}):\d+:?$")
_THREAD_NUMBER = re.compile(rb"(?m)^(thread '[^'\n]*') \(\d+\)")
_NO_MEMORY = re.compile(rb"(?m)^memory allocation of \d+ bytes failed")
_PANICKED = (101, -signal.SIGABRT)  # with any other status, the program survived the panic
_LINES_SHOWN = 4
_HINTS = {
    "index out of bounds": crashes.OUT_OF_RANGE,
    "divide by zero": crashes.DIVIDED_BY_ZERO,
    "divisor of zero": crashes.DIVIDED_BY_ZERO,
    "ParseIntError": crashes.NOT_A_NUMBER,
    "ParseFloatError": crashes.NOT_A_NUMBER,
    "NotFound": crashes.NO_SUCH_FILE,
    "on a `None` value": "unwrap() met None. Find out why there is no value, or handle that with match.",
    "on an `Err` value": "unwrap() met an error. Find out why, or handle it with match.",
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
    sample = """
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", 2 * line.trim().parse::<i32>().unwrap());
}
"""

    def usual_build(self) -> tuple[str, ...]:
        return (
            *("rustc", f"--edition={self._edition()}", "-O", "--crate-name=main", "--cap-lints=allow"),
            # rustc would start a thread for each core, and a large machine has more than the limit allows.
            *("-Ccodegen-units=1", "-Cstrip=debuginfo", self.as_typed(self.program.path)),
            *("-o", self.executable),
        )

    def unwrap(self, run: Run) -> Run:
        run = replace(run, stderr=_THREAD_NUMBER.sub(rb"\1", run.stderr))  # it differs from run to run
        is_out_of_memory = run.exit_code and not run.limit and _NO_MEMORY.search(run.stderr)
        return replace(run, limit="memory-limit") if is_out_of_memory else run

    def explain(self, run: Run, who: str, usage: str) -> Failure | None:
        lines = error_lines(run)
        if any(line.endswith("has overflowed its stack") for line in lines):
            return crash(f"{who} ran out of stack.", crashes.ENDLESS_RECURSION, "stack-overflow", (), ())
        start = next((number for number, line in enumerate(lines) if _PANIC.search(line)), None)
        if start is None or run.exit_code not in _PANICKED:
            return super().explain(run, who, usage)
        said = [line for line in lines[start:][:_LINES_SHOWN] if line and not line.startswith("note: ")]
        places = self.sources.places(_PLACE, said)
        known = next((words for words in _HINTS if words in "\n".join(said)), "panic")
        return crash(
            f"{who} panicked{where(places)}.", _HINTS.get(known, crashes.LOOK_THERE), known, said, places
        )

    def _edition(self) -> str:
        folder = self.program.folder
        manifests = (posixpath.join(each, "Cargo.toml") for each in (folder, posixpath.dirname(folder)))
        given = _EDITION.search(b"\n".join(self.tree.read(path) or b"" for path in manifests))
        return given[1].decode() if given else "2021"
