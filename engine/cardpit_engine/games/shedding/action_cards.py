"""Matching games in which cards have powers, and the last card must be called."""

from cardpit_engine.cards import RANK, TEXT, Card
from cardpit_engine.facts import fact
from cardpit_engine.games.shedding.matching import PASS, Matching, read_suit
from cardpit_engine.moves import A_CARD, Argument, Move, Verb
from cardpit_engine.options import option

CALL = "call"
SKIP = 8  # the rank that costs the next seat its turn


def suit_and_call(said: str) -> tuple[str, bool]:
    """Split what follows the card in `play As h call`."""
    return said.removesuffix(CALL).strip(), said.endswith(CALL)


def read_said(typed: str) -> str:
    suit, called = suit_and_call(typed)
    return f"{read_suit(suit)} {CALL * called}".strip()


PLAY = Verb(
    "play",
    A_CARD,
    Argument("[SUIT] [call]", read_said, many=True),
    doc="Play a card. A wild card names a suit: `c`, `d`, `h` or `s`. `call` makes the call.",
)
DRAW = Verb("draw", doc="Draw one card; or, facing a `penalty`, take it all and lose the turn.")


def missed_call(default: int) -> int:
    """Declare the option `call_penalty`."""
    return option(default, "Cards drawn for leaving out the call.", range(11))


class Powers(Matching):
    verbs = (PLAY, DRAW, PASS)
    announcements = {
        "missed_call": "`seat` left out the call, and owes `amount` cards.",
        "skip": "`seat` misses its turn.",
    }

    call_penalty = missed_call(1)
    stacking = option(True, "A penalty may be passed on by adding to it.")

    penalty = fact(0, "Cards that the asked seat must draw, unless it answers the top card.")
    direction = fact(1, "1 while play goes to the left, and -1 while it is reversed.")

    def take_effect(self, card: Card) -> None:
        """Apply a card's power to `penalty` or `direction`."""
        raise NotImplementedError

    def answers(self, card: Card) -> bool:
        """Whether the card may be played against the pending penalty."""
        return self.stacking and RANK[card] == RANK[self.pile[-1]]

    def call_due(self, left: int) -> bool:
        """Whether a play that leaves so many cards needs the call."""
        return left == 1

    def playable(self, seat: int) -> list[Card]:
        if self.penalty:
            return [card for card in self.hand[seat] if self.answers(card)]
        return super().playable(seat)

    def plays(self, seat: int) -> list[str]:
        plays = super().plays(seat)
        if self.call_due(self.held(seat) - 1):
            return [move for play in plays for move in (f"{play} {CALL}", play)]
        return plays

    def moves(self, seat: int) -> list[str]:
        return [*self.plays(seat), DRAW()] if self.penalty else super().moves(seat)

    def on_play(self, seat: int, card: Card, said: str) -> None:
        suit, called = suit_and_call(said)
        self.lay(seat, card, suit)
        if self.call_due(self.held(seat)) and not called:
            self.announce("missed_call", seat, self.call_penalty)
            self.take_cards(self.hand[seat], self.call_penalty)
        self.end_turn(seat, self.use_power(seat, card) if self.hand[seat] else seat)

    def use_power(self, seat: int, card: Card) -> int:
        """Let the card take effect, and return the seat that plays next."""
        self.take_effect(card)
        if RANK[card] == SKIP:
            seat = self.after(seat)
            self.announce("skip", seat)
        return self.after(seat)

    def on_draw(self, seat: int) -> None:
        if not self.penalty:
            super().on_draw(seat)
            return
        self.take_cards(self.hand[seat], self.penalty)
        self.penalty = 0
        self.end_turn(seat, self.after(seat))

    def after(self, seat: int) -> int:
        return (seat + self.direction) % self.seats

    def why_not(self, seat: int, move: Move) -> str | None:
        if self.penalty and move.verb is PASS:
            return f"you face a penalty of {self.penalty}: answer it or draw"
        return super().why_not(seat, move)

    def why_not_play(self, seat: int, card: Card, said: str) -> str | None:
        suit, _ = suit_and_call(said)
        reason = super().why_not_play(seat, card, suit)
        return reason or f"no call is due, since this play leaves you {self.held(seat) - 1} cards"

    def why_no_fit(self, card: Card) -> str:
        if self.penalty:
            return f"{TEXT[card]} does not answer the penalty of {self.penalty}; `draw` takes it"
        return super().why_no_fit(card)
