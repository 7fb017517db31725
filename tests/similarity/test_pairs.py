"""The ranking, on sample programs that count the words of a file."""

import html
import json
import re
import runpy
import shutil
from pathlib import Path
from unicodedata import normalize
from unittest.mock import Mock

import pytest

from grader.classroom import copies
from grader.classroom.code import Lexed, unread_files
from grader.cli import similar
from grader.errors import InputError
from grader.model.tree import Tree
from grader.similarity import tokens
from grader.similarity.pairs import CodeFile, SimilarityIndex
from grader.similarity.tokens import read_file
from grader.text import syntax
from tests.classroom.support import PROGRAMS
from tests.git_support import write_files

ORIGINAL = """\
import sys

def read_words(path):
    words = []
    with open(path, encoding="utf-8") as file:
        for line in file:
            for word in line.split():
                word = word.strip(".,;!?").lower()
                if len(word) > 0:
                    words.append(word)
    return words

def tally(words):
    counts = {}
    for word in words:
        if word not in counts:
            counts[word] = 0
        counts[word] = counts[word] + 1
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

ranked = tally(read_words(sys.argv[1]))
for place in range(min(10, len(ranked))):
    print(place + 1, ranked[place][0], ranked[place][1])
"""
HEAD, READ, TALLY, MAIN = ORIGINAL.split("\n\n")
DISGUISES = {
    "import": "import os\n" + ORIGINAL,
    "dead-line": ORIGINAL.replace("    counts = {}\n", "    counts = {}\n    pass\n"),
    "swapped": "\n\n".join([HEAD, TALLY, READ, MAIN]),
    "guard": "\n\n".join([HEAD, READ, TALLY, 'if __name__ == "__main__":\n' + re.sub("(?m)^", "  ", MAIN)]),
    "hints": ORIGINAL.replace("s(path):", "s(path: str) -> list[str]:").replace(
        "y(words):", "y(words: list):"
    ),
    "names": "# Mine\n" + ORIGINAL.replace("word", "term").replace("counts", "seen").replace("place", "i"),
}
INDEPENDENT = {
    "counter": """\
import collections, re, sys
text = open(sys.argv[1], encoding="utf-8").read().lower()
found = collections.Counter(each.strip(".,;!?") for each in text.split())
del found[""]
best = sorted(found, key=lambda each: (-found[each], each))[:10]
for number, each in enumerate(best, 1):
    print(number, each, found[each])
""",
    "loops": """\
import sys

def main():
    counts = {}
    with open(sys.argv[1]) as file:
        for line in file:
            for word in line.lower().split():
                word = word.strip(".,;!?")
                if word:
                    counts[word] = counts.get(word, 0) + 1
    pairs = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    for index, (word, count) in enumerate(pairs[:10]):
        print(index + 1, word, count)

main()
""",
    "groups": """\
from itertools import groupby
from sys import argv
words = sorted(filter(None, [w.strip("!?.,;") for w in open(argv[1]).read().lower().split()]))
rows = [(-len(list(same)), word) for word, same in groupby(words)]
rows.sort()
n = 0
while n < 10 and n < len(rows):
    print(f"{n + 1} {rows[n][1]} {-rows[n][0]}")
    n += 1
""",
}
SHORT = "import sys\nnumbers = [int(word) for word in sys.stdin.read().split()]\n{}\n"


def code(source):
    return [CodeFile.of(read_file("a.py", source.encode(), "python"))]


def compare(sources, starter="", **authors):
    programs = [(id, code(source)) for id, source in sources.items()]
    return SimilarityIndex(programs, {id: id for id in sources} | authors, code(starter))


def ids(pairs):
    return [(pair.a, pair.b) for pair in pairs]


def test_every_disguised_copy_ranks_above_every_independent_solution():
    pairs = ids(compare({"original": ORIGINAL} | DISGUISES | INDEPENDENT).ranking(0))
    assert [bool(INDEPENDENT.keys() & pair) for pair in pairs] == [False] * 21 + [True] * 24


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_copy_stands_out(disguise):
    comparison = compare({"a": ORIGINAL, "b": DISGUISES[disguise]} | INDEPENDENT)
    assert ids(comparison.standing_out()) == [("a", "b")]


def test_independent_solutions_do_not_stand_out():
    assert compare({"original": ORIGINAL} | INDEPENDENT).standing_out() == []
    endings = ["print(sum(numbers))", "print(sum(numbers))", "total = sum(numbers)\nprint(total)"]
    short = {str(number): SHORT.format(ending) for number, ending in enumerate(endings)}
    others = {"x": "print(eval('+'.join(input().split())))", "y": "print(sum(map(int, input().split())))"}
    assert compare(short | others).standing_out() == []


def test_the_starter_and_teammates_are_left_out():
    sources = {"a": ORIGINAL, "b": ORIGINAL + "print()"} | INDEPENDENT
    assert {pair.score for pair in compare(sources, ORIGINAL).ranking(0) if pair.a == "a"} == {0}
    for top in (0, 1):
        assert ("a", "b") not in ids(compare(sources, b="a").ranking(top))


