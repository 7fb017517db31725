"""The autograder zip for Gradescope. Students never see it, so it holds the whole grader."""

import stat
from pathlib import Path

from grader.course.settings import FILE_NAME, LIMITS, MARKING, Settings
from grader.errors import InputError
from grader.handouts.compilers import SCRIPT, requirements
from grader.handouts.sources import files_under, package_files
from grader.handouts.templates import filled, locale_files, settings_table, toml_file
from grader.handouts.wheel import DISTRIBUTION, build_wheel, zipped
from grader.model.findings import Findings
from grader.pipeline import result_of
from grader.plan.plan import Plan
from grader.reasons import reason
from grader.reports.gradescope import gradescope_json

ZIP_NAME = "autograder.zip"

_USER = "nobody"
_NOT_GRADED = "not_graded.json"
_SHARE_OF_TIMEOUT = 0.9  # the rest is for starting, and for writing the result


def autograder_zip(plan: Plan, minutes: int, reveal: str) -> bytes:
    """`minutes` is the timeout that is set on Gradescope."""
    settings = plan.settings
    if settings.python or settings.readable:
        raise InputError(
            "The settings python and readable name things on this machine. Gradescope lacks them, and would "
            "fail work that needs them. Leave them out, or give other settings with --config."
        )
    installing = "\n".join(each.line(SCRIPT) for each in requirements(plan))
    seconds = f"{minutes * 60 * _SHARE_OF_TIMEOUT:g}"
    scripts = {
        "setup.sh": filled(
            "setup.sh", user=_USER, compilers=installing, packages=repr(plan.isolation.packages)
        ),
        SCRIPT: filled(SCRIPT),
        "run_autograder": filled(
            "run_autograder", user=_USER, not_graded=_NOT_GRADED, seconds=seconds, reveal=reveal
        ),
    }
    wheel = build_wheel(
        DISTRIBUTION, "The whole grader, with solutions", package_files("grader") | package_files("reference")
    )
    with settings.catalogue.in_use():
        stopped = Findings.stopped_by("grader-error", "internal", reason("mark.stopped"))
        crash = gradescope_json(result_of(plan, stopped))
    in_locale, catalogues = locale_files(settings)
    own = _assignment_folder(plan, settings)
    settings_there = settings_table(
        settings,
        (*MARKING, *LIMITS, "warm"),
        assignment=plan.source.handed_out_as,
        ignore_folders=True,
        run_as=_USER,
        sandbox="none" if settings.sandbox == "none" else "auto",
    )
    files = {
        wheel.file_name: wheel.content,
        _NOT_GRADED: crash.encode(),
        FILE_NAME: toml_file(in_locale | settings_there),
        **catalogues,
        **{name: path.read_bytes() for name, path in own.items()},
    }
    executable = [*scripts, *(name for name, path in own.items() if path.stat().st_mode & stat.S_IXUSR)]
    return zipped(scripts | files, executable)


def _assignment_folder(plan: Plan, settings: Settings) -> dict[str, Path]:
    """By their names in the zip. The folder may also be where the class's roster and marks are kept."""
    if not isinstance(settings.assignment, Path):
        return {}
    folder = settings.assignment.resolve()
    others = [path.resolve() for path in (*settings.class_files, plan.source.samples) if path]
    unwanted = [folder / ZIP_NAME, *(path for path in others if folder in path.parents)]
    return {
        f"{plan.source.handed_out_as}/{path.relative_to(folder).as_posix()}": path
        for path in files_under(folder)
        if not any(map(path.is_relative_to, unwanted))
    }
