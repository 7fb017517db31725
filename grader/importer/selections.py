"""Which tests a command such as `pytest test_sum.py -k negative` runs."""

import ast
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from grader.importer.shell import is_one_command, words_in
from grader.toolchains.catalogue import language_by_ending

_PYTHON = r"(?:python[\d.]*|py|coverage run)(?: -[uB])*"
_BUILD_TOOL = r"(?:\./|sh |bash )?(?:gradlew?|mvnw?)"


@dataclass(frozen=True)
class _Runner:
    start: str  # a pattern for the words before its options
    languages: tuple[str, ...]
    valued: str = ""  # options that take a value and choose no test
    takes_parts: bool = False  # a bare word need only be part of a name
    is_for_inner_tests: bool = False


_RUNNERS = (
    _Runner(rf"{_PYTHON} -m doctest|.*py\.?test(?=.* --doctest-modules)", ("python",), "-o", False, True),
    _Runner(rf"{_PYTHON} ok", ("python",), "--timeout", False, True),
    _Runner(
        rf"(?:{_PYTHON} -m )?py\.?test(?:-3)?",
        ("python",),
        "-p -W -n -r -o -c --tb --maxfail --timeout --color --cov --cov-report --junitxml --rootdir",
    ),
    _Runner(rf"{_PYTHON} -m unittest(?: discover)?", ("python",), "-t --top-level-directory"),
    _Runner(rf"{_PYTHON}(?= \S*[tT]est\S*\.py)", ("python",)),
    _Runner(
        r"(?:npm|yarn)(?: run)? t(?:est)?|(?:npx |\S*/)?jest|node (?:--\S+ )*(?:--test|\S*bin/jest(?:\.js)?)",
        ("javascript",),
        "--config -c --reporters --outputFile --testTimeout --test-reporter --maxWorkers --env",
        takes_parts=True,
    ),
    _Runner(
        rf"{_BUILD_TOOL}(?!.*(?:-x test|skipTests))(?=.* (?:test|check|verify|build|package|install)(?: |$))",
        ("java",),
        "-f --file -p --console",
    ),
    _Runner(r"java .*\borg\.junit\.runner\.JUnitCore", ("java",)),
    _Runner(
        r"java .*-jar \S*junit-platform-console\S*(?: execute)?", ("java",), "-cp --class-path --details"
    ),
    _Runner(r"cargo test", ("rust",), "--bin -p --package --test-threads", takes_parts=True),
    _Runner(
        r"make (?:run[_-]?)?(?:tests?|check)|ctest|\./\S*[tT]est[^\s.]*(?:\.out|\.exe)?",
        ("c", "cpp"),
        "-r --reporter -d --durations --use-colour --test-dir",
    ),
)
_TASKS = ("clean", "compile", "test", "check", "verify", "build", "package", "install")  # Gradle's, Maven's
_WHOLE_NAMES = (
    "--tests", "-Dtest", "--gtest_filter", "--test-case", "-tc", "--test", "-q", "--question",
    "--select-class", "--select-method", "--select-package",
)  # fmt: skip
_PARTS_OF_TITLES = ("-t", "--testNamePattern", "--test-name-pattern")
_PARTS_OF_NAMES = (*_PARTS_OF_TITLES, "--testPathPattern")
_OTHER_FILTERS = (
    "-c",
    "-m",
    "-R",
    "-E",
    "--ignore",
    "--deselect",
    "--skip",
    "--section",
    "--ignored",
    "--lib",
)
_LOGIC = ("and", "or", "not")
_CATCHS_TAGS = re.compile(r'TEST_CASE\s*\(\s*"([^"\n]+)"\s*,\s*"([^"\n]*)"')


@dataclass(frozen=True)
class Selection:
    languages: tuple[str, ...]
    is_for_inner_tests: bool = False  # such as doctests, and not test files
    folder: str = ""  # in which the runner starts, if not the home
    names: tuple[str, ...] = ()  # of folders, files, classes or tests; any one will do
    parts: tuple[str, ...] = ()  # of names; any one will do
    titles: tuple[str, ...] = ()  # the same, but of a test's name without its file's
    keywords: str = ""  # as for pytest's -k
    labels: str = ""  # as for pytest's -m. Catch2's tags are written so too
    unread: str = ""  # an option that chooses tests in a way that we cannot follow

    def holds(self, file: str, test: str = "", source: bytes = b"") -> bool:
        """With no test, whether it holds the whole file, as far as its name tells."""
        whole = _dotted(f"{posixpath.splitext(file)[0]}/{test}")

        def has_part(part: str) -> bool:
            return _dotted(part).lower() in whole.lower()

        def has_label(label: str) -> bool:
            return label.lower() in _labels_of(file, source, test)

        return (
            (language_by_ending(file) or "python") in self.languages
            and file.startswith(posixpath.join(self.folder, ""))
            and any(fnmatchcase(f".{whole}.", f"*.{_dotted(name)}.*") for name in self.names or ["*"])
            and any(map(has_part, self.parts or [""]))
            and any(_dotted(each).lower() in (_dotted(test) or whole).lower() for each in self.titles or [""])
            and _is_true(self.keywords, has_part)
            and _is_true(self.labels, has_label)
        )

    def takes_whole(self, files: Collection[str]) -> bool:
        """Whether it names nothing but some of these files, so that their tests need not be known."""
        each_alone = (replace(self, names=(name,)) for name in self.names)
        is_plain = not (self.parts or self.titles or self.keywords or self.labels)
        return is_plain and all(any(map(each.holds, files)) for each in each_alone)


