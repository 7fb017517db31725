"""What the reference's source says about its functions and classes. Reading it runs nothing."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from grader.course.toml import mistake
from grader.formats.functions.targets import Target

_ANY_SEQUENCE = re.compile(r"(\w+\.)*(Iterable|Sequence|Collection)\b")


class Outline:
    def __init__(self, source: str) -> None:
        try:
            self.statements = ast.parse(source).body
        except (SyntaxError, ValueError) as error:
            raise mistake("reference", f"it is not valid Python: {error}") from None
        self.defined = {
            each.name: each for each in self.statements if isinstance(each, ast.FunctionDef | ast.ClassDef)
        }

    def require(self, target: Target) -> None:
        found = self.defined.get(target.name)
        if found is None:
            near = "".join(
                f"; did you mean {each}" for each in get_close_matches(target.name, self.defined, 1)
            )
            raise mistake("name", f"the reference defines no {target.table} {target.name}{near}")
        if isinstance(found, ast.ClassDef) != target.is_class:
            other = "function" if target.is_class else "class"
            raise mistake("name", f"{target.name} is a {other}, so put it under [[{other}]]")
        for method in getattr(target.keys, "methods", ()):
            if (
                method not in (*self.methods(target.name), *self.attributes(target.name))
                or method == "__init__"
            ):
                raise mistake("methods", f"the reference's {target.name} has no method {method} to draw")

    def function(self, name: str) -> ast.FunctionDef | None:
        found = self.defined.get(name)
        return found if isinstance(found, ast.FunctionDef) else None

    def methods(self, name: str) -> dict[str, ast.FunctionDef]:
        """With those that it inherits from the reference's other classes. Of a property, the getter."""
        found = self.defined.get(name)
        if not isinstance(found, ast.ClassDef):
            return {}
        bases = [each.id for each in found.bases if isinstance(each, ast.Name) and each.id != name]
        inherited = {key: each for base in reversed(bases) for key, each in self.methods(base).items()}
        own = [each for each in found.body if isinstance(each, ast.FunctionDef)]
        return inherited | {each.name: each for each in own if not _decorated(each, ".setter", ".deleter")}

    def attributes(self, name: str) -> list[str]:
        """The public ones that the class's constructor sets."""
        found, constructor = self.defined[name], self.methods(name).get("__init__")
        fields = [ast.unparse(each.target) for each in found.body if isinstance(each, ast.AnnAssign)]
        fields += [
            node.attr
            for node in (ast.walk(constructor) if constructor else ())
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if ast.unparse(node.value) == "self"
        ]
        return [each for each in dict.fromkeys(fields) if each[0] != "_"]

    def with_data(self, code: str) -> str:
        """A listed call, after the lines that give it the reference's sample data, which a student may lack.

        A variable that a definition uses is not such data: it is part of the work.
        """
        wanted = _names(ast.parse(code), ast.Load) - _names(ast.parse(code), ast.Store)
        wanted = wanted.difference(*(_names(each, ast.expr_context) for each in self.defined.values()))
        lines = []
        for each in self.statements:
            if isinstance(each, ast.Assign | ast.AnnAssign) and each.value and _is_literal(each.value):
                name = ast.unparse(each.targets[0] if isinstance(each, ast.Assign) else each.target)
                lines += [f"{name} = {ast.unparse(each.value)}"] * (name in wanted)
        return "\n".join([*lines, code])

    def constants(self, name: str) -> list[int | float | str]:
        """Those in this definition and in all that it uses. Faults gather around them."""
        values = {
            target.id: each
            for each in self.statements
            if isinstance(each, ast.Assign | ast.AnnAssign)
            for target in ast.walk(each)
            if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store)
        }
        unseen: dict[str, ast.AST] = {**values, **self.defined}
        waiting, found = [unseen.pop(name)], []
        while waiting:
            for node in _without_messages(waiting.pop()):
                if isinstance(node, ast.Name) and node.id in unseen:
                    waiting.append(unseen.pop(node.id))
                elif isinstance(node, ast.Constant) and isinstance(node.value, int | float | str):
                    found.append(node.value)
        return found


outline_of = lru_cache(maxsize=8)(Outline)


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _is_literal(value: ast.expr) -> bool:
    try:
        ast.literal_eval(value)
    except (ValueError, TypeError):
        return False
    return True


def _without_messages(node: ast.AST) -> Iterator[ast.AST]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if not (is_docstring or isinstance(node, ast.Raise | ast.arguments)):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _without_messages(child)


def _decorated(function: ast.FunctionDef, *endings: str) -> bool:
    return any(ast.unparse(each).endswith(endings) for each in function.decorator_list)


def is_property(method: ast.FunctionDef) -> bool:
    return _decorated(method, "property")


def is_static(method: ast.FunctionDef) -> bool:
    return _decorated(method, "staticmethod")


def result_kind(function: ast.FunctionDef) -> str:
    """As `RightCall.result` has it."""
    if function.returns and _ANY_SEQUENCE.match(ast.unparse(function.returns).strip("'")):
        return "items"
    gives = (
        isinstance(node, ast.Yield | ast.YieldFrom)
        or (isinstance(node, ast.Return) and node.value is not None)
        for node in ast.walk(function)
    )
    is_void = ast.unparse(function.returns) == "None" if function.returns else not any(gives)
    return "any" if is_void else "exact"


def returns_an(name: str, method: ast.FunctionDef) -> bool:
    """Whether it gives an object of the class with this name."""
    if method.returns:
        return ast.unparse(method.returns).strip("'") in (name, "Self")
    last = method.body[-1]
    made = last.value.func if isinstance(last, ast.Return) and isinstance(last.value, ast.Call) else None
    return made is not None and ast.unparse(made) in (name, "cls", "type(self)", "self.__class__")


def takes_another(name: str, method: ast.FunctionDef) -> set[str]:
    """Its parameters that are of the class with this name."""
    annotated = {
        each.arg: ast.unparse(each.annotation).strip("'") for each in method.args.args if each.annotation
    }
    return {parameter for parameter, annotation in annotated.items() if annotation == name}


def changes_another(name: str, method: ast.FunctionDef) -> bool:
    """Whether it acts on an argument of the class with this name, as a transfer does.

    Setting its attributes anew is not counted: that is how a merge tidies up, and right work need not.
    """
    others = takes_another(name, method)
    for node in ast.walk(method):
        match node:
            case ast.AugAssign(ast.Attribute(ast.Name(owner))) if owner in others:
                return True
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner)), [_, *_])) if owner in others:
                return True
    return False


def compared_with(function: ast.FunctionDef) -> dict[str, list[ast.expr]]:
    """By variable, what else stands in the comparisons in which it does, such as 4 in `year % 4 == 0`."""
    found: dict[str, list[ast.expr]] = {}
    for comparison in (node for node in ast.walk(function) if isinstance(node, ast.Compare)):
        parts = [node for node in ast.walk(comparison) if isinstance(node, ast.expr)]
        plain = [each for each in parts if not any(isinstance(node, ast.Call) for node in ast.walk(each))]
        for name in _names(comparison, ast.Load):
            found.setdefault(name, []).extend(plain)
    return found


def prints(function: ast.FunctionDef) -> bool:
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
    return any(
        ast.unparse(call.func) == "print" and all(each.arg != "file" for each in call.keywords)
        for call in calls
    )


def preconditions(function: ast.FunctionDef) -> list[ast.stmt]:
    """The `assert`s with which it begins."""
    found: list[ast.stmt] = []
    for statement in function.body[bool(ast.get_docstring(function)) :]:
        if not isinstance(statement, ast.Assert):
            break
        found.append(statement)
    return found
