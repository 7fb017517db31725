import json
import re
import shutil

import pytest
from PIL import Image

from reference.simulator import play_text
from tests.reference.simulator.support import WIN, labyrinth

START = ("--start", 1, 3)


@pytest.fixture
def home(tmp_path):
    """A folder laid out like the original's, with the output of an earlier game."""
    (tmp_path / "dataset").mkdir()
    shutil.copy(WIN, tmp_path / "dataset/input.data")
    (tmp_path / "dataset/output.data").write_text("earlier")
    return tmp_path


def assert_refused(run, home, cause):
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr
    assert (home / "dataset/output.data").read_text() == "earlier"
    assert (home / "dataset/input.data").read_bytes() == WIN.read_bytes()


@pytest.mark.parametrize("typed", ["1 3\n", "1\n3\n", "\r\n 1, 3"])
def test_it_stands_in_for_the_original(typed, home):
    *lines, time = labyrinth("play", "--classic", cwd=home, stdin=typed).stdout.splitlines()
    assert lines == [
        "Outcome: won (a whole lap found nothing to take)",
        "Steps: 108",
        "Items: 53",
        "Hazards: 0",
        "Cells visited: 16",
        "Cells not visited: 34",
        "Life: 10",
        "Seed: classic",
    ]
    assert re.fullmatch(r"Time: \d+\.\d+ s", time)
    assert (home / "dataset/output.data").read_text() == play_text(WIN.read_text(), (1, 3)).output


def test_the_drawn_seed_is_printed_and_replays_the_game(home):
    report = dict(line.split(": ") for line in labyrinth("play", *START, cwd=home).stdout.splitlines())
    totals, output = play_text(WIN.read_text(), (1, 3), seed=int(report["Seed"]))
    assert (int(report["Steps"]), (home / "dataset/output.data").read_text()) == (totals.steps, output)


def test_json_is_all_that_is_printed(home):
    run = labyrinth("play", "--seed", 0, "--json", "--watch", "--max-steps", 1, cwd=home, stdin="1 3")
    result = json.loads(run.stdout)
    assert result.pop("seconds") >= 0
    assert result == {
        "outcome": "step-limit",
        "steps": 1,
        "items": 1,
        "hazards": 0,
        "visited": 1,
        "unvisited": 49,
        "life": 10,
        "seed": 0,
    }


def test_picture(home):
    labyrinth("play", *START, "--classic", "--picture", "new/walk.png", cwd=home)
    with Image.open(home / "new/walk.png") as image:
        assert image.format == "PNG"


@pytest.mark.parametrize(
    ("args", "typed", "cause"),
    [
        ((), "1\n", "standard input ended before the start was given"),
        ((), "1\nthree\n", "standard input, line 2: the start is two whole numbers"),
        (("--start", -1, 0), "", "the start's row is -1, but rows and columns run from 0 to 4"),
        (("--seed", 0, "--classic"), "", "not both"),
        (("absent\x1b[2J",), "", r"cannot read absent\x1b[2J: No such file"),
        (("dataset/output.data", "-o", "other"), "", "dataset/output.data, line 1: expected rows"),
        (("--picture", "walk.gif"), "", "must end in .png"),
        (("--picture", "dataset/input.data/walk.png"), "", "is not a folder"),
    ],
)
def test_a_refusal_changes_nothing(args, typed, cause, home):
    assert_refused(labyrinth("play", *args, cwd=home, stdin=typed), home, cause)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_the_input_is_not_overwritten_through_a_link(link, home):
    getattr(home / "alias", link)(home / "dataset/input.data")
    assert_refused(
        labyrinth("play", *START, "--output", "alias", cwd=home), home, "would overwrite the input"
    )
