"""Starting Jest under our driver, and what npm must install for it."""

import json
import posixpath
import re
from collections.abc import Mapping
from typing import Any

from grader.api import Failure, Trial, Words, reason
from grader.errors import InputError
from grader.formats.suites.drivers import as_titled
from grader.formats.suites.node.adapter import DRIVER, MANIFEST, WITHIN, NodeTest, driver_files, escaped
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite
from grader.model.run import Command, Prerequisite
from grader.text import one_line
from grader.text.encodings import decode
from grader.toolchains.diagnostics.crashes import crash, where
from grader.toolchains.installations import Version
from grader.toolchains.languages.javascript import JavaScript

_LOCK = "package-lock.json"
_DEPENDENCIES = ("dependencies", "devDependencies")
_NPM = Prerequisite("npm", ("npm",), ("npm",))
_SYSTEMS_JEST = Prerequisite(
    "Jest",
    ("jest",),
    ("jest",),
    "Or: npm install --global jest. Or list under `files` a package.json that depends on it.",
)

_TEST = re.compile(rb"(?<![\w.$])x?(?:test|it)(?:\.\w+)*\s*[(`]")
_OTHER_RUNNER = re.compile(
    rb"""(?:from\s*|require\()["'](?:\w+:test|vitest|ava|tape?|mocha|@playwright/test)["']"""
)
_SETS_UP_BABEL = re.compile(rb"babel|transform|preset|projects")
_SET_UP = re.compile(
    r"(?:setupFiles\w*|global(?:Setup|Teardown)|snapshotSerializers|testEnvironment)\W?\s*:\s*(\[[^]]*|[^,}]*)"
)
_IGNORED = re.compile(r"testPathIgnorePatterns\W?\s*:\s*(\[[^]]*)")
_FROM_THE_ROOT = re.compile(r"""["'`](?:<rootDir>/|\./)?([^"'`]+)["'`]""")
_HOISTED = re.compile(rb"\.\s*(?:mock|unmock|deepUnmock|\w+Automock)\s*\(")
_MODULE_SYNTAX = re.compile(r"^SyntaxError: (Unexpected token 'export'|Cannot use import statement)")
_USUAL_NAME = re.compile(r"(^|/)__tests__/|(^|[./])(test|spec)\.[cm]?js$")
_FROM_THE_REGISTRY = re.compile(r"(npm:(@[\w.-]+/)?)?[^:/\\]*")


