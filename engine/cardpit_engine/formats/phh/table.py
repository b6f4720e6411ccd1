"""Our poker rules at a table where a history, and not a shuffle, decides the cards.

The betting, the pots and the hands' ranks are the game's own. What is added here happens in
card rooms but never in an arena: unknown cards, mucks, straddles, and a fold in place of a check.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial

from cardpit_engine import catalog
from cardpit_engine.cards import PACK, TEXT, Card
from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.phh.history import UNKNOWN, HandHistory
from cardpit_engine.games.poker.base import MAX_STACK_IN_BETS, Poker
from cardpit_engine.games.poker.betting import CHECK, FOLD
from cardpit_engine.games.poker.blinds import BlindPoker
from cardpit_engine.games.poker.pots import Pot, Share
from cardpit_engine.games.poker.stud import Stud
from cardpit_engine.games.poker.wording import Holding
from cardpit_engine.options import Value, read_options
from cardpit_engine.zones import Zone

MAX_BURNT_CARDS = 4
MAX_BET_CAP = 100


class OutOfCards(Exception):
    """The rules deal a card that the history does not. The argument names whose it is."""


class NoShowdown(Exception):
    """The history stops before every hand is shown, and states the stacks at that point."""


class HistoryTable(Poker):
    """A mixin for a poker game's rules, which deals the cards that a hand history gives."""

    history: HandHistory
    undealt: dict[int | None, deque[Card]]  # by seat, and None for the board
    shown: dict[int, tuple[Card, ...]]  # in the order of their last showing; empty for a muck
    cards_dealt: int
    next_to_act: int | None  # according to the history
    last_with_chips: int | None  # the only seat with chips when the last round ended
    odd_parts: list[Fraction]  # what each seat would gain or lose if odd chips were cut up

    def load_history(self, history: HandHistory) -> None:
        self.history, self.dealer = history, self.seats - 1
        self.undealt, self.shown, self.cards_dealt = defaultdict(deque), {}, 0
        self.next_to_act = self.last_with_chips = None
        self.odd_parts = [Fraction()] * self.seats
        self.money = partial(_as_money, history.scale)
        for action in history.actions:
            if action.verb in ("dh", "db"):
                self.undealt[action.seat] += action.cards
            elif action.verb == "sm" and action.seat is not None:
                self.shown.pop(action.seat, None)
                self.shown[action.seat] = action.cards

    # Cards

    def own_zones(self, seat: int) -> list[Zone]:
        return [self.hand[seat]]

    def board_cards(self) -> list[Card]:
        return [card for zone in self.zones if zone.name == "board" for card in zone]

    def deal(
        self, target: Zone, count: int = 1, *, source: Zone | None = None, down: bool = False
    ) -> None:
        owners = [s for s in range(self.seats) if any(target is own for own in self.own_zones(s))]
        due = self.undealt[owners[0] if owners else None]
        if len(due) < count:
            raise OutOfCards(f"p{owners[0] + 1}" if owners else "the board")
        cards = [due.popleft() for _ in range(count)]
        self.cards_dealt += count
        self.check_not_dealt(cards)
        self.stock += reversed(cards)
        super().deal(target, count)

    def deal_round(self, targets: Sequence[Zone], each: int | None = None) -> None:
        for target in targets:
            self.deal(target, each or 1)

    def has_later_cards(self) -> bool:
        """Whether the history deals any card after the point that the table has reached."""
        return any(self.undealt.values())

    def check_not_dealt(self, cards: Sequence[Card]) -> None:
        """Raises BadRecord if any of the cards has been dealt already.

        A discard may be dealt again, once the pack has run out.
        """
        reused = self.discards if self.cards_dealt > len(PACK) - MAX_BURNT_CARDS else None
        out = [zone for zone in self.zones if zone is not self.stock and zone is not reused]
        for card in cards:
            if card != UNKNOWN and (cards.count(card) > 1 or any(card in zone for zone in out)):
                raise BadRecord(f"{TEXT[card]} is dealt twice")

    def reveal(self, seat: int, cards: Sequence[Card]) -> None:
        """Records that a seat holds these cards, which may have been dealt as unknown ones."""
        for card in cards:
            if card == UNKNOWN or any(card in zone for zone in self.own_zones(seat)):
                continue
            zone = next((zone for zone in self.own_zones(seat) if UNKNOWN in zone), None)
            if zone is None:
                raise BadRecord(f"p{seat + 1} does not hold {TEXT[card]}")
            self.check_not_dealt([card])
            zone[zone.index(UNKNOWN)] = card
        self.hand[seat].sort()

    # Betting

    def post_antes(self, antes: Sequence[int]) -> None:
        """Posts the antes. Trimmed antes are matched like bets, and others are all dead money."""
        posted = list(map(min, antes, self.stacks))
        if self.history.trims_antes:
            posted = [min(chips, sorted(posted)[-2]) for chips in posted]
        for seat, chips in enumerate(posted):
            if chips:
                self.put_in(seat, chips)
                self.announce("ante", seat, chips)
        if not self.history.trims_antes:
            self.paid = [0] * self.seats

    def moves(self, seat: int) -> list[str]:
        moves = super().moves(seat)
        return [FOLD(), *moves] if CHECK() in moves else moves

    def seats_with_chips(self) -> list[int]:
        return [seat for seat in self.live_seats() if self.stacks[seat]]

    def max_opponent_bet(self, seat: int) -> int:
        """The largest total that any of the seat's opponents could bet in this round."""
        return max(self.bets[s] + self.stacks[s] for s in self.live_seats() if s != seat)

    def end_round(self) -> None:
        with_chips = self.seats_with_chips()
        self.last_with_chips = with_chips[0] if len(with_chips) == 1 else None
        super().end_round()

    # The showdown

    def settle(self) -> None:
        for seat in self.live_seats():
            self.reveal(seat, self.shown.get(seat, ()))
        live, stated = self.live_seats(), self.history.finishing_stacks or []
        pot_is_unpaid = [*map(self.history.chips, stated)] == self.stacks
        if pot_is_unpaid and len(set(live) - set(self.mucks())) > 1 and set(live) - set(self.shown):
            raise NoShowdown
        super().settle()

    def mucks(self) -> list[int]:
        return [seat for seat, cards in self.shown.items() if not cards]

    def expose(self, zone: Zone) -> None:
        seat = next(seat for seat, hand in enumerate(self.hand) if hand is zone)
        if seat in self.mucks():
            self.announce("muck", seat)
        else:
            super().expose(zone)

    def award(self, pot: Pot) -> list[Share]:
        """Awards a pot. A hand that is mucked or never shown loses to any that is known."""
        mucked = [seat for seat in self.mucks() if seat in pot.contenders]
        left = [seat for seat in pot.contenders if seat not in mucked] or mucked[-1:]
        known = [seat for seat in left if all(UNKNOWN not in own for own in self.own_zones(seat))]
        contenders = known or left
        if len(contenders) == 1:
            return [self.split_pot(pot.chips, contenders)]
        if known and UNKNOWN not in self.board_cards():
            shares = super().award(Pot(pot.chips, known))
            for winners, split, _ in shares:
                for seat, chips in zip(winners, split, strict=True):
                    self.odd_parts[seat] += Fraction(pot.chips, len(shares) * len(winners)) - chips
            return shares
        raise BadRecord("the showdown cannot be decided, because its cards are unknown")

    def holding(self, seat: int) -> Holding | None:
        known = all(UNKNOWN not in cards for cards in (*self.own_zones(seat), self.board_cards()))
        return super().holding(seat) if known and seat not in self.mucks() else None


