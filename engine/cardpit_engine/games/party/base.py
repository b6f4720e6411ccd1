"""What party games share: dealing out the pack, face-down piles, and scoring by rank."""

from collections.abc import Sequence

from cardpit_engine.moves import Verb
from cardpit_engine.rules import Rules
from cardpit_engine.zones import Zone

WAIT = Verb("wait", doc="Do nothing.")


def ranking_points(standings: Sequence[int]) -> list[int]:
    """Scores for games with no points of their own: 2 for each seat beaten, 1 for each tie.

    >>> ranking_points([7, 0, 7])
    [3, 0, 3]
    """
    return [
        sum([(ours > theirs) + (ours >= theirs) for theirs in standings]) - 1 for ours in standings
    ]


class Party(Rules):
    family = "party"

    def shuffle_and_deal(self, places: Sequence[Zone], each: int | None = None) -> None:
        """Shuffles, and deals `each` cards to every seat's zone, eldest first. By default, all."""
        self.new_deal()
        self.deal_round([places[seat] for seat in self.clockwise(self.eldest)], each)

    def shuffle_under(self, winnings: Zone, pile: Zone) -> None:
        """Shuffles the cards won, and puts them under the pile."""
        self.shuffle(winnings)
        self.shift(winnings, pile, under=True)

    def seats_with_cards(self, places: Sequence[Zone], first: int = 0) -> list[int]:
        """The seats whose zone in `places` has cards, in playing order from `first`."""
        return [seat for seat in self.clockwise(first) if places[seat]]
