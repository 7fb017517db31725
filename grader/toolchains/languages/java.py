"""Java, built by javac."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from grader.model.checks import Failure
from grader.model.run import Limits, Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words, joined, reason
from grader.text import one_line
from grader.text.encodings import readable
from grader.toolchains import newer_features
from grader.toolchains.diagnostics import crashes
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.diagnostics.crashes import Place, crash, error_lines, where
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED
from grader.toolchains.installations import Compiler, Version, is_before
from grader.toolchains.language import LARGEST_OWN_STACK_MB, Language, above_src

JAVAC = ("javac", "-J-XX:TieredStopAtLevel=1", "-g", "-proc:none", "-encoding", "UTF-8")

_BESIDE_THE_HEAP_MB = 80
_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    # The same threads and the same collector on every machine, and under both back ends.
    *("-XX:ActiveProcessorCount=1", "-XX:-UseContainerSupport"),
    "-XX:NewRatio=7",  # by default one array can fill only two thirds of the heap
    *("-XX:-UsePerfData", "-Djava.io.tmpdir=."),  # /tmp cannot be written
    "-Dfile.encoding=UTF-8",
)
# Its warnings would go into the program's output. Java 8 refuses the newer way to say so.
_QUIET, _QUIET_IN_JAVA_8 = ("-Xlog:disable", "-Xlog:all=error:stderr"), ("-XX:+DisplayVMOutputToStderr",)
_USUAL_STACK_MB = 64
_OPTIONS_ECHOED = re.compile(rb"(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n")
_NO_MEMORY = re.compile(rb"(?m)^(?:Exception in thread \".*\"|Caused by:) java\.lang\.OutOfMemoryError")

_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
_STRUCTURE = re.compile(
    r"""\"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
    r"|\b(?:class|interface|enum|record)\s+(?P<type>\w+)|(?P<main>\bvoid\s+main\s*\()|[{}]"
)
_UNKNOWN = re.compile(r"^\s*symbol: +(?:class|variable) (\w+)|error: package (?:\w+\.)*(\w+) does not exist")
_THROWN = re.compile(r'^(?:Exception in thread ".*?"|Caused by:) (?P<said>(?:[\w$]+\.)*(?P<name>[\w$]+).*)')
_FRAME = re.compile(r"^\tat [\w$.<>]+\((?P<file>[^:()]+):(?P<line>\d{1,9})\)")  # the JDK's have a / in them
_NO_MAIN = re.compile(r"Error: (?:Main method|Could not find or load main class)")
_HINTS = {
    "NullPointerException": reason("java.null-pointer"),
    "ArrayIndexOutOfBoundsException": crashes.OUT_OF_RANGE,
    "StringIndexOutOfBoundsException": crashes.OUT_OF_RANGE,
    "IndexOutOfBoundsException": crashes.OUT_OF_RANGE,
    "ArithmeticException": crashes.DIVIDED_BY_ZERO,
    "NumberFormatException": crashes.NOT_A_NUMBER,
    "InputMismatchException": reason("java.input-mismatch"),
    "StackOverflowError": crashes.ENDLESS_RECURSION,
    "ConcurrentModificationException": reason("java.concurrent-modification"),
    "FileNotFoundException": crashes.NO_SUCH_FILE,
    "NoSuchFileException": crashes.NO_SUCH_FILE,
}


