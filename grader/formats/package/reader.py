"""From a package's folder to a `Problem`."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader.api import Toolchain
from grader.course.toml import within
from grader.errors import InputError
from grader.finder.by_name import other_language, our_language, starts
from grader.formats.package.data import read_data
from grader.formats.package.default_validator import read_flags
from grader.formats.package.files import PackageFiles
from grader.formats.package.keys import LimitKeys, ProblemKeys, words
from grader.formats.package.problem import CaseGroup, Choice, Validator
from grader.formats.package.programs import CODES, WITH_NUMPY
from grader.formats.package.rules import read_rules
from grader.formats.package.scores import maximum, parts
from grader.formats.package.submissions import FiledProgram, read_submissions
from grader.formats.source import PROBLEM_FILE

_REFUSED = ("interactive", "multi-pass", "submit-answer")
_KINDS = ("pass-fail", "scoring", "default", "custom", "score")
_LEGACY_MULTIPLIER, _MULTIPLIER = 5, 2
_SCRIPTS = frozenset({"build", "run"})


@dataclass(frozen=True)
class Problem:
    choice: Choice
    limits: LimitKeys
    time_multiplier: float
    data: CaseGroup
    validators: tuple[Validator, ...]  # with none, the default validator judges
    submissions: tuple[FiledProgram, ...]

    @property
    def name(self) -> str:
        return self.choice.names[0]


def read_problem(folder: Path) -> Problem:
    files = PackageFiles(folder)
    keys = files.keys(folder / PROBLEM_FILE, ProblemKeys)
    with within(f"{folder / PROBLEM_FILE}: "):
        _refuse_unsupported(keys)
        languages = _languages(keys)
    files.define(keys.constants)
    titles = [keys.name] if isinstance(keys.name, str) else keys.name.values()
    rules = read_rules(files)
    has_numpy = WITH_NUMPY in (*words(keys.languages), *(rule.keys.language for rule in rules))
    choice = Choice((folder.resolve().name, *titles), languages, _included(files, languages), has_numpy)
    data, validators, limits = read_data(files, keys), _validators(files, keys), keys.limits
    for part in parts(data):
        if not 0 <= maximum(part) < float("inf"):
            raise InputError(f"{folder}: {part.name} has no highest score to mark against. Give it a range.")
    for case in data.cases():
        with within(f"{folder}: for {case.name}, "):
            if not validators:
                read_flags(case.flags)
            elif case.validator and not any(each.is_called(case.validator) for each in validators):
                raise InputError(f"there is no output validator {case.validator!r}.")
    usual = _LEGACY_MULTIPLIER if keys.is_legacy else _MULTIPLIER
    multiplier = limits.time_multipliers.ac_to_time_limit or limits.time_multiplier or usual
    submissions = read_submissions(files, choice, rules, is_legacy=keys.is_legacy)
    return Problem(choice, limits, multiplier, data, validators, submissions)


def _refuse_unsupported(keys: ProblemKeys) -> None:
    if refused := [kind for kind in _REFUSED if kind in keys.kinds]:
        raise InputError(f"this problem is {' and '.join(refused)}, which is not supported.")
    for kind in sorted(keys.kinds.difference(_KINDS)):
        raise InputError(f"{kind!r} is neither a type of problem nor a kind of validation.")
    if "min" in (keys.grading.objective, keys.scoring.objective):
        raise InputError("with `objective: min` a lower score is better, so the score cannot be a mark.")


def _languages(keys: ProblemKeys) -> tuple[str, ...]:
    codes = [CODES["python"] if code == WITH_NUMPY else code for code in words(keys.languages)]
    languages = tuple(name for name, code in CODES.items() if code in codes or "all" in codes)
    if not languages:
        raise InputError(f"languages: none can be graded here. These can: {', '.join(CODES.values())}.")
    return languages


def _included(files: PackageFiles, languages: tuple[str, ...]) -> dict[str, dict[str, bytes]]:
    """A language's own folder stands in place of the default one."""
    folders = {path.name: path for path in files.entries(files.root / "include") if path.is_dir()}
    if WITH_NUMPY in folders:
        folders.setdefault(CODES["python"], folders[WITH_NUMPY])
    used = {name: folders.get(CODES[name], folders.get("default")) for name in languages}
    return {name: dict(files.program(folder).files) for name, folder in used.items() if folder}


def _validators(files: PackageFiles, keys: ProblemKeys) -> tuple[Validator, ...]:
    one, is_custom = files.root / "output_validator", "custom" in keys.kinds
    several = files.entries(files.root / "output_validators")
    if "default" in keys.kinds:
        return ()
    paths = [one] if files.entries(one) else several if is_custom or not keys.is_legacy else []
    if not paths and (is_custom or "score" in keys.kinds):
        raise InputError(f"{files.root} asks for a custom validator, but has none in output_validators/.")
    return tuple(_validator(files, path) for path in paths)


def _validator(files: PackageFiles, path: Path) -> Validator:
    name, tree = path.relative_to(files.root).as_posix(), files.program(path)
    if scripts := _SCRIPTS.intersection(tree.files):
        # Through a shell, since a script need not say what runs it.
        build = ("sh", "-c", "./build") if "build" in scripts else ()
        toolchain = Toolchain(build=build, run=("sh", "-c", './run "$@"', "run"))
        return Validator(name, replace(tree, executable=scripts), "run", toolchain)
    sources = {file: code for file, code in tree.files.items() if our_language(file, code)}
    if not sources:
        other = next(filter(None, map(other_language, tree.files, tree.files.values())), "no known language")
        raise InputError(f"{path} is in {other}, so it cannot be run here.")
    start, *others = starts(sources)
    if others:
        raise InputError(f"{path} could start from {start} or from {others[0]}. Add a script called run.")
    return Validator(name, tree, start, Toolchain(our_language(start, sources[start]) or ""))
