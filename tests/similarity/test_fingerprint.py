import sys

import pytest

from grader.api import Program, Toolchain
from grader.model.tree import Tree
from grader.similarity.fingerprint import fingerprint
from grader.toolchains.catalogue import LANGUAGES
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


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_one_and_another_week_is_no_part_of_it(language):
    ending, comment = LANGUAGES[language].endings[0], "#" if language == "python" else "//"
    source = 'total = step(total, 2) + width * (3 - depth); show("sum", total);\n' * 5

    def in_hw1(text, beside=b""):
        files = {f"hw1/Main{ending}": text.encode(), f"hw10/Main{ending}": beside}
        return fingerprint(Tree(files), Program(f"hw1/Main{ending}", Toolchain(language)))

    disguised = f"\ufeff{comment} mine\n" + source.replace("total", "t").replace("\n", "\r\n\r\n")
    assert in_hw1(source) == in_hw1(disguised, beside=b"x = 1;") is not None
    assert in_hw1(source) != in_hw1(source.replace("sum", "all"))


def test_python_blocks_count_but_not_the_style():
    def ending_in(text):
        return of(f"{RIGHT}\nif n:\n{text}")

    assert ending_in("  f('a', 1)\n  g()") == ending_in('\tf(\n"a",\n1,\n)\n\t"Why."\n\tg()')
    assert ending_in("  f('a', 1)\n  g()") != ending_in("  f('a', 1)\ng()")


def test_a_module_that_the_program_imports_counts():
    def with_helper(text):
        files = {"a.py": b"from lib.helper import *", "lib/helper.py": text.encode()}
        return fingerprint(Tree(files), Program("a.py"))

    assert with_helper(RIGHT) not in (None, with_helper(RIGHT + "print()"))
