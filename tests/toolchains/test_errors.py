"""Errors of real programs: the student's own line, and the cause."""

import pytest

from grader.model.run import CUT_MARK, Limits, Run
from grader.sandbox.backends import CONFINING
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.tracebacks import read_traceback
from grader.toolchains.endings import over_limit
from tests.formats.folder.folders import graded, plan_for, write_assignment
from tests.toolchains.support import confined, outcome

SANITIZED = ("gcc", "-g", "-fsanitize=address", "{program}", "-o", "checked")


# The files, the cause, and words of the message. The fault is on line 2 of the last file.
ERRORS = {
    "a template's error": (
        {"a.cpp": "#include <utility>\nint main() { int a[1], b[2]; std::pair<void, int> p; }\n"},
        "build-error",
        "incomplete type",
    ),
    "a missing function": (
        {"hw/a.c": "int gone(void);\nint main(void) { return gone() + 1; }\n"},
        "build-error",
        "undefined reference to `gone'",
    ),
    "an assertion": (
        {"hw/a.c": "#include <assert.h>\nint main(int count, char **words) { assert(count > 5); }\n"},
        "crash",
        "failed its own assertion",
    ),
    "a panic": (
        {"hw/a.rs": 'fn main() {\n  println!("{}", vec![1][std::env::args().count()]);\n}\n'},
        "crash",
        "panicked",
    ),
    "a null": (
        {"hw/a.js": "require('./b')(null);\n", "hw/b.js": "\nmodule.exports = (x) => x.size;\n"},
        "crash",
        "with TypeError",
    ),
    "bad JSON, which is no syntax error": ({"a.js": "\nJSON.parse('{');\n"}, "crash", "with SyntaxError"),
    "a module's error": (
        {"my hw/a.mjs": "\nawait Promise.reject(new RangeError('x'));\n"},
        "crash",
        "RangeError",
    ),
    "a package": ({"a.js": "\nrequire('left-pad');\n"}, "missing-module", "not there"),
    "endless recursion": ({"a.js": "\nconst f = () => f() + 1; f();\n"}, "crash", "with RangeError"),
}


@pytest.mark.parametrize(("files", "cause", "words"), ERRORS.values(), ids=ERRORS)
def test_an_error_is_put_at_the_students_own_line(files, cause, words):
    failure, file = outcome(files), list(files)[-1]
    assert (failure.cause, failure.file, failure.line) == (cause, file, 2), failure
    assert words in failure.text
    assert f"line 2 of {file}" in failure.text
    assert not any(noise in str(failure.detail) for noise in ("Picked up", "java.base", "node:internal"))


@pytest.mark.parametrize("backend", CONFINING)
def test_a_sanitizers_report_is_explained_and_a_leak_is_not_charged(backend):
    source = """#include <stdio.h>
        #include <stdlib.h>
        int at(int *numbers, int i) { return numbers[i]; }
        int main(void) { printf("%d\\n", at(calloc(4, sizeof(int)), INDEX)); }
    """
    assert outcome({"hw/a.c": source.replace("INDEX", "3")}, confined(backend), build=SANITIZED) == "0\n"
    failure = outcome({"hw/a.c": source.replace("INDEX", "4")}, confined(backend), build=SANITIZED)
    assert (
        failure.text == "Your program went outside a block of memory that it allocated on line 3 of hw/a.c."
    )
    assert "READ of size 4" in str(failure.detail)
    assert "called from line 4 of hw/a.c" in str(failure.detail)
    assert "0x" not in str(failure.detail)


@pytest.mark.parametrize(
    ("name", "fault", "words"),
    [
        ("a.c", "int *volatile nowhere = 0; return *nowhere;", "used a pointer that leads nowhere"),
        ("a.cpp", "throw 5;", "with int, which nothing caught"),
    ],
)
def test_the_line_of_a_bare_signal_is_found(name, fault, words, tmp_path):
    toml = f'name = "a"\nprogram = "hw/{name}"\n[[case]]\nname = "one"\nanswer_file = "answer"\n'
    plan = plan_for(write_assignment(tmp_path, toml, {"answer": "42\n"}))
    [failure] = graded(plan, f"int main() {{\n  {fault}\n}}\n").failures
    assert (failure.cause, failure.file, failure.line) == ("crash", f"hw/{name}", 2)
    assert words in failure.message
    assert failure.command == "./a.out"


