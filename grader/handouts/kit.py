"""The student kit: a wheel that checks one assignment but cannot solve it, and a pipeline that runs it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.api import Case, Check
from grader.assignments.catalogue import BUILT_IN, KIT_FOLDER, READERS
from grader.assignments.source import SHIPPED
from grader.course.settings import FILE_NAME, LIMITS, MARKING
from grader.handouts import compilers
from grader.handouts.sources import files_needed, imports_of, package_files
from grader.handouts.templates import filled, settings_file
from grader.handouts.wheel import DISTRIBUTION, Wheel, build_wheel
from grader.judge import answering
from grader.judge.plan import Plan, make_plan

NAME = f"{DISTRIBUTION}-kit"
PIPELINES = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}

_ENTRANCES = ("grader.__main__", "grader.api", "grader.pytest_plugin")
_COMMANDS = ("grader.cli.check", "grader.cli.fuzz", "grader.cli.draw")
_FOR_ROSTERS_ONLY = ("jinja2", "openpyxl", "tzdata")
_PRIVATE = ("seed", "case")
_SHARED = (*(key for key in MARKING if key not in _PRIVATE), *LIMITS, "warm")

_FOLDER = ".grader"
_REQUIREMENTS = f"{_FOLDER}/requirements.txt"


def build_kit(plan: Plan) -> Wheel:
    source, settings = plan.source, plan.settings
    hidden = {check.id for check in plan.assignment.checks if _is_hidden(check, plan.cases)}
    weights = {check: points for check, points in settings.weights.items() if check not in hidden}
    unneeded = [*_FOR_ROSTERS_ONLY, "pyyaml"]
    if source.package == "package":
        weights = {}  # its kit has other checks: the samples alone
        unneeded.remove("pyyaml")
    public = make_plan(
        replace(settings, seed=0, case=()), plan.isolation, settings.out
    )  # the rest is private
    own = source.kit_files() | {
        FILE_NAME: settings_file(settings, _SHARED, assignment=source.handed_out_as, weights=weights),
        public.draws.file_name: public.draws.stored(plan.assignment),
        answering.KIT_FILE: answering.for_kit(public.cases),
    }
    folder = KIT_FOLDER.resolve().relative_to(SHIPPED).as_posix()
    files = _code(source.package) | {f"{folder}/{name}": content for name, content in own.items()}
    return build_wheel(NAME, "Checks your program as the course does", files, unneeded)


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
            "README.md", requirements=_REQUIREMENTS, compilers=compilers.for_students(needed, script)
        ),
        f"{_FOLDER}/.gitignore": b"# Commit all of these, even if the repository ignores wheels.\n!*\n",
    }


def kits_in(repository: Path) -> list[str]:
    found = (repository / _FOLDER).glob(f"{NAME.replace('-', '_')}-*.whl")
    return sorted(f"{_FOLDER}/{path.name}" for path in found)


def _is_hidden(check: Check, cases: Sequence[Case]) -> bool:
    own = [case for case in cases if check.when and check.applies(case)]
    return bool(own) and all(case.hidden for case in own)


def _code(package: str) -> dict[str, bytes]:
    foreign = tuple(f"grader.assignments.{other}." for other in (*BUILT_IN, *READERS) if other != package)

    def is_foreign(module: str) -> bool:
        return f"{module}.".startswith(foreign)

    def is_allowed(module: str) -> bool:
        parts = module.split(".")
        return parts[0] == "grader" and "solutions" not in parts and not is_foreign(module)

    commands = [command for command in _COMMANDS if not any(map(is_foreign, imports_of(command)))]
    own = [f"grader.assignments.{package}.{module}" for module in ("assignment", "api")]
    copied_not_imported = package_files("grader.sandbox.inside")
    if package == "folder":
        copied_not_imported |= package_files("grader.assignments.pytest_files")
    return files_needed([*_ENTRANCES, *commands, *own], is_allowed) | copied_not_imported
