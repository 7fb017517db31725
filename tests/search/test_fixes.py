"""`grade fixes`, and what becomes of what it finds."""

import json
import time
from dataclasses import replace
from types import SimpleNamespace

import click
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.api import Tree
from grader.classroom.kept_fixes import KeptSearch
from grader.classroom.mender import FOR_NEAR_MISSES
from grader.errors import InputError, MachineError
from grader.judge.submission import judge_submission
from grader.marks.arithmetic import mark_of
from grader.model.decisions import Decision
from grader.model.register import Submission
from grader.model.results import read_results
from grader.model.run import Command, Limits
from grader.sandbox.allowance import Allowance
from grader.sandbox.spares import reusing_sandboxes, sandbox_for
from grader.search.fixes import mending
from grader.search.fixes.brief import Brief
from grader.search.fixes.hints import where_to_look
from grader.search.fixes.mending import mend
from grader.search.fixes.proof import fresh_cases
from tests.formats.folder.folders import plan_for
from tests.formats.suites.notebooks import notebook
from tests.git_support import write_files
from tests.search.sample_class import BOUND, PROGRAMS, RIGHT
from tests.support import grade, tool, tree


def found(course):
    return {each.pop("id"): each for each in json.loads((course.folder / "fixes.json").read_bytes())["fixes"]}


@pytest.fixture
def searches(monkeypatch):
    """The programs that are searched from now on."""
    seen = []

    def noting(plan, work, *rest):
        seen.append(work.files["sum.py"].decode())
        return mend(plan, work, *rest)

    monkeypatch.setattr(mending, "mend", noting)
    return seen


def test_each_slip_gets_the_fewest_edits_and_the_rest_get_none(course):
    fixes = found(course)
    assert {id: each["edits"] for id, each in fixes.items()} == (
        dict.fromkeys(["bound", "also1", "also2", "import", "word"], 1) | {"prompt": 2, "two": 2}
    )
    for id, fix in fixes.items():
        assert (fix["files"]["sum.py"].endswith(RIGHT), fix["score"]) == (True, 10), id
        assert fix["fresh_cases"] >= 30
    assert fixes["also1"]["files"] == {"sum.py": f"# Sample 1\n{RIGHT}"}
    assert "+for i in range(1, n + 1):  # up to n\n" in fixes["bound"]["diff"]
    printed = (course.folder / "printed.txt").read_text("utf-8")
    assert "also1 0 -> 10 / 10 also2 0 -> 10 / 10 bound 0 -> 10 / 10" in printed
    assert "Found a fix for 7 of" in printed


def test_near_misses_have_their_fix_after_an_ordinary_run_and_no_search_changes_a_mark(course):
    before = read_results(course.folder / "graded.json").students
    assert [each.id for each in before if each.found_fix] == ["import", "prompt"]
    assert {each.id: each.score for each in before} == course.scores
    assert "n + 1" not in course.feedback("bound")


def test_an_accepted_fix_outlasts_a_regrade_and_can_be_undone(course, searches):
    assert "With this edit: 10 of 10." in course.mark("import")
    course.mark("import", "--with-fix", "1.5")
    assert (course.scores["import"], course.students["import"].review) == (8.5, ())
    assert "less 1.5 for needing it" in course.feedback("import")
    course.grade()
    assert (course.scores["import"], course.students["bound"].found_fix.score, searches) == (8.5, 10, [])
    course.mark("import", "--undo", "1")
    assert (course.scores["import"], "for needing it" in course.feedback("import")) == (0, False)
    with pytest.raises(InputError, match="no fix is known"):
        course.mark("stub", "--with-fix", "1")


def test_a_fix_is_dropped_when_the_work_or_the_assignment_changes(course, searches):
    course.hand_in({"bound": PROGRAMS["word"] + "# again\n"})
    assert "changed since the last marks of bound" in course.fixes("--json", "fixes.json")
    assert (len(searches), "Totl" in found(course)["bound"]["diff"]) == (1, True)
    course.grade("--only", "bound")
    assert course.students["bound"].found_fix.title == 'in a text, "Totl" to "Total"'
    course.grade("--only", "word", "--seed", "1")
    assert course.students["word"].found_fix is None