@pytest.mark.parametrize("backend", CONFINING)
def test_node_can_measure_its_own_memory(backend):
    assert outcome({"a.js": "console.log(process.memoryUsage().rss > 0)"}, confined(backend)) == "true\n"


def test_a_programs_own_error_message_is_no_crash():
    failure = outcome({"a.js": "console.error('input:1\\n1 +\\n  ^\\nError: no number'); process.exit(3)"})
    assert failure.variety == "status 3"


def test_an_uncaught_exception_is_named():
    source = '#include <stdexcept>\nint main() { throw std::out_of_range("too far"); }\n'
    failure = outcome({"a.cpp": source})
    assert "with std::out_of_range" in failure.text
    assert "too far" in str(failure.detail)


def test_a_full_heap_is_the_memory_limit():
    files = {"a.js": "const all = []; for (;;) all.push(new Array(99999).fill(0));"}
    assert outcome(files, limits=Limits(memory_mb=150)).cause == "memory-limit"


@pytest.mark.parametrize(
    ("files", "toolchain"),
    [
        ({"a.c": "int main(void) { return N; }"}, {"build": ("gcc", "-DN=0", "{program}")}),
        ({"a.c": "int main(int n, char **words) { return n - 2; }"}, {"run": ("./a.out", "word")}),
        ({"a.c": "exit 0"}, {"run": ("sh", "{program}")}),
        ({"a.js": "pass"}, {"language": "python"}),
        ({"a.txt": "pass"}, {}),
        ({"a.txt": "int main(void) { return 0; }"}, {"language": "c"}),
        ({"a.js": "", "go.sh": "node a.js"}, {"run": ("sh", "go.sh")}),
    ],
)
def test_commands_outrank_the_language_and_the_language_outranks_the_ending(files, toolchain):
    assert outcome(files, **toolchain) == ""


def test_a_traceback_that_was_cut_shows_no_half_of_a_line():
    frames = '\n  File "a.py", line 2, in f\n    g(n)\n    ^^^^\n  File "a.py", line 5, in g\n    f(n)' * 2
    head, tail = f"Traceback (most recent call last):{frames}", f"{frames}\nRecursionError: too deep"
    whole = read_traceback(head + tail).text
    for cut in range(len(frames) // 2):
        assert read_traceback(head + frames[:cut] + CUT_MARK.decode() + frames[-cut:] + tail).text == whole


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("int(line)", "ValueError: invalid literal for int() with base 10: '2 3'", "split()"),
        ("int(line)", "ValueError: invalid literal for int() with base 10: '2.5'", "float()"),
        ("int(line)", "ValueError: invalid literal for int() with base 10: ''", "empty"),
        ("a, b = words", "ValueError: not enough values to unpack (expected 2, got 1)", "differ in number"),
        ("max(all)", "ValueError: max() arg is an empty sequence", "it is empty"),
        ("all.remove(3)", "ValueError: list.remove(x): x not in list", "is not there"),
        ("sqrt(n)", "ValueError: math domain error", "square root"),
        ("raise ValueError(n)", "ValueError: 3", "Your own `raise`"),
        ("chr(n)", "ValueError: chr() arg not in range(0x110000)", "not one that the function accepts"),
        ("n + 1", 'TypeError: can only concatenate str (not "int") to str', "arrive as text"),
        ("all[0]", "TypeError: 'NoneType' object is not subscriptable", "is None"),
    ],
)
def test_a_hint_fits_the_errors_own_words(code, error, words):
    said = f'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    {code}\n{error}\n'
    assert words in str(explain_traceback(Run(1, stderr=said.encode()), "It", "").hint)


def test_one_second_is_not_plural():
    assert "after 1 second," in over_limit("cpu-limit", Limits(cpu_seconds=1), "It").text
    assert "after 1.5 seconds," in over_limit("wall-limit", Limits(cpu_seconds=0.5), "It").text
