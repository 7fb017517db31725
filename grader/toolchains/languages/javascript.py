"""JavaScript, run by Node.js."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from grader.model.checks import Failure
from grader.model.run import RUNTIME_FOLDER, Limits, Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.text import one_line
from grader.toolchains import newer_features
from grader.toolchains.diagnostics import crashes
from grader.toolchains.diagnostics.crashes import Place, crash, error_lines, where
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED
from grader.toolchains.installations import Compiler, Version, is_before
from grader.toolchains.language import LARGEST_OWN_STACK_MB, Language
from grader.toolchains.languages import node_scripts

_BESIDE_THE_HEAP_MB = 128
_NO_MEMORY = re.compile(rb"(?m)^FATAL ERROR: .*out of memory|^RangeError: Array buffer allocation failed")
# An uncaught error opens with its place, the line of code and a row of ^ under it.
_OPENING = re.compile(r"^(?:file://|node:)?(?P<file>[^:]+):(?P<line>\d{1,9})$")
_FRAME = re.compile(r"^    at (?:[^(]*\()?(?:async )?(?:file://)?(?P<file>[^:()]+):(?P<line>\d{1,9}):\d+\)?")
_ONLY_NODE_PRINTS = ("    at ", "Node.js v", "(Use `node ")
_ERROR = re.compile(r"(?P<name>\w*(?:Error|Exception))\b")
_MODULE_WORD = re.compile(rb"\b(?:import|export|await)\b")
_DECLARED_TYPE = re.compile(rb'"type"\s*:\s*"(?:commonjs|module)"')
_NAMELESS = "uncaught"  # the variety of a thrown value that is not an Error
_HINTS = {
    "Maximum call stack": crashes.ENDLESS_RECURSION,
    "prompt is not defined": reason("javascript.prompt"),
    "require is not defined": reason("javascript.require"),
    "is not defined": reason("javascript.not-defined"),
    "of undefined": reason("javascript.undefined"),
    "of null": reason("javascript.null"),
    "is not a function": reason("javascript.not-a-function"),
    "ENOENT": crashes.NO_SUCH_FILE,
}


class JavaScript(Language):
    title = "JavaScript"
    endings = (".js", ".mjs", ".cjs")
    compiler = Compiler(
        ("node",),
        ("nodejs",),
        home_query=("--print", "path.resolve(process.execPath, '../..')"),
        places=(
            *("$NVM_DIR/versions/node/*/bin", "~/.nvm/versions/node/*/bin", "~/.volta/bin"),
            "~/.local/share/fnm/aliases/default/bin",
        ),
        parts=("share/nodejs",),  # Debian keeps some of Node's own modules there
    )
    newer_features = newer_features.JAVASCRIPT
    sample = "console.log(2 * Number(require('fs').readFileSync(0, 'utf8')));\n"

    @classmethod
    def needs(cls, limits: Limits, version: Version, tree: Tree) -> Needs:
        # Left alone, the heap would follow the machine's memory, and garbage would fill it past the limit.
        heap = max(limits.memory_mb - _BESIDE_THE_HEAP_MB, limits.memory_mb // 2)
        options = f'--max-old-space-size={heap} --require "{RUNTIME_FOLDER}/write.cjs"'
        files = {"write.cjs": node_scripts.WRITE_AT_ONCE}
        if not _detects_modules(version) and _may_hold_undeclared_modules(tree):
            options += f' --no-warnings --experimental-loader "file:///{RUNTIME_FOLDER}/modules.mjs"'
            files["modules.mjs"] = node_scripts.DETECT_MODULES
        environment = (
            ("NODE_OPTIONS", options),
            ("OPENSSL_CONF", os.devnull),  # Node stops if the machine's own is there but cannot be read
            (
                "NODE_PATH",
                "/usr/share/nodejs",
            ),  # Debian's own Node looks there for its packages, such as jest
        )
        # process.memoryUsage() throws if it cannot read /proc/self/stat.
        return Needs(
            environment=environment,
            reserves_addresses=True,
            reads_own_process=True,
            files=tuple(files.items()),
        )

    def usual_run(self) -> tuple[str, ...]:
        stack = min(self.program.stack_mb, LARGEST_OWN_STACK_MB)
        # A little less than the real stack, so that Node stops with an error before it runs out.
        return "node", *([f"--stack-size={stack * 1000}"] if stack else []), self.program.name

    def unwrap(self, run: Run) -> Run:
        is_out_of_memory = run.exit_code and not run.limit and _NO_MEMORY.search(run.stderr)
        return replace(run, limit="memory-limit") if is_out_of_memory else run

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        lines = [unquote(line) if "file://" in line else line for line in error_lines(run)]
        start = max((number for number, line in enumerate(lines) if _OPENING.match(line)), default=None)
        # A program may print an error of its own, and end with the status that the case asks for.
        if start is None or not any(line.startswith(_ONLY_NODE_PRINTS) for line in lines[start:]):
            return super().explain(run, who, usage)
        rest = [line for line in lines[start + 3 :] if line.strip()]
        error = next(filter(_ERROR.match, rest), "".join(rest[:1]))
        name = _name_of(error)
        opening = self.sources.places(_OPENING, lines[start : start + 1])
        frames = self.sources.places(_FRAME, rest)
        places = list(dict.fromkeys(opening + frames))
        if name == "SyntaxError" and opening and opening[0] not in frames:  # JSON.parse throws it too
            is_utf_16 = opening[0].code.startswith("\ufffd\ufffd")  # its byte order mark
            message, variety = (
                reason("javascript.syntax", where=where(places)),
                name if frames else NEVER_STARTED,
            )
            hint = reason("build.save-as-utf-8") if is_utf_16 else ""
            return crash(message, variety, [error], places, hint=hint, cause="syntax-error")
        return explain_error(error, places, who)


def explain_error(error: str, places: Sequence[Place], who: Words) -> Failure:
    """For an error that was thrown as the program ran. `error` is its first line, as Node prints it."""
    name = _name_of(error)
    if re.search(r"Cannot find (module|package)", error):
        message = reason("javascript.missing-module", who=who, where=where(places))
        return crash(message, name, [error], places, cause="missing-module")
    if name == _NAMELESS:
        message = reason("javascript.uncaught", who=who, where=where(places))
    else:
        message = reason("crash.with-error", who=who, where=where(places), error=one_line(name))
    hint = next((_HINTS[words] for words in _HINTS if words in error), crashes.LOOK_THERE)
    return crash(message, name, [error], places, hint=hint)


def _name_of(error: str) -> str:
    return found["name"] if (found := _ERROR.match(error)) else _NAMELESS


def _detects_modules(version: Version) -> bool:
    return not is_before(version, (22, 7)) or (20, 19) <= version < (21,)


def _may_hold_undeclared_modules(tree: Tree) -> bool:
    own = {path: content for path, content in tree.files.items() if "node_modules/" not in path}
    manifests = (own[path] for path in own if posixpath.basename(path) == "package.json")
    scripts = (own[path] for path in own if path.endswith(".js"))
    return not any(map(_DECLARED_TYPE.search, manifests)) and any(map(_MODULE_WORD.search, scripts))
