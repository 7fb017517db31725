"""The student kit: a wheel that checks assignments but cannot solve them, and a pipeline that runs it."""

import json
import posixpath
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from grader.api import Case, Check
from grader.course.settings import FILE_NAME, LIMITS, MARKING
from grader.errors import InputError
from grader.formats.catalogue import BUILT_IN, KIT_FOLDER, READERS, module_of, package_of
from grader.formats.folder.listed import is_listed
from grader.formats.source import SHIPPED
from grader.handouts import compilers
from grader.handouts.sources import data_of, files_needed, imports_of
from grader.handouts.templates import filled, locale_files, settings_table, toml_file
from grader.handouts.wheel import DISTRIBUTION, Wheel, build_wheel
from grader.plan import answers
from grader.plan.draws import file_name
from grader.plan.plan import Plan, make_plan
from grader.plan.starter import STARTER_FILE, starter_digests
from grader.reasons import say

NAME = f"{DISTRIBUTION}-kit"
PIPELINES = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}

_ENTRANCES = ("grader.__main__", "grader.api", "grader.pytest_plugin")
_COMMANDS = ("grader.cli.check", "grader.cli.fuzz", "grader.cli.draw")
_FOR_ROSTERS_ONLY = ("flask", "jinja2", "openpyxl", "tzdata", "waitress")
_PRIVATE = ("seed", "case")
_SHARED = (*(key for key in MARKING if key not in _PRIVATE), *LIMITS, "warm", "fix_hints")

_FEWEST_UNSEEN = 10  # cases whose answers the kit lacks
_HELD_BACK = 4  # if there are fewer, one answer in this many is left out of the kit

_FOLDER = ".grader"
_REQUIREMENTS = f"{_FOLDER}/requirements.txt"


def build_kit(plans: Sequence[Plan]) -> Wheel:
    """For a course's assignments, or for one that is in no course."""
    packages, folder = (
        {package_of(plan.settings) for plan in plans},
        KIT_FOLDER.resolve().relative_to(SHIPPED),
    )
    tables = {plan.settings.name: _shared_settings(plan) for plan in plans}
    settings = {"assignments": tables} if plans[0].settings.course else tables[""]
    in_locale, catalogues = locale_files(plans[0].settings)
    shared = {FILE_NAME: toml_file(in_locale | settings), **catalogues}
    files = _code(packages) | {(folder / name).as_posix(): content for name, content in shared.items()}
    for plan in plans:
        own = _assignment_files(plan).items()
        files |= {(folder / plan.settings.name / name).as_posix(): content for name, content in own}
    unneeded = [*_FOR_ROSTERS_ONLY, *([] if "package" in packages else ["pyyaml"])]
    return build_wheel(NAME, "Checks your program as the course does", files, unneeded)


def _shared_settings(plan: Plan) -> dict[str, object]:
    source, settings = plan.source, plan.settings
    hidden = {check.id for check in plan.assignment.checks if _is_hidden(check, plan.cases)}
    weights = {check: points for check, points in settings.weights.items() if check not in hidden}
    if package_of(settings) == "package":
        weights = {}  # its kit has other checks: the samples alone
    assignment = source.handed_out_as
    if assignment not in BUILT_IN:
        assignment = posixpath.join(settings.name, assignment)
    return settings_table(settings, _SHARED, assignment=assignment, weights=weights)


def _assignment_files(plan: Plan) -> dict[str, bytes]:
    without_secrets = replace(plan.settings, seed=0, case=())
    public = make_plan(without_secrets, plan.isolation, plan.settings.out)
    return plan.source.kit_files() | {
        file_name(plan.source, 0, plan.settings.examples): public.draws.stored(plan.assignment),
        answers.KIT_FILE: answers.for_kit(_answered_in_kit(public, plan)),
        STARTER_FILE: json.dumps(starter_digests(plan.settings, plan.assignment)).encode(),
    }


