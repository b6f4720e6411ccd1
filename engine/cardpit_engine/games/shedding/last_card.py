"""Last Card: twos and black jacks make the next seat draw, and aces are wild."""

from collections.abc import Sequence

from cardpit_engine.cards import ACE, JACK, PACK, RANK, RED, Card
from cardpit_engine.games.shedding.action_cards import ActionCardGame, call_penalty_option
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder


class LastCard(ActionCardGame):
    id = "last_card"
    name = "Last Card"
    summary = "Match rank or suit, make the others draw, and remember to call your last card."
    ladder = Ladder(seats=4, deals=64, options={"max_turns": 300})
    wild_rank = ACE

    call_penalty = call_penalty_option(2)
    black_jack_reverses = option(False, "A black jack also reverses play, before its penalty.")

    def pack(self) -> Sequence[Card]:
        return PACK if self.seats < 5 else PACK * 2

    def answers_penalty(self, card: Card) -> bool:
        cancels = RED[card] and RANK[card] == RANK[self.pile[-1]] == JACK
        return cancels or super().answers_penalty(card)

    def apply_effect(self, card: Card) -> None:
        if RANK[card] == 2:
            self.penalty += 2
        elif RANK[card] == JACK and not RED[card]:
            self.penalty += 5
            if self.black_jack_reverses:
                self.direction *= -1
        elif RANK[card] == JACK and self.penalty:
            self.penalty = 0
        elif RANK[card] == JACK:
            self.direction *= -1
