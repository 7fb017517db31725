"""Keys of `assignment.toml` that change nothing, though whoever wrote them expects that they do."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from grader.formats.comparisons.leniency import LINE_ORDER, PROMPTS
from grader.formats.folder.cases import INHERITED, files_of
from grader.formats.folder.definition import Generated, ListedCase
from grader.formats.folder.keys import TopKeys
from grader.model.checks import STDOUT


def unused_keys(top: TopKeys, cases: tuple[ListedCase, ...], generated: Generated) -> Iterator[str]:
    """A sentence for each, to warn the instructor."""
    judged: list[ListedCase | Generated] = [*cases, generated] if generated.is_set else [*cases]
    compared = [each for each in judged if each.outputs]
    if not (compared or top.function or top.class_):
        for key in (key for key in INHERITED if key != "compare" or not judged):
            if getattr(top, key) is not None:
                yield f"`{key}` has no effect, since no output is compared with an answer."
    ordered = [each.comparison.way.searches for each in compared if LINE_ORDER in each.comparison.ignore]
    if ordered and all(ordered):
        yield f'"{LINE_ORDER}" has no effect with `contains` or `regex`.'
    prompted = [STDOUT in each.outputs for each in compared if PROMPTS in each.comparison.ignore]
    if prompted and not any(prompted):
        yield f'"{PROMPTS}" has no effect, since standard output is not compared.'
    if top.data and not top.module:
        yield "`data` has no effect without a `module`. To give programs a file, list it under `files`."
    used = {name for case in top.case for name in files_of(case)}
    for name in top.verbatim:
        path = posixpath.normpath(name)
        if path not in used and not any(fnmatchcase(each, path) for each in used):
            yield f"`verbatim` has no effect on {name}, which no case names."
