"""The manual's page on languages, followed as it is written."""

import re

from tests.git_support import write_files
from tests.maze_support import students
from tests.support import ROOT, grade

PAGE = (ROOT / "docs/set-work/languages.md").read_text(encoding="utf-8")
ASSIGNMENT, CHOICE, SANITIZED = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)

JAVA = """public class Main { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
} }
"""
C = '#include <stdio.h>\nint main() { int n[2]; scanf("%d %d", n, n + 1); printf("%d\\n", n[0] + n[1]); }\n'


def test_a_class_that_chooses_its_languages(tmp_path):
    work = {
        "s1/hw1/Main.java": JAVA,
        "s2/hw1/main.c": C,
        "s3/hw1/main.py": "print(sum(map(int, input().split())))",
        "s4/hw1/main.py": "print(6)",
        "s4/hw1/main.c": "int n;",
    }
    roster = "id,repo\n" + "".join(f"s{number},s{number}\n" for number in (1, 2, 3, 4))
    write_files(
        tmp_path,
        work | {"class.csv": roster, "sum/assignment.toml": CHOICE + ASSIGNMENT, "sum/Main.java": JAVA},
    )
    done = grade("--roster", "class.csv", "--assignment", "sum", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    results = students(tmp_path / "grades")
    assert [student["score"] for student in results.values()] == [1, 1, 1, 0]
    assert "There is also hw1/main.c" in results["s4"]["notes"][0]


def test_a_build_with_the_sanitizer(tmp_path):
    toml = SANITIZED + ASSIGNMENT.replace("Main.java", "main.c")
    write_files(
        tmp_path, {"assignment.toml": toml, "main.c": C, "work/hw1/main.c": C.replace("n[2]", "n[1]")}
    )
    done = grade("check", "work", "--assignment", ".", cwd=tmp_path)
    assert "went past the end of a local array on line 2" in " ".join(done.stdout.split())
