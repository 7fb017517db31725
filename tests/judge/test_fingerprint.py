import sys

from grader.api import Program, Toolchain
from grader.judge.fingerprint import fingerprint
from grader.tree import Tree
from tests.maze_support import RIGHT


def of(source, name="a.py", language="python"):
    return fingerprint(Tree({name: source.encode()}), Program(name, Toolchain(language)))


def test_comments_names_and_layout_do_not_count():
    disguised = RIGHT.replace("visited", "seen").replace("explore", "dig").replace("Sample:", "Mine:")
    assert of(RIGHT) == of("# All my own work\n" + disguised.replace("\n\n", "\n")) is not None


def test_the_code_does():
    assert len({of(RIGHT), of(RIGHT.replace("y + 1", "y + 2")), of(RIGHT.replace("sample", "choices"))}) == 3


def test_stubs_and_broken_files_are_like_nothing():
    assert [of("print('to do')"), of("def (:"), of("(" * 9999)] == [None] * 3


def test_c():
    source = "int total(int n) { int sum = 0; while (n) sum += n--; return sum; }\n" * 5
    disguised = "/* mine */" + source.replace("sum", "s").replace("; ", "; // step\n")
    prints = [of(text, "a.c", "make") for text in (source, disguised, source.replace("+=", "-="))]
    assert prints[0] == prints[1] != prints[2]


def test_the_newest_syntax_that_this_python_has():
    alias = "type Cell[T] = tuple[T, T]" if sys.version_info >= (3, 12) else "Cell = tuple[int, int]"
    assert of(f"{RIGHT}{alias}\nmatch n:\n    case [first, *_]: pass\n") not in (None, of(RIGHT))
