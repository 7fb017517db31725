"""How the time to rank pairs grows when the class is ten times as large, on synthetic sources.

python benchmarks/similarity.py [--students 100]
"""

import argparse
import random
import time
from statistics import mean

from grader.similarity.pairs import CodeFile, SimilarityIndex
from grader.similarity.tokens import read_file

FACTOR, COPIES = 10, 10
COMMON = "import sys\nvalues = [int(word) for word in sys.stdin.read().split()]\n"
STATEMENTS = (
    "x = {}",
    "print({})",
    "values.append({})",
    "if {}:\n    x += 1",
    "for i in range({}):\n    pass",
)


def expression(chance: random.Random, depth: int) -> str:
    if depth == 0:
        return chance.choice(["x", "len(values)", "values[x]", "1", str(chance.randrange(30))])
    operator = chance.choice(["+", "-", "*", "//", "%", "<", "==", "and"])
    return f"({expression(chance, depth - 1)} {operator} {expression(chance, chance.randrange(depth))})"


def make_class(size: int) -> dict[str, str]:
    """The last few are copies of the first few, with a line added."""
    chance = random.Random(size)
    sources = [
        COMMON + "\n".join(chance.choice(STATEMENTS).format(expression(chance, 2)) for _ in range(20))
        for _ in range(size - COPIES)
    ]
    sources += [f"import os\n{source}" for source in sources[:COPIES]]
    return {f"s{number:05}": source for number, source in enumerate(sources)}


def measure(size: int) -> tuple[float, float]:
    """CPU seconds to lex the sources, and to rank them."""
    sources, started = make_class(size), time.process_time()
    programs = [
        (id, [CodeFile.of(read_file("a.py", text.encode(), "python"))]) for id, text in sources.items()
    ]
    lexed = time.process_time()
    pairs = SimilarityIndex(programs, {id: id for id in sources}).ranking(COPIES)
    ranked = time.process_time()
    if not all(sources[pair.b].endswith(sources[pair.a]) for pair in pairs):
        raise SystemExit("The copies did not come first.")
    return lexed - started, ranked - lexed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    students = parser.parse_args().students
    measure(2 * COPIES)  # loads the lexer
    before, (lexing, ranking), after = measure(students), measure(FACTOR * students), measure(students)
    usual_lexing, usual_ranking = map(mean, zip(before, after, strict=True))
    print(f"{students} programs: lexing {usual_lexing:.2f} s, ranking {usual_ranking:.2f} s")
    print(f"{FACTOR * students} programs: lexing {lexing:.2f} s, ranking {ranking:.2f} s")
    whole = (lexing + ranking) / (usual_lexing + usual_ranking)
    print(f"Growth: in all {whole:.1f}, ranking alone {ranking / usual_ranking:.1f}")


if __name__ == "__main__":
    main()
