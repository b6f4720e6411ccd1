"""Switch: Last Card with one pack, a free choice to draw, and a smaller call penalty."""

from collections.abc import Sequence

from cardpit_engine.cards import PACK, Card
from cardpit_engine.games.shedding.action_cards import call_penalty_option
from cardpit_engine.games.shedding.last_card import LastCard
from cardpit_engine.games.shedding.matching import draw_option
from cardpit_engine.rules import Ladder


class Switch(LastCard):
    id = "switch"
    name = "Switch"
    summary = "Match rank or suit or draw a card, while twos, eights and jacks upset the turn."
    ladder = Ladder(seats=4, deals=128, options={"max_turns": 300})

    draw = draw_option("one")
    call_penalty = call_penalty_option(1)

    def pack(self) -> Sequence[Card]:
        return PACK
