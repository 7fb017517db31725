"""A strategy of calls for each target. Only the process that runs Hypothesis imports this."""

import __future__

import ast
import copy
import keyword
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import chain
from types import ModuleType
from typing import Any

from hypothesis import strategies as st

from grader.errors import InputError
from grader.formats.functions.annotations import REFERENCE, Drawer, UndrawableError
from grader.formats.functions.inside.notation import Writer
from grader.formats.functions.outline import (
    Outline,
    changes_another,
    compared_with,
    is_property,
    is_static,
    preconditions,
    prints,
    result_kind,
    returns_an,
    takes_another,
)
from grader.formats.functions.targets import Target

Texts = st.SearchStrategy[str]

_MOST_BURSTS, _LONGEST_BURST, _MOST_STEPS = 12, 10, 60
_MOST_FILLING = 4
_OTHER, _FILLED = "other", "given"
_COMPARISONS = {"__eq__": "==", "__ne__": "!=", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_ARITHMETIC |= {"and": "&", "or": "|", "xor": "^", "matmul": "@"}
# How a step is written. {0} is the object, and {1} the arguments.
_OPERATORS = {
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "bool", "str", "repr", "abs", "next", "float")},
    **{name: f"{{0}} {sign} {{1}}" for name, sign in _COMPARISONS.items()},
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in _ARITHMETIC.items()},
    "__iter__": "list({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__delitem__": "del {0}[{1}]",
    "__call__": "{0}({1})",
    "__neg__": "-{0}",
    "__iadd__": "{0} += {1}",
}
_MAKES_A_TYPE = ("TypeVar", "NewType", "namedtuple", "NamedTuple", "Enum", "set", "frozenset", "range")


