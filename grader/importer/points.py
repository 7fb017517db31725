"""Sharing the points of commands such as `pytest -k add` among the tests that they ran."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import Award, Draft
from grader.text import listed

WHOLE_FILE = ""  # in place of a test's name, where a file's tests have not been listed

_DIGITS = 9


def needs_names(draft: Draft) -> bool:
    """Whether the points depend on which tests the files have."""
    files = list(map(draft.file_of, draft.tests))
    return any(
        not award.selection.takes_whole(files)
        or (award.points is not None and sum(map(award.selection.holds, files)) > 1)
        for award in draft.awards
    )


def share_points(draft: Draft, names: Mapping[str, Sequence[str]]) -> None:
    """`names` are the tests of each file. A file that it lacks counts as one test."""
    tables = {draft.file_of(each): each for each in draft.tests}
    tests = {file: names.get(file, [WHOLE_FILE]) for file in tables}
    shares: defaultdict[str, dict[str, float]] = defaultdict(dict)
    awards: defaultdict[str, list[Award]] = defaultdict(list)
    for award in draft.awards:
        ran = [
            (file, test)
            for file in tests
            for test in tests[file]
            if award.selection.is_for_inner_tests != bool(tables[file].file)
            and award.selection.holds(file, test, draft.material.source.get(file, b""))
        ]
        if not ran:
            draft.leave_out(award.name, award.points, "no test was found that it runs")
        for file, test in ran:
            shares[file][test] = shares[file].get(test, 0) + (award.points or 0) / len(ran)
            awards[file].append(award)
    draft.left_out += [f"{file}: no step ran it." for file in tests if file not in awards]
    for file in awards:
        if idle := [test for test in tests[file] if test not in shares[file]]:
            draft.left_out.append(f"In {file}, no step ran {listed(idle)}.")
    draft.tests = [
        _with_points(tables[file], tests[file], shares[file], awards[file])
        for file in tables
        if file in awards
    ]


def _with_points(
    keys: TestsKeys, names: Sequence[str], shares: Mapping[str, float], awards: Sequence[Award]
) -> TestsKeys:
    rounded = {name: round(shares[name], _DIGITS) for name in names if name in shares}
    points = round(sum(shares.values()), _DIGITS) if len(set(rounded.values())) == 1 else rounded
    return replace(
        keys,
        points=None if awards[0].points is None else points,
        names=tuple(rounded) if len(rounded) < len(names) else keys.names,
        hidden=keys.hidden or any(award.hidden for award in awards),
        cpu_limit=max(award.seconds or 0 for award in awards) or None,
    )
