"""A student's work and one test file, compiled together as `cargo test` would: without optimisation."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from grader.api import Failure
from grader.errors import InputError
from grader.formats.suites.compiled import WithTests, unmet
from grader.formats.suites.drivers import sources_of
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.formats.suites.rust import guards
from grader.formats.suites.rust.crates import LOCK, Crates
from grader.formats.suites.rust.items import Item, as_outside_tests, items_of, masked, without_tests
from grader.formats.suites.rust.layout import TESTS_ENDING, CrateLayout, beside
from grader.formats.suites.rust.rustc_errors import rustc_errors
from grader.model.tree import Tree
from grader.text.encodings import readable
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.installations import Version
from grader.toolchains.language import Language
from grader.toolchains.languages.cargo import Library, Package, crate_used
from grader.toolchains.languages.rust import Rust
from grader.toolchains.parts import Part

TEST_PROGRAM = f"{DRIVERS_FOLDER}/tests"
SENTRIES = ("A0_sentry", "𠀀_sentry")  # as in inside/sentries.rs

_SENTRIES_FILE = "grader-sentries.rs"
_SPACER = "const _: () = ();"  # an attribute left at the end of a student's file falls on this


class RustWithTests(WithTests, Rust):
    @cached_property
    def layout(self) -> CrateLayout:
        return CrateLayout(self.suite)

    def parts(self) -> list[Part]:
        return [self._crates.part] if self._crates else []

    def earlier_builds(self) -> list[tuple[str, ...]]:
        return [self._compile(self.library.path, *self.library_options)] if self.library else []

    def usual_build(self) -> tuple[str, ...]:
        return self._compile(
            self._root, "--test", "--crate-name=tests", *self.link_options, "-o", TEST_PROGRAM
        )

    def usual_run(self) -> tuple[str, ...]:
        return ()

    def typed_build(self) -> tuple[str, ...]:
        if self.layout.is_cargos:
            return ()
        rustc = ("rustc", f"--edition={self.editions[0]}")
        tests = (*rustc, "--test", self.as_typed(self._root), *self.link_options, "-o", "test")
        if not self.library:
            return tests
        library = (*rustc, self.as_typed(self.library.path), *self.library_options)
        return "sh", "-c", f"{shlex.join(library)} && {shlex.join(tests)}"

    def to_build(self) -> Tree:
        tree, supplied = self._without_own_test_files(), self.program.laid_over
        inside = posixpath.join(self.program.folder, "")
        paths = [
            each for each in (*tree.files, *tree.links) if each.startswith(inside) and each.endswith(".rs")
        ]
        own = {
            path: without_tests(content.decode("utf-8-sig", "surrogateescape"))
            for path in paths
            if path not in supplied and (content := tree.read(path))
        }
        tests = {path: readable(tree.files[path]) for path in supplied if self._is_test_code(path)}
        if not any(item.kind not in ("mod", "fn", "macro") for item in self._test_items):  # such as a mock
            own = {path: as_outside_tests(text) for path, text in own.items()}
        taken = set().union(*map(guards.macros_named_in, own.values())) - {*self.suite.unguarded}
        taken -= {name for text in tests.values() for name in re.findall(r"macro_rules!\s*(\w+)", text)}
        sources = {path: guards.with_wildcards_marked(text) for path, text in own.items()}
        sources |= {path: guards.with_real_macros(text, taken) for path, text in tests.items()}
        for path, line in self._additions():
            text = sources.get(path, readable(supplied.get(path, b"")))
            sources[path] = f"{text}\n{_SPACER} {line}\n"
        sentries = sources_of(__package__)["sentries.rs"].decode()
        sources[posixpath.join(posixpath.dirname(self._root), _SENTRIES_FILE)] = sentries
        sources[self.from_home(f"{DRIVERS_FOLDER}/empty")] = ""  # rustc does not make the folder
        return tree.overlaid({path: text.encode(errors="surrogateescape") for path, text in sources.items()})

    @property
    def _test_items(self) -> tuple[Item, ...]:
        """Those that are put into the student's crate."""
        return () if self.layout.role == "crate" else items_of(readable(self.suite.files[self.suite.path]))

    def _without_own_test_files(self) -> Tree:
        theirs = self.sources.ending_in(self.endings, under=self.from_home("tests"))
        aside = set(theirs) - {*self.program.laid_over, self.program.path}
        return replace(
            self.tree, files={path: each for path, each in self.tree.files.items() if path not in aside}
        )

    def build_failure(self, log: BuildLog, tool: str) -> Failure:
        lines = tuple(map(guards.as_written, log.lines))
        errors = list(rustc_errors(lines))
        for error in errors:
            if error.code == "E0583" and self._is_ours(error.file) and self.layout.is_cargos:
                raise InputError(f"{self.suite.path}: {error.said}. List its file under `files`.")
        if own := [error for error in errors if not self._is_ours(error.file)]:
            return super().build_failure(BuildLog(lines[own[0].start :]), tool)
        log = BuildLog(tuple(each.replace(TESTS_ENDING, ".rs") for each in lines))
        failure, lacking = super().build_failure(log, tool), (lack for each in errors for lack in each.lacks)
        return unmet(failure, lacking, errors[0].said) if errors else failure

    def version_needed(self, failure: Failure) -> Version:
        """No newer edition would bring a name that the work lacks."""
        return super().version_needed(failure) if failure.line else Language.version_needed(self, failure)

    @cached_property
    def package(self) -> Package:
        return self.layout.package

    @cached_property
    def library(self) -> Library | None:
        """The student's, if the tests reach it as another crate."""
        suite, package = self.suite, self.package
        path = self._students(package.library_path)
        if self.tree.read(path) is None and not suite.program.endswith("main.rs"):
            path = self.program.path if self.layout.role == "crate" else path
        if path == self._root or self.tree.read(path) is None:
            return None
        users = [each for each in self.sources.ending_in(self.endings) if each != path]
        users = [each for each in users if self.layout.role != "crate" or each in self.program.laid_over]
        code = "\n".join(masked(readable(self.tree.files[each])) for each in users)
        name = (
            package.library_name
            or crate_used(code, code)
            or posixpath.basename(suite.program).removesuffix(".rs")
        )
        is_used = re.search(rf"\b{re.escape(name)}\s*::|\b(?:use|crate)\s+{re.escape(name)}\b", code)
        is_a_module = re.search(rf"\bmod\s+{re.escape(name)}\s*;", code)
        return Library(name, path) if is_used and not is_a_module else None

    def _compile(self, path: str, *options: str) -> tuple[str, ...]:
        features = (f'--cfg=feature="{name}"' for name in self.package.default_features)
        return *self.rustc(path), *features, *(self._crates.options() if self._crates else ()), *options

    @cached_property
    def _crates(self) -> Crates | None:
        """None unless the work or the tests use one, so that nothing is fetched in vain."""
        crates = Crates(self.package, self.suite.files.get(LOCK, b""), self.version)
        paths = self.sources.ending_in(self.endings) if crates.listed else []
        code = "\n".join(masked(readable(self.tree.files[path])) for path in paths)
        return crates if crates.may_be_used_by(code) else None

    @cached_property
    def _root(self) -> str:
        """The file from which the test program is compiled."""
        layout = self.layout
        if layout.role == "crate":
            return self.from_home(self.suite.path)
        if not layout.modules:
            return self._students(self.suite.path)
        roots = [self._students(each) for each in (self.package.library_path, "src/main.rs")]
        present = [each for each in roots if self.tree.read(each) is not None]
        declaring = [
            each for each in present if re.search(rf"\bmod\s+{layout.modules[0]}\b", self.sources.code(each))
        ]
        is_for_the_program = layout.role == "module" and self.program.path in present
        return self.program.path if is_for_the_program else [*declaring, *present, self.program.path][0]

    def _additions(self) -> Iterator[tuple[str, str]]:
        """Lines for the ends of files, which tie the instructor's tests to the student's crate."""
        layout, modules = self.layout, self.layout.modules
        yield self._root, f'{guards.REAL_LIBRARY} {guards.REAL}include!("{_SENTRIES_FILE}");'
        if layout.role == "inside":
            name = self._students(self.suite.path)
            yield name, f'{guards.REAL}include!("{posixpath.basename(beside(name))}");'
        elif layout.role == "module":
            stem = self._students("/".join(["src", *modules[:-1]]))
            parents = [
                each for each in (f"{stem}.rs", f"{stem}/mod.rs") if modules[1:] and each in self.tree.files
            ]
            yield [*parents, self._root][0], f"mod {modules[-1]};"

    def _students(self, expected: str) -> str:
        return self.from_home(self.layout.name_for(self.program, expected))

    def _is_test_code(self, path: str) -> bool:
        """The instructor's other sources may be a part of the student's library."""
        own = self.suite.path
        is_a_helper = path.startswith(f"{self.from_home('tests')}/") and path.endswith(self.endings)
        return (
            is_a_helper or path.endswith(TESTS_ENDING) or path in (self.from_home(own), self._students(own))
        )

    def _is_ours(self, file: str) -> bool:
        path = posixpath.normpath(posixpath.join(self.program.folder, file))
        return path in self.program.laid_over or file.endswith(_SENTRIES_FILE)