def test_what_the_whole_class_has_counts_for_little():
    sources = {id: ORIGINAL + own for id, own in INDEPENDENT.items()}
    best = compare(sources).ranking(1)[0]
    alone = compare({id: sources[id] for id in (best.a, best.b)}).ranking(1)[0]
    assert best.score < alone.score / 2


def test_only_whole_passages_are_marked_and_none_of_the_starter():
    def marked(other, starter=""):
        shared = compare({"a": ORIGINAL, "b": other}, starter).shared("a", "b")
        return code(ORIGINAL)[0].lines_shared(code(other), shared)

    assert marked(INDEPENDENT["counter"]) == set()
    assert marked(ORIGINAL, starter=f"{HEAD}\n{READ}\n{TALLY}") == {21, 22, 23}


def test_all_of_the_disguises_at_once_stand_out():
    copy = DISGUISES["guard"].replace("s(path):", "s(path: str) -> list[str]:").replace("word", "term")
    head, read, tally, main = copy.replace("= {}\n", "= {}\n    pass\n").split("\n\n")
    comparison = compare(
        {"a": ORIGINAL, "b": "\n".join(["import os", head, tally, read, main])} | INDEPENDENT
    )
    assert ids(comparison.standing_out()) == [("a", "b")]


@pytest.mark.parametrize(
    ("language", "added", "kept"),
    [
        ("python", "from os import path; import re\n", "x = yield from use"),
        ("java", "package a; import java.util.*; public static final ", "int from = 1;"),
        ("cpp", '#include <set>\n#include "a.h"\nusing namespace std; static ', "int use;\n#define N 5"),
        ("rust", "use std::io;\npub ", "fn from() {}"),
        ("javascript", 'import fs from "fs";\n', "use(1);"),
    ],
)
def test_imports_and_modifiers_are_left_out_but_not_what_follows_them(language, added, kept):
    file = CodeFile.of(read_file("a", (added + kept).encode(), language))
    assert len(file.words) == len(read_file("a", kept.encode(), language).tokens)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "cp1253"])
def test_the_encoding_does_not_count(encoding):
    source = ORIGINAL + 'print("Αυτές είναι οι δέκα πιο συχνές λέξεις του κειμένου")\n'
    assert read_file("a.py", normalize("NFD", source).encode(), "python").text == source
    saved = source.replace("\n", "\r\n").encode(encoding)
    assert read_file("a.py", saved, "python") == read_file("a.py", source.encode(), "python")


def test_a_class_that_is_mostly_copies_is_ranked_as_well_as_by_plain_5_grams():
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/disguises.py"))
    habit = "Some places always changed, some never"
    ours, plain = (sum(benchmark["areas"](benchmark[each], habit, 1)) for each in ("ours", "plain_5_grams"))
    assert ours >= plain


def test_literals_count():
    other = ORIGINAL.replace("utf-8", "ascii")
    assert compare({"a": ORIGINAL, "b": DISGUISES["names"]}).ranking(1)[0].score == 1
    assert compare({"a": ORIGINAL, "b": other}).ranking(1)[0].score < 1


def test_the_index_finds_the_best_pairs_of_a_large_class():
    sources = {f"s{n}": f"{ORIGINAL}print({n}, {n // 2}, {n // 2} + 1, {n // 2} + 2)" for n in range(60)}
    comparison = compare(sources)
    assert comparison.ranking(30) == comparison.ranking(0)[:30]


def hand_in(small_class, sources):
    small_class.roster(*sources)
    write_files(small_class.folder, {f"work/{id}/double.py": source for id, source in sources.items()})


def test_a_roster_run_tells_staff_alone_of_a_pair_that_stands_out(small_class):
    starter = INDEPENDENT["counter"] + INDEPENDENT["groups"]
    write_files(small_class.folder, {"starter/double.py": starter})
    small_class.settings('starter = "starter"')
    copied = {"s01": ORIGINAL, "s02": DISGUISES["dead-line"]}
    idle = {"s03": starter, "s04": starter}
    hand_in(small_class, copied | idle | {"s05": INDEPENDENT["loops"], "s06": SHORT.format("print(4)")})
    reason = "Far more alike than is usual in this class: s01, s02. `grade similar` shows them side by side."
    for only in ([], ["--only", "s03"]):
        small_class.grade(*only)
        listed = {id: each.review for id, each in small_class.students.items() if each.review}
        assert listed == dict.fromkeys(copied, (reason,))
    assert "s02" not in small_class.feedback("s01")


