"""The cases that Hypothesis drew, kept because another version of it would draw others from the same seed."""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from grader.api import Assignment, Case
from grader.assignments.drawing import FIXED_SEED, draw
from grader.assignments.source import SHIPPED, Source
from grader.errors import InputError

# Holds the default assignment's cases for the default settings, which take longer to draw than to run.
USUAL_DRAWS = SHIPPED / "grader" / "assignments"


class StoredCase(msgspec.Struct, omit_defaults=True):
    origin: Literal["fixed", "generated"]
    args: tuple[str, ...] = ()
    stdin: str = ""
    files: dict[str, str] = {}
    pickled: bytes | None = None  # the whole case, if the assignment's `parse` cannot make it from the above

    def bare(self) -> "StoredCase":
        return msgspec.structs.replace(self, pickled=None)


class _Stored(msgspec.Struct):
    format: Literal[1]
    hypothesis: str
    cases: list[StoredCase]


@dataclass(frozen=True)
class Draws:
    file_name: str  # relative to the folder that keeps it
    hypothesis: str  # the version that drew them
    cases: tuple[Case, ...]

    def stored(self, assignment: Assignment) -> bytes:
        cases = [stored(assignment, case) for case in self.cases]
        return msgspec.json.format(msgspec.json.encode(_Stored(1, self.hypothesis, cases)), indent=1)


def find_draws(source: Source, seed: int, count: int, kept_in: Path) -> Draws:
    assignment, name = source.assignment(), _file_name(source, seed, count)
    for path in (kept_in / name, USUAL_DRAWS / name):
        if path.exists():
            return Draws(name, *_read(assignment, path))
    return draw_anew(source, seed, count)


def draw_anew(source: Source, seed: int, count: int) -> Draws:
    from importlib.metadata import version  # slow to import

    assignment, name = source.assignment(), _file_name(source, seed, count)
    listed = {case.input for case in assignment.cases}
    fixed = [case for case in draw(source, FIXED_SEED, assignment.fixed_draws) if case.input not in listed]
    return Draws(name, version("hypothesis"), (*fixed, *generate(source, seed, count)))


def _file_name(source: Source, seed: int, count: int) -> str:
    digest = hashlib.sha256(source.strategy_identity().encode()).hexdigest()[:12]
    return f"drawn/seed-{seed}-examples-{count}-{digest}.json"


def generate(source: Source, seed: int, count: int) -> tuple[Case, ...]:
    return tuple(replace(case, origin="generated") for case in draw(source, seed, count))


def stored(assignment: Assignment, case: Case) -> StoredCase:
    case = replace(case, expected=None)
    texts = {name: content for name, content in case.files.items() if isinstance(content, str)}
    plain = StoredCase("fixed" if case.origin == "fixed" else "generated", case.args, case.stdin, texts)
    with suppress(ValueError):
        if restored(assignment, plain) == case:
            return plain
    return msgspec.structs.replace(plain, pickled=pickle.dumps(case, protocol=5))


def restored(assignment: Assignment, stored: StoredCase) -> Case:
    if stored.pickled:
        whole: Case = pickle.loads(stored.pickled)
        return whole
    case = Case(stored.args, stored.stdin, stored.files)
    return replace(assignment.parse(case) if assignment.parse else case, origin=stored.origin)


def _read(assignment: Assignment, path: Path) -> tuple[str, tuple[Case, ...]]:
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
        return stored.hypothesis, tuple(restored(assignment, case) for case in stored.cases)
    except (ValueError, pickle.UnpicklingError, ImportError, AttributeError, EOFError) as error:
        raise InputError(f"{path} cannot be read ({error}). Move it away to draw the cases anew.") from None
