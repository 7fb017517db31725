"""Which edit to try next: the likeliest, on the version that has come nearest to being right."""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from grader.api import Case
from grader.errors import GraderError
from grader.model.case import in_batches
from grader.model.findings import Findings
from grader.reasons import Reason
from grader.search.edits.catalogue import edits_for, reads_further
from grader.search.edits.source import Edit
from grader.search.fixes.bench import Bench, Specimen
from grader.search.fixes.outcome import Outcome, Stage
from grader.search.fixes.proof import Proof, Prover
from grader.search.fixes.version import Version

MOST_GUESSES, MOST_EDITS = 2, 5

_SPREAD, _SPREAD_IN_A_BATCH, _MOST_FAULTS = 5, 10, 4  # of the cases on the panel
_ENOUGH_SETBACKS = 2  # cases that an edit breaks, or on which it hangs
_LEAST_ODDS = 0.01  # of an edit, times the promise of the version that it is made to
_ODDS_OF_THE_BEST_EDIT = 2  # as a rule. A lead's edits are listed only once such a one would be next
_TRIES_A_SECOND = 20  # of the time allowed. Most fixes come early, so a quick search need not use it all
_TRIES_FOR_A_HANG = 10  # which takes as long as these
_SHARE_FOR_PARTIAL_FIXES, _PARTIAL_FIXES_PROVED = 0.25, 2


@dataclass(eq=False)
class Lead:
    """A version that is worth editing further."""

    version: Version
    promise: float = 1  # how likely its edits are to be part of the fix, from 0 to 1
    outcomes: dict[object, Outcome] = field(default_factory=dict)  # by input

    @property
    def lost(self) -> set[str]:
        return {check for outcome in self.outcomes.values() for check in outcome.lost}

    @property
    def effect(self) -> object:
        """Equal for two that the cases so far cannot tell apart."""
        return frozenset((key, each.loss, each.stage) for key, each in self.outcomes.items())

    def share_mended_of(self, parent: "Lead") -> float:
        known = self.outcomes.keys() & parent.outcomes.keys()
        gain = sum(parent.outcomes[key].loss - self.outcomes[key].loss for key in known)
        return gain / (sum(each.loss for each in parent.outcomes.values()) or 1)


