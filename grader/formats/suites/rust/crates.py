"""The crates that the instructor's Cargo.toml depends on, fetched and built once on each machine."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import tomli_w

from grader.errors import InputError
from grader.formats.suites.drivers import sources_of
from grader.model.run import Prerequisite
from grader.toolchains.installations import Version
from grader.toolchains.languages.cargo import Package
from grader.toolchains.parts import Part

MANIFEST, LOCK = "Cargo.toml", "Cargo.lock"
CARGO = Prerequisite("Cargo", ("cargo",), ("cargo",))

_MAY_BE_A_CRATE = re.compile(r"\b(?:use|extern\s+crate)\s+(?:::)?(\w\w+)|(?<!\w::)\b(\w\w+)\s*::")
_LISTS = ("dependencies", "dev-dependencies")
_NOT_FROM_THE_REGISTRY = ("path", "git", "workspace")
_WRAPPER, _EXTERNS = "note-externs.sh", "externs"  # the script in `inside/`, and the file that it writes
_BUILT = "target/debug/deps"
# Fetching runs no code of a crate's. Their build scripts and macros run only in the sandbox.
_FETCH = (
    *("cargo", "vendor", "--quiet", "--respect-source-config"),
    '--config=resolver.incompatible-rust-versions="fallback"',
)
_SETTINGS = (
    *('source.crates-io.replace-with="fetched"', 'source.fetched.directory="vendor"'),
    *("profile.dev.debug=false", "profile.dev.incremental=false", "profile.dev.codegen-units=1"),
    *("build.jobs=4", f'build.rustc-workspace-wrapper="./{_WRAPPER}"'),
)
_BUILD = ("cargo", "test", "--no-run", "--offline", "--quiet", *(f"--config={each}" for each in _SETTINGS))


@dataclass(frozen=True)
class Crates:
    package: Package  # the instructor's
    lock: bytes = b""
    version: Version = ()  # of rustc

    @cached_property
    def listed(self) -> dict[str, Any]:
        owners = [(), *(("target", each) for each in self.package.table("target"))]
        tables = (self.package.table(*owner, key) for owner in owners for key in _LISTS)
        return {name: each for table in tables for name, each in table.items()}

    def may_be_used_by(self, code: str) -> bool:
        """Code may know a crate by a part of its name, as it knows md-5 by `md5` and rust-ini by `ini`."""
        names = re.sub("[-_]", "", " ".join(self.listed))
        roots = {"".join(found).replace("_", "") for found in _MAY_BE_A_CRATE.findall(code)}
        return any(root in names for root in roots if root)

    @cached_property
    def part(self) -> Part:
        """They are the dependencies of an empty package, so assignments that need the same ones share it."""
        for name, each in self.listed.items():
            if isinstance(each, dict) and any(key in each for key in _NOT_FROM_THE_REGISTRY):
                raise InputError(f"{MANIFEST}: {name} must give a version from crates.io.")
        empty = {"package": {"name": "grader-crates", "version": "0.0.0", "edition": "2021"}, "workspace": {}}
        kept = {key: self.package.table(key) for key in (*_LISTS, "target", "features")}
        files = {
            MANIFEST: tomli_w.dumps(empty | kept).encode(),
            "src/main.rs": b"fn main() {}\n",
            _WRAPPER: sources_of(__package__)[_WRAPPER],
        } | ({LOCK: self.lock} if self.lock else {})
        advice = f"List your {LOCK} under the tests' `files`, or install a newer Rust."
        return Part(f"a crate in {MANIFEST}", "rust", self.version, files, (_BUILD,), (), advice, _FETCH)

    def options(self) -> list[str]:
        """For rustc, once the part is built."""
        built = self.part.folder / _BUILT
        externs = (line.split() for line in (self.part.folder / _EXTERNS).read_text("utf-8").splitlines())
        return [f"-Ldependency={built}", *(f"--extern={name}={built / file}" for name, file in externs)]
