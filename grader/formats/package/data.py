"""From `data/` to cases and groups."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.errors import InputError
from grader.formats.package.files import PackageFiles
from grader.formats.package.keys import DataKeys, NamedFlags, ProblemKeys, words
from grader.formats.package.problem import SAMPLE, SECRET, Accepting, CaseGroup, Combining, ProblemCase, is_in

GROUP_FILES = ("test_group.yaml", "testdata.yaml")
FULL_MARKS = 100  # for a problem that is passed or failed

_LEGACY_SCORING = ("on_reject", "grader_flags", "accept_score", "reject_score", "range")
_COMBINING: dict[str, Combining] = {"sum": "sum", "avg": "avg", "min": "min", "max": "max"}
_VERDICT_MODES: dict[str, Accepting] = {
    "worst_error": "all",
    "no_errors": "all",
    "first_error": "all",
    "always_accept": "always",
}
_ANY_ACCEPTED, _IGNORE_SAMPLE = "accept_if_any_accepted", "ignore_sample"


@dataclass(frozen=True)
class _Folder:
    """A folder of cases, before any scoring rule is applied."""

    name: str
    path: Path
    own: DataKeys
    keys: DataKeys  # with those that it inherits
    members: tuple["_Folder | ProblemCase", ...]

    @property
    def folders(self) -> list["_Folder"]:
        return [member for member in self.members if isinstance(member, _Folder)]

    def walk(self) -> Iterator["_Folder"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def cases(self) -> list[ProblemCase]:
        return [each for folder in self.walk() for each in folder.members if isinstance(each, ProblemCase)]


def read_data(files: PackageFiles, problem: ProblemKeys) -> CaseGroup:
    """The group whose score is the submission's."""
    top = _read_folder(files, files.root / "data", DataKeys(), words(problem.validator_flags))
    if not top.members:
        raise InputError(f"{top.path} has no cases. They are files X.in and X.ans under sample/ and secret/.")
    if "scoring" not in problem.kinds:
        return _passed_or_failed(top)
    has_legacy_keys = any(
        getattr(each.own, key) is not None for each in top.walk() for key in _LEGACY_SCORING
    )
    if has_legacy_keys or (problem.is_legacy and not _is_of_a_draft(top)):
        return _legacy_top(top, is_scored="score" in problem.kinds)
    return _newer_top(top)


def _is_of_a_draft(folder: _Folder) -> bool:
    return any(each.own.scoring for each in folder.walk())


def _read_folder(files: PackageFiles, path: Path, inherited: DataKeys, flags: tuple[str, ...]) -> _Folder:
    own = DataKeys()
    for name in GROUP_FILES:
        own = _over(own, files.keys(path / name, DataKeys).flattened())
    if own.grading == "custom" or own.static_validation_score:
        kind = "a custom grader" if own.grading == "custom" else "a static validator"
        raise InputError(f"{path} is scored by {kind}, which is not supported.")
    keys, is_top = _over(inherited, own), path == files.root / "data"
    members: list[_Folder | ProblemCase] = []
    for entry in files.entries(path):
        if entry.is_dir():
            holds_cases = entry.name in (SAMPLE, SECRET) if is_top else entry.suffix != ".files"
            if holds_cases and (folder := _read_folder(files, entry, keys, flags)).members:
                members.append(folder)
        elif entry.suffix == ".in":
            if is_top:
                raise InputError(f"{entry} belongs under {SAMPLE}/ or {SECRET}/.")
            members.append(_read_case(files, entry, keys, flags))
    return _Folder(_name(files, path), path, own, keys, tuple(members))


def _read_case(files: PackageFiles, path: Path, inherited: DataKeys, flags: tuple[str, ...]) -> ProblemCase:
    keys = _over(inherited, files.keys(path.with_suffix(".yaml"), DataKeys))
    name, beside = _name(files, path.with_suffix("")), path.with_suffix(".files")
    given = keys.output_validator_flags
    named = given if isinstance(given, NamedFlags) else NamedFlags(flags=given or "")
    return ProblemCase(
        name=name,
        args=keys.args or (),
        stdin=files.text(path),
        files=files.contents(beside) if beside.is_dir() else {},
        hidden=is_in(name, SECRET) and not keys.full_feedback,
        answer=files.text(path.with_suffix(".ans")),
        flags=(*flags, *words(named.flags), *words(keys.output_validator_args)),
        validator=named.name,
    )


def _name(files: PackageFiles, path: Path) -> str:
    return path.relative_to(files.root / "data").as_posix()


def _over(inherited: DataKeys, own: DataKeys) -> DataKeys:
    given = {key: value for key, value in msgspec.structs.asdict(own).items() if value is not None}
    return msgspec.structs.replace(inherited, **given)


