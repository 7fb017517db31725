import hashlib
import resource
import subprocess
import sys

import pytest

from tests.support import ROOT


def make_maze(*args, **options):
    command = [sys.executable, "-I", ROOT / "reference" / "make_maze.py", *args]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize(
    ("args", "digest"),
    [
        ("10 5 5 20150206", "bc5578c2cbe62168"),
        ("2 1 0 abc", "d7c03048ce3dd5b3"),
        ("7 6 0 Γειά", "2e8ecdbac9e0dd39"),
        ("1 0 0 1", hashlib.sha256(b"").hexdigest()),
    ],
)
def test_known_digests(tmp_path, args, digest):
    make_maze(*args.split(), tmp_path / "maze.txt")
    assert hashlib.sha256((tmp_path / "maze.txt").read_bytes()).hexdigest().startswith(digest)


@pytest.mark.parametrize(
    ("n", "digest"),
    [
        ("10", "bd070ae5821d9d86cdefa2a7df7edac5e6af12e85ba56068740ddfca8cf8eed7"),
        ("20", "0a2b559a941724456ea70e24cb7068eb055cdcc43b46437e0942d01e0a655a3e"),
        ("30", "6761f950b2381eb233c09603daaec688e40440322870459cfa0a193cad911da2"),
    ],
)
def test_gives_the_courses_sample_files(tmp_path, n, digest):
    make_maze(n, "0", "0", "20150206", tmp_path / "maze.txt", "--python2-random")
    assert hashlib.sha256((tmp_path / "maze.txt").read_bytes()).hexdigest() == digest


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("0 0 0 1", "n must be from 1 to 30"),
        ("31 0 0 1", "n must be from 1 to 30"),
        ("x 0 0 1", "invalid int value"),
        ("3 3 0 1", "outside the grid"),
        ("3 0 -1 1", "outside the grid"),
        ("--python2-random 3 0 0 abc", "must be a whole number"),
        ("3 0 0", "required"),
    ],
)
def test_a_bad_argument_leaves_the_output_alone(tmp_path, args, complaint):
    output = tmp_path / "maze.txt"
    output.write_text("old")
    done = make_maze(*args.split(), output)
    assert (done.returncode, output.read_text()) == (2, "old")
    assert complaint in done.stderr


def test_a_failed_write_leaves_the_output_alone(tmp_path):
    output = tmp_path / "maze.txt"
    output.write_text("old")
    done = make_maze(
        "9", "0", "0", "1", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert (done.returncode, output.read_text(), list(tmp_path.iterdir())) == (2, "old", [output])
    assert "cannot write" in done.stderr


def test_a_missing_folder_is_named(tmp_path):
    done = make_maze("3", "0", "0", "1", "absent/maze.txt", cwd=tmp_path)
    assert done.returncode == 2
    assert "cannot write 'absent/maze.txt': No such file" in done.stderr
