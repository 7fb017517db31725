"""The terms on which each test counts: its points, its title and its time, and whether it is hidden.

A test may declare them itself, as with a decorator. The keys of its `[[tests]]` table outrank that.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches

from grader.errors import InputError
from grader.formats.suites.report import Terms
from grader.formats.suites.suite import Suite
from grader.text import listed

_PART_BEGINS = re.compile(r"::|[.\[(/#]| › | #")


def points_of(suite: Suite) -> dict[str, float]:
    """By test."""
    declared = {test: terms.points for test, terms in suite.terms.items() if terms.points is not None}
    points = {test: declared.get(test, 1) for test in suite.names}
    if suite.points is None:
        return points
    if not isinstance(suite.points, Mapping):
        weights = points if any(points.values()) else dict.fromkeys(points, 1)
        total = sum(weights.values())
        return {test: suite.points * weight / total for test, weight in weights.items()}
    # The narrowest key goes first, so that a test can be given points apart from its group's.
    named = {key: _named_by(key, suite) for key in suite.points}
    given: dict[str, float] = {}
    for key in sorted(named, key=lambda key: len(named[key])):
        rest = [test for test in named[key] if test not in given]
        given |= {test: suite.points[key] / len(rest) for test in rest}
    return points | given


def title_of(suite: Suite, test: str) -> str:
    """Empty if it has none but its name."""
    return suite.titles.get(test) or suite.terms.get(test, Terms()).title


def with_time_for_each_test(suite: Suite, usual_seconds: float) -> Suite:
    """A test that allows itself more time than a run has would otherwise be stopped too soon."""
    own = [terms.seconds for test, terms in suite.terms.items() if terms.seconds and _named_by(test, suite)]
    needed = max(own) + suite.framework.startup_seconds if own else 0
    return replace(suite, cpu_limit=needed) if needed > (suite.cpu_limit or usual_seconds) else suite


def require_known_names(suite: Suite) -> None:
    """A misspelt name would change marks, or show a hidden test, in silence."""
    points = suite.points if isinstance(suite.points, Mapping) else {}
    for key, names in {"points": points, "hidden": suite.hidden_names, "titles": suite.titles}.items():
        for name in names:
            if not (name in suite.names if key == "titles" else _named_by(name, suite)):
                near = get_close_matches(name, [*suite.names, *map(suite.framework.short_name, suite.names)])
                advice = f"Did you mean {near[0]}?" if near else f"It has {listed(suite.names)}."
                raise InputError(f"{suite.path}: {key}: it has no test {name} that counts. {advice}")


def by_visibility(suite: Suite) -> list[Suite]:
    """A file with hidden tests among visible ones is run twice: without their code, and then for them."""
    declared = {test for test, terms in suite.terms.items() if terms.hidden}
    secret = declared.union(*(_named_by(name, suite) for name in suite.hidden_names))
    if suite.hidden or not secret:
        return [suite]
    shown = tuple(test for test in suite.names if test not in secret)
    if not shown:
        return [replace(suite, hidden=True)]
    files = suite.framework.without(suite, secret)
    if files is None:
        notice = "its hidden tests cannot be cut out of it, so all are hidden. Give them a file of their own."
        return [replace(suite, hidden=True).with_notice(notice)]
    hidden = replace(_part(suite, [test for test in suite.names if test in secret]), hidden=True, notices=())
    return [replace(_part(suite, shown), files=files), *([hidden] if hidden.names else [])]


def _part(suite: Suite, tests: Iterable[str]) -> Suite:
    """It names no other test, since the kit gets a copy of it."""
    points, names = points_of(suite), tuple(tests)
    others = set(suite.names) - set(names)
    return replace(
        suite,
        names=names,
        points={test: points[test] for test in names},
        unguarded=tuple(each for each in suite.unguarded if each not in others),
    )


def _named_by(name: str, suite: Suite) -> list[str]:
    """The test of this name. Or else those whose name, long or short, is this or begins with it."""

    def begins(test: str) -> bool:
        return test == name or (test.startswith(name) and bool(_PART_BEGINS.match(test, len(name))))

    if name in suite.names:
        return [name]
    return [test for test in suite.names if begins(test) or begins(suite.framework.short_name(test))]
