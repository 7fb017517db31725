import os
import stat
import subprocess

import pytest

from reference.simulator import LabyrinthError
from reference.simulator.cli.files import check_distinct, write_lines
from tests.reference.simulator.support import COMMAND


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def lines():
        yield "new"
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    with pytest.raises(LabyrinthError, match=r"cannot write .*out: No space left"):
        write_lines(tmp_path / "out", lines())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_link_and_permissions_survive(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_lines(tmp_path / "link", ["new"])
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_lines(tmp_path / "pipe", ["new"])
        assert reader.read() == "new"


def test_redirected_standard_output_is_added_to(tmp_path):
    (tmp_path / "log").write_text("old\n")
    with (tmp_path / "log").open("a") as log:
        arguments = ["generate", "--size=2", "--count=1", "--walls=0", "--hazards=1", "-o", "/dev/stdout"]
        subprocess.run([*COMMAND, *arguments], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "old\n2 2 1\n* *\n* *\n"


def test_two_names_for_a_file_yet_to_be_written(tmp_path):
    (tmp_path / "alias").symlink_to(tmp_path)
    with pytest.raises(LabyrinthError, match="would overwrite the output"):
        check_distinct(output=tmp_path / "a.png", picture=tmp_path / "alias/a.png")
