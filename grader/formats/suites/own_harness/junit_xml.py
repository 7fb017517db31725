"""Reading a JUnit XML report."""

from dataclasses import replace
from typing import TYPE_CHECKING

from grader.formats.suites.own_harness.outcomes import Outcomes, told_apart
from grader.formats.suites.report import Event

if TYPE_CHECKING:
    from junitparser import TestCase


def read_junit_xml(content: bytes | None) -> Outcomes:
    from junitparser import JUnitXml, JUnitXmlError  # few assignments need it

    if content is None:
        return Outcomes(flaw="the command did not write it")
    if b"<!ENTITY" in content.replace(b"\0", b""):  # a few of them can expand to fill the memory
        return Outcomes(flaw="it declares entities")
    try:
        tests = [test for suite in JUnitXml.fromstring(content.strip()) for test in suite]
    except JUnitXmlError:
        return Outcomes(flaw="it does not begin with <testsuites> or <testsuite>")
    except (SyntaxError, ValueError, LookupError, RecursionError) as error:
        return Outcomes(flaw=f"it is not XML ({error})")
    return Outcomes(told_apart(map(_event, tests)), "" if tests else "it has no <testcase>")


def _event(test: "TestCase") -> Event:
    event = Event("passed", ".".join(filter(None, (test.classname, test.name))) or "test")
    if not test.result:
        return event
    return replace(
        event,
        state="failed" if test.is_failure or test.is_error else "skipped",
        message=test.result[0].message or "",
        account="\n".join((each.text or "").strip() for each in test.result),
    )
