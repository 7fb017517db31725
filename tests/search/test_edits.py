"""Which edits are offered. Nothing here runs a program."""

import codecs
import re

import pytest

from grader.model.fixes import hunks
from grader.search.edits.catalogue import edits_for
from grader.search.edits.source import Clues, SourceText
from grader.search.fixes.version import Version
from tests.git_support import git, make_repo
from tests.support import ROOT, tree

LOOP = "def f(xs):\n    total = 0\n    for x in xs:\n"


def offered(text, path="a.py", **clues):
    source = SourceText.read(path, text.encode())
    return {source.edited(edit).text: edit for edit in edits_for(source, Clues(**clues))}


def slip(marked):
    """The wrong program and the right one, from a text with «wrong¦right» in it."""
    return (re.sub(r"«(.*?)¦(.*?)»", side, marked, flags=re.DOTALL) for side in (r"\1", r"\2"))


def blaming(line, error):
    return {"line": line, "error": error}


def printing(printed, expected):
    return {"printed": printed, "expected": expected}


PYTHON = [
    ("if (a)  «<¦<=»(b):  # a < b\n    pass\n", {}),
    ("ok = ('é' in a  # and\n  «and¦or» b)\n", {}),
    ("for i in range(n«¦ + 1»): pass\n", {}),
    ("for i in range(len(a)« - 1¦»): pass\n", {}),
    ("y = a[«1¦0»]\n", {}),
    ("y = «a + b¦(a + b)» / 2\n", {}),
    ("y = f(«a, b¦b, a»)\n", {}),
    ("if «a[0] or not a¦not a or a[0]»: pass\n", {}),
    ("if «a == ()¦len(a) == 0»: pass\n", {}),
    ("if n «< 2¦== 1»: pass\n", {}),
    ("b = sorted(a, key=len«¦, reverse=True»)\n", {}),
    ("def f(a):\n    «return a.sort()¦a.sort()\n    return a»\n", {}),
    ("y = «a(0)¦a[0]»\n", blaming(1, "TypeError: 'list' object is not callable")),
    ("«a.append[0]¦a.append(0)»\n", blaming(1, "TypeError: 'method' object is not subscriptable")),
    ("if x > top:\n    top «-¦=» x\n", {}),
    ("a.«append¦extend»(b)\n", {}),
    ("«a = ¦»a.sort()\n", {}),
    ("for i in «a¦range(len(a))»: pass\n", {}),
    ("n = «input()¦int(input())»\nprint(n + 1)\n", {}),
    ("total = 1\nprint(«totl¦total»)\n", blaming(2, "NameError: name 'totl' is not defined")),
    ("a.«apend¦append»(1)\n", blaming(1, "AttributeError: 'list' object has no attribute 'apend'")),
    ("def «serch¦search»(a):\n    return a + 1\n", {"error": "cannot import name 'search'"}),
    ("def f(«date¦day»):\n    return day + day\n", {}),
    ("«¦import math\n»print(math.pi)\n", {}),
    (LOOP + "        total «=¦+=» x\n    return total\n", {}),
    (LOOP + "        total += x\n«    ¦»    return total\n", {}),
    (LOOP + "        x += 1\n«¦    »    total += x\n    return total\n", {}),
    (LOOP + "        total += x  # sum«¦\n    return total»\n", {}),
    (LOOP + "        total += x\n    «print(total)¦return total»\n", {}),
    (LOOP + "        if x:\n            return 1\n«        else:\n            return 0\n¦»", {}),
    ("«for x in a:\n    n = 0¦n = 0\nfor x in a:»\n    n += x\n", {}),
    ("«¦n = 0\n»for x in a:\n    n += x\n", blaming(2, "NameError: name 'n' is not defined")),
    ("«import numpy\n¦»print(1)\n", blaming(1, "No module named 'numpy'")),
    ("import «numpy, ¦»sys\n", blaming(1, "No module named 'numpy'")),
    ("«print('here')  ¦»# to see\nprint(1)\n", {}),
    ("if a:\n    «print('here')¦pass»\n", {}),
    ("n = int(input(«'Number: '¦»))\n", {}),
    ("print(1)\n«input('Press enter')\n¦»", {}),
    ("if a > 1«¦:»  # big\n    pass\n", {}),
    ("print(max(a, b)«¦)»\nprint(2)\n", {}),
    ("if a «=¦==» 1:\n    pass\n", {}),
    ("if a:\n    b = 1\n  «¦  »c = 2\n", {}),
    ("print« 'a', b¦('a', b)»\n", {}),
    ('print(«“a”¦"a"»)\n', {}),
    ("print(f'«Totl¦Total»: {n}')\n", printing("Totl: 3\n", "Total: 3\n")),
    ("print('Total«¦:»', n)\n", printing("Total 3\n", "Total: 3\n")),
    ("print(f'{n:.«1¦2»f}')\n", printing("0.5\n", "0.50\n")),
    ("def f():\n    return '«Helo¦Hello»'\n", {"error": "assert 'Helo' == 'Hello'"}),
]
BRACES = [
    ("a.c", "for (i = 0; i «<=¦<» n; i++) /* i < n */ s += i;", {}),
    ("a.c", "int main() {\n  if (a «=¦==» 1) f();\n}", {}),
    ("a.c", "int i, s«¦ = 0»;\nwhile (i) s++;", {}),
    ("a.c", "int i, s«¦ = 0»;\nwhile (i) s = s + i;", {}),
    ("a.c", "if (a)\n  b «==¦=» 1;", {}),
    ("a.c", 'printf("%d«¦\\n»", n);', printing("3", "3\n")),
    ("a.c", 'printf("%«¦.2»f", x);', printing("1.500000", "1.50")),
    ("a.c", 'int main() {\n«  printf("n? ");\n¦»  f();\n}', printing("n? 3", "3")),
    (
        "a.c",
        "int n = 1«¦;»\nf(n);",
        blaming(2, "error: expected ‘,’ or ‘;’ before ‘f’") | {"is_unbuilt": True},
    ),
    ("a.c", "«#include <conio.h>\n¦»int n;", blaming(1, "conio.h: No such file") | {"is_unbuilt": True}),
    ("a.cpp", "int total;\nf(«totl¦total»);", blaming(2, "‘totl’ was not declared") | {"is_unbuilt": True}),
    (
        "A.java",
        "«¦import java.util.Scanner;\n»class A { Scanner in; }",
        blaming(1, "cannot find symbol\n  symbol:   class Scanner") | {"is_unbuilt": True},
    ),
]