def selection_of(line: str) -> Selection | None:
    """None if the line is not just a test runner."""
    if moved := re.fullmatch(r"\(cd ([\w./-]+) && (.*)\)", line):
        selection = selection_of(moved[2])
        is_for_the_build = selection and "c" in selection.languages  # as in `cd build && ctest`
        return selection and replace(
            selection, folder="" if is_for_the_build else posixpath.normpath(moved[1])
        )
    line = re.sub(r"^(?:\w+=\S* +|timeout \S+ +)+| 2>&1$", "", line)
    for runner in _RUNNERS if is_one_command(line) else ():
        if found := re.match(rf"(?:{runner.start})(?= |$)", line):
            words = words_in(line[found.end() :])
            selection = Selection(runner.languages, runner.is_for_inner_tests)
            for option, value in _options(runner, words, is_ok=found[0].endswith(" ok")):
                selection = _narrowed(selection, option, value, runner.takes_parts and "--exact" not in words)
            return selection
    return None


def _options(runner: _Runner, words: list[str], *, is_ok: bool) -> Iterator[tuple[str, str]]:
    """Those that may choose tests, each with its value. A bare word has no option."""
    waiting = iter(words)
    for word in waiting:
        option, equals, value = word.partition("=")
        if not word.startswith("-"):
            if word.strip("./") and not (runner.languages == ("java",) and word in _TASKS):
                yield "", word
        elif option in runner.valued.split():
            if not equals:
                next(waiting, "")
        elif option in (*_WHOLE_NAMES, *_PARTS_OF_NAMES, *_OTHER_FILTERS, "-k") and (is_ok or option != "-q"):
            yield option, value if equals else next(waiting, "")


def _narrowed(selection: Selection, option: str, value: str, takes_parts: bool) -> Selection:
    is_python = selection.languages == ("python",)
    if option == "-k" or (option == "-m" and is_python):
        if not _parsed(value):
            return replace(selection, unread=option)
        if option == "-m":
            return replace(selection, labels=value)
        return replace(selection, keywords=" or ".join(filter(None, [selection.keywords, value])))
    if not option and re.fullmatch(r"(?:~?\[[\w.=-]+\],?)+", value):
        joined = re.sub(r"\](?=[\[~])", " and ", value).replace(",", " or ").replace("~", "not ")
        expressions = filter(None, (selection.labels, re.sub(r"[][]", "", joined)))
        return replace(selection, labels=" and ".join(f"({each})" for each in expressions))
    if option in _OTHER_FILTERS or re.search(r"^[\[~!-]|:-", value):
        return replace(selection, unread=option or value)
    if option in _PARTS_OF_NAMES or (not option and takes_parts and not language_by_ending(value)):
        parts = tuple(each.strip("^$") for each in value.split("|"))
        if option in _PARTS_OF_TITLES:
            return replace(selection, titles=selection.titles + parts)
        return replace(selection, parts=selection.parts + parts)
    names = re.split(r",|(?<!:):(?!:)", value) if option else [value]
    return replace(selection, names=(*selection.names, *(each for name in names for each in _methods(name))))


def _methods(name: str) -> list[str]:
    """Maven writes two methods of a class as A#b+c."""
    owner, sign, methods = name.rpartition("#")
    return [owner + sign + each for each in methods.split("+")] if sign else [name]


def _parsed(expression: str) -> ast.expr | None:
    """Words joined by `and`, `or` and `not`. Each word is quoted, since it need not be a name in Python."""
    quoted = re.sub(r"[^\s()]+", lambda word: word[0] if word[0] in _LOGIC else repr(word[0]), expression)
    try:
        return ast.parse(quoted.strip(), mode="eval").body
    except SyntaxError:
        return None


def _is_true(expression: str, has: Callable[[str], bool]) -> bool:
    def value(node: ast.expr | None) -> bool:
        if isinstance(node, ast.BoolOp):
            return (all if isinstance(node.op, ast.And) else any)(map(value, node.values))
        if isinstance(node, ast.UnaryOp):
            return not value(node.operand)
        return isinstance(node, ast.Constant) and has(str(node.value))

    return not expression or value(_parsed(expression))


def _labels_of(file: str, source: bytes, test: str) -> set[str]:
    """Its marks in pytest, with those of its class and its file, or its tags in Catch2."""
    if not file.endswith(".py"):
        tags = dict(_CATCHS_TAGS.findall(source.decode(errors="replace")))
        return set(re.findall(r"\[(.*?)\]", tags.get(test, "").lower()))
    body, marks = ast.parse(source).body if test else [], []
    for name in test.partition("[")[0].split("::"):
        marks += [ast.unparse(each) for each in body if ast.unparse(each).startswith("pytestmark")]
        node = next((each for each in body if getattr(each, "name", "") == name), None)
        marks += map(ast.unparse, getattr(node, "decorator_list", ()))
        body = getattr(node, "body", [])
    return set(re.findall(r"\bmark\.(\w+)", " ".join(marks).lower()))


def _dotted(name: str) -> str:
    """Runners write one test as a/b.py::c, as a.b.c or as b#c. A class is often named like its file."""
    file, separator, test = name.partition("::")
    name = (posixpath.splitext(file)[0] if language_by_ending(file) else file) + separator + test
    pieces = [piece for piece in re.split(r"[/:#.()\[\]]+", name.replace(" › ", " ")) if piece]
    return ".".join(piece for place, piece in enumerate(pieces) if pieces[place - 1 : place] != [piece])
