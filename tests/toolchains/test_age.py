"""Old compilers and interpreters: they work, or it is our trouble."""

from dataclasses import replace

import pytest

from grader.api import Failure, Program, Toolchain
from grader.errors import MachineError
from grader.model.run import Isolation, Limits
from grader.reasons import reason
from grader.sandbox import packages
from grader.sandbox.interpreter import find_interpreter
from grader.toolchains import age
from grader.toolchains.catalogue import language_of
from grader.toolchains.diagnostics.crashes import Place, crash, quoted_in
from grader.toolchains.languages.java import Java
from grader.toolchains.languages.javascript import JavaScript
from tests.support import tree

EDITION_2024 = {"src/main.rs": "", "Cargo.toml": '[package]\nedition = "2024"\n'}


def language(files):
    return language_of(Program(next(iter(files)), Toolchain()), tree(files))


def python_error(code, error="SyntaxError: invalid syntax"):
    return f'  File "a.py", line 1\n    {code}\n    ^\n{error}'


def unknown_to_javac(symbol, location):
    return f"A.java:1: error: cannot find symbol\ncode\n^\n  symbol:   {symbol}\n  location: {location}"


@pytest.mark.parametrize(
    ("name", "error", "version"),
    [
        ("a.py", python_error("match word:"), (3, 10)),
        ("a.py", python_error("match = = 3"), ()),
        ("a.py", python_error('print(f"{row["name"]}")', "SyntaxError: f-string: unmatched '['"), (3, 12)),
        ("a.py", python_error('print(f"{name", "x")', "SyntaxError: f-string: expecting '}'"), ()),
        ("a.py", "ImportError: cannot import name 'pairwise' from 'itertools' (unknown location)", (3, 10)),
        ("A.java", unknown_to_javac("class var", "class A"), (10,)),
        ("A.java", unknown_to_javac("method getFirst()", "variable all of type List<String>"), (21,)),
        ("A.java", unknown_to_javac("method getFirst()", "variable all of type Queue"), ()),
        ("A.java", "A.java:1: error: ';' expected\n  int n = 1\n  ^", ()),
        ("a.js", "TypeError: all.toSorted is not a function", (20,)),
        ("a.js", "TypeError: all.sorted is not a function", ()),
    ],
)
def test_a_newer_feature_is_told_from_a_mistake(name, error, version):
    assert language({name: ""}).version_needed(Failure("", detail=error)) == version


def test_a_newer_feature_is_seen_in_the_tools_error_and_the_code_but_not_in_our_words():
    error, places = "SyntaxError: Unexpected token '.'", [Place("a.js", 1, "a?.b")]
    failure = crash(reason("javascript.syntax", where=None), "", [error], places)
    assert quoted_in(failure.detail) == f"{error}\n    a?.b"
    assert language({"a.js": ""}).version_needed(failure) == (14,)


@pytest.mark.parametrize(("version", "waits"), [((3, 9), True), ((3, 10), False)])
def test_points_wait_only_if_the_interpreter_is_too_old(version, waits, monkeypatch):
    monkeypatch.setattr(age, "installed_version", lambda *_: version)
    crash = Failure("", cause="syntax-error", detail=python_error("match word:"))
    failure = age.allowing_for_age(language({"a.py": ""}), Isolation("none"), crash)
    assert (failure.needs_review, "Python 3.10 or later" in str(failure.review)) == (waits, waits)


def test_an_edition_that_rustc_lacks_is_tried_as_the_one_before_and_is_then_our_trouble(monkeypatch):
    rust = language(EDITION_2024)
    assert "--edition=2024" in replace(rust, version=(1, 85, 0)).build_command()
    assert "--edition=2021" in replace(rust, version=(1, 63, 0)).build_command()
    monkeypatch.setattr(age, "installed_version", lambda *_: (1, 63, 0))
    with pytest.raises(MachineError, match=r"needs rustc 1\.85 or later, and this is 1\.63\.0"):
        age.require_new_enough(rust, Isolation("none"), Failure("", cause="build-error"))


def test_java_8_gets_no_option_that_it_refuses():
    old, new = (str(Java.needs(Limits(), version, tree({})).environment) for version in [(1, 8, 0), (17, 0)])
    assert ("-Xlog" in old, "-Xlog" in new) == (False, True)


@pytest.mark.parametrize(
    ("version", "manifest", "is_helped"),
    [
        ((18, 20), "{}", True),
        ((20, 19), "{}", False),
        ((22, 7), "{}", False),
        ((18, 20), '"type": "commonjs"', False),
    ],
)
def test_an_old_node_is_helped_to_detect_modules(version, manifest, is_helped):
    needs = JavaScript.needs(Limits(), version, tree({"a.js": "import 'fs';", "package.json": manifest}))
    assert ("modules.mjs" in dict(needs.files)) == is_helped


def test_a_python_that_our_pip_has_dropped_uses_its_own():
    old = replace(find_interpreter(None), version="3.6.0 (old)", has_pip=True)
    assert packages._pip_for(old)[0] == str(old.executable)
    with pytest.raises(MachineError, match="-m ensurepip"):
        packages._pip_for(replace(old, has_pip=False))
