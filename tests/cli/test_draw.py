import pytest

from grader.assignments.maze.pictures.picture import draw
from tests.support import grade

# Depth first from (1, 1) or (0, 1), its two ends, but not from (0, 0).
MAZE = "(0, 0), (1, 0)\n(1, 0), (1, 1)\n(0, 0), (0, 1)\n"


@pytest.fixture
def run(tmp_path):
    def run(*args, maze=MAZE, name="maze.txt", **options):
        (tmp_path / name).write_text(maze)
        return grade("draw", name, *args, cwd=tmp_path, **options)

    return run


def test_without_a_start_depth_first_is_not_judged(run):
    done = run()
    assert done.returncode == 0
    assert "  1 │   │   │\n    └───┴───┘\n\nA valid 2 by 2 maze.\nGive --start X Y" in done.stdout


@pytest.mark.parametrize(
    ("start", "status", "said"),
    [((1, 1), 0, "A valid 2 by 2 depth-first maze."), ((0, 0), 1, "not depth first")],
)
def test_with_a_start_it_is(run, start, status, said):
    done = run("--start", *start, env={"COLUMNS": "120"})
    assert done.returncode == status
    assert said in done.stdout
    assert "│ S " in done.stdout


def test_a_faulty_maze_is_drawn_even_in_ascii(run):
    done = run("--size", 3, maze=MAZE + "(0, 1), (2, 2)\n", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    assert "  2 | # | # | J |" in done.stdout
    assert "J  1 link jumps: (0, 1) to (2, 2), on line 4." in done.stdout


@pytest.mark.parametrize(
    ("name", "magic"), [("a.pdf", b"%PDF"), ("a.svg", b"<svg"), ("new/a.PNG", b"\x89PNG")]
)
def test_the_name_chooses_the_format(run, tmp_path, name, magic):
    assert run("-o", name).returncode == 0
    assert (tmp_path / name).read_bytes().startswith(magic)


@pytest.mark.parametrize(
    ("args", "maze", "message"),
    [
        (
            ["-o", "a.svg"],
            MAZE + "done\n",
            'Line 4 reads "done". Each line must have the form (5, 2), (6, 2).',
        ),
        (["--start", 2, 0], MAZE, "The start (2, 0) is outside the 2 by 2 grid"),
        (["-o", "a.gif"], MAZE, "End its name in .pdf, .svg or .png."),
        (["-o", "maze.svg"], MAZE, "maze.svg is the maze file itself."),
    ],
)
def test_a_refusal_is_one_message_and_changes_no_file(run, tmp_path, args, maze, message):
    done = run(*args, maze=maze, name="maze.svg")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [maze]


@pytest.mark.parametrize("n", [10, 20, 30])
def test_the_courses_mazes_are_valid(course_data, n):
    drawing = draw((course_data / "course" / f"maze_{n}x{n}.txt").read_bytes(), start=(0, 0))
    assert drawing.verdict == f"A valid {n} by {n} depth-first maze"
    assert drawing.verdict.encode() in drawing.svg()
    assert drawing.pdf().startswith(b"%PDF")
    assert drawing.png().startswith(b"\x89PNG")
