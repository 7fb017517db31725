import json
from dataclasses import replace

import msgspec
import pytest

from grader.errors import InputError
from grader.model.findings import Evidence, Finding
from grader.model.results import CheckResult, Override, Results, StudentResult, read_results
from grader.reasons import Reason
from grader.storage import to_json

CHECK = CheckResult("sum", "fail", 0, 8, hint=None, file="caf\udce9.py")  # a name that is not UTF-8
STUDENT = StudentResult(
    "s01", "Δείγμα", score=8, max_score=8.5, override=Override(8, "Oral"), checks=(CHECK,)
)
CLASS = Results("sums", "none", {"seed": 0}, (STUDENT, replace(STUDENT, id="s02")))


def read_back(tmp_path, text):
    path = tmp_path / "results.json"
    path.write_bytes(text.encode())
    return read_results(path)


def test_results_are_read_and_written_again_unchanged(tmp_path):
    text = CLASS.to_json()
    assert read_back(tmp_path, text) == CLASS
    assert read_back(tmp_path, text).to_json() == text
    for part in ('"score": 8,', '"Δείγμα"', r'"caf\udce9.py"'):
        assert part in text


def test_each_student_has_one_line():
    lines = [line for line in CLASS.to_json().splitlines() if line.startswith('{"id"')]
    assert [json.loads(line.rstrip(","))["id"] for line in lines] == ["s01", "s02"]


def test_new_fields_and_statuses_are_tolerated(tmp_path):
    text = CLASS.to_json().replace('"id":', '"new": [1], "id":').replace('"sandbox":', '"new": 1, "sandbox":')
    assert read_back(tmp_path, text) == CLASS
    assert read_back(tmp_path, text.replace('"graded"', '"excused"')).students[0].status == "excused"


@pytest.mark.parametrize("score", ['"lots"', '"8"', "true", "NaN", "1e999", "[8]"])
def test_a_score_that_is_no_number_is_damage(tmp_path, score):
    with pytest.raises(InputError, match=r"results.json is damaged.*students\[0\].score"):
        read_back(tmp_path, CLASS.to_json().replace('"score": 8', f'"score": {score}', 1))


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 1}', "[" * 10**5], ids=lambda text: text[:13])
def test_another_kind_of_file_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="is damaged"):
        read_back(tmp_path, text)


def test_a_later_format_is_not_called_damaged(tmp_path):
    with pytest.raises(InputError, match="format 2, which needs a newer grader"):
        read_back(tmp_path, '{"format": 2, "students": {}}')


def test_what_a_stored_finding_leaves_out_keeps_its_meaning():
    stored = {"check": "runs", "title": {"code": "title.runs"}, "verdict": "pass", "share": 1}
    evidence = Evidence("", None, "", None, None, None)
    rest = "", False, None, "", "", evidence, False, None, None, 0
    assert msgspec.convert(stored, Finding) == Finding("runs", Reason("title.runs", {}, {}), "pass", 1, *rest)
    assert json.loads(to_json(Finding("runs", Reason("title.runs"), "pass", 1))) == stored
