"""Joining a folder's `[[function]]` and `[[class]]` tables to its reference and its module."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.api import Assignment, Check, Failure, Tree, Words, reason
from grader.course.toml import mistake, within
from grader.errors import InputError
from grader.formats.folder.definition import FILE_NAME, Definition, ModuleFile
from grader.formats.folder.keys import RESERVED_IDS, TopKeys
from grader.formats.folder.module import blamed_on, load_module
from grader.formats.functions.assignment import GradedTarget, ModuleNames, with_targets
from grader.formats.functions.differences import OwnCheck
from grader.formats.functions.outline import outline_of, prints, result_kind
from grader.formats.functions.targets import Target, read_targets
from grader.formats.rules.check import RULES, Rules, python_source
from grader.model.checks import GENERATED
from grader.storage import digest
from grader.text import one_line

_SECONDS_FOR_A_CALL = 2


def read_functions(
    top: TopKeys, reference: Tree, program: str, languages: tuple[str, ...]
) -> tuple[Target, ...]:
    """`languages` are the program's, and none if it has a `run` of its own."""
    targets: dict[str, Target] = {}
    for target in read_targets(top.function, top.class_):
        with within(f"{target.table} {target.name}: "):
            if languages != ("python",):
                raise mistake(
                    "program", "only Python is graded by calls, with no `run`; use [[tests]] instead"
                )
            if target.id in (*targets, *RESERVED_IDS, GENERATED, RULES):
                raise mistake("name", f"there is already a check called {target.id}")
            source = python_source(reference, program)
            targets[target.id] = _fitted(target, source) if top.reference else target
    return tuple(targets.values())


def _fitted(target: Target, source: str) -> Target:
    """With what the reference settles, since a kit has no reference to ask."""
    if not source:
        raise mistake("reference", "it is empty, or is not UTF-8; save it as UTF-8")
    outline = outline_of(source)
    outline.require(target)
    calls, hidden = (
        tuple(map(outline.with_data, each)) for each in (target.keys.calls, target.keys.hidden_calls)
    )
    keys, function = replace(target.keys, calls=calls, hidden_calls=hidden), outline.function(target.name)
    if function and keys.compare_arguments is None:
        keys = replace(keys, compare_arguments=result_kind(function) == "any" and not prints(function))
    return Target(keys)


def read_rules(top: TopKeys, languages: tuple[str, ...]) -> Rules:
    only_calls = not (top.case or top.generated or top.tests)
    graded = tuple(each.name for each in (*top.function, *top.class_) if only_calls)
    rules = Rules(top.forbid, top.allow_imports, top.breach_cost, graded)
    for key in ("forbid", "allow_imports"):
        for name in getattr(top, key) or ():
            if not all(map(str.isidentifier, name.split("."))):
                raise mistake(key, f'give names such as "sorted" or "math.sqrt", not {name!r}')
    if rules.checks() and languages != ("python",):
        raise mistake(
            "forbid" if top.forbid else "allow_imports", "only a program in Python can be read for it"
        )
    if top.breach_cost is not None and not rules.checks():
        raise mistake("breach_cost", "it needs `forbid` or `allow_imports`")
    return rules


def with_functions(assignment: Assignment, definition: Definition) -> Assignment:
    """With the checks of the functions and classes, and that of `forbid` and `allow_imports`."""
    if graded := graded_targets(definition):
        is_light = not (assignment.cases or assignment.strategy or assignment.packages)
        cpu_limit = assignment.cpu_limit or (_SECONDS_FOR_A_CALL if is_light else None)
        assignment = with_targets(replace(assignment, cpu_limit=cpu_limit), graded)
    checks = (*assignment.checks, *definition.rules.checks())
    ids = [check.id for check in checks]
    for each in (RULES, *(target.id for target in definition.targets)):
        if ids.count(each) > 1:
            raise InputError(f"{FILE_NAME}: two checks are called {each}. Rename the case or the check.")
    return replace(assignment, checks=checks)


def draws_identity(definition: Definition) -> list[str]:
    """Changes with the calls that would be drawn. Empty if there are no targets."""
    return [
        digest(each.source, each.callee, each.target.is_drawn, getattr(each.target.keys, "methods", ()))
        for each in graded_targets(definition)
    ]


def kit_keys(definition: Definition) -> dict[str, object]:
    shown = [each for each in definition.targets if each.is_drawn or each.keys.calls]
    tables = {
        kind: [each.for_kit() for each in shown if each.table == kind] for kind in ("function", "class")
    }
    rules = {key: getattr(definition.rules, key) for key in ("forbid", "allow_imports", "breach_cost")}
    return {key: each for key, each in (tables | rules).items() if each not in (None, [])}


def graded_targets(definition: Definition) -> list[GradedTarget]:
    if not definition.targets:
        return []
    source = python_source(definition.reference, definition.program)
    names = _module_names(definition, source) if definition.module else ModuleNames()
    comparison = definition.generated.comparison  # which has the keys at the top of the file
    targets = definition.targets
    others = (tuple(other.name for other in targets if other is not each) for each in targets)
    return [
        GradedTarget(each, definition.program, source, comparison, names, its_others)
        for each, its_others in zip(targets, others, strict=True)
    ]


def only_serves_targets(definition: Definition) -> bool:
    """Whether the module has no cases and no property checks of its own."""
    if not (definition.targets and definition.module) or definition.generated.is_set:
        return False
    return not any(
        isinstance(each, Check | Assignment) for each in vars(load_module(definition.module)).values()
    )


def _module_names(definition: Definition, source: str) -> ModuleNames:
    assert definition.module
    module = definition.module
    given = {name: vars(load_module(module)).get(name, {}) for name in ("arguments", "checks")}
    known = list(_keys(definition, source))
    for name, table in given.items():
        if not isinstance(table, Mapping):
            raise InputError(f'{module.name}: `{name}` must be a dictionary, as in {{"{known[0]}": ...}}.')
        for key, value in table.items():
            if source and key not in known:
                raise InputError(f"{module.name}: `{name}` has {key!r}. It can have {', '.join(known)}.")
            if not (callable(value) if name == "checks" else hasattr(value, "flatmap")):
                what = "a function of three values" if name == "checks" else "a Hypothesis strategy of tuples"
                raise InputError(f"{module.name}: `{name}[{key!r}]` must be {what}.")
    checks = {key: _guarded(module, key, each) for key, each in given["checks"].items()}
    return ModuleNames(given["arguments"], checks)


def _keys(definition: Definition, source: str) -> Iterator[str]:
    for target in definition.targets:
        yield target.name
        yield from (f"{target.name}.{each}" for each in outline_of(source).methods(target.name))


def _guarded(module: ModuleFile, key: str, check: Callable[..., object]) -> OwnCheck:
    def complaint(*given: Any) -> Words | None:
        try:
            verdict = check(*given)
        except AssertionError as error:
            return one_line(str(error), 500)
        if isinstance(verdict, Failure):
            return verdict.words
        return None if verdict is None or verdict else ""

    def guarded(arguments: tuple[Any, ...], result: Any, expected: Any) -> Words | None:
        try:
            return complaint(arguments, result, expected)
        except Exception:
            # A check need not expect None for a list. It is at fault only if a right result breaks it.
            with blamed_on(module, f"the check of {key}"):
                complaint(arguments, expected, expected)
            return reason("call.wrong-shape")

    return guarded
