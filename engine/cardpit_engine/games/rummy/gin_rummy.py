"""Gin Rummy: two seats race to meld ten cards, and knock when little is left over."""

from cardpit_engine.cards import Card
from cardpit_engine.facts import fact
from cardpit_engine.games.rummy.base import DISCARD, DRAW, TAKE, TargetScoreRummy
from cardpit_engine.games.rummy.hand_melds import HandMeldRummy
from cardpit_engine.games.rummy.meld_styles import GIN
from cardpit_engine.melds.solver import best_arrangements, deadwood, divides
from cardpit_engine.melds.style import Style
from cardpit_engine.moves import A_CARD, Move, Verb
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder

PASS = Verb("pass", doc="Refuse the first upcard.")
KNOCK = Verb("knock", A_CARD, doc="Discard a card and end the deal. With no deadwood it is gin.")
BIG_GIN = Verb("big_gin", doc="End the deal with all eleven cards melded, if the option is on.")

HAND_SIZE = 10
WALL = 2  # the deal is void when the stock is down to this many cards
GIN_BONUS = UNDERCUT_BONUS = 25
BIG_GIN_BONUS = 31


class GinRummy(HandMeldRummy, TargetScoreRummy):
    id = "gin_rummy"
    name = "Gin Rummy"
    summary = "Meld ten cards in secret, and knock when your deadwood is low."
    unit = "points"
    seat_counts = range(2, 3)
    default_seats = 2
    ladder = Ladder(seats=2, deals=32, options={"max_deals": 12})
    verbs = (TAKE, PASS, DRAW, DISCARD, KNOCK, BIG_GIN)
    finishing_verb = KNOCK
    announcements = {
        **TargetScoreRummy.announcements,
        "out": "`seat` knocked, or made gin.",
        "blocked": "The deal is void: it reached the wall or `max_turns`.",
        "deadwood": "After a knock and any lay-offs, `seat` was left with `amount`.",
    }

    target = option(100, "The table ends when a seat has this total.", range(1, 1001))
    undercut_on_tie = option(False, "Whether equal deadwood gives the defender 25.")
    big_gin = option(False, "Whether eleven melded cards may end the deal, for a bonus of 31.")

    phase = fact("offer", "`offer` for the first upcard; then `draw` and `discard` in each turn.")
    refusals = fact(0, "How many seats passed the first upcard.")
    knock_limit = fact(10, "The most deadwood with which a seat may knock in this deal.")
    loser: int | None = fact(None, "The seat that lost the latest deal in which anybody scored.")

    def style(self) -> Style:
        return GIN

    def max_deadwood(self) -> int:
        return self.knock_limit

    def start(self) -> None:
        self.deal_hands(HAND_SIZE)
        self.turn_upcard()
        self.phase, self.refusals, self.taken = "offer", 0, None
        self.ask(self.eldest)

    def moves(self, seat: int) -> list[str]:
        return [TAKE(), PASS()] if self.phase == "offer" else super().moves(seat)

    def on_pass(self, seat: int) -> None:
        self.refusals += 1
        if seat == self.dealer:
            self.begin_turn(self.eldest)
        else:
            self.ask(self.dealer)

    def why_not_take_discard(self, seat: int) -> str | None:
        if self.refusals == 2 and not self.turns:
            return "both seats passed the upcard, so you must draw"
        return None

    def meld_moves(self, seat: int) -> list[str]:
        knocks = super().meld_moves(seat)
        return [BIG_GIN(), *knocks] if self.big_gin and divides(self.hand[seat], GIN) else knocks

    def on_knock(self, seat: int, card: Card) -> None:
        self.finish_with(seat, card)

    def on_big_gin(self, seat: int) -> None:
        self.go_out(seat)

    def end_turn(self, seat: int) -> None:
        if len(self.stock) == WALL:
            self.block_deal()
        else:
            super().end_turn(seat)

    # Scoring

    def deal_points(self, out: int | None) -> list[int]:
        points = [0, 0]
        if out is not None and (margin := self.knockers_margin(out)):
            self.loser = 1 - out if margin > 0 else out
            points[1 - self.loser] = abs(margin)
        return points

    def knockers_margin(self, knocker: int) -> int:
        """What the knocker scores; or, below zero, what the defender does."""
        own, theirs = self.count_deadwood(knocker)
        if not own:
            return theirs + (GIN_BONUS if len(self.hand[knocker]) == HAND_SIZE else BIG_GIN_BONUS)
        undercut = theirs < own or (theirs == own and self.undercut_on_tie)
        return theirs - own - (UNDERCUT_BONUS if undercut else 0)

    def count_deadwood(self, knocker: int) -> tuple[int, int]:
        """Announces and returns the knocker's deadwood and the defender's, after lay-offs.

        Of the knocker's best arrangements, the one that least helps the defender counts.
        """
        defender, ways = 1 - knocker, best_arrangements(self.hand[knocker], GIN)
        own = ways[0].points
        theirs = max(deadwood(self.hand[defender], GIN, way.melds if own else ()) for way in ways)
        self.announce("deadwood", knocker, own)
        self.announce("deadwood", defender, theirs)
        return own, theirs

    def next_deal(self) -> None:
        # Whoever lost last has dealt ever since, so a scoreless deal changes nothing.
        if self.loser is not None:
            self.dealer = self.loser
        self.start()

    # Refusals

    def why_not(self, seat: int, move: Move) -> str | None:
        if self.phase == "offer":
            return "first `take` the upcard or `pass`"
        if move.verb is PASS:
            return "only the first upcard can be passed"
        if move.verb is BIG_GIN:
            return "it needs eleven melded cards" if self.big_gin else "`big_gin` is off"
        return super().why_not(seat, move)

    def why_not_finish(self, kept: tuple[Card, ...]) -> str:
        return f"it leaves deadwood of {deadwood(kept, GIN)}, and the limit is {self.knock_limit}"
