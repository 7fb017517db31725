"""Loading common standard modules in the launcher, so that each fork need not load them again."""

from __future__ import annotations

import os

# None keeps state that differs between two starts. Nor does `random`, which seeds itself again after a fork.
_WORTH_LOADING = {
    *("argparse", "bisect", "collections", "contextlib", "copy", "dataclasses", "enum", "functools"),
    *("hashlib", "heapq", "itertools", "json", "math", "operator", "pathlib", "pprint", "re", "shutil"),
    *("string", "tempfile", "typing"),
}
_ENOUGH_TO_SPECIALISE = 10


def load_ahead(names: tuple[str, ...]) -> None:
    for name in _WORTH_LOADING.intersection(names):
        __import__(name)
    # Python rewrites bytecode as it first runs. Doing that here saves each fork from copying those pages.
    for _ in range(_ENOUGH_TO_SPECIALISE):
        _exercise_common()
        if "argparse" in names:
            _exercise_argparse()


def _exercise_common() -> None:
    import random

    generator, items = random.Random("seed"), [0, 1, 2, 3]
    generator.shuffle(generator.sample(items, len(items)))
    generator.choice(items)
    with open(os.devnull, "w") as file:
        file.write("text")


def _exercise_argparse() -> None:
    import argparse

    parser = argparse.ArgumentParser()
    words = [parser.add_argument(name).dest for name in "abcde"]
    parser.parse_args(words)