class BlindsHistoryTable(HistoryTable, BlindPoker):
    def min_bet(self) -> int:
        return self.small_bet

    def open_betting(self) -> None:
        super().open_betting()
        if not self.asked and self.phase != self.phases[0]:
            self.end_round()  # which the game spares itself once nobody can bet

    def post_blinds(self) -> None:
        blinds = self.history.blinds
        for seat in sorted(self.live_seats(), key=lambda seat: abs(blinds[seat])):
            if blinds[seat]:
                self.bet_to(seat, abs(blinds[seat]))
                self.announce("blind", seat, self.bets[seat])
        in_full = self.history.short_blind_costs_in_full
        self.current_bet = self.full_bet = max(self.bets + (blinds if in_full else []))
        self.bet_count = 1
        # Of equal blinds, the later is the big one; heads-up, the button's is the earlier.
        order = self.live_seats() if self.seats == 2 else self.live_seats()[::-1]
        self.offer_action(self.left_of(max(order, key=blinds.__getitem__)))


class StudHistoryTable(HistoryTable, Stud):
    def own_zones(self, seat: int) -> list[Zone]:
        return [self.hand[seat], self.upcards[seat]]

    def deal_street(self) -> None:
        if self.phase == "seventh" and self.undealt[None]:
            # How soon a pack runs short depends on the cards that the dealer burnt.
            self.stock.clear()
        super().deal_street()

    def has_later_cards(self) -> bool:
        """PHH deals a player's first upcard with its hand, and the table after every hand."""
        waiting = {seat for seat in self.live_seats() if self.hand[seat] and not self.upcards[seat]}
        return any(len(due) > (owner in waiting) for owner, due in self.undealt.items())

    def opener(self) -> int:
        showing = [self.board, *(self.upcards[seat] for seat in self.live_seats())]
        if any(UNKNOWN in cards for cards in showing):
            return self.next_to_act or 0
        return super().opener()

    def on_bring_in(self, seat: int) -> None:
        if not self.history.short_blind_costs_in_full:
            self.current_bet = min(self.bring_in, self.stacks[seat])
        super().on_bring_in(seat)


