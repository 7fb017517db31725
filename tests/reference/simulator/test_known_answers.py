"""What the original C++ program gives."""

import csv
import hashlib
import json

import pytest

from tests.reference.simulator.support import DATA, labyrinth

ROWS = list(csv.DictReader((DATA / "expected.tsv").read_text().splitlines(), delimiter="\t"))
TOTALS = ("outcome", "steps", "items", "hazards", "visited", "unvisited")


def rows_of(folder):
    rows = [row for row in ROWS if row["input"].startswith(folder)]
    return pytest.mark.parametrize("row", rows, ids=lambda row: f"{row['input']}-{row['row']}")


def assert_reproduced(row, data, cwd):
    start = row["row"], row["column"]
    run = labyrinth("play", data / row["input"], "--classic", "--start", *start, "--json", cwd=cwd)
    result = json.loads(run.stdout)
    assert {key: str(result[key]) for key in TOTALS} == {key: row[key] for key in TOTALS}
    assert hashlib.sha256((cwd / "dataset/output.data").read_bytes()).hexdigest() == row["output_sha256"]


@rows_of("cases/")
def test_generated_cases(row, tmp_path):
    assert_reproduced(row, DATA, tmp_path)


@rows_of("original/")
def test_the_originals_own_board(row, course_data, tmp_path):
    assert_reproduced(row, course_data / "labyrinth", tmp_path)
