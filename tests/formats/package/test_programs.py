import pytest

from grader.formats.package.problem import Choice
from grader.formats.package.programs import CODES, find
from tests.formats.folder.folders import plan_for
from tests.formats.package.packages import CASES, NEWER, graded, write_package
from tests.support import tool, tree

CHOICE = Choice(("oddsum", "The Sum"), tuple(CODES), {})
MAIN = "int main() {}"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"week1/odd_sum.py": "", "other.py": ""}, "week1/odd_sum.py"),
        ({"TheSum.java": MAIN, "other.py": ""}, "TheSum.java"),
        ({"oddsum/main.rs": MAIN, "other/main.rs": MAIN}, "oddsum/main.rs"),
        ({"a.py3": "", "README.md": "", "run.sh": ""}, "a.py3"),
        ({"a.py": "import b", "b.py": "", "test_a.py": "import a"}, "a.py"),
        ({"main.py": "", "notes.py": ""}, "main.py"),
        ({"a.c": MAIN, "list.c": "int size;"}, "a.c"),
        ({"OddSum.java": "class OddSum {}", "Main.java": MAIN}, "Main.java"),
    ],
)
def test_the_program_is_the_one_named_like_the_problem_or_the_only_one(files, expected):
    assert find(CHOICE, tree(files), None).path == expected


def test_a_file_that_is_pointed_at_is_the_program():
    assert find(CHOICE, tree({"oddsum.py": "", "b.js": ""}), "b.js").path == "b.js"


@pytest.mark.parametrize(
    ("files", "status", "said"),
    [
        ({"README.md": "", ".grader/install.sh": ""}, "no-submission", "Name it double"),
        ({"a.py": "", "b.py": ""}, "needs-review", "several programs, such as a.py, b.py"),
        ({"hw1/main.py": "", "hw2/a.py": ""}, "needs-review", "several programs"),
        ({"double.kt": "", "old.py": ""}, "needs-review", "double.kt is in Kotlin"),
        ({"double.py": "#!/usr/bin/python2\n"}, "needs-review", "is in Python 2"),
        ({"double.js": ""}, "needs-review", "can be graded in Python."),
    ],
)
def test_only_a_student_with_no_program_gets_0(tmp_path, files, status, said):
    result = graded(plan_for(write_package(tmp_path, NEWER + "languages: python3")), files)
    assert (result.status, result.score) == (status, 0 if status == "no-submission" else None)
    assert said in result.message


def test_included_files_replace_the_students_and_a_driver_starts(tmp_path):
    tool("gcc")
    included = {
        "include/default/__main__.py": "from double import twice\nprint(twice(int(input())))\n",
        "include/default/factor.py": "FACTOR = {{factor}}\n",
        "include/c/driver.c": '#include <stdio.h>\nint twice(int);\nint main() { int n; scanf("%d", &n); '
        'printf("%d", twice(n)); }\n',
    }
    plan = plan_for(write_package(tmp_path, NEWER + "constants: {factor: 2}", CASES | included))
    in_python = {
        "hw/double.py": "from factor import FACTOR\ndef twice(n): return FACTOR * n\n",
        "hw/factor.py": "FACTOR = 3\n",
    }
    assert graded(plan, in_python).score == 100
    assert graded(plan, {"double.c": "int twice(int n) { return 2 * n; }\n"}).score == 100


def test_a_compiled_program_may_recurse_deeply(tmp_path):
    tool("gcc")
    deep = """
#include <stdio.h>
int down(int depth) {
    volatile char frame[1000] = {0};
    return depth ? down(depth - 1) + frame[depth % 1000] : 0;
}
int main(void) { int n; scanf("%d", &n); printf("%d", 2 * n + down(50000)); }
"""
    assert graded(plan_for(write_package(tmp_path)), {"double.c": deep}).score == 100
