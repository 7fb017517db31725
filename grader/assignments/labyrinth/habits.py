"""What all of a program's games show about how it words and saves things."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from grader.assignments.labyrinth.board import HAZARD
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.vocabulary import HAZARDS, ITEMS

FORCED_BY = {ITEMS: "9", HAZARDS: HAZARD}  # on a board of nothing else, the total cannot be 0

_USUAL_SHARE = 0.25
_TELLING_MATCHES = 3
_MOST_LEFT_OUT = 2  # with more totals missing, it is likelier that the wording was not understood


@dataclass(frozen=True)
class Habits:
    games: Sequence[Game]

    @classmethod
    def of(cls, games: Sequence[Game]) -> Self:
        """Drops matrices found in a way that is rare for this program: a log can mimic them by chance."""
        ways = [game.final and (game.final.source, game.final.is_from_log) for game in games]
        usual = {way for way, times in Counter(ways).items() if times >= _USUAL_SHARE * len(games)}
        kept = zip(games, ways, strict=True)
        return cls([game if way in usual else replace(game, final=None) for game, way in kept])

    @cached_property
    def reported(self) -> dict[str, set[int]]:
        """The values of each total that is found in some game."""
        values = defaultdict(set)
        for game in self.games:
            for total, count in game.totals.counts.items():
                values[total].add(max(count.values))
        return dict(values)

    @cached_property
    def forced(self) -> dict[str, list[int]]:
        """Items and hazards, as reported on the boards that force them."""
        return {
            total: [n for g in self.games if g.board.is_all(cell) and (n := g.reported(total)) is not None]
            for total, cell in FORCED_BY.items()
        }

    @cached_property
    def constants(self) -> set[str]:
        """Totals that are the same on boards that hold some and on boards that hold none."""
        holds = {
            ITEMS: {game.board.items > 0 for game in self.games},
            HAZARDS: {HAZARD in game.board.cells for game in self.games},
        }
        return {total for total in holds if len(holds[total]) > 1 and len(self.reported.get(total, ())) == 1}

    @cached_property
    def lowers_digits(self) -> bool:
        return any(game.drops for game in self.games)

    @cached_property
    def has_proven_items(self) -> bool:
        """Whether we surely read the items: several different values equal what left the matrices."""
        matches = {taken for game in self.games if (taken := sum(game.drops)) == game.reported(ITEMS)}
        return len(matches - {0}) >= _TELLING_MATCHES

    @cached_property
    def reports_unread_numbers(self) -> bool:
        """A number that belongs to the report is there in most games. One from a log of steps is not."""
        return 2 * sum(game.totals.has_unread_numbers for game in self.games) > len(self.games)

    @cached_property
    def shows_matrices(self) -> bool:
        return any(game.shows_matrices for game in self.games)

    @cached_property
    def always_says_died(self) -> bool:
        return len(self.games) > 1 and all(game.totals.says_died for game in self.games)

    @cached_property
    def dies_unhurt(self) -> bool:
        return any(game.totals.says_died and game.reported(HAZARDS) == 0 for game in self.games)

    @cached_property
    def is_ever_complete(self) -> bool:
        return any(not game.missing for game in self.games)

    @cached_property
    def is_always_understood(self) -> bool:
        return all(map(self.is_understood, self.games))

    def is_understood(self, game: Game) -> bool:
        """Whether its missing totals are really not there, rather than in words that were not read."""
        is_readable = len(game.missing) <= _MOST_LEFT_OUT or self.is_ever_complete
        return is_readable and not (game.totals.has_unread_numbers or game.exact or game.is_cut)
