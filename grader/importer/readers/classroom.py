"""GitHub Classroom's autograding.json and workflow, and Classroom 50's tests.json."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import yaml

from grader.errors import InputError
from grader.formats.comparisons.comparison import CONTAINS, REGEX, TRIMMED
from grader.formats.folder.cases import STATUS
from grader.formats.folder.keys import CaseKeys
from grader.importer.draft import Draft
from grader.importer.material import Material
from grader.importer.steps import Step, add_steps

T = TypeVar("T")

_AUTOGRADING = (".github/classroom/autograding.json", "autograding.json")
_WORKFLOW = re.compile(r"(?:\.github/workflows/[^/]+|classroom)\.ya?ml")
_ACTION = re.compile(r"/autograding-(io|command|python)-grader@")
_NEEDS_NOTHING = re.compile(r"actions/|.*/autograding(?:-grading-reporter)?@")
_TESTS_JSON = "tests.json"
_BUNDLE = re.compile(r"\$\{?CLASSROOM50_BUNDLE_DIR\}?")
_WAYS = {"exact": TRIMMED, "regex": REGEX, "included": CONTAINS, "contains": CONTAINS}

_Amount = Annotated[float, msgspec.Meta(ge=0, le=10**6)]


class _ClassroomTest(msgspec.Struct):
    name: str
    run: str
    setup: str | None = None
    input: str | None = None
    output: str | None = None
    comparison: str | None = None
    points: _Amount | None = None


class _Classroom50Test(msgspec.Struct, rename="kebab"):
    name: str
    type: Literal["io", "run", "python"]
    run: str
    setup: str = ""
    input: str | None = None
    input_file: str | None = None
    expected: str = ""
    expected_file: str | None = None
    comparison: str = ""
    timeout: _Amount = 0
    exit_code: int = 0
    points: _Amount = 0
    failure_details: str | None = None


@dataclass
class _Autograding:
    tests: list[_ClassroomTest]


@dataclass
class _Envelope:
    tests: list[_Classroom50Test]
    defaults: dict[str, Any] = field(default_factory=dict)


class _WorkflowStep(msgspec.Struct):
    name: str = ""
    uses: str = ""
    run: str = ""
    inputs: dict[str, str] = msgspec.field(name="with", default_factory=dict)
    env: dict[str, str] | str = ""


@dataclass
class _Job:
    env: dict[str, str] | str = ""
    steps: list[_WorkflowStep] = field(default_factory=list)


@dataclass
class _Workflow:
    jobs: dict[str, _Job]
    env: dict[str, str] | str = ""


def read_autograding_json(material: Material) -> Draft | None:
    if not (path := next((path for path in _AUTOGRADING if path in material.source), None)):
        return None
    tests = _converted(_json(material, path), _Autograding, path).tests
    return _classroom_draft(Draft(material, path), list(map(_classroom_step, tests))) if tests else None


def read_workflow(material: Material) -> Draft | None:
    paths = [path for path in sorted(material.source) if _WORKFLOW.fullmatch(path)]
    if not (paths := [path for path in paths if _ACTION.search(material.text(path))]):
        return None
    draft, steps = Draft(material, " and ".join(paths)), []
    for path in paths:
        try:  # Actions gives every input as text, so 007 and `yes` must stay as they are
            workflow = _converted(yaml.load(material.text(path), yaml.BaseLoader), _Workflow, path)
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{path} is not valid YAML: {error}") from None
        for step in (step for job in workflow.jobs.values() for step in job.steps):
            if action := _ACTION.search(step.uses):
                steps.append(_classroom_step(_action_as_test(step, action[1], path)))
                _note_variables(draft, workflow.env, *(job.env for job in workflow.jobs.values()), step.env)
            elif step.run:
                steps.append(Step(CaseKeys(step.name or step.run), run="", setup=step.run))
            elif not _NEEDS_NOTHING.match(step.uses):
                draft.leave_out(step.name or step.uses, None, f"it is the action {step.uses}")
    return _classroom_draft(draft, steps)


def read_classroom_50(material: Material) -> Draft | None:
    """The published envelope, or the bare list that `gh teacher assignment test list --json` prints."""
    if not re.search(
        rb"classroom50/tests/v1|\A[^{]*\[.*\"type\".*", material.source.get(_TESTS_JSON, b""), re.S
    ):
        return None
    given = _json(material, _TESTS_JSON)
    envelope = _converted({"tests": given} if isinstance(given, list) else given, _Envelope, _TESTS_JSON)
    details = envelope.defaults.get("failure-details", "full")
    draft = Draft(material, f"Classroom 50's {_TESTS_JSON}")
    add_steps(draft, [_classroom_50_step(test, details) for test in envelope.tests])
    if any(test.type == "io" for test in envelope.tests):
        draft.assumed.append(
            "A program must also end with status 0, which Classroom 50's `io` tests did not ask."
        )
    return draft


def _classroom_draft(draft: Draft, steps: list[Step]) -> Draft:
    add_steps(draft, steps)
    draft.left_out.append(
        "The timeouts, which were for set-up too. Each run has `cpu_limit`, 10 s unless you set it."
    )
    return draft


def _note_variables(draft: Draft, *settings: dict[str, str] | str) -> None:
    for name in (name for each in settings if isinstance(each, dict) for name in each):
        draft.left_out.append(f"The variable {name}. If a case needs it, begin its `command` with `env`.")


def _action_as_test(step: _WorkflowStep, kind: str, path: str) -> _ClassroomTest:
    inputs = step.inputs
    test = {
        "name": inputs.get("test-name") or step.name,
        "run": "pytest" if kind == "python" else inputs.get("command"),
        "setup": inputs.get("setup-command"),
        "input": inputs.get("input", "").strip(),
        "output": inputs.get("expected-output"),
        "comparison": inputs.get("comparison-method"),
        "points": inputs.get("max-score") or None,
    }
    return _converted(test, _ClassroomTest, f'{path}, step "{step.name}"')


def _classroom_step(test: _ClassroomTest) -> Step:
    """Classroom trimmed both sides. With no input and no answer, it asked only for status 0."""
    compare, answer = _way(test.name, test.comparison), _unix(test.output or "")
    if compare == REGEX:
        answer = _as_pythons_pattern(answer)
    else:  # a whole answer keeps its first indent, for whoever reads it
        answer = answer.strip() if compare == CONTAINS else answer.rstrip().lstrip("\n")
    case = CaseKeys(test.name, stdin=_unix(test.input or "") or None, compare=compare, answer=answer)
    if not answer and not (test.input and compare == TRIMMED):
        case = replace(case, compare=STATUS, answer=None)
    return Step(case, test.run, test.setup or "", test.points)


def _classroom_50_step(test: _Classroom50Test, usual_details: str) -> Step:
    case = CaseKeys(
        test.name,
        hidden=(test.failure_details or usual_details) != "full",
        status=test.exit_code if test.exit_code <= 125 else "non-zero",
        cpu_limit=test.timeout or None,
        compare=STATUS,
    )
    if test.type == "io":
        compare = _way(test.name, test.comparison)
        answer = None if test.expected_file else "(?m)" * (compare == REGEX) + _unix(test.expected)
        case = replace(case, stdin=test.input, stdin_file=test.input_file, compare=compare)
        case = replace(case, answer=answer, answer_file=test.expected_file)
    return Step(case, _BUNDLE.sub(".", test.run), _BUNDLE.sub(".", test.setup), test.points)


def _way(test: str, comparison: str | None) -> str:
    if (word := (comparison or "included").strip().lower()) not in _WAYS:
        raise InputError(
            f'"{test}": the comparison must be exact, included, contains or regex, not {word!r}.'
        )
    return _WAYS[word]


def _as_pythons_pattern(pattern: str) -> str:
    """From JavaScript's, which was tried on the trimmed output."""
    pattern = re.sub(r"\(\?<(?=\w+>)", "(?P<", pattern).replace("[^]", r"[\s\S]")
    return re.sub(r"(?<!\\)\$\Z", r"\\s*$", re.sub(r"\A\^", r"^\\s*", pattern))


def _unix(text: str) -> str:
    """Classroom's web form saved each line break as Windows does."""
    return text.replace("\r\n", "\n")


def _json(material: Material, path: str) -> object:
    try:
        return json.loads(material.text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None


def _converted(value: object, schema: type[T], place: str) -> T:
    try:
        return msgspec.convert(value, schema, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {error}.") from None
