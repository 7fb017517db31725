"""What a module's check raises or returns about a hidden case is for staff alone."""

from dataclasses import replace

import pytest

from grader.storage import to_json
from tests.formats.folder.folders import HEAD, case, graded, plan_for, write_assignment

MODULE = """\
from dataclasses import replace
from grader.api import Failure, Pass, Skip, check

WAYS = {
    "raises": lambda text: int(text),
    "returns": lambda text: text,
    "exits": lambda text: __import__("sys").exit(text),
    "opens": lambda text: open(text),
    "lazy": lambda text: Failure(lambda: int(text)),
    "fails": lambda text: Failure(text, text, text, text, remark=text),
    "passes": lambda text: Pass(text, text, remark=text),
    "skips": lambda text: Skip(text, remark=text),
}

@check(1)
def one(case, run):
    return WAYS.get(run.text.split()[0], lambda text: None)(run.text)

@check(1, many=True, when=lambda case: not case.hidden)
def several(trials, others):
    if trials[0].run.text.startswith("many"):
        int(others[0].run.text)

several = replace(several, sees_hidden=True)
"""
ECHO = "text = input()\nprint({!r} if 'many' == {!r} or text != '1' else 'quiet', text)"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    toml = f'{HEAD}module = "m.py"\n{case("open", 1)}{case("closed", 70707, "hidden = true")}'
    return plan_for(write_assignment(tmp_path_factory.mktemp("hidden"), toml, {"m.py": MODULE}))


@pytest.mark.parametrize("way", ["raises", "returns", "exits", "opens", "lazy", "many"])
def test_an_error_is_quoted_to_staff_alone(plan, way):
    result = graded(plan, ECHO.format(way, way))
    assert (result.status, result.cause, result.score) == ("grader-error", "assignment", None)
    assert "70707" in result.review[0]
    assert "70707" not in to_json(replace(result, review=()))


@pytest.mark.parametrize(("way", "score"), [("fails", 1), ("passes", 2), ("skips", 2)])
def test_a_judgement_counts_without_its_words(plan, way, score):
    result = graded(plan, ECHO.format(way, way))
    assert result.score == score
    assert "70707" not in to_json(result)
