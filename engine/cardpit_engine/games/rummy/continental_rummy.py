"""Continental Rummy: be the first to hold fifteen cards that are all in runs."""

from collections.abc import Sequence

from cardpit_engine.cards import JOKER, PACK, SUIT, Card, text
from cardpit_engine.games.rummy.base import DISCARD, DRAW, TAKE, FixedDealsRummy, RestockingRummy
from cardpit_engine.games.rummy.hand_melds import HandMeldRummy
from cardpit_engine.games.rummy.meld_styles import PATTERNS, continental
from cardpit_engine.melds.solver import arrange, divides
from cardpit_engine.melds.style import Style
from cardpit_engine.moves import A_CARD, Verb
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder

GO_OUT = Verb("go_out", A_CARD, doc="Discard a card and go out, with the other 15 in runs.")


class ContinentalRummy(HandMeldRummy, RestockingRummy, FixedDealsRummy):
    id = "continental_rummy"
    name = "Continental Rummy"
    summary = "Be the first to hold fifteen cards that are all in runs."
    unit = "points"
    seat_counts = range(2, 13)
    default_seats = 4
    ladder = Ladder(seats=4, deals=24)
    verbs = (DRAW, TAKE, DISCARD, GO_OUT)
    finishing_verb = GO_OUT

    deals = option(1, "The number of deals.", range(1, 21))
    patterns = option(
        "any", "The runs' lengths; `classic` is 3-3-3-3-3, 4-4-4-3 or 5-4-3-3.", tuple(PATTERNS)
    )
    deuces_wild = option(False, "Whether twos are wild, as well as jokers.")
    bonuses = option(False, "Whether the winner collects bonuses from each opponent.")

    def pack(self) -> Sequence[Card]:
        packs = 2 if self.seats <= 5 else 3 if self.seats <= 8 else 4
        return (*PACK, JOKER, JOKER) * packs

    def style(self) -> Style:
        return continental(self.patterns, self.deuces_wild)

    def start(self) -> None:
        self.deal_hands(15)
        self.turn_upcard()
        self.begin_turn(self.eldest)

    def on_go_out(self, seat: int, card: Card) -> None:
        self.finish_with(seat, card)

    def deal_points(self, out: int | None) -> list[int]:
        if out is None or not self.bonuses:
            return [int(seat == out) for seat in range(self.seats)]
        each = self.winnings(self.hand[out])
        return [each * (self.seats - 1) if seat == out else -each for seat in range(self.seats)]

    def winnings(self, hand: Sequence[Card]) -> int:
        """What the winner collects from each opponent."""
        naturals = [card for card in hand if card not in self.style().wild]
        jokers = hand.count(JOKER)
        deuces = len(hand) - len(naturals) - jokers
        no_wilds = len(naturals) == len(hand)
        one_suit = len({SUIT[card] for card in naturals}) == 1
        first_turn = self.turns < self.seats
        return 1 + 2 * jokers + deuces + 10 * no_wilds + 10 * one_suit + 7 * first_turn

    def why_not_finish(self, kept: tuple[Card, ...]) -> str:
        if divides(kept, continental("any", self.deuces_wild)):
            return "your runs must be 3-3-3-3-3, 4-4-4-3 or 5-4-3-3 cards long"
        left = arrange(kept, self.style()).deadwood
        return f"your best arrangement would leave {text(left)} outside runs"
