"""The student kit's copy of an assignment folder. It is written afresh, so no secret is copied by mistake."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

import tomli_w

from grader.errors import InputError
from grader.formats.folder.cases import STATUS
from grader.formats.folder.definition import FILE_NAME, Definition, ListedCase
from grader.formats.folder.functions import kit_keys
from grader.formats.suites.tables import as_table
from grader.model.case import ANY_FAILURE

_CASES = "kit-cases"
_TOP_KEYS = ("name", "program", "cpu_limit", "memory_limit", "packages")
_CASE_KEYS = ("name", "points", "group", "command", "args", "cpu_limit", "memory_limit")


def kit_folder(definition: Definition) -> dict[str, bytes]:
    visible = [case for case in definition.cases if not case.hidden]
    module = definition.module
    tests = [each for each in definition.tests if each.names and not each.hidden]
    calls = kit_keys(definition)
    if not (visible or module or tests or calls.keys() & {"function", "class"}):
        raise InputError(f"Every case of {definition.name} is hidden, so a kit would have nothing to check.")
    stored = _KitFiles()
    table = {key: getattr(definition, key) for key in _TOP_KEYS} | asdict(definition.toolchain)
    table["home"] = "." if definition.home == "" else definition.home
    if module:
        stored.files |= {**module.data, module.name: module.content}
        table |= {"module": module.name, "data": list(module.data)}
    if (generated := definition.generated).is_set:
        rules = {"output": generated.outputs} if generated.outputs else {"compare": STATUS}
        table["generated"] = _given(
            {"points": generated.points, "listed_share": generated.listed_share}
            | asdict(generated.comparison)
            | rules
        )
    table["files"] = {
        name: stored.add(f"{_CASES}/file-{number}", content)
        for number, (name, content) in enumerate(definition.files.items(), 1)
    }
    cases = [_recorded(case, f"{_CASES}/{number}", stored) for number, case in enumerate(visible, 1)]
    stored.files |= {path: content for each in tests for path, content in each.files.items()}
    table |= {"verbatim": stored.verbatim, "case": cases, "tests": [_given(as_table(each)) for each in tests]}
    return stored.files | {FILE_NAME: tomli_w.dumps(_given(table) | calls).encode()}


@dataclass
class _KitFiles:
    files: dict[str, bytes] = field(default_factory=dict)
    verbatim: list[str] = field(default_factory=list)

    def add(self, name: str, content: str | bytes, *, verbatim: bool = False) -> str:
        self.files[name] = content.encode() if isinstance(content, str) else content
        self.verbatim += [name] * verbatim
        return name


def _recorded(case: ListedCase, folder: str, stored: _KitFiles) -> dict[str, object]:
    """The case's keys. What they name is added to `stored`."""
    assert not case.unanswered, "the answers are recorded by make_plan"
    keys = {key: getattr(case, key) for key in _CASE_KEYS}
    keys["status"] = "non-zero" if case.status == ANY_FAILURE else case.status
    keys |= asdict(case.comparison) | ({"output": case.outputs} if case.outputs else {"compare": STATUS})
    keys["stdin_file"] = case.stdin and stored.add(f"{folder}/stdin", case.stdin, verbatim=True)
    keys["files"] = {
        name: stored.add(f"{folder}/file-{number}", content)
        for number, (name, content) in enumerate(case.files.items(), 1)
    }
    keys["answer"] = {
        output: answer.content.decode() for output, answer in case.answers.items() if answer.origin == "text"
    }
    keys["answer_file"] = {
        output: stored.add(f"{folder}/answer-{number}", answer.content, verbatim=answer.origin == "verbatim")
        for number, (output, answer) in enumerate(case.answers.items(), 1)
        if answer.origin != "text"
    }
    return _given(keys)


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value not in (None, "", (), [], {})}
