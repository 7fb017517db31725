"""The student kit's copy of a package. It is written afresh, so no secret is copied by mistake."""

from posixpath import basename

import yaml

from grader.errors import InputError
from grader.formats.package.problem import SAMPLE, ProblemCase, is_in
from grader.formats.package.programs import CODES, WITH_NUMPY
from grader.formats.package.reader import Problem
from grader.formats.source import PROBLEM_FILE


def kit_folder(problem: Problem, time_limit: float | None) -> dict[str, bytes]:
    """A pass-or-fail problem that has only the sample cases."""
    samples = [case for case in problem.data.cases() if is_in(case.name, SAMPLE)]
    if not samples:
        raise InputError(
            f"{problem.name} has no cases in data/{SAMPLE}, so a kit would have nothing to check."
        )
    choice = problem.choice
    numpy = [WITH_NUMPY] if choice.has_numpy and "python" in choice.languages else []
    limits = {
        key: getattr(problem.limits, key)
        for key in ("memory", "output", "validation_time", "validation_memory")
    }
    top = {
        "problem_format_version": "2025-09",
        "name": dict(enumerate(choice.names)),
        "languages": [*(CODES[name] for name in choice.languages), *numpy],
        "limits": limits | {"time_limit": time_limit},
    }
    files = {PROBLEM_FILE: _as_yaml(top)}
    for case in samples:
        files |= _recorded(case)
    folders = {f"include/{CODES[name]}": included for name, included in choice.included.items()}
    folders |= {f"output_validators/{basename(each.name)}": each.tree.files for each in problem.validators}
    return files | {
        f"{folder}/{name}": content for folder in folders for name, content in folders[folder].items()
    }


def _recorded(case: ProblemCase) -> dict[str, bytes]:
    flags = {"name": case.validator, "flags": case.flags}
    by_ending = {
        "in": case.stdin,
        "ans": case.answer,
        "yaml": _as_yaml({"args": case.args, "output_validator_flags": flags}),
        **{f"files/{name}": content for name, content in case.files.items()},
    }
    return {
        f"data/{case.name}.{ending}": content.encode() if isinstance(content, str) else content
        for ending, content in by_ending.items()
    }


def _as_yaml(keys: object) -> bytes:
    return yaml.safe_dump(keys).encode()