class Jest(NodeTest):
    name = "Jest"
    companions = (MANIFEST, ".babelrc*", "babel.config.*", "jest.config.*", "__mocks__/*", "__snapshots__/*")
    suits = "a JavaScript file for Jest"
    known_prerequisites = (_SYSTEMS_JEST, _NPM)
    startup_seconds = 6  # Babel takes most of them
    if_files_lack = "List what the tests need under `files`, with your package.json and Babel's settings."
    if_not_started = (
        "It needs Node 18 and Jest 27, or later. List under `files` a package.json that depends on jest, "
        "or install it: npm install --global jest"
    )
    signs_of_lacking_files = ("ENOENT", "outside a module", "token 'export'", "napshot")

    def recognises(self, path: str, content: bytes) -> bool:
        is_for_jest = _TEST.search(content) and not _OTHER_RUNNER.search(content)
        return path.endswith(JavaScript.endings) and bool(is_for_jest)

    def discovers(self, path: str, content: bytes) -> bool:
        return self.recognises(path, content) and bool(_USUAL_NAME.search(path))

    def finds(self, path: str, files: Mapping[str, bytes]) -> bool:
        if not self.discovers(path, files[path]):
            return False
        settings = "".join(files[each].decode(errors="replace") for each in self.own_files(files))
        ignored = (name for entry in _IGNORED.findall(settings) for name in _FROM_THE_ROOT.findall(entry))
        return not any(name.replace("\\", "") in f"/{path}" for name in ignored)

    def needed_with(self, test: str, files: Mapping[str, bytes]) -> list[str]:
        """With the set-up that its settings name. Another file's snapshots may hold hidden answers."""
        own = self.own_files(files)
        entries = (entry for path in own for entry in _SET_UP.findall(files[path].decode(errors="replace")))
        named = {name for entry in entries for name in _FROM_THE_ROOT.findall(entry)}
        set_up = [path for path in files if {path, posixpath.splitext(path)[0]} & named]
        snapshots = f"/{posixpath.basename(test)}.snap"
        return [path for path in (*own, *set_up) if path.endswith(snapshots) or not path.endswith(".snap")]

    def runs_on(self, version: Version) -> bool:
        return version >= (18,)

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        files = {**suite.files, MANIFEST: _text(MANIFEST, suite.files).encode()}
        settings = b"".join(content for path, content in files.items() if path != suite.path)
        # The file may have any name, but Jest refuses two rules for that.
        options = [] if b"testRegex" in settings else ["--testMatch=**/*"]
        options += [] if _needs_babel(files, suite.path) else ["--transform={}"]
        configs = sorted(path for path in files if posixpath.basename(path).startswith("jest.config."))
        options += [f"--config={configs[0]}"] if configs and all("/" in each for each in configs) else []
        ours = driver_files(
            __package__, suite, tests, files=list(files), options=options, unguarded=suite.unguarded
        )
        argv = ("node", *["--experimental-vm-modules"] * _has_real_modules(files), DRIVER, program, folder)
        return Command(argv, python=False, files=files | ours)

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        whole = as_titled(test).replace(WITHIN, " ")
        return "npx", "jest", suite.path, *(("-t", f"^{escaped(whole)}$") if test else ())

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        if _MODULE_SYNTAX.search(event.traceback) and event.places:
            message = reason("suite.needs-require", file=one_line(event.places[0].file))
            return Failure(message, cause="syntax-error", detail=event.traceback, file=event.places[0].file)
        if event.traceback and event.message:  # the driver gives both for a file that does not parse
            message = reason("javascript.syntax", where=where(event.places))
            return crash(message, "SyntaxError", [event.traceback], event.places, cause="syntax-error")
        return super().explain(suite, event, trial, who)

    def prerequisites(self, suite: Suite) -> tuple[Prerequisite, ...]:
        needs = _dependencies(suite.files)
        has_its_own = any("jest" in listed for listed in needs.values())
        return *[_NPM] * bool(needs), *[_SYSTEMS_JEST] * (not has_its_own)

    def node_packages(self, suite: Suite) -> Mapping[str, str]:
        """Only the dependencies are kept, so no script runs and assignments that need the same share them."""
        if not (needs := _dependencies(suite.files)):
            return {}
        overrides = _manifest(suite.files).get("overrides", {})
        kept = {MANIFEST: json.dumps({**needs, "overrides": overrides}, sort_keys=True)}
        return kept | {name: _text(name, suite.files) for name in suite.files.keys() & {_LOCK}}


def _dependencies(files: Mapping[str, bytes]) -> dict[str, dict[str, str]]:
    """A path or an address would mean something else on another machine, and git would run scripts."""
    needs = {key: listed for key in _DEPENDENCIES if (listed := _manifest(files).get(key))}
    for key, listed in needs.items():
        for name, version in listed.items() if isinstance(listed, dict) else [(key, None)]:
            if not (isinstance(version, str) and _FROM_THE_REGISTRY.fullmatch(version)):
                raise InputError(f"{MANIFEST}: {name} must give a version from npm's registry.")
    return needs


def _text(name: str, files: Mapping[str, bytes]) -> str:
    return decode(files.get(name, b"{}"), name, instead_of_guess="utf-8").content


def _manifest(files: Mapping[str, bytes]) -> dict[str, Any]:
    try:
        return dict(json.loads(_text(MANIFEST, files)))
    except (ValueError, TypeError) as error:
        raise InputError(f"{MANIFEST} is not valid JSON: {error}.") from None


def _needs_babel(files: Mapping[str, bytes], test: str) -> bool:
    """Loading it is half of a run. Without settings, all that it does is move jest.mock() to the top."""
    settings = (path.encode() + content for path, content in files.items() if path != test)
    return any(map(_SETS_UP_BABEL.search, settings)) or any(map(_HOISTED.search, files.values()))


def _has_real_modules(files: Mapping[str, bytes]) -> bool:
    """Whether the tests are ES modules that Babel does not turn into CommonJS. Node then needs a flag."""
    has_babel = "babel" in _manifest(files) or any("babel" in path for path in files)
    is_module = _manifest(files).get("type") == "module" or any(path.endswith(".mjs") for path in files)
    return b"experimental-vm-modules" in files[MANIFEST] or (is_module and not has_babel)
