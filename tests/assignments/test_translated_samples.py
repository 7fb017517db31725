"""No sample's feedback in Greek or Portuguese has an English sentence of ours."""

import json
import re
from dataclasses import replace
from html import unescape

import pytest
from msgspec import structs

from grader.reasons.translation import find_catalogue
from grader.reports import github
from grader.reports.gradescope import gradescope_json
from grader.reports.lines import feedback_text
from grader.reports.markdown import feedback_files
from grader.reports.pages import student_page
from grader.words import lone_result
from tests.support import ROOT

SAMPLES = sorted(filter(lambda path: path.is_dir(), ROOT.glob("student_repos/samples/*/[!.]*/*")))
# Common in English, and words neither of Portuguese nor of code in a hint.
ENGLISH = re.compile(
    r"(?i)(?<![\w`./-])(the|your|you|is|are|was|it|of|to|and|not|this|that|by|on|at|line)(?![\w`/=-])"
)
# A line to print, in the words that the labyrinth's reader knows, and one that a sample printed.
QUOTED = ("Cells not visited", r"He walked \d+ cells, ate \d+ things and was hurt")


def all_text(result):
    page = student_page(result, "hw")
    published = b" ".join(feedback_files(result, "hw", "hw.md", "hw").values()).decode()
    return " ".join(
        [
            unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page)),
            *re.findall(r'(?:alt|title|aria-label)="([^"]*)"', page),
            feedback_text(result, "hw"),
            re.sub(r"<[^>]*>|\\", " ", published),
            github.step_summary(result).replace("\\", ""),
            re.sub(r"line=|%0A", " ", github.annotations(result)),
            json.dumps(json.loads(gradescope_json(result)), ensure_ascii=False).replace("\\n", " "),
        ]
    )


def without_quotes(result, folder):
    """Less the lines of evidence that the program or Python wrote, which are the same in any language."""
    sources = " ".join(path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())

    def is_ours(line):
        return not re.match(r'\s*(Traceback|File "|\w+(Error|Warning|Exception)\b)', line) and not all(
            word in sources for word in re.findall(r"[A-Za-z]{2,}", line)
        )

    checks = (
        structs.replace(check, detail="\n".join(filter(is_ours, check.detail.splitlines())))
        for check in result.checks
    )
    return replace(result, checks=tuple(checks))


@pytest.mark.parametrize("folder", SAMPLES, ids=lambda path: "/".join(path.parts[-3:]))
def test_no_english_is_left(folder, sample_submission):
    submission = sample_submission(folder)
    assert ENGLISH.search(all_text(lone_result(submission)))
    for locale in ("el", "pt"):
        with find_catalogue(locale).in_use():
            result = lone_result(submission)
            text = all_text(without_quotes(result, folder))
        for example in QUOTED:
            text = re.sub(example.replace(" ", r"\s+"), "", text)
        assert [text[max(each.start() - 40, 0) : each.end() + 40] for each in ENGLISH.finditer(text)] == []
        assert result.score == lone_result(submission).score