class Java(Language):
    title = "Java"
    endings = (".java",)
    compiler = Compiler(
        ("java", "javac"),
        ("default-jdk-headless",),
        version_flag="-version",
        home_query=("-XshowSettings:properties", "-version"),
        home_pattern=r"java\.home = (.+?)(?:[/\\]jre)?$",
        places=(
            "$JAVA_HOME/bin",
            "~/.sdkman/candidates/java/current/bin",
            "~/.jdks/*/bin",
            "/usr/lib/jvm/*/bin",
        ),
        # Not conf/management, which may hold passwords.
        parts=(
            *("release", "jre", "conf/*.properties", "conf/security/java.*", "conf/security/policy/*/*"),
            *("lib/*.cfg", "lib/tzdb.dat", "lib/security/*.policy", "jre/lib/*/jvm.cfg"),
        ),
    )
    newer_features = newer_features.JAVA
    sample = """
public class Main {
    public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt());
    }
}
"""

    @classmethod
    def needs(cls, limits: Limits, version: Version, tree: Tree) -> Needs:
        # Left alone, the heap would follow the machine's memory, and garbage would fill it past the limit.
        heap = max(limits.memory_mb - _BESIDE_THE_HEAP_MB, limits.memory_mb // 2)
        quiet = _QUIET_IN_JAVA_8 if is_before(version, (9,)) else _QUIET
        options = " ".join((*_OPTIONS, *quiet, f"-Xmx{heap}m"))
        return Needs(environment=(("JAVA_TOOL_OPTIONS", options),), reserves_addresses=True)

    @classmethod
    def starts_what_it_builds(cls, run: tuple[str, ...]) -> bool:
        return run[0] == "java" and not any(word.endswith((".java", ".jar", "{program}")) for word in run)

    @classmethod
    def usual_home(cls, program: str) -> str:
        return above_src(program)

    def usual_build(self) -> tuple[str, ...]:
        return (
            *(*JAVAC, "-sourcepath", self.as_typed(self.package_root), "-d", "."),
            *map(self.as_typed, self.named_sources),
        )

    @property
    def named_sources(self) -> list[str]:
        """Those on javac's command line. It finds the others by itself."""
        return list(dict.fromkeys((self.program.path, *self._started_instead(), *self.added)))

    def to_build(self) -> Tree:
        """javac refuses `public` on a class in a file of another name, though `java FILE` runs it."""
        files = {path: self._as_utf8(path) for path in self.all_sources}
        if self.program.path in files and self._main_class != self._stem:
            public = rb"\bpublic(?=\s+(?:final\s+)?class\s+%s\b)" % re.escape(self._main_class.encode())
            files[self.program.path] = re.sub(public, b"      ", files[self.program.path])
        return replace(self.tree, files={**self.tree.files, **files})

    def sources_missed(self, log: BuildLog) -> list[str]:
        """javac finds a class by itself only in a file of the same name."""
        names = {found[1] or found[2] for found in map(_UNKNOWN.search, log.lines) if found}
        named = self.named_sources
        unused = [path for path in self.all_sources if path not in named]
        codes = {path: self.sources.code(path) for path in unused}
        homes = {name: path for path in reversed(unused) for name in classes_in(codes[path])}
        # An upload without folders leaves a package's files beside the program.
        in_packages = {path for path in unused if package_of(codes[path]).rpartition(".")[2] in names}
        return sorted({homes[name] for name in names if name in homes} | in_packages)

    def usual_run(self) -> tuple[str, ...]:
        return "java", self.stack_option, ".".join(filter(None, (self._package, self._main_class)))

    @property
    def stack_option(self) -> str:
        return f"-Xss{min(self.program.stack_mb, LARGEST_OWN_STACK_MB) or _USUAL_STACK_MB}m"

    def unwrap(self, run: Run) -> Run:
        run = replace(run, stderr=_OPTIONS_ECHOED.sub(b"", run.stderr))
        is_out_of_memory = run.exit_code and not run.limit and _NO_MEMORY.search(run.stderr)
        return replace(run, limit="memory-limit") if is_out_of_memory else run

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        lines = error_lines(run)
        if lines and _NO_MAIN.match(lines[0]):
            return crash(reason("java.no-main", who=who, name=self._main_class), NEVER_STARTED, lines[:1], ())
        thrown = [(number, found) for number, found in enumerate(map(_THROWN.match, lines)) if found]
        if not any(found[0].startswith("Exception") for _, found in thrown):
            return super().explain(run, who, usage)
        start, cause = thrown[-1]  # the others wrap this one
        name, said = cause["name"], [cause["said"]]
        places = self._places(lines[start:]) or self._places(lines)
        if name == "NoSuchElementException" and "java.util.Scanner" in "".join(lines[start:][:2]):
            message = reason("java.needs-input", who=who, where=where(places))
            hint = joined(usage, reason("java.closed-scanner"))
            return crash(message, name, said, places, hint=hint, cause="needs-input")
        return explain_exception(cause["said"], places, who)

    def _as_utf8(self, path: str) -> bytes:
        """Windows adds a byte order mark, or saves in a code page."""
        content = self.tree.files[path]
        return content if content.isascii() else readable(content).encode()

    def _started_instead(self) -> list[str]:
        """The source of the class that an instructor's `run` starts, which may be a test of theirs."""
        classes = {word.rpartition(".")[2] + ".java" for word in self.program.toolchain.run[1:]}
        return [path for path in self.program.laid_over if posixpath.basename(path) in classes]

    def _places(self, lines: list[str]) -> list[Place]:
        """A frame gives the file's name without its folder."""
        paths = {posixpath.basename(path): path for path in (*reversed(self.all_sources), self.program.path)}
        frames = dict.fromkeys((each["file"], int(each["line"])) for each in map(_FRAME.match, lines) if each)
        places = (
            self.sources.place(self.as_typed(paths[file]), line) for file, line in frames if file in paths
        )
        return list(filter(None, places))

    @property
    def _stem(self) -> str:
        return posixpath.basename(self.program.path).removesuffix(".java")

    @cached_property
    def _package(self) -> str:
        return package_of(self.sources.code(self.program.path))

    @cached_property
    def _main_class(self) -> str:
        classes = classes_in(self.sources.code(self.program.path))
        startable = [name for name, has_main in classes.items() if has_main]
        return startable[0] if startable and self._stem not in startable else self._stem

    @property
    def package_root(self) -> str:
        """The folder from which packages are named."""
        folder = posixpath.dirname(self.program.path)
        return f"/{folder}".removesuffix("/" + self._package.replace(".", "/")).lstrip("/")

    @cached_property
    def all_sources(self) -> list[str]:
        return self.sources.ending_in(self.endings, under=self.package_root)


def explain_exception(said: str, places: Sequence[Place], who: Words) -> Failure:
    """`said` is the exception's class and its message, as Java prints them."""
    name = one_line(said.partition(":")[0].rpartition(".")[2])
    message = reason("crash.with-error", who=who, where=where(places), error=name)
    return crash(message, name, [said], places, hint=_HINTS.get(name, crashes.LOOK_THERE))


def package_of(code: str) -> str:
    found = _PACKAGE.search(code.lstrip("\ufeff"))
    return found[1] if found else ""


def classes_in(code: str) -> dict[str, bool]:
    """The outermost ones, and whether each has a main method."""
    classes: dict[str, bool] = {}
    depth, current = 0, None
    for token in _STRUCTURE.finditer(code):
        depth += (token[0] == "{") - (token[0] == "}")
        if token["type"] and depth == 0:
            current = token["type"]
            classes[current] = False
        elif token["main"] and depth == 1 and current:
            classes[current] = True
    return classes
