"""An assignment folder written afresh for students, so that nothing gets in by being overlooked."""

from collections.abc import Mapping

import tomli_w

from grader.assignments.folder.definition import FILE_NAME, Definition, ListedCase
from grader.errors import InputError


def kit_folder(definition: Definition) -> dict[str, bytes]:
    visible = [case for case in definition.cases if not case.hidden]
    module = definition.module
    if not visible and not module:
        raise InputError(f"Every case of {definition.name} is hidden, so a kit would have nothing to check.")
    files = {module.name: module.content} if module else {}
    top = {key: getattr(definition, key) for key in ("name", "program", "build", "run", "tools")}
    cases = [_given(_recorded(case, f"cases/{number}", files)) for number, case in enumerate(visible, 1)]
    table = _given(top | {"module": module and module.name, "case": cases})
    return files | {FILE_NAME: tomli_w.dumps(table).encode()}


def _recorded(case: ListedCase, folder: str, files: dict[str, bytes]) -> dict[str, object]:
    """The case's keys. What they name is added to `files`."""

    def stored(name: str, content: str | bytes | None) -> str:
        assert content is not None, "the answers are recorded by make_plan"
        files[f"{folder}/{name}"] = content.encode() if isinstance(content, str) else content
        return f"{folder}/{name}"

    return {
        **{key: getattr(case, key) for key in ("name", "points", "args", "status", "output")},
        **vars(case.comparison),
        "stdin_file": stored("stdin", case.stdin) if case.stdin else None,
        "files": {
            name: stored(f"file-{n}", content) for n, (name, content) in enumerate(case.files.items(), 1)
        },
        "answer_file": stored("answer", case.answer),
    }


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value not in (None, (), [], {})}
