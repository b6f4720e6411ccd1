"""Switch: Last Card's powers with one pack, a free choice to draw, and a milder call."""

from collections.abc import Sequence

from cardpit_engine.cards import PACK, Card
from cardpit_engine.games.shedding.action_cards import missed_call
from cardpit_engine.games.shedding.last_card import LastCard
from cardpit_engine.games.shedding.matching import drawing
from cardpit_engine.rules import Ladder


class Switch(LastCard):
    id = "switch"
    name = "Switch"
    summary = "Match rank or suit or draw a card, while twos, eights and jacks upset the turn."
    ladder = Ladder(seats=4, deals=128, options={"max_turns": 300})

    draw = drawing("one")
    call_penalty = missed_call(1)

    def pack(self) -> Sequence[Card]:
        return PACK