def _together(folder: _Folder, points: float, needs: tuple[str, ...] = ()) -> CaseGroup:
    """A group that earns its points if all of its cases are accepted."""
    return CaseGroup(folder.name, tuple(replace(case, worth=points) for case in folder.cases()), needs=needs)


def _passed_or_failed(top: _Folder) -> CaseGroup:
    *samples, last = top.folders
    needs = tuple(folder.name for folder in samples)
    return _whole([*(_together(folder, 0) for folder in samples), _together(last, FULL_MARKS, needs)])


def _whole(groups: list[CaseGroup]) -> CaseGroup:
    return CaseGroup("data", tuple(groups), "sum", "always")


def _legacy_top(top: _Folder, *, is_scored: bool) -> CaseGroup:
    whole = replace(_legacy_group(top, is_scored), name="data")
    if _IGNORE_SAMPLE not in words(top.keys.grader_flags) or len(top.folders) == 1:
        return whole
    sample, secret = top.folders
    counted = replace(_legacy_group(secret, is_scored), needs=(SAMPLE,) if whole.stops else ())
    return _whole([_together(sample, 0), replace(counted, most=min(counted.most, whole.most))])


def _legacy_group(folder: _Folder, is_scored: bool) -> CaseGroup:
    keys, flags = folder.keys, words(folder.keys.grader_flags)
    for flag in flags:
        if flag not in (*_COMBINING, *_VERDICT_MODES, _ANY_ACCEPTED, _IGNORE_SAMPLE):
            raise InputError(f"{folder.path}: grader_flags: there is no flag {flag!r}.")
    # Of several modes, the last is used.
    combining = [_COMBINING[flag] for flag in ("sum", *flags) if flag in _COMBINING][-1]
    accepting = [_VERDICT_MODES[flag] for flag in ("worst_error", *flags) if flag in _VERDICT_MODES][-1]
    if _ANY_ACCEPTED in flags and accepting == "all":
        accepting = "any"
    worth = math.inf if is_scored else 1 if keys.accept_score is None else keys.accept_score
    members = tuple(
        _legacy_group(member, is_scored)
        if isinstance(member, _Folder)
        else replace(member, worth=worth, reject_score=keys.reject_score or 0, is_scored=is_scored)
        for member in folder.members
    )
    stops = keys.on_reject != "continue"
    return CaseGroup(folder.name, members, combining, accepting, stops, most=_top_of_range(folder))


def _top_of_range(folder: _Folder) -> float:
    try:
        _, highest = map(float, words(folder.keys.range or "-inf inf"))
    except ValueError:
        raise InputError(f"{folder.path}: range: must be two numbers, not {folder.keys.range!r}.") from None
    return highest


def _newer_top(top: _Folder) -> CaseGroup:
    *samples, secret = top.folders
    if secret.name != SECRET:
        raise InputError(f"{top.path / SECRET} has no cases, and only those earn a score.")
    whole = _whole([*(_together(folder, 0) for folder in samples), _newer_group(secret, FULL_MARKS)])
    earlier = {SAMPLE}
    for group in whole.groups():
        for needed in set(group.needs) - (earlier - {SECRET}):
            raise InputError(f"{top.path / group.name}: require_pass: {needed} is not an earlier group.")
        earlier.add(group.name)
    return whole


def _newer_group(folder: _Folder, usual_score: float | None) -> CaseGroup:
    keys, is_secret = folder.own, folder.name == SECRET
    most = usual_score if keys.max_score is None else keys.max_score
    if most is None or isinstance(most, str):
        raise InputError(f"{folder.path}: an unbounded score cannot be made a mark. Give it a max_score.")
    mode = keys.score_aggregation or ("sum" if is_secret else "pass-fail")
    needs = words(keys.require_pass)
    if mode == "pass-fail":
        return _together(folder, most, needs)
    members: tuple[CaseGroup | ProblemCase, ...]
    has_groups = any((each.path / name).exists() for each in folder.folders for name in GROUP_FILES)
    if has_groups and (is_secret or any(map(_is_of_a_draft, folder.folders))):
        if len(folder.folders) < len(folder.members):
            raise InputError(f"{folder.path} holds both groups and cases. Put each case in a group.")
        share = _share_of_the_rest(folder, most, mode) if _is_of_a_draft(folder) else None
        members = tuple(_newer_group(each, share) for each in folder.folders)
    else:
        cases = folder.cases()
        worth = most / len(cases) if mode == "sum" else most
        members = tuple(replace(case, worth=worth, is_scored=True) for case in cases)
    return CaseGroup(folder.name, members, _COMBINING[mode], "always", needs=needs, most=most)


def _share_of_the_rest(folder: _Folder, most: float, mode: str) -> float:
    """In the drafts, the groups that give no score share what the others leave."""
    given = [each.own.max_score for each in folder.folders]
    left = most - sum(score for score in given if isinstance(score, int | float))
    return most if mode == "min" else max(left, 0) / max(given.count(None), 1)
