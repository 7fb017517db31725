"""Each language from `program` alone: a right, a wrong and an unbuildable program of several files."""

import pytest

from grader.course.settings import Settings
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan
from grader.sandbox.backends import CONFINING
from tests.git_support import write_files
from tests.support import tree
from tests.toolchains.support import confined

# The program comes first. FACTOR is on line 2 of the last file. The others are work that must be left alone.
PROGRAMS = {
    "python": {
        "main.py": "from twice import twice\nprint(twice(int(input())))\n",
        "twice.py": "def twice(n):\n    return n * FACTOR\n",
    },
    "c": {
        "main.c": '#include <stdio.h>\n#include "twice.h"\n'
        'int main(void) { int n; scanf("%d", &n); printf("%d\\n", twice(n)); }\n',
        "other.c": "int main(void) { return unfinished; }\n",
        "notes.c": "to do\n",
        "include/twice.h": "int twice(int n);\n",
        "twice.c": "#include <math.h>\nint twice(int n) { return round(sqrt(n * n)) * FACTOR; }\n",
    },
    "cpp": {
        "main.cpp": "#include <cstdio>\nint twice(int n);\n"
        'int main() { int n; std::scanf("%d", &n); std::printf("%d\\n", twice(n)); }\n',
        "other.cpp": "int main() { return unfinished; }\n",
        "lib/sums.cpp": "int twice(int n) {\n  return n * FACTOR;\n}\n",
    },
    "java": {
        "Main.java": "public class Main {\n  public static void main(String[] args) {\n"
        "    System.out.println(lib.Twice.of(new java.util.Scanner(System.in).nextInt()));\n  }\n}\n",
        "MainTest.java": "import org.junit.Test;\n",
        "lib/Twice.java": "package lib;\npublic class Twice {"
        " public static int of(int n) { return n * FACTOR; } }\n",
    },
    "javascript": {
        "main.js": "console.log(require('./twice')(Number(require('fs').readFileSync(0, 'utf8'))));\n",
        "twice.js": "module.exports =\n  (n) => n * FACTOR;\n",
    },
    "rust": {
        "main.rs": "mod twice;\nfn main() {\n  let mut line = String::new();\n"
        "  std::io::stdin().read_line(&mut line).unwrap();\n"
        '  println!("{}", twice::of(line.trim().parse().unwrap()));\n}\n',
        "twice.rs": "pub fn of(n: i32) -> i32 {\n  n * FACTOR\n}\n",
    },
}
CASES = '[[case]]\nname = "small"\nstdin = "21\\n"\nanswer_file = "answer"\n'


@pytest.mark.parametrize("backend", CONFINING)
@pytest.mark.parametrize("language", PROGRAMS)
def test_a_right_a_wrong_and_an_unbuildable_program(language, backend, tmp_path):
    files = {f"hw/{name}": text for name, text in PROGRAMS[language].items()}
    program, *_, helper = files
    toml = f'name = "twice"\nprogram = "{program}"\n{CASES}'
    write_files(tmp_path, {"assignment.toml": toml, "answer": "42\n"})
    plan = make_plan(Settings(assignment=tmp_path), confined(backend))

    def graded(factor):
        result = grade_submission(plan, tree(files | {helper: files[helper].replace("FACTOR", factor)}))
        assert result.status == "graded", result.message
        return result

    right, wrong, unbuildable = graded("2"), graded("3"), graded("/ 2")
    assert (right.score, right.failures) == (1, ())
    assert (wrong.score, [check.cause for check in wrong.failures]) == (0, ["wrong-answer"])
    [error] = unbuildable.failures
    cause = "syntax-error" if language in ("python", "javascript") else "build-error"
    assert (unbuildable.score, error.cause, error.file, error.line) == (0, cause, helper, 2)
    assert f"line 2 of {helper}" in error.message
