"""`grade verify` on the built-in assignments, sharing the samples' results with the other tests here."""

import pytest
from click.testing import CliRunner

from grader.cli import verify
from grader.pipeline import grade_submission
from grader.repos.folder import read_folder
from grader.search import claims
from tests.support import ROOT

OTHER_CLAIMS = 4  # two about the reference, one about an empty program and one about junk


class InThisProcess:
    """A pool whose work can reach the shared results."""

    def __init__(self, size):
        self.size = 1

    def call(self, function, *arguments):
        return function(*arguments)

    def close(self):
        pass


@pytest.mark.parametrize("assignment", ["maze", "labyrinth"])
def test_every_claim_holds(assignment, sample_result, monkeypatch, tmp_path):
    samples = claims.find_samples(ROOT / "student_repos" / "samples" / assignment)
    trees = [(read_folder(sample.folder), sample.folder) for sample in samples]

    def graded_once(plan, tree):
        folder = next((folder for each, folder in trees if each == tree), None)
        return sample_result(folder) if folder else grade_submission(plan, tree)

    monkeypatch.setattr(claims, "grade_submission", graded_once)
    monkeypatch.setattr(verify, "LocalPool", InThisProcess)
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(
        verify.command, [assignment, "--examples", "0"], standalone_mode=False, catch_exceptions=False
    )
    count = len(samples) + OTHER_CLAIMS
    assert done.return_value == 0, done.output
    assert done.output.endswith(f"{assignment}: {count} of {count} hold.\n")
