"""The jars that a test file needs: the assignment's own, and the system's for whatever those lack."""

import re
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from grader.errors import InputError
from grader.formats.suites.junit.outline import code_of
from grader.formats.suites.suite import Suite
from grader.model.run import Prerequisite

# A student's own class in one of these would stand in for the real one.
PACKAGES = ("org.junit", "junit", "org.hamcrest", "org.assertj", "org.opentest4j", "grader.junit")


@dataclass(frozen=True)
class TestLibrary:
    from_the_system: Prerequisite
    sign: str  # a pattern for code that uses it
    classes: tuple[str, ...]  # the assignment's jars must hold these, to do without the system's


def _debians(title: str, package: str, jars: str, otherwise: str) -> Prerequisite:
    files = tuple(f"/usr/share/java/{name}.jar" for name in jars.split())
    return Prerequisite(title, files, (package,), f"Or list {otherwise} under the tests' `files`.")


JUNIT_4 = TestLibrary(
    _debians("JUnit 4", "junit4", "junit4 hamcrest-core", "the jars of junit and hamcrest-core"),
    r"\borg\.junit\.(?!jupiter|platform)|\bjunit\.framework\.",
    ("org/junit/Test", "org/hamcrest/Matcher"),
)
JUNIT_5 = TestLibrary(
    _debians(
        "JUnit 5",
        "junit5",
        "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-launcher "
        "junit-platform-engine junit-platform-commons opentest4j apiguardian-api univocity-parsers",
        "junit-platform-console-standalone's jar",
    ),
    r"\borg\.junit\.jupiter\.",
    ("org/junit/jupiter/engine/JupiterTestEngine", "org/junit/platform/launcher/Launcher"),
)
LIBRARIES = (
    JUNIT_5,
    JUNIT_4,
    TestLibrary(
        _debians("Hamcrest", "libhamcrest-java", "hamcrest", "Hamcrest's jar"),
        r"\borg\.hamcrest\.(?!CoreMatchers|MatcherAssert|core\.)",
        ("org/hamcrest/Matchers",),
    ),
    TestLibrary(
        _debians("Hamcrest", "libhamcrest-java", "hamcrest", "Hamcrest's jar"),
        r"\borg\.hamcrest\.",
        ("org/hamcrest/MatcherAssert",),
    ),
    TestLibrary(
        _debians("AssertJ", "libassertj-core-java", "assertj-core byte-buddy", "assertj-core's jar"),
        r"\borg\.assertj\.",
        ("org/assertj/core/api/Assertions",),
    ),
)


def own_jars(suite: Suite) -> dict[str, bytes]:
    return {path: content for path, content in suite.files.items() if path.endswith(".jar")}


def needed_from_the_system(suite: Suite) -> tuple[Prerequisite, ...]:
    code = "\n".join(code_of(content) for path, content in suite.files.items() if path.endswith(".java"))
    given = {name for path, content in own_jars(suite).items() for name in _classes_in(path, content)}
    used = (each for each in LIBRARIES if re.search(each.sign, code) or each is runner_of(suite))
    return tuple(dict.fromkeys(each.from_the_system for each in used if not given.issuperset(each.classes)))


def system_jars(suite: Suite) -> tuple[str, ...]:
    return tuple(jar for each in needed_from_the_system(suite) for jar in each.files)


def has_assertion(suite: Suite, name: str) -> bool:
    """Whether any class of assertions in the jars knows this name. An older version may not."""
    for jar in (*(Path(each).read_bytes() for each in system_jars(suite)), *own_jars(suite).values()):
        with ZipFile(BytesIO(jar)) as archive:
            classes = (each for each in archive.namelist() if "Assert" in each)
            if any(name.encode() in archive.read(each) for each in classes):
                return True
    return False


def runner_of(suite: Suite) -> TestLibrary:
    """A file may take its assertions from one version and its @Test from the other."""
    code = code_of(suite.files[suite.path])
    return JUNIT_5 if re.search(JUNIT_5.sign, code) and not has_tests_of_junit_4(code) else JUNIT_4


def has_tests_of_junit_4(code: str) -> bool:
    return bool(re.search(r"\borg\.junit\.Test\b", code))


@lru_cache(maxsize=64)
def _classes_in(path: str, jar: bytes) -> frozenset[str]:
    try:
        with ZipFile(BytesIO(jar)) as archive:
            return frozenset(name.removesuffix(".class") for name in archive.namelist())
    except BadZipFile:
        raise InputError(f"{path} is not a jar. If git holds only a pointer to it, fetch the file.") from None