@pytest.mark.parametrize(("path", "marked", "clues"), [("a.py", *each) for each in PYTHON] + BRACES)
def test_a_slip_is_one_edit_that_leaves_the_rest_as_it_was(path, marked, clues):
    for newline in ("\n", "\r\n"):
        wrong, right = slip(f"{marked}\n".replace("\n", newline))
        assert right in offered(wrong, path, **clues)


def test_no_edit_turns_one_half_of_a_chain_of_comparisons_round():
    texts = offered("ok = a < x < b\n")
    assert ("ok = a <= x < b\n" in texts, [each for each in texts if ">" in each]) == (True, [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "print('Sum', a + b)\nprint(a)\nprint('got here')\n"),
        ("a.c", 'f() {\nprintf("Sum %d\\n", a + b);\nprintf("%d", a);\nputs("got here");\n}'),
    ],
)
def test_the_print_whose_words_are_too_many_is_removed_first(path, text):
    edits = offered(text, path, **printing("Sum 3\n1\ngot here\n", "Sum 3\n")).values()
    strays = sorted(
        (each for each in edits if each.what.code == "slip.stray-print"), key=lambda each: -each.odds
    )
    assert [text[: each.start].count("print") for each in strays] == [2, 1, 0]


@pytest.mark.parametrize(
    ("path", "stub"),
    [
        ("a.py", ""),
        ("a.py", "n = int(input())\nprint(0)  # TODO\n"),
        ("a.py", "def next_to(n):\n    return n\n"),
        ("a.py", "def is_odd(n):\n    '''Say.'''\n    pass\n"),
        ("a.py", "print('TODO')\n"),
        ("a.c", 'int main() { printf("%d", 0); return 0; }'),
    ],
)
def test_nothing_is_guessed_for_a_stub(path, stub):
    edits = offered(stub, path, **printing("TODO\n", "Yes\n"))
    assert [text for text, edit in edits.items() if edit.is_guess or "Yes" in text] == []


