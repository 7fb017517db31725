"""Pairing the answer's lines with the output's, whatever their order."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from decimal import Decimal
from operator import itemgetter, le

from grader.formats.comparisons.leniency import NUMBER, Leniency

MOST_SOUGHT = 20  # after so many lines whose numbers match nothing, the search for more pairs stops

_Numbers = tuple[Decimal, ...]
_Row = tuple[_Numbers, str]  # a line's numbers, and the line
_Group = tuple[list[_Row], list[_Row]]  # rows of the answer and of the output that might match


def unpaired(expected: list[str], actual: list[str], leniency: Leniency) -> tuple[list[str], list[str]]:
    """What is left on each side once as many lines as possible have a match on the other."""
    right, given = Counter(map(leniency.plain, expected)), Counter(map(leniency.plain, actual))
    if right.items() == given.items():
        return [], []
    if not leniency.reads_numbers:
        return _without(expected, given, leniency), _without(actual, right, leniency)
    missing: list[str] = []
    extra: list[str] = []
    for group in _by_words(expected, actual, leniency):
        for wanted, got in _separated(group, leniency):
            if len(wanted) == len(got) == 1 and all(map(leniency.allows, wanted[0][0], got[0][0])):
                continue  # by far the commonest group
            pairing = _Pairing(wanted, got, leniency)
            missing += pairing.complete(MOST_SOUGHT - len(missing))
            extra += pairing.spare()
    return missing, extra


def _without(lines: list[str], available: Counter[str], leniency: Leniency) -> list[str]:
    left = []
    for line in lines:
        plain = leniency.plain(line)
        available[plain] -= 1
        if available[plain] < 0:
            left.append(line)
    return left


def _by_words(expected: list[str], actual: list[str], leniency: Leniency) -> list[_Group]:
    groups: dict[tuple[str, ...], _Group] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((expected, actual)):
        for line in lines:
            parts = NUMBER.split(leniency.plain(line))
            groups[tuple(parts[::2])][side].append((tuple(map(Decimal, parts[1::2])), line))
    return list(groups.values())


def _separated(group: _Group, leniency: Leniency) -> Iterator[_Group]:
    """Smaller groups, cut wherever a column has a gap that no tolerance bridges."""
    waiting = [(group, 0)]
    while waiting:
        (wanted, got), column = waiting.pop()
        if len(wanted) < 2 or not got or column == len(wanted[0][0]):
            yield wanted, got
            continue
        starts: list[Decimal] = []
        parts: list[_Group] = []
        reach = Decimal("-inf")
        for low, high, row in sorted((*leniency.bounds(row[0][column]), row) for row in wanted):
            if low > reach:
                starts.append(low)
                parts.append(([], []))
            parts[-1][0].append(row)
            reach = max(reach, high)
        for row in got:
            parts[max(0, bisect_right(starts, row[0][column]) - 1)][1].append(row)
        waiting += ((part, column + 1) for part in reversed(parts))


class _Pairing:
    """A largest matching, by augmenting paths. Nearly equal rows have too many possible pairs to list."""

    def __init__(self, wanted: list[_Row], got: list[_Row], leniency: Leniency) -> None:
        columns = range(len((wanted or got)[0][0]))
        spread = [len({numbers[column] for numbers, _ in wanted}) for column in columns]
        # Rows are looked up by their most varied column.
        self._column = slice(first := spread.index(max(spread)), first + 1) if spread else slice(0)
        self._wanted, self._got = (
            sorted(rows, key=lambda row: (row[0][self._column], row[0])) for rows in (wanted, got)
        )
        self._keys = [numbers[self._column] for numbers, _ in self._got]
        self._bounds = [list(map(leniency.bounds, numbers)) for numbers, _ in self._wanted]
        self._partner: dict[int, int] = {}  # from a row of the output to one of the answer

    def complete(self, most_sought: int) -> list[str]:
        """Pair as many rows as possible. Returns up to `most_sought` lines of the answer that are left."""
        missing: list[str] = []
        taken: dict[int, int] = {}
        passed: dict[int, int] = {}
        for row, (_, line) in enumerate(self._wanted):
            if len(missing) >= most_sought:
                break
            if (free := next(self._matches(row, taken), None)) is not None:
                self._partner[free] = row
            elif (free := self._make_room(row, passed)) is not None:
                taken[free] = free + 1
                passed = {}
            else:
                missing.append(line)  # `passed` stays: what led nowhere now will lead nowhere later
        return missing

    def spare(self) -> list[str]:
        return [line for index, (_, line) in enumerate(self._got) if index not in self._partner]

    def _make_room(self, start: int, passed: dict[int, int]) -> int | None:
        """Move rows to other partners until `start` has one. Returns the output's row that was free."""
        reached_from: dict[int, int] = {}
        leaves: dict[int, int] = {}  # the partner that a row of the answer would give up
        waiting = deque([start])
        while waiting:
            row = waiting.popleft()
            for index in self._matches(row, passed):
                reached_from[index] = row
                if index not in self._partner:
                    step: int | None = index
                    while step is not None:
                        self._partner[step] = reached_from[step]
                        step = leaves.get(reached_from[step])
                    return index
                leaves[self._partner[index]] = index
                waiting.append(self._partner[index])
        return None

    def _matches(self, row: int, skipped: dict[int, int]) -> Iterator[int]:
        """The output's rows that match this row and are not in `skipped`. Each is added to `skipped`."""
        lows, highs = (tuple(map(itemgetter(side), self._bounds[row])) for side in (0, 1))
        index = bisect_left(self._keys, lows[self._column])
        end = bisect_right(self._keys, highs[self._column])
        while (index := _first_not_in(skipped, index)) < end:
            numbers = self._got[index][0]
            if all(map(le, lows, numbers)) and all(map(le, numbers, highs)):
                skipped[index] = index + 1
                yield index
            index += 1


def _first_not_in(skipped: dict[int, int], index: int) -> int:
    """Each entry points to a later index. Shortening the chain keeps a long run quick to cross."""
    crossed = []
    while index in skipped:
        crossed.append(index)
        index = skipped[index]
    for each in crossed:
        skipped[each] = index
    return index