def _answered_in_kit(public: Plan, plan: Plan) -> list[Case]:
    """A module with few possible inputs leaves none to draw in private, so some answers are held back."""
    known = {case.input for case in public.cases}
    unseen = [case for case in plan.cases if case.expected and case.input not in known]
    if plan.settings.seed == 0 or len(unseen) >= _FEWEST_UNSEEN:
        return list(public.cases)
    drawn = {case.input for case in public.draws.cases}
    answered = (case for case in public.cases if case.expected)
    own = {case.input: case for case in answered if case.input in drawn or not is_listed(case)}
    by_size = sorted(own.values(), key=lambda case: case.bulk)
    held_back = {case.input for case in by_size[1::_HELD_BACK]}
    for check in public.assignment.checks:  # each keeps something to judge
        held_back -= {case.input for case in islice(filter(check.applies, by_size), 1)}
    return [case for case in public.cases if case.input not in held_back]


def repository_files(host: str, wheel: Wheel, needed: list[compilers.Requirement]) -> dict[str, bytes]:
    """What goes into a student's repository."""
    wheel_path = f"{_FOLDER}/{wheel.file_name}"
    script = f"{_FOLDER}/{compilers.SCRIPT}"
    steps = (compilers.github_steps if host == "github" else compilers.gitlab_lines)(needed, script)
    return {
        PIPELINES[host]: filled(f"{host}.yml", requirements=_REQUIREMENTS, compilers=steps),
        **({script: filled(compilers.SCRIPT)} if needed else {}),
        wheel_path: wheel.content,
        _REQUIREMENTS: f"./{wheel_path}\n".encode(),
        f"{_FOLDER}/README.md": filled(
            "README.md",
            title=say("kit.title"),
            to_install=say("kit.to-install"),
            requirements=_REQUIREMENTS,
            compilers=compilers.for_students(needed, script),
            updates=say("kit.updates"),
            is_advice=say("kit.is-advice"),
        ),
        f"{_FOLDER}/.gitignore": b"# Commit all of these, even if the repository ignores wheels.\n!*\n",
    }


def require_root(host: str, folder: Path) -> None:
    """A service reads pipelines only at the top of a repository. A folder in none may yet become one."""
    place = folder.resolve()
    around = (each for each in (place, *place.parents) if (each / ".git").exists() and each != Path.home())
    if (root := next(around, place)) != place:
        raise InputError(
            f"Nothing was written: {folder} is inside the repository {root}, and the service looks for "
            f"{PIPELINES[host]} only at a repository's top. Give the top of the repository that students "
            "get. If this folder is to be one of its own, run `git init` in it first."
        )
    if (place / "HEAD").is_file() and (place / "objects").is_dir():
        raise InputError(f"Nothing was written: {folder} is a bare repository. Give a clone of it.")


def kits_in(repository: Path) -> list[str]:
    found = (repository / _FOLDER).glob(f"{NAME.replace('-', '_')}-*.whl")
    return sorted(f"{_FOLDER}/{path.name}" for path in found)


def _is_hidden(check: Check, cases: Sequence[Case]) -> bool:
    own = [case for case in cases if check.when and check.applies(case)]
    return bool(own) and all(case.hidden for case in own)


def _code(packages: Collection[str]) -> dict[str, bytes]:
    foreign = tuple(f"{module_of(other)}." for other in (*BUILT_IN, *READERS) if other not in packages)

    def is_foreign(module: str) -> bool:
        return f"{module}.".startswith(foreign)

    def is_allowed(module: str) -> bool:
        parts = module.split(".")
        return parts[0] == "grader" and "solutions" not in parts and not is_foreign(module)

    commands = [command for command in _COMMANDS if not any(map(is_foreign, imports_of(command)))]
    own = [f"{module_of(package)}.{module}" for package in packages for module in ("assignment", "api")]
    code = files_needed([*_ENTRANCES, *commands, *own], is_allowed)
    their_sentences = [f"{other}.toml" for other in BUILT_IN if other not in packages]
    data = {
        path: content for path, content in data_of(code).items() if Path(path).name not in their_sentences
    }
    return code | data
