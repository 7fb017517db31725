import os
import pickle

import pytest
from filelock import FileLock

from grader.judge.submission import judge_submission
from grader.model.register import Submission
from grader.repos.folder import read_folder
from grader.words import lone_result
from tests import labyrinth_support, maze_support
from tests.support import tool

PLANS = {"maze": maze_support.plan_for, "labyrinth": labyrinth_support.plan}


@pytest.fixture(scope="session")
def sample_submission(tmp_path_factory):
    """A function from a sample's folder to its findings on the fixed cases. Each sample is graded once.

    The results are kept in files, so that all of pytest-xdist's workers share them.
    """
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "sample-results"

    def submission_of(folder):
        assignment, verdict, name = folder.parts[-3:]
        kept = shared / assignment / verdict / name
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{kept}.lock"):
            if not kept.exists():
                kept.write_bytes(pickle.dumps(_graded(assignment, folder)))
            return pickle.loads(kept.read_bytes())

    return submission_of


@pytest.fixture
def sample_result(sample_submission):
    return lambda folder: lone_result(sample_submission(folder))


def _graded(assignment, folder):
    tree = read_folder(folder)
    if "Makefile" in tree.files:
        for name in ("make", "gcc", "g++"):
            tool(name)
    hangs = folder.name.startswith(("endless", "never-ends"))
    plan = PLANS[assignment](cpu_limit=0.3 if hangs else 10)
    return Submission(judge_submission(plan, tree), plan.scheme)
