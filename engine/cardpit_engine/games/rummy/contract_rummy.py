"""Contract Rummy: seven deals, each with a harder contract to table before anything else."""

from collections.abc import Sequence

from cardpit_engine.cards import JOKER, PACK, TEXT, Card
from cardpit_engine.games.rummy.base import DISCARD, DRAW, TAKE
from cardpit_engine.games.rummy.buying import BUY, PASS
from cardpit_engine.games.rummy.contract_game import GOING_DOWN, ContractGame
from cardpit_engine.games.rummy.contracts import RUN_SIZE, Contract, MeldRules
from cardpit_engine.games.rummy.meld_shapes import VALUE, Meld, Shape
from cardpit_engine.games.rummy.table_melds import A_MELD, LAY_OFF
from cardpit_engine.moves import A_CARD, Verb
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder

SWAP = Verb(
    "swap",
    A_CARD,
    A_MELD,
    doc="Replace the joker that stands for this card in a run. You must lay the joker off next.",
)

FIRST_SIX = (
    Contract(sets=2, runs=0),
    Contract(sets=1, runs=1),
    Contract(sets=0, runs=2),
    Contract(sets=3, runs=0),
    Contract(sets=2, runs=1),
    Contract(sets=1, runs=2),
)
SEVENTH = {"sets": Contract(sets=3, runs=0, set_size=4), "runs": Contract(sets=0, runs=3)}


def why_not_together(one: Shape, other: Shape) -> str | None:
    if one.suit and one.suit == other.suit and abs(one.rank - other.rank) == RUN_SIZE:
        return "one run may not start directly after another of its suit ends"
    return None


class ContractRummy(ContractGame):
    id = "contract_rummy"
    name = "Contract Rummy"
    summary = "Table each deal's contract of sets and runs, then shed the rest of your hand."
    seat_counts = range(3, 9)
    ladder = Ladder(seats=3, deals=16, options={"deals": 3, "max_turns": 120})
    verbs = (DRAW, TAKE, BUY, PASS, *GOING_DOWN, LAY_OFF, SWAP, DISCARD)
    meld_rules = MeldRules(
        min_set_naturals=1, jokers_may_touch=True, why_not_together=why_not_together
    )
    swap_verb = SWAP
    card_values = VALUE

    deals = option(7, "How many of the seven deals are played, from the first.", range(1, 8))
    round_seven = option("sets", "The last contract: three sets of four, or runs.", tuple(SEVENTH))
    buying = option(True, "Discards may be bought out of turn.")

    def pack(self) -> Sequence[Card]:
        return PACK * (2 if self.seats <= 5 else 3) + (JOKER,) * (self.seats - 1)

    def contracts(self) -> Sequence[Contract]:
        return (*FIRST_SIX, SEVENTH[self.round_seven])[: self.deals]

    def cards_per_hand(self, contract: Contract) -> int:
        return 10 if contract in FIRST_SIX[:3] else 12

    def may_buy(self, seat: int) -> bool:
        return self.buying and super().may_buy(seat)

    def winning_buyer(self, buyers: list[int]) -> int:
        return buyers[0]

    def why_not_lay_off(self, seat: int) -> str | None:
        if self.just_down:
            return "laying off begins on the turn after you go down"
        return super().why_not_lay_off(seat)

    def why_not_replace_joker(self, meld: Meld, card: Card) -> str | None:
        if any(self.lay_offs([JOKER])):
            return None
        return "there would be nowhere to lay the joker off"

    def on_swap(self, seat: int, card: Card, index: int) -> None:
        swapped = self.melds()[index].with_joker_replaced(card)
        self.move(self.hand[seat], self.meld[index], card)
        self.move(self.meld[index], self.hand[seat], JOKER)
        self.store_meld(index, swapped)
        self.owed = TEXT[JOKER]