class DrawnCalls:
    def __init__(self, outline: Outline, target: Target, given: Mapping[str, Any]) -> None:
        """`given` is the module's `arguments`."""
        self._outline, self._target, self._given = outline, target, given
        self._names = _definitions(outline)
        self._drawer = Drawer(self._names, outline.constants(target.name), target.name)

    def strategy(self) -> Texts:
        function = self._outline.function(self._target.name)
        if self._target.name in self._given and function:
            return self._calls()
        if function and "[" not in ast.unparse(function.args):  # no collection, in which values could meet
            return self._calls()
        crowded = copy.copy(self)
        crowded._drawer = self._drawer.crowded()
        # Not `one_of`, which would share the draws among all the branches within these.
        return st.sampled_from([self._calls(), crowded._calls()]).flatmap(lambda calls: calls)

    def _calls(self) -> Texts:
        name = self._target.name
        if self._target.is_class:
            return self._sequences()
        return self._arguments(name, self._outline.function(name)).map(f"{name}({{}})".format)

    def _sequences(self) -> Texts:
        """In bursts of one method, since a structure shows its faults when it is filled and then emptied."""
        name, methods = self._target.name, self._outline.methods(self._target.name)
        variable = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        variable = f"my_{variable}" if variable == name or not _is_free(variable, self._names) else variable
        chosen = getattr(self._target.keys, "methods", ()) or self._usual_members()
        steps = [self._steps(variable, each, methods.get(each)) for each in chosen]
        arguments = self._arguments(name, methods.get("__init__"))
        first = arguments.map(f"{variable} = {name}({{}})".format)
        if any(changes_another(name, methods[each]) for each in chosen if each in methods):
            first = st.builds(f"{{}}\n{_OTHER} = {name}({{}})".format, first, arguments)
            steps = [
                each | self._steps(_OTHER, key, methods.get(key), variable)
                for key, each in zip(chosen, steps, strict=True)
            ]
        bursts = st.one_of(
            *(st.lists(each, min_size=1, max_size=_LONGEST_BURST if _acts(methods.get(key)) else 1)
              for key, each in zip(chosen, steps, strict=True)),
            st.lists(st.one_of(steps), min_size=1, max_size=_LONGEST_BURST),
        )  # fmt: skip
        rest = st.lists(bursts, min_size=1, max_size=_MOST_BURSTS).map(chain.from_iterable).map(list)
        if self._drawer.is_crowded:  # a long mixture, in which the same few keys come back
            rest = st.lists(st.one_of(steps), min_size=_MOST_STEPS // 3, max_size=_MOST_STEPS)
        return st.builds(
            lambda made, later: "\n".join("\n".join([made, *later]).split("\n")[:_MOST_STEPS]), first, rest
        )

    def _usual_members(self) -> list[str]:
        """Attributes are most often the class's own business, so they count only if nothing else shows."""
        name, methods = self._target.name, self._outline.methods(self._target.name)
        operators = {*_OPERATORS, "__setitem__"} - {"__repr__"}
        usual = {key: each for key, each in methods.items() if key[0] != "_" or key in operators}
        tells = (
            prints(each) or (result_kind(each) != "any" and not returns_an(name, each))
            for each in usual.values()
        )
        if any(tells):
            return list(usual)
        if shown := self._outline.attributes(name) or ["__repr__"] * ("__repr__" in methods):
            return [*usual, *shown]
        raise InputError(
            f"Nothing public shows what the reference's {name} holds. Give it a method that returns a value, "
            "or name those to call in `methods`."
        )

    def _steps(
        self, variable: str, member: str, method: ast.FunctionDef | None, partner: str = _OTHER
    ) -> Texts:
        """`partner` is what a method gets if it changes another object, so that later steps can show that."""
        if method is None or is_property(method):
            return st.just(f"{variable}.{member}")
        name = self._target.name
        if changes_another(name, method):
            return self._written_steps(variable, method, {name: partner})
        plain = self._written_steps(variable, method, {})
        if not (takes_another(name, method) or method.name in _COMPARISONS):
            return plain
        return plain | st.builds(
            "{}\n{}".format, self._filled(), self._written_steps(variable, method, {name: _FILLED})
        )

    def _filled(self) -> Texts:
        """Steps that make an object to give once. Right work may take it apart, so it is not used again."""
        name, methods = self._target.name, self._outline.methods(self._target.name)
        made = self._arguments(name, methods.get("__init__")).map(f"{_FILLED} = {name}({{}})".format)
        chosen = getattr(self._target.keys, "methods", ()) or self._usual_members()
        adding = [
            self._written_steps(_FILLED, method, {})
            for method in map(methods.get, chosen)
            if method
            and method.args.args[1:]
            and not (takes_another(name, method) or method.name in _OPERATORS)
        ]
        steps = st.lists(st.one_of(adding), min_size=1, max_size=_MOST_FILLING) if adding else st.just([])
        return st.builds(lambda first, rest: "\n".join([first, *rest]), made, steps)

    def _written_steps(self, variable: str, method: ast.FunctionDef, named: dict[str, str]) -> Texts:
        name, self._drawer.named = self._target.name, named
        arguments = self._arguments(f"{name}.{method.name}", method)
        self._drawer.named = {}
        if method.name == "__setitem__":
            return arguments.map(lambda given: "{}[{}] = {}".format(variable, *_split(given)))
        form = _OPERATORS.get(method.name, f"{{0}}.{method.name}({{1}})")
        # What is inside an object is the student's own business. One that is returned is judged by using it.
        if returns_an(name, method):
            form = form if method.name in ("__iter__", "__iadd__") else f"{{0}} = {form}"
        return arguments.map(lambda given: form.format(variable, given))

    def _arguments(self, key: str, definition: ast.FunctionDef | None) -> Texts:
        """`key` names a function, a class or a method, as in the module's `arguments`."""
        is_bound = self._target.is_class and not (definition and is_static(definition))
        texts: Texts
        if key in self._given:
            texts = self._given[key].map(lambda given: _written(key, given))
        else:
            texts = self._from_annotations(key, definition, skipped=is_bound and "." in key)
        allows = definition and self._precondition(definition, is_bound)
        return texts.filter(allows) if allows else texts

    def _from_annotations(self, key: str, definition: ast.FunctionDef | None, skipped: bool) -> Texts:
        try:
            name, _, method = key.partition(".")
            function = self._names[name]
            if method:
                function = next(vars(each)[method] for each in function.__mro__ if method in vars(each))
                function = getattr(function, "__func__", function)
            is_plain_class = isinstance(function, type) and not hasattr(function, "__dataclass_fields__")
            hints = self._drawer.hints(function.__init__ if is_plain_class else function)
            if method in _COMPARISONS:
                hints = dict.fromkeys(function.__code__.co_varnames[1:2], self._names[name])
            return self._drawer.arguments(function, hints, skipped, self._landmarks(definition))
        except UndrawableError as error:
            problem = f"no values are known for {error}"
        except (NameError, KeyError, TypeError, AttributeError, SyntaxError) as error:
            problem = f"its annotations cannot be read ({type(error).__name__}: {error})"
        advice = ", or leave it out of `methods`" * ("." in key)
        raise InputError(
            f"Arguments cannot be drawn for the reference's {key}: {problem}. Annotate each parameter, as in "
            f'`x: int`, or give the module `arguments = {{"{key}": st.tuples(...)}}`{advice}.'
        )

    def _landmarks(self, definition: ast.FunctionDef | None) -> dict[str, list[int]]:
        """By parameter, the whole numbers with which it is compared."""
        found: dict[str, list[int]] = {}
        for name, parts in (compared_with(definition) if definition else {}).items():
            for part in parts:
                with suppress(Exception):  # most parts need the function's variables
                    if type(value := eval(ast.unparse(part), self._names)) is int:
                        found.setdefault(name, []).append(value)
        return found

    def _precondition(self, definition: ast.FunctionDef, is_bound: bool) -> Callable[[str], bool] | None:
        """Whether arguments get past its opening asserts. Those on the object's state are left to the run."""
        checker = copy.copy(definition)
        checker.name, checker.decorator_list, checker.body = "_allows", [], preconditions(definition)
        if not checker.body:
            return None
        names = {**self._names}
        _run(checker, names)

        def allows(arguments: str) -> bool:
            try:
                eval(f"_allows({'None, ' * is_bound}{arguments})", names)
            except Exception as error:
                return not isinstance(error, AssertionError)
            return True

        return allows


def _acts(method: ast.FunctionDef | None) -> bool:
    """Whether calling it twice running could tell more than calling it once."""
    if method is None:
        return False
    is_one_return = isinstance(method.body[-1], ast.Return) and len(method.body) <= 2
    calls_a_method = any(isinstance(getattr(node, "func", None), ast.Attribute) for node in ast.walk(method))
    return not is_one_return or calls_a_method or len(method.args.args) > 1


def _is_free(variable: str, names: Mapping[str, Any]) -> bool:
    return variable not in names and variable not in names["__builtins__"] and not keyword.iskeyword(variable)


def _split(arguments: str) -> list[str]:
    return [ast.unparse(each) for each in ast.parse(f"[{arguments}]", mode="eval").body.elts]  # type: ignore[attr-defined]


def _written(key: str, arguments: object) -> str:
    if not isinstance(arguments, tuple):
        raise InputError(f'`arguments["{key}"]` must give a tuple for each call, as st.tuples(...) does.')
    return ", ".join(Writer().write(each) for each in arguments)


def _definitions(outline: Outline) -> dict[str, Any]:
    """The reference's types, functions and constants. Nothing that does the program's work is run."""
    module = sys.modules[REFERENCE] = ModuleType(REFERENCE)
    singly = (
        [ast.copy_location(ast.Import([name]), each) for name in each.names]
        if isinstance(each, ast.Import)
        else [each]
        for each in outline.statements
    )
    for statement in filter(_only_defines, chain.from_iterable(singly)):
        with suppress(Exception):  # it matters only if an annotation needs it, and that is then reported
            _run(statement, vars(module))
    return vars(module)


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        modules = [getattr(statement, "module", None) or each.name for each in statement.names]
        return all(each.partition(".")[0] in sys.stdlib_module_names for each in modules)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return True
    calls = (ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call))
    is_assignment = type(statement).__name__ in ("Assign", "AnnAssign", "TypeAlias")
    return is_assignment and all(call.rpartition(".")[2] in _MAKES_A_TYPE for call in calls)


def _run(statement: ast.stmt, names: dict[str, Any]) -> None:
    """Annotations are left as text, so that one which cannot be read spoils no other."""
    module = ast.Module([statement], [])
    exec(compile(module, "<reference>", "exec", __future__.annotations.compiler_flag, optimize=0), names)
