"""The test frameworks. A test file belongs to the first that recognises it."""

from grader.formats.suites.node.adapter import NodeTest
from grader.formats.suites.pytest.adapter import Pytest
from grader.formats.suites.suite import Framework

FRAMEWORKS: tuple[Framework, ...] = (Pytest(), NodeTest())
