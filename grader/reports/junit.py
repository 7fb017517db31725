"""Results as JUnit XML, a test case a check."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.model.results import CheckResult, StudentResult
from grader.reports import wording
from grader.reports.lines import failure_text
from grader.text import printable


def junit_xml(results: Mapping[str, StudentResult]) -> str:
    """A suite for each assignment."""
    root = Element("testsuites")
    for assignment, result in results.items():
        suite = SubElement(root, "testsuite", name=assignment)
        properties = SubElement(suite, "properties")
        for name in ("score", "max_score", "earned", "unjudged"):
            value = getattr(result, name)
            SubElement(
                properties, "property", name=name, value="" if value is None else wording.plain_points(value)
            )
        suite.extend(_cases(result, assignment))

    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        element.attrib |= {counter: str(len(element.findall(f".//{tag}"))) for counter, tag in tags.items()}
    indent(root)
    # One character that XML forbids would lose the whole file.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, encoding="unicode"))}\n'


def _cases(result: StudentResult, assignment: str) -> Iterator[Element]:
    taken: set[str] = set()

    def case(name: str) -> Element:
        while printable(name) in taken:  # GitLab drops a second case of one name
            name += " (again)"
        taken.add(printable(name))
        return Element("testcase", classname=assignment, name=name)

    for check in result.checks:
        yield _filled(case(check.id), check)
    if result.score is None or (result.status != "graded" and not result.failures):
        # Without a case that fails, a run that judged nothing would look green.
        submission = case("submission")
        kind, why = "error" if result.score is None else "failure", wording.why(result)
        SubElement(submission, kind, message=why, type=result.cause or result.status).text = why
        yield submission


def _filled(case: Element, check: CheckResult) -> Element:
    if check.file:
        case.set("file", check.file)
    if check.line:
        case.set("line", str(check.line))
    if check.status == "fail":
        failure = SubElement(case, "failure", message=check.message, type=check.cause or "fail")
        failure.text = failure_text(check)
    elif check.status != "pass":
        SubElement(case, "skipped", message=check.message)
    elif check.message or check.detail:
        SubElement(case, "system-out").text = failure_text(check)
    return case