def table_for(history: HandHistory, *extras: type[HistoryTable]) -> HistoryTable:
    """Returns a table for the hand, ready for `start_with`, with any `extras` mixed in.

    Raises BadSetup if the stakes do not go together.
    """
    variant, stakes = history.variant, history.stakes
    base: type = StudHistoryTable if variant.is_stud else BlindsHistoryTable
    rules = _rules_class(variant.game, (*extras, base))
    options = read_options(variant.game, rules.declared.options, {"hands": 1, "reset_stacks": True})
    # A history does not say where its card room capped the raises.
    options |= {"betting": variant.betting, "hi_lo": variant.hi_lo, "bet_cap": 10**9}
    options |= {"small_bet": stakes["min_bet"]} if "min_bet" in stakes else stakes
    table = rules(len(history.stacks), options, seed="")
    table.load_history(history)
    return table


def nearest_options(table: HistoryTable) -> dict[str, Value]:
    """Options under which the game's own rules bet as the hand's did.

    They have one stack and one ante for all, and no straddle: a hand's facts have the real ones.
    """
    history, least_bet = table.history, table.small_bet
    options = {name: table.options[name] for name in table.declared.options} | {
        "stack": min(max(history.stacks), MAX_STACK_IN_BETS * least_bet),
        "ante": min(history.antes),
        "bet_cap": MAX_BET_CAP,
    }
    if not history.variant.is_stud:
        small_blind = min([least_bet, *(blind for blind in history.blinds if blind > 0)])
        options["blinds"] = f"{small_blind}/{least_bet}"
    return options


def _as_money(scale: int, chips: int) -> str:
    """Chips in the file's own money, with all the decimal places that the hand uses."""
    return f"{Decimal(chips) / scale:.{len(str(scale)) - 1}f}"


@cache
def _rules_class(game: str, mixins: tuple[type, ...]) -> type[HistoryTable]:
    return type(f"HistoryTable_{game}", (*mixins, catalog.rules_for(game)), {})
