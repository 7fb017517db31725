"""A student's work and one test file, compiled together by javac. No build file is read."""

import os
import posixpath
import re
from dataclasses import replace
from functools import cached_property

from grader.api import Case, Failure, Reason, Run, Words, reason
from grader.errors import InputError
from grader.formats.suites.compiled import WithTests, unmet
from grader.formats.suites.drivers import sources_of
from grader.formats.suites.journal import DRIVERS_FOLDER, JOURNAL
from grader.formats.suites.junit import libraries
from grader.formats.suites.junit.guards import GUARD, with_equals_watched, with_real_tools
from grader.formats.suites.junit.javac_errors import JavacError, javac_errors
from grader.formats.suites.junit.outline import code_of, stem_of
from grader.formats.suites.suite import Suite
from grader.model.run import Command
from grader.model.tree import Tree
from grader.text.encodings import readable
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.installations import Version
from grader.toolchains.languages.java import JAVAC, Java, classes_in, package_of
from grader.toolchains.parts import Part

RESOURCES = ("src/test/resources", "src/main/resources")

_CLASSES = f"{DRIVERS_FOLDER}/classes"
_DRIVERS = {libraries.JUNIT_4: "Junit4", libraries.JUNIT_5: "Junit5"}
# The student's files that would change how the tests are compiled or run.
_SETTINGS = re.compile(
    rf"(?:^|/)(?:{re.escape(DRIVERS_FOLDER)}/|src/test/|META-INF/services/org\.junit"
    r"|junit-platform\.properties$|module-info\.java$)"
)
_LOADS_BY_NAME = re.compile(r"\b(?:forName|loadClass)\b")
_PUBLISHED = ("org.", "com.", "net.", "io.", "edu.", "javax.", "jakarta.")  # how a library's packages begin
BUILD_TOOLS = {
    "gradlew": "./gradlew",
    "build.gradle": "gradle",
    "build.gradle.kts": "gradle",
    "mvnw": "./mvnw",
    "pom.xml": "mvn",
}
_IF_A_JAR_LACKS = "List its jar, or a newer one, under the tests' `files`."


