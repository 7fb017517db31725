"""One `[[case]]` for many files: `stdin_file = "tests/*.in"` stands for a case for each file that matches."""

import glob
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from grader.course.toml import mistake, within
from grader.formats.folder.definition import id_for
from grader.formats.folder.keys import RESERVED_IDS, CaseKeys, plain_path

STAR = "*"
MOST_MATCHES = 2000

_Names = TypeVar("_Names", bound=str | tuple[str, ...] | dict[str, str] | None)


def single_cases(tables: Sequence[CaseKeys], root: Path) -> list[tuple[int, CaseKeys]]:
    """Each case with a name and with no pattern, beside the number of the table that it came from."""
    taken = {*RESERVED_IDS, *(id_for(keys.name) for keys in tables if keys.name)}
    cases = []
    for number, keys in enumerate(tables, 1):
        with within(f"case {number}: "):
            own = list(_cases_of(keys, root, taken))
        taken |= {id_for(each.name or "") for each in own}
        cases += [(number, each) for each in own]
    return cases


def matches(key: str, pattern: str, root: Path) -> list[str]:
    """What the star stands for in each file that matches. As in a shell, it skips hidden files."""
    if pattern.count(STAR) > 1:
        raise mistake(key, f"{pattern} may have only one {STAR}")
    before, _, after = plain_path(key, pattern).partition(STAR)
    found = glob.glob(glob.escape(before) + STAR + glob.escape(after), root_dir=root)
    paths = (Path(each).as_posix() for each in found if (root / each).is_file())
    return [path.removeprefix(before).removesuffix(after) for path in paths]


def in_natural_order(name: str) -> list[str | int]:
    """A key for sorting that puts 2 before 10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", name))]


def _cases_of(keys: CaseKeys, root: Path, taken: set[str]) -> Iterator[CaseKeys]:
    if not (patterns := _patterns_in(keys)):
        if keys.name is None:
            raise mistake("name", "is missing")
        yield keys
        return
    stars = _stars(patterns, root)
    names = _names(keys.name, plain_path("name", next(iter(patterns))), stars, taken)
    for star, name in zip(stars, names, strict=True):
        yield replace(_filled(keys, {each: each.replace(STAR, star) for each in patterns}), name=name)


def _patterns_in(keys: CaseKeys) -> dict[str, str]:
    """Each pattern, with the key that holds it."""
    given = {"stdin_file": keys.stdin_file, "files": keys.files, "answer_file": keys.answer_file}
    return {name: key for key, names in given.items() for name in _listed(names) if STAR in name}


def _listed(names: str | tuple[str, ...] | dict[str, str] | None) -> list[str]:
    if isinstance(names, str):
        return [names]
    return list(names.values() if isinstance(names, dict) else names or ())


def _stars(patterns: Mapping[str, str], root: Path) -> list[str]:
    """What the star stands for in each case. A file with no partner is refused: its case would be lost."""
    claimed: set[str] = set()
    found: dict[str, set[str]] = {}
    # 1.out.txt belongs to *.out.txt, and so not to *.txt.
    for pattern in sorted(patterns, key=len, reverse=True):
        stars = matches(patterns[pattern], pattern, root)
        found[pattern] = {star for star in stars if pattern.replace(STAR, star) not in claimed}
        claimed |= {pattern.replace(STAR, star) for star in stars}
    for pattern, key in patterns.items():
        if not found[pattern]:
            raise mistake(key, f"no file matches {pattern}")
        if len(found[pattern]) > MOST_MATCHES:
            raise mistake(key, f"more than {MOST_MATCHES:,} files match {pattern}")
    stars = sorted(set().union(*found.values()), key=in_natural_order)
    for pattern, key in patterns.items():
        for star in (star for star in stars if star not in found[pattern]):
            partner = next(each for each in patterns if star in found[each]).replace(STAR, star)
            raise mistake(key, f"there is no {pattern.replace(STAR, star)} to go with {partner}")
    return stars


def _names(given: str | None, pattern: str, stars: Sequence[str], taken: set[str]) -> list[str]:
    if given:
        return [given.replace(STAR, star) if STAR in given else f"{given} {star}" for star in stars]
    *folders, part = re.sub(r"(?<=\*)([^/]*)/.*", r"\1", pattern).split("/")  # up to the part with the star
    stem = part[: part.index(STAR)] + posixpath.splitext(part[part.index(STAR) :])[0]
    names = [stem.replace(STAR, star) for star in stars]
    is_free = taken.isdisjoint(map(id_for, names))
    return names if is_free else [posixpath.join(*folders or ["case"], name) for name in names]


def _filled(keys: CaseKeys, paths: Mapping[str, str]) -> CaseKeys:
    """Only the case's own patterns are replaced. Any other star in a command is the program's to read."""
    any_pattern = re.compile("|".join(map(re.escape, sorted(paths, key=len, reverse=True))))

    def fill(text: str) -> str:
        return any_pattern.sub(lambda found: paths[found[0]], text)

    return replace(
        keys,
        stdin_file=_each(fill, keys.stdin_file),
        files=_each(fill, keys.files),
        answer_file=_each(fill, keys.answer_file),
        args=_each(fill, keys.args),
        command=_each(fill, keys.command),
    )


def _each(change: Callable[[str], str], names: _Names) -> _Names:
    changed: object = names
    if isinstance(names, str):
        changed = change(names)
    elif isinstance(names, dict):
        changed = {change(seen): change(name) for seen, name in names.items()}
    elif isinstance(names, tuple):
        changed = tuple(map(change, names))
    return cast(_Names, changed)