@pytest.mark.parametrize(
    ("answer", "hidden"), [("42", False), ("The whole of a long one", False), ("nine", True)]
)
def test_no_edit_writes_the_answer_into_the_program(answer, hidden):
    edits = offered(
        "if a:\n    print('none')\n",
        is_hidden=hidden,
        error=f"none {answer}",
        **printing("none\n", f"{answer}\n"),
    )
    assert edits
    assert [text for text in edits if answer in text] == []


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", codecs.BOM_UTF8), ("cp1253", b""), ("utf-16-le", b"\xff\xfe")]
)
def test_a_file_is_saved_as_it_was(encoding, mark):
    wrong, right = slip("# Το άθροισμα των αριθμών που δίνει ο χρήστης\nok = 'αριθμός' «<¦<=» b\n")
    source = SourceText.read("a.py", mark + wrong.encode(encoding))
    assert mark + right.encode(encoding) in {
        source.edited(each).content for each in edits_for(source, Clues())
    }


def test_no_edit_to_any_sample_fails_or_loses_a_comment_on_a_line_of_its_own():
    for path in sorted((ROOT / "student_repos/samples/maze/runs").rglob("*.py")):
        source = SourceText.read("a.py", path.read_bytes())
        for edit in edits_for(source, Clues(line=3, error="TypeError", **printing("a b", "a, c"))):
            assert all(
                each in edit.new for each in re.findall(r"(?m)^ *(#.*)", source.text[edit.start : edit.end])
            )


def test_git_applies_the_diff_and_a_reader_gets_its_line_numbers(tmp_path):
    wrong, right = slip("a = 1\r\n" * 5 + "ok = a «<¦<=» 2")
    version = Version(tree({"a.py": wrong}), {"a.py": SourceText.read("a.py", wrong.encode())})
    fixed = version.edited("a.py", offered(wrong)[right])
    make_repo(tmp_path / "repo", {"a.py": wrong.encode()})
    (tmp_path / "fix.diff").write_bytes(fixed.diff().encode())
    git(tmp_path / "repo", "apply", tmp_path / "fix.diff")
    assert (tmp_path / "repo/a.py").read_bytes() == right.encode()
    assert list(fixed.places()) == [("a.py", 6)]
    assert list(hunks(fixed.diff())) == [
        ("a.py", [(" ", 4, "a = 1"), (" ", 5, "a = 1"), ("-", 6, "ok = a < 2"), ("+", None, "ok = a <= 2")])
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_line_added_below_one_with_no_ending_is_shown_as_one_line(newline):
    wrong, right = slip("def f(a):\n    a += 1«¦\n    return a»".replace("\n", newline))
    version = Version(tree({"a.py": wrong}), {"a.py": SourceText.read("a.py", wrong.encode())})
    [(_, lines)] = hunks(version.edited("a.py", offered(wrong)[right]).diff())
    assert lines == [(" ", 1, "def f(a):"), (" ", 2, "    a += 1"), ("+", None, "    return a")]


def test_a_name_in_the_wrong_case_is_not_taken_for_a_variable():
    texts = offered(
        "def f(count):\n    count += 1\n    return true\n",
        **blaming(3, "NameError: name 'true' is not defined"),
    )
    assert "def f(count):\n    count += 1\n    return True\n" in texts
    assert "def f(count):\n    count += 1\n    return count\n" not in texts


def test_a_function_of_truth_values_is_offered_false_before_zero():
    text = "def f(a):\n    if a:\n        return True\n"
    texts = list(offered(text))
    assert texts.index(text + "    return False\n") < texts.index(text + "    return 0\n")


def test_a_declaration_is_not_silenced_by_a_semicolon_after_its_type():
    texts = offered("int x\n", "a.c", is_unbuilt=True, **blaming(1, "error: expected ‘;’"))
    assert ("int x;\n" in texts, "int; x\n" in texts) == (True, False)
