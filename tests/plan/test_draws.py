"""Drawn cases are kept, so that a mark does not depend on the version of Hypothesis that is installed."""

import json
import os
import re
import subprocess
import sys

import pytest

from grader.course.settings import Settings
from grader.errors import InputError
from grader.formats.catalogue import find_source
from grader.plan.draws import USUAL_DRAWS, draw_anew, find_draws
from tests.formats.folder.folders import HEAD, MODULE, plan_for, write_assignment
from tests.git_support import write_files
from tests.maze_support import make_class, students, varied
from tests.support import ROOT, grade

OPENING = """
import sys
from pathlib import Path
from grader.course.settings import Settings
from grader.formats.catalogue import find_source
from grader.plan.draws import draw_anew, find_draws
source = find_source(Settings(assignment=Path(".")))
"""


def printed_by(code, folder, **env):
    """In a new interpreter, in which `source` is the folder's assignment."""
    command = [sys.executable, "-c", OPENING + code]
    return subprocess.check_output(command, cwd=folder, env=os.environ | env, text=True)


def test_a_rerun_uses_the_cases_that_are_kept_with_the_results(tmp_path):
    make_class(tmp_path, 1, [varied(before_writing="if sys.argv[4] == '4242': links.pop()")])
    grade("--roster", "roster.csv", "--examples", 2, cwd=tmp_path)
    out = tmp_path / "grades"
    kept = out / json.loads((out / "results.json").read_bytes())["settings"]["drawn"]
    drawn = json.loads(kept.read_bytes())
    assert (len(drawn["cases"]), students(out)["s0"]["score"]) == (2, 100)

    drawn["cases"][0]["args"][3], drawn["hypothesis"] = "4242", "6.0.0"  # as another version might have drawn
    kept.write_text(json.dumps(drawn))
    grade("--roster", "roster.csv", "--examples", 2, cwd=tmp_path)
    assert students(out)["s0"]["score"] == 78
    assert json.loads((out / "results.json").read_bytes())["settings"]["versions"]["hypothesis"] == "6.0.0"


def test_the_maze_cases_that_come_with_the_grader_are_those_that_its_strategy_draws(tmp_path):
    source = find_source(usual := Settings())
    shipped = find_draws(source, usual.seed, usual.examples, tmp_path)
    assert b"pickled" not in (USUAL_DRAWS / shipped.file_name).read_bytes()
    drawn = draw_anew(source, usual.seed, usual.examples)
    write_files(tmp_path, {drawn.file_name: drawn.stored(source.assignment())})
    advice = f"The strategy has changed. Copy {tmp_path / 'drawn'} into {USUAL_DRAWS}."
    if drawn.hypothesis == shipped.hypothesis:
        assert shipped == drawn, advice
    # Another version draws other values, but the sizes still take turns.
    sizes = ([case.size for case in each.cases if not case.family] for each in (shipped, drawn))
    assert next(sizes) == next(sizes), advice


def test_a_modules_own_data_is_kept_too(tmp_path):
    plan = plan_for(
        write_assignment(tmp_path, HEAD + 'module = "checks.py"', {"checks.py": MODULE}), examples=3
    )
    write_files(tmp_path, {plan.draws.file_name: plan.draws.stored(plan.assignment)})
    assert find_draws(plan.source, 0, 3, tmp_path) == plan.draws
    write_files(tmp_path, {plan.draws.file_name: "{"})
    with pytest.raises(InputError, match="Move it away"):
        find_draws(plan.source, 0, 3, tmp_path)


def test_a_strategy_may_print_and_draw_from_a_set(tmp_path):
    module = (
        MODULE
        + """
print("loading")
strategy = st.sampled_from(list({"a", "b", "c", "d", "e"})).map(lambda word: print(word) or Case([word]))
"""
    )
    write_assignment(tmp_path, HEAD + 'module = "checks.py"', {"checks.py": module})
    code = "print(draw_anew(source, 0, 100).stored(source.assignment()).decode())"
    first, second = (printed_by(code, tmp_path, PYTHONHASHSEED=seed) for seed in "12")
    assert '"args"' in first
    assert first == second


def test_hypothesis_is_not_imported_for_a_module_with_no_strategy(tmp_path):
    module = "from grader.api import Case, check\ncases = [Case()]\n@check(1)\ndef any(case, run): pass"
    write_assignment(tmp_path, HEAD + 'module = "checks.py"', {"checks.py": module})
    code = "find_draws(source, None, 100, Path('.')); print('hypothesis' in sys.modules)"
    assert printed_by(code, tmp_path) == "False\n"


def test_only_the_public_api_of_hypothesis_is_used():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "grader").rglob("*.py"))
    assert set(re.findall(r"from hypothesis(\S*) import", sources)) == {"", ".strategies"}
