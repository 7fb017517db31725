"""A plan's drawn cases. A class keeps them, because another version of Hypothesis would draw others."""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from grader.api import Assignment, Case
from grader.errors import InputError
from grader.formats.source import SHIPPED, Source, WithCode
from grader.formats.strategies import FIXED_SEED, draw, reads_outside
from grader.plan.private_seed import private_seed
from grader.storage import digest
from grader.upgrade.pickles import unpickled

# Holds the default assignment's cases for the default settings, which take longer to draw than to run.
USUAL_DRAWS = SHIPPED / "grader" / "assignments"

PRIVATE_DRAWS = 50  # those that repeat another case are dropped
_ALWAYS_RUN = 5  # one private case in this many is fixed, so that a slow program cannot avoid them all


class StoredCase(msgspec.Struct, omit_defaults=True):
    origin: Literal["fixed", "generated"]
    args: tuple[str, ...] = ()
    stdin: str = ""
    files: dict[str, str] = {}
    pickled: bytes | None = None  # the whole case, if the assignment's `parse` cannot make it from the above

    def bare(self) -> "StoredCase":
        return msgspec.structs.replace(self, pickled=None)


class _StoredDraws(msgspec.Struct, omit_defaults=True):
    format: Literal[1]
    hypothesis: str
    cases: list[StoredCase]
    private: int = 0  # how many of the cases, which come last
    private_seed: str = "0"  # too large for a number in JSON
    watched: bool = False  # the draws were watched for reads outside the assignment's folder


@dataclass(frozen=True)
class Draws:
    file_name: str  # relative to the folder that keeps it
    hypothesis: str  # the version that drew them
    cases: tuple[Case, ...]
    private: frozenset[object] = frozenset()  # the inputs of the cases that no student can work out
    private_seed: int = 0

    def stored(self, assignment: Assignment) -> bytes:
        cases = [stored(assignment, case) for case in self.cases]
        whole = _StoredDraws(
            1, self.hypothesis, cases, len(self.private), str(self.private_seed), watched=True
        )
        return msgspec.json.format(msgspec.json.encode(whole), indent=1)


def find_draws(source: Source, seed: int | None, count: int, kept_in: Path) -> Draws:
    """The draws kept in `kept_in`, or else new ones.

    A kit holds the answers to the cases of seed 0, so with any other seed, private cases are added.
    """
    if (assignment := source.assignment()).draws_need_reference and not assignment.reference().files:
        held = (_kept(source, f"drawn/{path.name}", kept_in) for path in kept_in.glob("drawn/*.json"))
        if draws := next(held, None):
            return draws
    adds_private = seed != 0 and _is_answered_by_reference(assignment)
    seed = seed or 0
    if adds_private and (kept := _kept(source, file_name(source, seed, count, "-private"), kept_in)):
        return kept
    draws = _kept(source, file_name(source, seed, count), kept_in) or draw_anew(
        source, seed, count, cached=True
    )
    if adds_private:
        draws = replace(_with_private(source, draws), file_name=file_name(source, seed, count, "-private"))
    if not reads_outside(source):
        return draws
    # These cannot be reused, so they get a name that no later run looks for. The file is only a record.
    drawn = digest([case.input for case in draws.cases])[:8]
    return replace(draws, file_name=file_name(source, seed, count, f"-once-{drawn}"))


def draw_anew(source: Source, seed: int | None, count: int, *, cached: bool = False) -> Draws:
    from importlib.metadata import version  # slow to import

    assignment, seed = source.assignment(), seed or 0
    listed = {case.input for case in assignment.cases}
    fixed = draw(source, FIXED_SEED, assignment.fixed_draws, cached=cached)
    cases = (
        *(case for case in fixed if case.input not in listed),
        *generate(source, seed, count, cached=cached),
    )
    return Draws(file_name(source, seed, count), version("hypothesis"), cases)


def file_name(source: Source, seed: int, count: int, ending: str = "") -> str:
    strategy = hashlib.sha256(source.strategy_identity().encode()).hexdigest()[:12]
    return f"drawn/seed-{seed}-examples-{count}-{strategy}{ending}.json"


def _is_answered_by_reference(assignment: Assignment) -> bool:
    """False in a kit, which has no reference."""
    asks = any(each.from_reference for check in assignment.checks for each in check.with_needs())
    return asks and assignment.strategy is not None and bool(assignment.reference().files)


def _with_private(source: Source, draws: Draws) -> Draws:
    assignment = source.assignment()
    seed, known = (
        private_seed(assignment.reference()),
        {case.input for case in (*assignment.cases, *draws.cases)},
    )
    new = [case for case in generate(source, seed, PRIVATE_DRAWS, cached=True) if case.input not in known]
    new[::_ALWAYS_RUN] = [replace(case, origin="fixed") for case in new[::_ALWAYS_RUN]]
    return replace(
        draws, cases=(*draws.cases, *new), private=frozenset(case.input for case in new), private_seed=seed
    )


def generate(source: Source, seed: int, count: int, *, cached: bool = False) -> tuple[Case, ...]:
    return tuple(replace(case, origin="generated") for case in draw(source, seed, count, cached=cached))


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
        whole: Case = unpickled(stored.pickled)
        return whole
    case = Case(stored.args, stored.stdin, stored.files)
    return replace(assignment.parse(case) if assignment.parse else case, origin=stored.origin)


def _kept(source: Source, name: str, kept_in: Path) -> Draws | None:
    path = next(filter(Path.exists, (kept_in / name, USUAL_DRAWS / name)), None)
    if path is None:
        return None
    assignment = source.assignment()
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_StoredDraws)
        cases = tuple(restored(assignment, case) for case in stored.cases)
        private = frozenset(case.input for case in cases[len(cases) - stored.private :])
        draws = Draws(name, stored.hypothesis, cases, private, int(stored.private_seed))
    except (ValueError, pickle.UnpicklingError, ImportError, AttributeError, EOFError) as error:
        raise InputError(f"{path} cannot be read ({error}). Move it away to draw the cases anew.") from None
    if not stored.watched and isinstance(source, WithCode):
        draw(source, FIXED_SEED, assignment.fixed_draws or 1, cached=True)  # only to see what it reads
    return None if reads_outside(source) else draws