class FixSearch:
    def __init__(self, bench: Bench, prover: Prover, worked: Mapping[Reason, int], guesses: int) -> None:
        """`worked` counts the edits that have mended classmates' programs."""
        self._bench, self._prover, self._worked, self._guesses = bench, prover, Counter(worked), guesses
        self._cases = sorted(bench.plan.cases, key=lambda case: (case.hidden, case.bulk))
        # A few cases that every promising version is tried on, so that versions can be compared.
        batched = (case for batch in in_batches(self._cases) for case in _spread(batch, _SPREAD_IN_A_BATCH))
        self._panel = {case.input: case for case in (*_spread(self._cases, _SPREAD), *batched)}
        self._steps: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._tried: set[int] = set()  # hashes of texts
        self._alike: Counter[object] = Counter()  # leads, by how they do on the panel
        self._partial: list[Lead] = []
        self.best: Proof | None = None

    def run(self, original: Version, findings: Findings) -> None:
        """Leaves its result in `best`, even if it ends with an error."""
        self._root, self._hangs = Lead(original), findings.has_hung
        seconds = self._prover.allowance.seconds
        self._find_faults(findings, seconds * 2 / 3)
        self._edit_further(self._root)
        while self._steps and self._effort() < _TRIES_A_SECOND * seconds:
            if self._partial and self._left() < seconds * _SHARE_FOR_PARTIAL_FIXES:
                break
            self._take(heapq.heappop(self._steps)[-1])
        ranked = sorted(self._partial, key=lambda lead: (len(lead.lost), lead.version.size, -lead.promise))
        for lead in ranked[:_PARTIAL_FIXES_PROVED]:
            if not (self.best and self.best.is_full):
                self._take(partial(self._prove, lead.version))

    def _left(self) -> float:
        return self._prover.allowance.left

    def _effort(self) -> int:
        return len(self._tried) + _TRIES_FOR_A_HANG * self._bench.hangs

    def _take(self, step: Callable[[], None]) -> None:
        with suppress(GraderError):  # an edit can make output that an instructor's check does not expect
            if self._left() > 0:
                step()

    def _plan(self, odds: float, step: Callable[[], None]) -> None:
        if odds >= _LEAST_ODDS:
            heapq.heappush(self._steps, (-odds, next(self._order), step))

    def _find_faults(self, findings: Findings, to_leave: float) -> None:
        """Put on the panel the smallest case that shows each check's failure."""
        root, faults = self._root, 0
        short = {each.check for each in findings.checks if each.share != 1} & self._bench.counted
        checks = [each for each in self._bench.plan.assignment.checks if each.id in short]
        cases = [case for case in self._cases if any(check.applies(case) for check in checks)]
        with self._bench.open(root.version.tree) as specimen:
            for case, outcome in specimen.outcomes(cases, briefly=self._hangs):
                if outcome.lost.keys() - root.lost:
                    self._panel[case.input], root.outcomes[case.input], faults = case, outcome, faults + 1
                is_stuck = outcome.lost and outcome.stage < Stage.CRASHED  # so other cases would show no more
                if is_stuck or faults == _MOST_FAULTS or short <= root.lost or self._left() < to_leave:
                    return

    def _in_order(self) -> list[Case]:
        return sorted(self._panel.values(), key=lambda case: (case.hidden, case.bulk))

    def _try_panel(self, lead: Lead, specimen: Specimen, parent: Lead | None = None) -> int:
        """Fill in its outcomes. Gives how many cases it fails that `parent` passed."""
        broken = hangs = 0
        untried = [case for case in self._in_order() if case.input not in lead.outcomes]
        families = {each.trial.case.family for each in lead.outcomes.values() if each.trial}
        untried.sort(key=lambda case: case.family not in families)  # an edit most often breaks its own
        for case, outcome in specimen.outcomes(untried, briefly=self._hangs or lead.version.guesses > 0):
            lead.outcomes[case.input], before = outcome, parent.outcomes.get(case.input) if parent else None
            broken += bool(before and not before.lost and outcome.lost)
            hangs += outcome.hung
            if max(broken, hangs) >= _ENOUGH_SETBACKS or outcome.stage == Stage.UNREADABLE:
                break
        return broken

    def _edit_further(self, lead: Lead) -> None:
        if not self._could_be_best(lead.version.size + 1):
            return
        with self._bench.open(lead.version.tree) as specimen:
            self._try_panel(lead, specimen)
        for (path, edit), (odds, case) in self._candidates(lead).items():
            self._plan(lead.promise * odds, partial(self._try, lead, path, edit, case))

    def _candidates(self, lead: Lead) -> dict[tuple[str, Edit], tuple[float, Case]]:
        """Each edit with its odds, and the smallest failing case that runs its line."""
        version, cases = lead.version, [case for case in self._in_order() if case.input in lead.outcomes]
        failing = _ways_of_failing(lead, cases) or cases[-1:]  # some faults take several runs to show
        passing = [case for case in cases if not lead.outcomes[case.input].lost][-1:]
        can_run = self._guesses and lead.outcomes[failing[0].input].stage > Stage.UNREADABLE
        not_run = self._bench.lines_not_run(version, [*failing, *passing] if can_run else [])
        found: dict[tuple[str, Edit], tuple[float, Case]] = {}
        for case, (path, source) in itertools.product(failing, version.sources.items()):
            # A line that a passing case does not run is more likely to be at fault.
            unproved = not_run[passing[0].input, path] if passing else set()
            for clues in lead.outcomes[case.input].clues_for(path, not_run[case.input, path]):
                for edit in itertools.takewhile(lambda _: self._left() > 0, edits_for(source, clues)):
                    line = source.line_at(edit.start) if edit.depends_on is None else edit.depends_on
                    if line not in clues.not_run and self._is_allowed(version, edit):
                        odds = edit.odds * (3 if line == clues.line else 1) * (2 if line in unproved else 1)
                        found.setdefault((path, edit), (odds * (1 + min(self._worked[edit.what], 3)), case))
        return found

    def _is_allowed(self, version: Version, edit: Edit) -> bool:
        return version.guesses + edit.is_guess <= self._guesses and self._could_be_best(version.size + 1)

    def _could_be_best(self, size: int) -> bool:
        return size < self.best.version.size if self.best and self.best.is_full else size <= MOST_EDITS

    def _try(self, parent: Lead, path: str, edit: Edit, case: Case) -> None:
        lead, before = Lead(parent.version.edited(path, edit)), parent.outcomes[case.input]
        text = hash(tuple(each.text for each in lead.version.sources.values()))
        if text in self._tried or not self._is_allowed(parent.version, edit):
            return
        if not reads_further(lead.version.sources[path], parent.version.sources[path]):
            return
        self._tried.add(text)
        with self._bench.open(lead.version.tree) as specimen:
            outcome = lead.outcomes[case.input] = specimen.outcome(case, briefly=edit.is_guess or before.hung)
            if outcome.lost and not outcome.is_nearer_than(before):
                return
            has_gained = outcome.loss < before.loss or before.stage == Stage.UNREADABLE
            broken = self._try_panel(lead, specimen, parent) if has_gained else 0
            is_right = not lead.lost and self._passes_the_rest(lead, specimen)
        if is_right:
            self._prove(lead.version)
        elif broken < _ENOUGH_SETBACKS:
            self._follow(lead, parent, edit, broken)

    def _passes_the_rest(self, lead: Lead, specimen: Specimen) -> bool:
        """A case that it fails joins the panel, as later versions are likely to fail there too."""
        rest = [case for case in self._cases if case.input not in lead.outcomes]
        for case, outcome in specimen.outcomes(rest, briefly=False):
            if outcome.lost:
                self._panel[case.input], lead.outcomes[case.input] = case, outcome
                return False
        return True

    def _follow(self, lead: Lead, parent: Lead, edit: Edit, broken: int) -> None:
        """It is nearer to being right than its parent, so it may be one edit of several."""
        mended, effect = lead.share_mended_of(parent), (parent, lead.effect)
        # Several edits often mend one fault equally well, and the first is likeliest.
        self._alike[effect] += 1
        lead.promise = parent.promise / self._alike[effect]
        if edit.is_guess:
            progress = 0.4 + 0.6 * mended if mended > 0 else 0.1
            lead.promise *= min(edit.odds, 1) ** 0.5 * progress / (1 + 3 * broken) / self._alike[effect]
        if mended > 0 and not broken:
            self._worked[edit.what] += 1  # one slip is often made twice
            self._partial += [lead] * bool(self._root.lost - lead.lost)
        self._plan(lead.promise * _ODDS_OF_THE_BEST_EDIT, partial(self._edit_further, lead))

    def _prove(self, version: Version) -> None:
        proof, best = self._prover.prove(version), self.best
        if proof and self._left() > 0 and (best is None or _merit(proof) > _merit(best)):
            self.best = proof
            if proof.is_full and not version.guesses:  # what it works out was right all along
                self._guesses = 0


def _spread(by_size: Sequence[Case], count: int) -> list[Case]:
    """A few of the smallest, and about `count` of all sizes."""
    return [*by_size[: count // 2], *by_size[:: max(1, len(by_size) // count)]]


def _merit(proof: Proof) -> tuple[float, int]:
    return round(proof.gain, 6), -proof.version.size


def _ways_of_failing(lead: Lead, by_size: Sequence[Case]) -> list[Case]:
    """The smallest case for each."""
    ways: dict[object, Case] = {}
    for case in by_size:
        if (outcome := lead.outcomes[case.input]).lost:
            kinds = frozenset((each.kind, each.line) for each in outcome.failures)
            ways.setdefault(
                (kinds, frozenset(outcome.lost) if outcome.stage > Stage.UNREADABLE else None), case
            )
    return [*ways.values()][:_MOST_FAULTS]