def test_a_stopped_search_keeps_what_it_found_and_carries_on(course, searches, monkeypatch):
    course.hand_in({"also1": f"# New\n{BOUND}", "word": f"# New\n{PROGRAMS['word']}"})
    searching = mending.mend

    def stopping(*arguments):
        if searches:
            raise KeyboardInterrupt
        return searching(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(mending, "mend", stopping)
        with pytest.raises(click.Abort):
            course.fixes()
    course.fixes("--json", "fixes.json")
    assert (len(searches), len(set(searches)), len(found(course))) == (2, 2, 7)


def test_a_damaged_search_is_made_again(course, searches):
    for path in (course.out / "fixes").iterdir():
        path.write_text("{")
    assert "Found a fix for 1 of 1 student" in course.fixes("--only", "word")


def search(plan, program, fresh=(), **files):
    work = tree({plan.assignment.program: program, **files})
    return mend(plan, work, judge_submission(plan, work), Brief(fresh=fresh))


def test_fresh_cases_refute_a_fix_that_only_suits_the_gradings_own(course):
    plan = plan_for(course.folder / "sum", seed=0)
    fresh, listed = fresh_cases(plan), [case for case in plan.cases if case.stdin in ("3", "0")]
    assert {case.input for case in fresh}.isdisjoint(case.input for case in plan.cases)
    weak, lucky = replace(plan, cases=tuple(listed)), PROGRAMS["lucky"]
    assert search(weak, lucky).fix.fresh_cases == 0
    assert search(weak, lucky, fresh) is None


def test_a_wrong_algorithm_gets_no_fix(course):
    plan = plan_for(course.folder / "sum", seed=0)
    digits = "digits = input()\nprint('Total:', sum(int(each) for each in digits))\n"
    assert search(plan, digits, fresh_cases(plan)) is None


@pytest.mark.parametrize("cost", ["", "breach_cost = 1"])
def test_a_fix_must_leave_no_breach_of_the_rules_and_settles_one_that_it_removes(tmp_path, cost):
    toml = f'name = "a"\nprogram = "a.py"\nallow_imports = []\n{cost}\n'
    toml += 'case = [{ name = "one", stdin = "1", answer = "2", points = 10 }]'
    plan, right = plan_for(write_files(tmp_path, {"assignment.toml": toml})), "print(int(input()) + 1)\n"
    assert search(plan, "import math\nprint(math.floor(int(input())) + 1)\nprint(3)\n") is None
    work = tree({"a.py": f"import no_such_package\n{right}"})
    findings = judge_submission(plan, work)
    accepted = Decision(kind="fix", points=2, fix=mend(plan, work, findings, Brief()).fix)
    assert mark_of(Submission(findings, plan.scheme), [accepted]).score == 8


def test_a_search_that_guessed_is_not_replaced_by_that_of_an_ordinary_run():
    brief_one = KeptSearch(seconds=5, may_guess=True, found=None)
    assert (brief_one.answers(FOR_NEAR_MISSES), brief_one.answers(Brief(6))) == (True, False)


def test_a_hint_tells_the_line_and_nothing_of_hidden_cases(course):
    write_files(course.folder, {"hints.toml": 'assignment = "sum"\nexamples = 0\nfix_hints = true\n'})
    told = " ".join(grade("check", "work/bound", "--config", "hints.toml", cwd=course.folder).stdout.split())
    assert ("One small change on line 3 of sum.py would mend this." in told, "n + 1" in told) == (True, False)
    toml = 'name = "a"\nprogram = "a.py"\ncase = [{ name = "low", stdin = "1", answer = "False" }, %s]'
    edge = '{ name = "edge", stdin = "5", answer = "True", hidden = %s }'
    work = tree({"a.py": "\nprint(int(input()) > 5)\n"})
    for hidden, hint in [("true", "None"), ("false", "One small change on line 2 of a.py would mend this.")]:
        folder = write_files(course.folder / hidden, {"assignment.toml": toml % (edge % hidden)})
        plan = plan_for(folder)
        assert str(where_to_look(plan, work, judge_submission(plan, work), None)) == hint


def test_a_hint_about_a_notebook_names_the_cell(tmp_path):
    toml = 'name = "a"\nprogram = "a.ipynb"\ncase = [{ name = "edge", stdin = "5", answer = "True" }]'
    plan = plan_for(write_files(tmp_path, {"assignment.toml": toml}))
    work = tree({"a.ipynb": notebook("n = int(input())", "# Is it large?\nprint(n > 5)")})
    hint = where_to_look(plan, work, judge_submission(plan, work), None)
    assert str(hint) == "One small change on line 2 of cell 3 in a.ipynb would mend this."


def test_one_of_several_files_is_mended_under_a_test_framework(tmp_path):
    files = {
        "assignment.toml": 'name = "t"\nprogram = "t.py"\nreference = "right.py"\n'
        'tests = [{ file = "test_t.py" }]',
        "right.py": "def big(n):\n    return n >= 5\n",
        "test_t.py": "from t import big\ndef test_edge():\n    assert big(5) and not big(4)\n",
    }
    helper = {"sizes.py": "def big(n):\n    return n > 5\n"}
    mended = search(plan_for(write_files(tmp_path, files)), "from sizes import big\n", **helper)
    assert mended.files == {"sizes.py": files["right.py"]}


def test_a_notebook_is_mended_in_its_cell_and_keeps_all_else(tmp_path):
    def notebook(sign):
        cells = [new_markdown_cell("Sizes"), new_code_cell("%matplotlib inline\nn = int(input())")]
        cells.append(new_code_cell(f"# Big?\nprint(n {sign} 5)"))
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        return nbformat.writes(new_notebook(cells=cells)) + "\n"

    cases = '{ name = "low", stdin = "4", answer = "False" }, { name = "edge", stdin = "5", answer = "True" }'
    toml = f'name = "n"\nprogram = "n.ipynb"\ncase = [{cases}]'
    mended = search(plan_for(write_files(tmp_path, {"assignment.toml": toml})), notebook(">"))
    assert (mended.files, "+print(n >= 5)" in mended.fix.diff) == ({"n.ipynb": notebook(">=")}, True)


def test_a_c_program_is_mended_from_the_compilers_message_and_then_from_its_output(tmp_path):
    tool("gcc")
    toml = 'name = "c"\nprogram = "a.c"\ncase = [{ name = "one", answer = "Total: 3" }]\n'
    right = 'int printf(const char *, ...);\nint main() {\n  int n = 3;\n  printf("Total: %d\\n", n);\n}\n'
    wrong = right.replace("3;", "3").replace(": ", " ")
    mended = search(plan_for(write_files(tmp_path, {"assignment.toml": toml})), wrong)
    assert (mended.files, mended.fix.edits) == ({"a.c": right}, 2)


def test_a_reused_sandbox_runs_each_trees_own_script_until_the_time_is_up(course):
    isolation, command = plan_for(course.folder / "sum", seed=0).isolation, Command(("a.py",), warm=True)

    def run(script):
        with sandbox_for(Tree({"a.py": script}), Limits(cpu_seconds=600), isolation) as sandbox:
            return sandbox, sandbox.run(command).text

    with reusing_sandboxes(Allowance(600)):
        (first, one), (second, two) = run(b"print(1 is 1)"), run(b"print(1 is 2)")
    assert (first is second, one, two) == (True, "True\n", "False\n")
    with reusing_sandboxes(Allowance(0.3)), pytest.raises(MachineError):
        run(b"import time; time.sleep(600)")


def test_a_search_pays_for_its_runs_and_for_waiting_unless_the_machine_is_busy(course, monkeypatch):
    machine = SimpleNamespace(idle=0)
    monkeypatch.setattr("psutil.cpu_times", lambda: machine)
    isolation, allowance = plan_for(course.folder / "sum", seed=0).isolation, Allowance(600)
    with reusing_sandboxes(allowance), sandbox_for(Tree({}), Limits(), isolation) as sandbox:
        time.sleep(0.3)
        before = allowance.left
        seconds = sandbox.run(Command(("-c", "sum(range(10**6))"))).seconds
    on_a_busy_machine = allowance.left
    assert on_a_busy_machine < before - seconds
    machine.idle = 100
    assert 500 < allowance.left < on_a_busy_machine - 0.1
    assert Allowance(600, ends_at=time.time()).left <= 0
