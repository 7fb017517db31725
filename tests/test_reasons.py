"""The catalogue of sentences: it fits the code, and it tells a student nothing that is for staff."""

import ast
import re
import tomllib
from string import Formatter

import pytest
from msgspec import structs

from grader.model.findings import Evidence, Excerpt, Figure, Finding, Findings, RunExcerpt
from grader.model.register import Scheme, Submission
from grader.reasons import Reason, hint, joined, key_of, reason, sentence
from grader.reports import github
from grader.reports.gradescope import gradescope_json
from grader.reports.junit import junit_xml
from grader.reports.lines import feedback_text
from grader.reports.markdown import feedback_files
from grader.reports.pages import student_page
from grader.storage import to_json
from grader.words import lone_result
from tests.support import ROOT

CATALOGUE = {
    f"{path.stem}.{name}": entry
    for path in sorted((ROOT / "grader/reasons/en").glob("*.toml"))
    for name, entry in tomllib.loads(path.read_text("utf-8")).items()
}
NODES = [node for path in (ROOT / "grader").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
SECRET = 90210417  # a number, so that it suits a sentence's format whatever that is


def formats_in(entry):
    """By the name of each value that it uses."""
    fields = (field for text in entry.values() for field in Formatter().parse(text))
    return {name: spec for _, name, spec, _ in fields if name}


def values_for(code, value):
    joiners = ("and", "or", "words", "lines", "paragraphs")
    return {
        name: (value,) if spec in joiners else value for name, spec in formats_in(CATALOGUE[code]).items()
    }


def test_each_call_gives_the_values_that_its_sentence_uses():
    calls = [node for node in NODES if isinstance(node, ast.Call)]
    for_staff = {
        id(call.func.value): call.keywords for call in calls if ast.unparse(call.func).endswith(".for_staff")
    }
    made = [
        call
        for call in calls
        if ast.unparse(call.func) in ("reason", "say") and isinstance(call.args[0], ast.Constant)
    ]
    assert made
    for call in made:
        code, names = (
            call.args[0].value,
            {each.arg for each in [*call.keywords, *for_staff.get(id(call), ())]},
        )
        if None not in names:  # which is `**values`
            assert names | {"count"} == formats_in(CATALOGUE[code]).keys() | {"count"}, code
            assert "count" in names or "one" not in CATALOGUE[code], code


def test_each_sentence_is_used():
    texts = {node.value for node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    for template in (ROOT / "grader").rglob("*.html"):
        texts.update(re.findall(r'"([a-z]+\.[a-z-]+)"', template.read_text("utf-8")))
    families = tuple(
        text for text in texts if text.endswith((".", "-")) and "." in text
    )  # as in f"fall.{cause}"
    assert [code for code in CATALOGUE if code not in texts and not code.startswith(families)] == []
    assert {key for entry in CATALOGUE.values() for key in entry} <= {"text", "one", "hint"}


def test_the_sentences_of_version_1_still_fit_their_codes():
    """If one does not, a reason that staff had cleared is opened again."""
    for code, entry in tomllib.loads((ROOT / "grader/upgrade/version_1.toml").read_text("utf-8")).items():
        assert formats_in(entry).keys() <= formats_in(CATALOGUE[code]).keys(), code


def all_that_a_student_gets(findings):
    result = lone_result(Submission(findings, Scheme({each.check: 1 for each in findings.checks})))
    published = feedback_files(result, "hw", "hw.md", "hw")
    return " ".join(
        [
            student_page(result, "hw"),
            feedback_text(result, "hw"),
            *(content.decode() for content in published.values()),
            github.annotations(result),
            github.step_summary(result),
            junit_xml({"hw": result}),
            gradescope_json(result),
            to_json(result),
        ]
    ).replace(",", "")


@pytest.mark.parametrize("area", sorted({code.partition(".")[0] for code in CATALOGUE}))
def test_no_value_for_staff_reaches_a_student(area):
    secret = str(SECRET)
    evidence = Evidence(secret, secret, secret, secret, SECRET, Figure(secret, "", secret))
    run = RunExcerpt(secret, secret, (Excerpt("-", secret),), (), secret, "", hidden=True)
    for code in (code for code in CATALOGUE if code.startswith(f"{area}.")):
        told, withheld = Reason(code, values_for(code, SECRET)), Reason(code, {}, values_for(code, SECRET))
        failed = Finding(
            "visible", "", "fail", 0, cause="crash", reason=joined(withheld), evidence=Evidence(withheld)
        )
        hidden = structs.replace(
            failed, check="hidden", reason=told, hint=secret, evidence=evidence, is_hidden=True, run=run
        )
        waiting = structs.replace(hidden, check="waiting", verdict="skip", share="unjudged")
        assert secret not in all_that_a_student_gets(
            Findings((waiting, failed, hidden), remarks=(withheld,))
        ), code
        assert sentence(withheld, "staff") == sentence(told)


def test_that_search_finds_a_value_which_is_not_for_staff_alone():
    failed = Finding("visible", "", "fail", 0, reason=reason("class.earlier-score", score=SECRET))
    assert str(SECRET) in all_that_a_student_gets(Findings((failed,)))


def test_a_sentence_has_plurals_lists_and_the_hint_of_a_reason_within_it():
    def left(count):
        return sentence(reason("decision.left-behind", old_id="s1", count=count, command="x"))

    assert ("1 decision." in left(1), "1,200 decisions." in left(1200)) == (True, True)
    assert "a, b and c are" in sentence(reason("class.graded-apart", ids=("a", "b", "c")))
    assert hint(joined("First.", reason("hidden.case", what="fails"))).startswith("Think of inputs")
    assert sentence(reason("class.ref", ref="{0.__class__}")).startswith("{0.__class__} was")


def test_a_key_depends_on_the_code_and_the_values_alone():
    assert key_of(reason("class.ref", ref="v1")) == "class.ref#3cea571106d4"
    assert key_of(reason("class.ref", ref="v2")) != key_of(reason("class.ref", ref="v1"))
