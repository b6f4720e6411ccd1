"""A round of betting: who acts, what they may put in, and when it is over."""

from typing import ClassVar

from cardpit_engine.caching import Cache
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.moves import Move, Verb, number
from cardpit_engine.options import option
from cardpit_engine.rules import CLOCKWISE, Rules
from cardpit_engine.zones import seat_zones, zone

FOLD = Verb("fold", doc="Give up the hand. Only when you have something to match.")
CHECK = Verb("check", doc="Stay in, when you have nothing to match.")
CALL = Verb("call", doc="Match `current_bet`, or go all-in for less.")
RAISE = Verb(
    "raise",
    number("TOTAL"),
    doc="Bet or raise, making your total for this round any amount in `ranges`.",
)

_FOLD, _CHECK, _CALL = FOLD(), CHECK(), CALL()

LIMITS = NO_LIMIT, POT_LIMIT, FIXED_LIMIT = "no_limit", "pot_limit", "fixed_limit"
MAX_CHIPS = 10**9
CHIPS = range(1, MAX_CHIPS + 1)


def betting_option(default: str) -> str:
    """Declares the option `betting` with this default."""
    return option(default, "How large a bet or raise may be.", LIMITS)


def _list_raises(key: tuple[int, int, int, int, int]) -> tuple[str, ...]:
    """Raises of the minimum, half pot, pot and the maximum. `pot` includes the call."""
    totals, (price, pot) = range(*key[:3]), key[3:]
    wanted = {totals[0], price + pot // 2, price + pot, totals[-1]}
    return tuple([f"raise {total}" for total in sorted(wanted) if total in totals])


_RAISES = Cache(_list_raises)


class Betting(Rules):
    """The state and the moves of a round of betting, under any of the three limits."""

    verbs: ClassVar[tuple[Verb, ...]] = (FOLD, CHECK, CALL, RAISE)
    big_bet_phases: ClassVar[tuple[str, ...]]

    betting = betting_option(NO_LIMIT)
    small_bet = option(10, "Fixed limit: the size of a bet in the early rounds.", CHIPS)
    big_bet = option(20, "Fixed limit: the size of a bet in the late rounds.", CHIPS)
    bet_cap = option(4, "Fixed limit: the most bets and raises in a round.", range(1, 101))

    hand = seat_zones("A seat's private cards.", seen_by="owner", layout="fan")
    discards = zone("Folded and discarded cards, which are never shown.")

    phase = fact("", "The part of the hand being played.")
    live = seat_fact(False, "Whether each seat was dealt in and has not folded.")
    stacks = seat_fact(0, "The chips that each seat has left to bet. A live seat with 0 is all-in.")
    bets = seat_fact(0, "What each seat has put in during this round, blinds included.")
    paid = seat_fact(0, "What each seat has put in during this hand, `bets` included.")
    pot = fact(0, "Every chip put in during this hand, `bets` included.")
    current_bet = fact(0, "The total to match in this round. A call costs this less your `bets`.")
    min_raise = fact(0, "What a full bet or raise has to add.")
    full_bet = fact(0, "`current_bet` as the last full bet or raise left it.")
    bet_count = fact(0, "Full bets and raises in this round. The big blind is one.")
    acted_at: list[int | None] = seat_fact(
        None, "`current_bet` just after each seat last acted in this round; null if it has not."
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.moves is not Betting.moves or cls.ranges is not Betting.ranges:
            cls.moves_and_ranges = Rules.moves_and_ranges  # type: ignore[method-assign]

    def min_bet(self) -> int:
        """The minimum opening bet under no limit and pot limit."""
        return self.small_bet

    def advance(self) -> None:
        """Continues the hand after a move has ended the round."""
        raise NotImplementedError

    # The round

    def begin_round(self) -> None:
        """Sets the round's bet size. The caller posts forced bets, then calls `offer_action`."""
        if self.betting == FIXED_LIMIT:
            self.min_raise = self.big_bet if self.phase in self.big_bet_phases else self.small_bet
        else:
            self.min_raise = self.min_bet()

    def offer_action(self, first: int) -> None:
        """Asks the first seat from `first` onwards that has to act, or else ends the round."""
        orders = CLOCKWISE[self.seats]
        for seat in orders[first]:
            if self.acted_at[seat] != self.current_bet and self.stacks[seat] and self.live[seat]:
                for other in orders[seat - 1]:
                    if other != seat and self.stacks[other] and self.live[other]:
                        break
                else:  # with nobody left to bet against, a seat acts only to answer a larger all-in
                    if self.bets[seat] == max(self.bets):
                        break
                self.asked, self.tick = (seat,), False
                return
        self.end_round()

    def end_round(self) -> None:
        """Refunds an uncalled bet and resets the round's facts."""
        paid = self.paid.copy()
        paid.sort()
        if uncalled := paid[-1] - paid[-2]:
            seat = self.paid.index(paid[-1])
            self.put_in(seat, -uncalled)
            self.announce("refund", seat, uncalled)
        self.bets, self.acted_at = [0] * self.seats, [None] * self.seats
        self.current_bet = self.full_bet = self.bet_count = 0
        self.asked = ()

    def put_in(self, seat: int, chips: int) -> None:
        """Moves chips from a seat's stack to the pot, without counting them as a bet."""
        self.stacks[seat] -= chips
        self.paid[seat] += chips
        self.pot += chips

    def bet_to(self, seat: int, total: int) -> None:
        """Brings a seat's bet up to `total`, or as near as its stack allows."""
        bet, stack = self.bets[seat], self.stacks[seat]
        if (chips := total - bet) > stack:
            chips = stack
        self.bets[seat] = bet + chips
        self.stacks[seat] = stack - chips
        self.paid[seat] += chips
        self.pot += chips

    # What a seat may do

    def moves(self, seat: int) -> list[str]:
        """Fold and call, or check; and raises of the minimum, half pot, pot and the maximum."""
        price = self.current_bet
        to_call = price - self.bets[seat]
        moves = [_FOLD, _CALL] if to_call else [_CHECK]
        if not self.why_not_raise(seat):
            totals = self.raise_totals(seat)
            moves += _RAISES[totals.start, totals.stop, totals.step, price, self.pot + to_call]
        return moves

    def ranges(self, seat: int) -> dict[str, range]:
        return {} if self.why_not_raise(seat) else {RAISE.name: self.raise_totals(seat)}

    def moves_and_ranges(self, seat: int) -> tuple[list[str], dict[str, range]]:
        price = self.current_bet
        to_call = price - self.bets[seat]
        moves = [_FOLD, _CALL] if to_call else [_CHECK]
        if self.why_not_raise(seat):
            return moves, {}
        totals = self.raise_totals(seat)
        moves += _RAISES[totals.start, totals.stop, totals.step, price, self.pot + to_call]
        return moves, {RAISE.name: totals}

    def why_not_raise(self, seat: int) -> str | None:
        """Why the seat may not bet or raise, or None if it may."""
        if self.bets[seat] + self.stacks[seat] <= self.current_bet:
            return "you have no more chips than a call takes"
        for other in CLOCKWISE[self.seats][seat - 1]:
            if other != seat and self.stacks[other] and self.live[other]:
                break
        else:
            return "every opponent is all-in"
        if self.betting == FIXED_LIMIT and self.bet_count >= self.bet_cap:
            return "this round's bets have reached `bet_cap`"
        acted_at = self.acted_at[seat]
        if acted_at is not None and not self.is_full_raise(self.current_bet - acted_at):
            return "a short all-in does not reopen the betting for a seat that has acted"
        return None

    def raise_totals(self, seat: int) -> range:
        """The totals that the seat may raise to."""
        all_in = self.bets[seat] + self.stacks[seat]
        minimum = self.current_bet + self.min_raise
        if self.betting == NO_LIMIT:
            return range(minimum if minimum < all_in else all_in, all_in + 1)
        if self.betting == FIXED_LIMIT:
            minimum = maximum = self.full_bet + self.min_raise
        else:
            to_call = self.current_bet - self.bets[seat]
            maximum = max(minimum, self.current_bet + self.pot + to_call)
        return range(
            minimum if minimum < all_in else all_in, (maximum if maximum < all_in else all_in) + 1
        )

    def is_full_raise(self, increase: int) -> bool:
        """Whether adding `increase` is a full raise. In fixed limit, half of one is enough."""
        return increase >= self.min_raise or (
            self.betting == FIXED_LIMIT and increase * 2 >= self.min_raise
        )

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is RAISE:
            return self.why_not_raise(seat)
        if move.verb is CHECK:
            return f"you have {self.current_bet - self.bets[seat]} to match, so call or fold"
        return "you have nothing to match, so check" if move.verb in (FOLD, CALL) else None

    # The moves

    def on_fold(self, seat: int) -> None:
        self.live[seat] = False
        self.shift(self.hand[seat], self.discards)
        self.after_action(seat)

    def on_check(self, seat: int) -> None:
        self.after_action(seat)

    def on_call(self, seat: int) -> None:
        self.bet_to(seat, self.current_bet)
        self.after_action(seat)

    def on_raise(self, seat: int, total: int) -> None:
        increase = total - (self.full_bet if self.betting == FIXED_LIMIT else self.current_bet)
        if self.is_full_raise(increase):
            if increase > self.min_raise:
                self.min_raise = increase
            self.full_bet = total
            self.bet_count += 1
        self.current_bet = total
        self.bet_to(seat, total)
        self.after_action(seat)

    def after_action(self, seat: int) -> None:
        self.acted_at[seat] = self.current_bet
        self.offer_action((seat + 1) % self.seats)
        if not self.asked:
            self.advance()
