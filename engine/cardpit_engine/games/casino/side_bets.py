"""Casino games with a side bet, which is offered between the main bet and the deal."""

from collections.abc import Mapping

from cardpit_engine.facts import seat_fact
from cardpit_engine.games.casino.base import STAKES, Casino
from cardpit_engine.moves import Move, Verb, number
from cardpit_engine.options import option

SIDE_BET = Verb("side_bet", number("STAKE"), doc="Stake chips on the side bet; 0 declines it.")


class SideBetGame(Casino):
    # One stake fewer than usual, so that `side_bet 0` is never the 501st move.
    min_bet = option(20, "The smallest stake.", STAKES[:-1])
    max_bet = option(500, "The largest stake.", STAKES[:-1])

    side_bets = seat_fact(0, "Each seat's side bet in this round; 0 if it has none.")

    def has_side_bet(self) -> bool:
        """Whether this table offers the side bet."""
        raise NotImplementedError

    def side_bet_limits(self) -> tuple[int, int]:
        """The smallest and the largest side bet."""
        return self.min_bet, self.max_bet

    def side_bet_stakes(self, seat: int) -> range:
        """The side bets that leave a seat enough chips for any raise of its main bet."""
        smallest, largest = self.side_bet_limits()
        spare = self.stacks[seat] - self.bets[seat] * (self.stakes_needed - 1)
        return range(smallest, min(largest, spare) + 1, self.stake_step)

    def clear_table(self) -> None:
        super().clear_table()
        self.side_bets = [0] * self.seats

    def moves(self, seat: int) -> list[str]:
        if self.phase == "side_bet":
            return SIDE_BET.each([0, *self.side_bet_stakes(seat)])
        return super().moves(seat)

    def resolve(self, answers: Mapping[int, Move]) -> None:
        if self.phase == "bet":
            self.take_bets(answers)
            self.offer_side_bet()
            return
        for seat, answer in answers.items():
            self.take_side_bet(seat, *answer.args)
        self.deal_cards()

    def offer_side_bet(self) -> None:
        if self.has_side_bet() and (able := list(filter(self.side_bet_stakes, self.players()))):
            self.phase = "side_bet"
            self.ask_together(able)
        else:
            self.deal_cards()

    def take_side_bet(self, seat: int, stake: int) -> None:
        self.side_bets[seat] = stake
        self.put_in(seat, stake)

    def why_not(self, seat: int, move: Move) -> str | None:
        if self.phase == "side_bet":
            stakes = self.side_bet_stakes(seat)
            span = f"from {stakes[0]} to {stakes[-1]}, in steps of {stakes.step}"
            return f"make a `side_bet` of 0, or {span if len(stakes) > 1 else stakes[0]}"
        if move.verb is SIDE_BET and not self.has_side_bet():
            return "this table has no side bet"
        return super().why_not(seat, move)
