"""What a Python file uses that it did not define itself, whatever name it gives it."""

import ast
import builtins
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DISPLAYS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.Constant)
_BUILT_IN_TYPES = ("list", "set", "dict", "str", "tuple")


@dataclass(frozen=True)
class Use:
    name: str  # in full where that is known, as in "math.sqrt"
    line: int
    is_import: bool = False  # then `name` is a module's
    is_certain: bool = True  # false for a method that one of the student's own classes has too


def uses_in(module: ast.Module, own_modules: Collection[str], ignored: Collection[ast.stmt]) -> list[Use]:
    """`own_modules` are the student's other files, by the names under which they are imported."""
    counted = ast.Module([each for each in module.body if each not in ignored], [])
    return sorted(_Reader(counted, own_modules).uses(), key=lambda use: use.line)


def trials_in(module: ast.Module) -> set[ast.stmt]:
    """The statements at the top of the file in which a student tries their work out."""
    return {each for each in module.body if isinstance(each, ast.Expr | ast.Assert) or _is_main_guard(each)}


def idle_in(module: ast.Module, graded: Collection[str]) -> list[range]:
    """The lines of the statements that define nothing which these functions and classes come to name."""
    idle = {each: _bound_in(ast.Module([each], [])) for each in module.body if not any(_imports(each))}
    needed = set(graded)
    while used := [each for each, names in idle.items() if not needed.isdisjoint(names)]:
        for statement in used:
            named = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            needed |= named - _bound_in(statement) if isinstance(statement, _FUNCTIONS) else named
            del idle[statement]
    return [range(each.lineno, (each.end_lineno or each.lineno) + 1) for each in idle]


class _Reader:
    def __init__(self, module: ast.Module, own_modules: Collection[str]) -> None:
        self._module, self._own_modules = module, own_modules
        nodes = list(ast.walk(module))
        self._imported = dict(pair for node in nodes for pair in _imports(node))
        self._called = {node.func for node in nodes if isinstance(node, ast.Call)}
        classes = (node for node in nodes if isinstance(node, ast.ClassDef))
        stored = (
            node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        )
        self._own_attributes = {node.attr for node in stored}.union(*map(_bound_in, classes))
        self._built_in_values = {
            ast.dump(target).replace("Store()", "Load()")
            for node in nodes
            if isinstance(node, ast.Assign | ast.AnnAssign) and _is_built_in_value(node.value)
            for target in getattr(node, "targets", None) or [node.target]  # type: ignore[union-attr]
        }

    def uses(self) -> Iterator[Use]:
        everywhere = _bound_in(self._module)
        # A stack in place of recursion, since a long chain of + nests deeply.
        waiting: list[tuple[ast.AST, frozenset[str], frozenset[str]]]
        waiting = [(each, everywhere, everywhere) for each in self._module.body]
        while waiting:
            node, seen, inherited = waiting.pop()
            # In a chain of calls over several lines, a method's name is at the end.
            line = getattr(node, "end_lineno" if isinstance(node, ast.Attribute) else "lineno", 0)
            for name, is_import, is_certain in self._used_by(node, seen):
                yield Use(name, line, is_import, is_certain)
            waiting += _children(node, seen, inherited)

    def _used_by(self, node: ast.AST, own: Collection[str]) -> Iterator[tuple[str, bool, bool]]:
        match node:
            case ast.Import(names):
                yield from ((each.name, True, True) for each in names)
            case ast.ImportFrom(module, names, level):
                yield "." * bool(level) + (module or ""), True, True
                if not level and module not in self._own_modules:
                    yield from ((f"{module}.{each.name}", False, True) for each in names)
            case ast.Name(name, ast.Load()) if name not in own:
                stars = [each for each in self._imported.values() if each.endswith(".*")]
                meanings = [name] * hasattr(builtins, name) + [star[:-1] + name for star in stars]
                yield from ((each, False, True) for each in meanings)
            case ast.Attribute(ast.Attribute(), "min" | "max") if node not in self._called:
                pass  # a constant, such as sys.float_info.max
            case ast.Attribute(owner, name, ast.Load()):
                yield from self._attribute(owner, name)
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                yield from self._attribute(owner, name)
            case ast.Call(ast.Name("__import__" | "import_module") | ast.Attribute(_, "import_module"), [
                ast.Constant(str(name)), *_,
            ]):  # fmt: skip
                yield name, True, True
            case ast.Subscript(owner, ast.Constant(str(name))) if "builtins" in ast.dump(owner):
                yield name, False, True

    def _attribute(self, owner: ast.expr, name: str) -> Iterator[tuple[str, bool, bool]]:
        module = self._imported.get(owner.id) if isinstance(owner, ast.Name) else None
        if module:
            yield from [] if module in self._own_modules else [(f"{module}.{name}", False, True)]
        elif (
            name not in self._own_attributes
            or _is_built_in_value(owner)
            or ast.dump(owner) in self._built_in_values
        ):
            yield f".{name}", False, True
        elif getattr(owner, "id", "") not in ("self", "cls"):
            yield f".{name}", False, False


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The names that it binds, each with what it stands for."""
    if isinstance(node, ast.Import):
        for each in node.names:
            top = each.name.partition(".")[0]
            yield (each.asname, each.name) if each.asname else (top, top)
    elif isinstance(node, ast.ImportFrom):
        for each in node.names:
            full = f"{node.module}.{each.name}"
            yield (full if each.name == "*" else each.asname or each.name), full


def _is_built_in_value(node: ast.expr | None) -> bool:
    named = node.func if isinstance(node, ast.Call) else node
    is_none = isinstance(node, ast.Constant) and node.value is None
    return (isinstance(node, _DISPLAYS) and not is_none) or getattr(named, "id", "") in _BUILT_IN_TYPES


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), orelse=[]):
            return True
    return False


def _bound_in(scope: ast.AST) -> frozenset[str]:
    """The names that this module, class, function or comprehension gives a meaning of its own."""
    names: set[str] = set()
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        match node := waiting.pop():
            case ast.Assign([ast.Name(name)], ast.Name(value)) if name == value:
                continue  # `sorted = sorted` makes nothing new
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
                if isinstance(scope, ast.Module):
                    names.update(*(each.names for each in ast.walk(node) if isinstance(each, ast.Global)))
                continue
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                names.add(name)
        names.update(name for name, _ in _imports(node))
        if not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            waiting += ast.iter_child_nodes(node)
    return frozenset(names)


def _children(
    node: ast.AST, seen: frozenset[str], inherited: frozenset[str]
) -> Iterator[tuple[ast.AST, frozenset[str], frozenset[str]]]:
    """Each with the own names that it sees, and those that a function within it would see."""
    inner = seen, inherited
    if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS)):
        inner = (names := inherited | _bound_in(node)), names
    elif isinstance(node, ast.ClassDef):
        inner = inherited | _bound_in(node), inherited  # a method does not see its class's names
    for child in ast.iter_child_nodes(node):
        # Defaults are worked out where the function is defined.
        yield (child, seen, inherited) if isinstance(child, ast.arguments) else (child, *inner)
