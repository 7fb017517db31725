"""How well the ranking tells copies from independent solutions, in a class that is mostly copies.

python benchmarks/disguises.py

Each file in java_tasks/ holds an original and then, after lines of `---`, independent solutions. In the
original, `«a|3:b|5:c»` is `a`, which a copy may turn into `b` from level 3 on, and into `c` from level 5:

1, 2  layout, comments and names, which no ranking here looks at      5  statements replaced by others
3     declarations added and moved                                    6  logic turned around
4     methods extracted

The choices are made apart from each other, so not every copy would compile.
"""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name

from grader.similarity.pairs import CodeFile, SimilarityIndex
from grader.similarity.tokens import read_file

TASKS = sorted(Path(__file__).with_name("java_tasks").glob("*.txt"))
LEVELS, COPIES_A_LEVEL, CLASSES = range(1, 7), 5, 5
# The chances that a place is disguised, of which each place gets one, and dead lines for each level past 2.
HABITS = {
    "Half of the places changed": ((0.5,), 0),
    "Three quarters changed": ((0.75,), 0),
    "Some places always changed, some never": ((0, 0.7, 1, 1), 0),
    "Half changed, and dead lines added": ((0.5,), 1),
}
PLACE = re.compile("«(.*?)»")


def disguised(template: str, level: int, odds: dict[str, float], dead: int, chance: random.Random) -> str:
    def choose(place: re.Match[str]) -> str:
        plain, *others = re.split(r"\|(?=\d:)", place[1])
        allowed = [each[2:] for each in others if int(each[0]) <= level]
        return chance.choice(allowed) if allowed and chance.random() < odds[place[1]] else plain

    statements = PLACE.sub(choose, template).split(";\n")
    for _ in range(chance.randint(0, dead * max(0, level - 2))):
        value = f"x {chance.choice('+-*/')} {chance.randrange(9)}"
        line = chance.choice(["int y = %s", "if (%s > 0) x++", "note(%s)"]) % value
        statements.insert(chance.randrange(1, len(statements)), line)
    return ";\n".join(statements)


def ours(sources: list[str]) -> list[float]:
    """Each source's score against the first, apart from the first."""
    ids = [f"{number:03}" for number in range(len(sources))]
    programs = [[CodeFile.of(read_file("Main.java", each.encode(), "java"))] for each in sources]
    pairs = SimilarityIndex(zip(ids, programs, strict=True), {id: id for id in ids}).ranking(0)
    return [pair.score for pair in sorted(pairs, key=lambda pair: pair.b) if pair.a == ids[0]]


def plain_5_grams(sources: list[str]) -> list[float]:
    """Jaccard's index, on Pygments' tokens with literals kept and every name the same."""

    def grams(source: str) -> set[tuple[str, ...]]:
        tokens = [each for each in get_lexer_by_name("java").get_tokens(source) if each[1].strip()]
        words = ["" if kind in Name else text for kind, text in tokens if kind not in Comment]
        return {tuple(words[start : start + 5]) for start in range(len(words) - 4)}

    original, *others = map(grams, sources)
    return [len(original & other) / len(original | other) for other in others]


def areas(scorer: Callable[[list[str]], list[float]], habit: str, classes: int = CLASSES) -> Iterator[float]:
    """The AUC in each class: how often a copy is nearer to the original than an independent solution is."""
    chances, dead = HABITS[habit]
    for task in TASKS:
        template, *independent = task.read_text("utf-8").split("\n---\n")
        for chance in map(random.Random, range(classes)):
            odds = {place: chance.choice(chances) for place in PLACE.findall(template)}
            levels = [0, *(level for level in LEVELS for _ in range(COPIES_A_LEVEL))]
            scores = scorer(
                [disguised(template, level, odds, dead, chance) for level in levels] + independent
            )
            copies, others = scores[: -len(independent)], scores[-len(independent) :]
            yield mean((copy > other) + (copy == other) / 2 for copy in copies for other in others)


def main() -> None:
    print("| Disguise | Ours | Plain token 5-grams |\n|---|---|---|")
    for habit in HABITS:
        print(f"| {habit} | {mean(areas(ours, habit)):.2f} | {mean(areas(plain_5_grams, habit)):.2f} |")


if __name__ == "__main__":
    main()
