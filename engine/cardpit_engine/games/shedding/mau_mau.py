"""Mau Mau: a short pack, in which sevens make the next seat draw and jacks are wild."""

from collections.abc import Sequence

from cardpit_engine.cards import JACK, PACK, RANK, Card
from cardpit_engine.errors import BadSetup
from cardpit_engine.games.shedding.action_cards import ActionCardGame
from cardpit_engine.games.shedding.matching import draw_option
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder

SHORT_PACK = tuple(card for card in PACK if RANK[card] >= 7)


class MauMau(ActionCardGame):
    id = "mau_mau"
    name = "Mau Mau"
    summary = "Match rank or suit from a short pack; sevens bite, and jacks are wild."
    ladder = Ladder(seats=4, deals=160, options={"max_turns": 300})
    wild_rank = JACK

    draw = draw_option("one")
    deck: int | None = option(
        None, "Cards in the pack. With none, 32 for up to four seats and else 52.", (None, 32, 52)
    )
    jack_on_jack = option(False, "A jack may be played on a jack.")
    nine_reverses = option(True, "A nine reverses the order of play.")
    final_call = option(False, "The winning play needs a call too.")

    def check_options(self) -> None:
        if self.final_call and not self.call_penalty:
            raise BadSetup(
                "final_call needs a call_penalty of 1 or more, or a missed call would still win: "
                "raise call_penalty, or turn final_call off"
            )

    def pack(self) -> Sequence[Card]:
        short = self.deck == 32 if self.deck else self.seats <= 4
        return SHORT_PACK if short else PACK

    def hand_size(self) -> int:
        return 5

    def playable(self, seat: int) -> list[Card]:
        cards = super().playable(seat)
        if RANK[self.pile[-1]] == JACK and not self.jack_on_jack:
            return [card for card in cards if RANK[card] != JACK]
        return cards

    def is_call_due(self, left: int) -> bool:
        return left == 1 or (left == 0 and self.final_call)

    def apply_effect(self, card: Card) -> None:
        if RANK[card] == 7:
            self.penalty += 2
        elif RANK[card] == 9 and self.nine_reverses:
            self.direction *= -1

    def why_not_matching(self, card: Card) -> str:
        if RANK[card] == RANK[self.pile[-1]] == JACK:
            return "a jack may not be played on a jack"
        return super().why_not_matching(card)