def test_the_command_runs_nothing_and_its_page_shows_code_as_text(small_class):
    canary = small_class.folder / "ran"
    markup = "# </mark><script>alert(1)</script>"
    copy = f"{markup}\nopen({str(canary)!r}, 'w')\n{DISGUISES['names']}"
    hand_in(small_class, {"s01": ORIGINAL, "s02": copy} | INDEPENDENT)
    small_class.roster("s01", "s02", *INDEPENDENT, "gone")

    shown = small_class._run(similar.command, "--top", 0, "--json", "pairs.json")

    pairs = json.loads((small_class.folder / "pairs.json").read_bytes())["pairs"]
    assert (len(pairs), pairs[0]) == (10, {"a": "s01", "b": "s02", "score": pytest.approx(0.95, abs=0.05)})
    assert "s01 s02 (stands out)" in shown
    assert "Left out gone" in shown
    assert not canary.exists()
    assert [path.name for path in small_class.out.iterdir()] == ["similar.html"]
    page = (small_class.out / "similar.html").read_text("utf-8")
    side = page.split("<section")[2]
    assert "<script" not in page
    assert markup in html.unescape(side)
    marked = re.findall("<mark>(.*)</mark>", side)
    assert list(map(html.unescape, marked)) == list(filter(None, copy.splitlines()[4:]))


def test_a_run_lexes_each_file_once_and_a_rerun_compares_nothing(small_class, monkeypatch):
    hand_in(small_class, {"s01": ORIGINAL, "s02": DISGUISES["names"]})
    reader = Mock(wraps=tokens.read_file)
    monkeypatch.setattr(tokens, "read_file", reader)
    small_class.grade()
    first = small_class.students
    monkeypatch.setattr(copies, "SimilarityIndex", None)
    small_class.grade()
    assert reader.call_count == 2
    assert small_class.students == first
    assert first["s01"].review == (
        "The same program, apart from comments and names, was handed in by s01, s02.",
    )


def test_padding_hides_no_copy_and_a_file_that_cannot_be_read_is_listed(small_class):
    padded = ORIGINAL.replace("words = []", f"words{' ' * 190_000}= []")
    sources = {"s01": ORIGINAL, "s02": padded, "s03": f"{PROGRAMS[10]}\n#{'x' * 200_000}"}
    hand_in(small_class, sources)
    small_class.grade()
    assert "s01, s02" in small_class.students["s02"].review[0]
    reason = "Too large or too slow to read, so not compared with other programs: double.py."
    assert (small_class.students["s03"].review, small_class.scores["s03"]) == ((reason,), 10)
    assert f"s03: {reason}" in small_class._run(similar.command)


def test_a_lexer_is_stopped_in_the_middle_of_a_match(monkeypatch):
    monkeypatch.setattr(syntax, "_LEAST_SECONDS", 0.1)
    monkeypatch.setattr(syntax, "_SECONDS_A_CHARACTER", 0)
    assert read_file("a.c", b"int a" + b" \n" * 90_000 + b"= 1;", "cpp") is None
    monkeypatch.undo()
    assert [token.text for token in read_file("a.c", b"int a;", "cpp").tokens] == ["int", "a", ";"]


def test_a_large_file_that_the_class_was_given_is_held_against_no_one():
    library, code = {"catch.hpp": "the same"}, (CodeFile("main.c", "", (), ()),)
    programs = dict.fromkeys("abcd", Lexed(None, code, library))
    programs |= {"e": Lexed(None, code, library | {"a.c": "own"}), "f": Lexed(None, (), library)}
    assert unread_files(programs, Tree({})) == {"e": ["a.c"], "f": ["catch.hpp"]}


def test_the_commit_that_was_graded_is_compared(small_class):
    def shown():
        small_class._run(similar.command)
        return re.findall(r"# (\w+ \w+ work)", (small_class.out / "similar.html").read_text("utf-8"))

    small_class.settings('deadline = "2026-03-01 12:00"', "[late]", "share_per_day = 0.1", "max_days = 3")
    small_class.roster("s01", "s02")
    for id, early, late in (("s01", 10, 10), ("s02", 0, 10)):
        small_class.push(id, f"{PROGRAMS[early]} # {id} early work", date="2026-02-28T12:00:00Z")
        small_class.push(id, f"{PROGRAMS[late]} # {id} late work", date="2026-03-02T10:00:00Z")
    assert shown() == ["s01 early work", "s02 early work"]
    small_class.grade()
    small_class.push("s02", "print() # s02 later work", date="2026-03-02T11:00:00Z")
    assert shown() == ["s01 early work", "s02 late work"]
    shutil.rmtree(small_class.out / ".cache")
    assert shown() == ["s01 early work", "s02 late work"]


def test_the_page_shows_whoever_stands_out_below_the_top(small_class):
    twins = dict.fromkeys(("s03", "s04"), INDEPENDENT["groups"])
    others = {id: INDEPENDENT[id] for id in ("counter", "loops")}
    hand_in(small_class, {"s01": ORIGINAL, "s02": DISGUISES["guard"]} | twins | others)
    assert "s01" not in small_class._run(similar.command, "--top", 1)
    page = (small_class.out / "similar.html").read_text("utf-8")
    assert re.findall(r"The code of (\w+)", page) == ["s03", "s04", "s01", "s02"]


def test_a_missing_starter_is_named(small_class):
    small_class.settings('starter = "nowhere"')
    hand_in(small_class, {"s01": ORIGINAL})
    with pytest.raises(InputError, match="starter: there is no folder"):
        small_class._run(similar.command)
