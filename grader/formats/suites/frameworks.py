"""The test frameworks. A test file belongs to the first that recognises it."""

from grader.formats.suites.c_family.catch2 import Catch2
from grader.formats.suites.c_family.doctest import CppDoctest
from grader.formats.suites.c_family.googletest import GoogleTest
from grader.formats.suites.c_family.unity import Unity
from grader.formats.suites.examples.adapter import Examples
from grader.formats.suites.jest.adapter import Jest
from grader.formats.suites.junit.adapter import JUnit
from grader.formats.suites.node.adapter import NodeTest
from grader.formats.suites.pytest.adapter import Pytest
from grader.formats.suites.rust.adapter import RustTest
from grader.formats.suites.suite import Framework

FRAMEWORKS: tuple[Framework, ...] = (
    Pytest(),
    Examples(),
    NodeTest(),
    Jest(),
    GoogleTest(),
    Catch2(),
    CppDoctest(),
    Unity(),
    JUnit(),
    RustTest(),
)
