"""Reading the Test Anything Protocol, versions 12 to 14. A subtest counts through the test that holds it."""

import re
from dataclasses import replace
from textwrap import dedent

from grader.formats.suites.own_harness.outcomes import Outcomes, told_apart
from grader.formats.suites.report import Event
from grader.text.differences import COLOUR

_RESULT = re.compile(r"^(?P<failed>not )?ok(?: +(?P<number>[0-9]{1,9}))?(?:[ \t]+(?P<rest>.*))?$", re.M)
_PLAN = re.compile(r"^1\.\.([0-9]{1,9})[ \t]*(?:#.*)?$", re.M)
_BAIL_OUT = re.compile(r"^Bail out!.*", re.M | re.I)
_DIRECTIVE = re.compile(r"(?:^|(?<=\s))#[ \t]*(?:(?P<kind>skip|todo)\S*(?P<why>.*)|time=.*)", re.I)
_DIAGNOSTICS = re.compile(r"(?:\n(?:#(?! Subtest)|[ \t]).*)*")


def read_tap(output: str) -> Outcomes:
    text = COLOUR.sub("", output).replace("\r\n", "\n").removeprefix("\ufeff")
    if bail_out := _BAIL_OUT.search(text):
        text = text[: bail_out.start()]
    results = list(_RESULT.finditer(text))
    # Where tests have numbers, a bare "ok" is something that the program printed.
    results = [each for each in results if each["number"]] or results
    numbers = [int(each["number"] or place) for place, each in enumerate(results, 1)]
    plans = [int(count) for count in _PLAN.findall(text)]
    events = told_apart(_event(each, number) for each, number in zip(results, numbers, strict=True))
    if len(set(numbers)) < len(numbers) or len(plans) > 1:
        return Outcomes(events, "it has two plans, or two tests with one number", has_two_authors=True)
    if bail_out:
        return Outcomes(events, f"it ends with {bail_out[0]!r}")
    if not plans:
        return Outcomes(events, "it has no plan, such as `1..3`" if events else "it has no `ok` or `not ok`")
    if plans[0] != len(events):
        flaw = f"its plan is 1..{plans[0]}, but it has {len(events)} of `ok` or `not ok`"
        return Outcomes(events, flaw, has_two_authors=len(events) > plans[0])
    return Outcomes(events)


def _event(result: re.Match[str], number: int) -> Event:
    rest = result["rest"] or ""
    directive = _DIRECTIVE.search(rest)
    description = rest[: directive.start() if directive else None].strip().removeprefix("-").strip()
    event = Event("passed", re.sub(r"\\([\\#])", r"\1", description) or f"test {number}")
    if directive and directive["kind"]:
        return replace(event, state="skipped", message=directive["why"].strip())
    if not result["failed"]:
        return event
    below = _DIAGNOSTICS.match(result.string, result.end())
    lines = (line.removeprefix("#") for line in (below[0] if below else "").split("\n"))
    account = dedent("\n".join(line for line in lines if line.strip() not in ("", "---", "...")))
    return replace(event, state="failed", account=account)