class JavaWithTests(WithTests, Java):
    def parts(self) -> list[Part]:
        return [self._driver]

    def usual_build(self) -> tuple[str, ...]:
        roots = dict.fromkeys(map(self.as_typed, (self.package_root, self.from_home("src/main/java"))))
        return (
            *(*JAVAC, "-nowarn", "-Xdiags:verbose", "-cp", self._class_path()),
            *("-sourcepath", os.pathsep.join(roots), "-d", _CLASSES),
            *map(self.as_typed, self.named_sources),
        )

    @property
    def named_sources(self) -> list[str]:
        """Only what the tests reach is compiled, so that an error elsewhere costs them nothing."""
        tests = " ".join(readable(self.tree.files[path]) for path in self._tests)
        words = set(re.findall(r"[\w$]+", tests))
        unreachable = self.all_sources if _LOADS_BY_NAME.search(tests) else [self.program.path]
        named = [path for path in unreachable if path in self.all_sources and stem_of(path) in words]
        return list(dict.fromkeys([*self._tests, *named, *self.added]))

    @cached_property
    def all_sources(self) -> list[str]:
        """The student's own that the tests may use."""
        found = [*self.sources.ending_in(self.endings, under=self.package_root), self.program.path]
        found += self.sources.ending_in(self.endings, under=self.from_home("src/main/java"))
        own = (path for path in dict.fromkeys(found) if path in self.tree.files)
        return [path for path in own if path not in self.program.laid_over and not self._is_set_aside(path)]

    def to_build(self) -> Tree:
        tree, supplied = self.tree, self.program.laid_over
        kept = {
            path: each
            for path, each in tree.files.items()
            if path in supplied or not self._is_set_aside(path)
        }
        links = {path: end for path, end in tree.links.items() if not _SETTINGS.search(path)}
        own = {path: readable(tree.files[path]) for path in self.all_sources}
        theirs = {name for path in own for name in classes_in(code_of(tree.files[path]))}
        theirs -= {stem_of(self.suite.program), *self.suite.unguarded}
        sources = {path: with_equals_watched(text) for path, text in own.items()}
        sources |= {path: with_real_tools(readable(tree.files[path]), theirs) for path in self._tests}
        sources[self.from_home(f"{_CLASSES}/empty")] = ""  # Java 8 does not make the folder
        return replace(tree, files=kept, links=links).overlaid(
            {path: each.encode() for path, each in sources.items()}
        )

    def build_failure(self, log: BuildLog, tool: str) -> Failure:
        log = BuildLog(tuple(line.replace(GUARD, "") for line in log.lines))
        errors, given = list(javac_errors(log)), set(map(self.as_typed, self._tests))
        for error in errors:
            if error.file in given and (name := self._lacked_by_the_jars(error)):
                raise InputError(f"{self.suite.path} uses {name}, which is not here. {_IF_A_JAR_LACKS}")
            if self._is_allowed(error.imported):
                raise InputError(
                    f"Your build file allows {error.imported}, which is not here. {_IF_A_JAR_LACKS}"
                )
        if misfiled := self._wrong_package():
            return replace(super().build_failure(log, tool), message=misfiled, hint="")
        if own := [error for error in errors if error.file not in given]:
            return super().build_failure(BuildLog(tuple(line for each in own for line in each.lines)), tool)
        failure = super().build_failure(log, tool)
        lacking = [lack for error in errors if (lack := error.lack(stem_of(self.suite.path)))]
        return unmet(failure, lacking, errors[0].said) if errors else failure

    def _wrong_package(self) -> Reason | None:
        """javac would call the class missing, or a duplicate."""
        package = package_of(self.sources.code(self.from_home(self.suite.path)))
        folder = posixpath.dirname(self.program.path)
        is_in_its_folder = package and f"/{folder}".endswith(f"/{package.replace('.', '/')}")
        code = self.sources.code(self.program.path)
        if is_in_its_folder and code.strip() and package_of(code) != package:
            return reason("junit.wrong-package", name=stem_of(self.program.path), package=package)
        return None

    def typed_build(self) -> tuple[str, ...]:
        if build_tool(self.suite):
            return ()
        sources = ("-sourcepath", self.as_typed(self.package_root), *map(self.as_typed, self._tests))
        return "javac", "-cp", os.pathsep.join(jars_as_typed(self.suite)), "-d", "out", *sources

    def usual_run(self) -> tuple[str, ...]:
        return ("java", self.stack_option, "-ea")

    def command(self, case: Case) -> Command:
        """The harness says which tests to run. This adds where the classes and their sources are."""
        command, driver = super().command(case), _DRIVERS[libraries.runner_of(self.suite)]
        path = self._class_path(_CLASSES, *RESOURCES, self.as_typed(self.package_root))
        argv = (*self.usual_run(), "-cp", path, f"grader.junit.{driver}", JOURNAL)
        readable_at = {each: self.as_typed(each) for each in self.all_sources} | dict.fromkeys(
            self._tests, ""
        )
        lines = (
            f"source\t{self._key(path)}\t{path}\t{here}\n"
            for path, here in readable_at.items()
            if path.isprintable()
        )
        return replace(command, argv=argv, stdin=command.stdin + "".join(lines).encode())

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        """The driver ends with status 0 whatever the tests do, so another comes from Runtime.halt()."""
        if run.exit_code > 0 and self.suite.framework.report(run).has_started:
            return Failure(reason("suite.exited", who=who, runtime=self.title), cause="crash")
        return super().explain(run, who, usage)

    def _key(self, path: str) -> str:
        """How a stack trace knows the file."""
        package = package_of(code_of(self.tree.files[path]))
        return f"{package}.{posixpath.basename(path)}".lstrip(".")

    def _is_set_aside(self, path: str) -> bool:
        if path == self.program.path:
            return False
        if path.endswith(self.endings):
            code = code_of(self.tree.files[path])
            # A class called org would hide every package that the tests name in full.
            if _is_in(package_of(code), libraries.PACKAGES) or stem_of(path) == "org":
                return True
        return bool(_SETTINGS.search(path))

    def _lacked_by_the_jars(self, error: JavacError) -> str:
        """What this error in the tests is about, if no student could have supplied it."""
        if self._is_a_librarys(error.imported):
            return error.imported
        name = error.unknown_assertion
        return name if name and not libraries.has_assertion(self.suite, name) else ""

    def _is_allowed(self, name: str) -> bool:
        """Whether the instructor's build file depends on a library from the maker of this class."""
        build_files = b"".join(self.suite.files.get(each, b"") for each in BUILD_TOOLS)
        dependency = rf"""(?:['"]|<dependency>\s*<groupId>){re.escape(_maker(name))}[.:<'"]"""
        is_published = self._is_a_librarys(name) and not _is_in(name, libraries.PACKAGES)
        return is_published and bool(re.search(dependency.encode(), build_files))

    def _is_a_librarys(self, name: str) -> bool:
        package = package_of(code_of(self.suite.files[self.suite.path]))
        own = f".{package}.{self.suite.program.replace('/', '.')}"
        return _is_in(name, libraries.PACKAGES) or (
            name.startswith(_PUBLISHED) and f".{_maker(name)}." not in own
        )

    def _class_path(self, *after: str) -> str:
        """The student's classes come last, so that none can stand in for a library's."""
        folder, system = self._driver.folder, libraries.system_jars(self.suite)
        own = [str(folder / name) for name in self._driver.files if name.endswith(".jar")]
        return os.pathsep.join([str(folder), *system, *own, *after])

    @cached_property
    def _tests(self) -> list[str]:
        return [path for path in self.given if path.endswith(self.endings)]

    @cached_property
    def _driver(self) -> Part:
        own = tuple(libraries.own_jars(self.suite).values())
        return _driver(
            _DRIVERS[libraries.runner_of(self.suite)], libraries.system_jars(self.suite), own, self.version
        )


def build_tool(suite: Suite) -> str:
    """The one that students use, going by the build files among the instructor's. Empty if there is none."""
    return next((tool for name, tool in BUILD_TOOLS.items() if name in suite.files), "")


def jars_as_typed(suite: Suite) -> list[str]:
    """For a student's own command, which starts JUnit 5 by its console launcher."""
    parts = libraries.JUNIT_5.from_the_system.files
    launcher = "/usr/share/java/junit-platform-console-standalone.jar"
    system = dict.fromkeys(launcher if jar in parts else jar for jar in libraries.system_jars(suite))
    return [*system, *libraries.own_jars(suite)]


def _driver(main: str, system_jars: tuple[str, ...], own_jars: tuple[bytes, ...], version: Version) -> Part:
    jars = {f"{number}.jar": content for number, content in enumerate(own_jars)}
    others = {f"{each}.java" for each in _DRIVERS.values() if each != main}
    sources = {name: content for name, content in sources_of(__package__).items() if name not in others}
    javac = (*JAVAC, "-nowarn", "-cp", os.pathsep.join([*system_jars, *jars]), "-d", ".", *sources)
    advice = "It needs JUnit 4.12, JUnit 5.5 or later."
    return Part("JUnit's driver", "java", version, sources | jars, (javac,), system_jars, advice)


def _maker(name: str) -> str:
    return ".".join(name.split(".")[:2])


def _is_in(name: str, packages: tuple[str, ...]) -> bool:
    return f"{name}.".startswith(tuple(f"{each}." for each in packages))
