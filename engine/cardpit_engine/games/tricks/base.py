"""What trick-taking games share: leading, following suit, and taking the trick."""

from collections.abc import Sequence
from typing import ClassVar

from cardpit_engine.cards import JOKER, PACK, SUIT_NAME, TEXT, Card, text
from cardpit_engine.events import Event
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.games.tricks.ranking import CardRanking, aces_high
from cardpit_engine.moves import A_CARD, Move, Verb
from cardpit_engine.rules import CLOCKWISE, Rules
from cardpit_engine.sampling.tracker import Tracker
from cardpit_engine.values import each_seat
from cardpit_engine.zones import seat_zones, zone

PLAY = Verb("play", A_CARD, doc="Play a card to the trick.")
_PLAYS = PLAY.each([*PACK, JOKER])
_NO_TRUMPS = aces_high()


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


def playing_order(leader: int, seats: int, sitting_out: int | None = None) -> tuple[int, ...]:
    """The seats that play to a trick, in turn."""
    return tuple([seat for seat in CLOCKWISE[seats][leader] if seat != sitting_out])


class TrickTaking(Rules):
    """The base of trick-taking games.

    A game implements `start`, `score_deal`, `is_decided` and `scores`, and calls `lead` to begin
    the play.
    """

    family = "tricks"
    seat_counts = range(4, 5)
    default_seats = 4
    verbs: ClassVar[tuple[Verb, ...]] = (PLAY,)
    announcements = {"trick": "`seat` took the trick."}

    hand = seat_zones("A seat's hand.", seen_by="owner", layout="fan")
    trick = zone("The trick so far, the lead first.", seen_by="everybody", layout="row")
    taken = seat_zones("The tricks that a seat has taken in this deal.", seen_by="everybody")

    leader: int | None = fact(None, "The seat that leads this trick.", values=each_seat)
    tricks = seat_fact(0, "Tricks taken by each seat in this deal.")

    max_deals: int  # an option of every game
    sitting_out: int | None = None  # a fact in games where a partner may sit out

    # What a game implements or overrides

    def ranking(self) -> CardRanking:
        """The suit and rank order of the cards under the current trumps."""
        return _NO_TRUMPS

    def moves_before_play(self, seat: int) -> list[str]:
        """The seat's legal moves before the first lead, such as bids or passes of cards."""
        raise NotImplementedError

    def legal_leads(self, seat: int) -> Sequence[Card]:
        """The cards that may be led."""
        return self.hand[seat]

    def legal_when_void(self, seat: int) -> Sequence[Card]:
        """The cards that may be played by a seat that cannot follow suit."""
        return self.hand[seat]

    def ask_for_card(self, player: int) -> None:
        """Asks for a card from this seat's hand. Bridge asks declarer for dummy's."""
        self.asked, self.tick = (player,), False

    def after_trick(self, winner: int) -> None:
        """A hook that runs while the finished trick is still on the table."""

    def score_deal(self) -> None:
        """Adds the deal's points to the totals and reports them, after the last trick."""
        raise NotImplementedError

    def is_decided(self) -> bool:
        """Whether the deal just scored has ended the table."""
        raise NotImplementedError

    def why_not_card(self, player: int) -> str | None:
        """Why a card is illegal, when the seat holds it and is not failing to follow suit."""
        return None

    def denies(self, trick: Sequence[Card], past: Sequence[Card]) -> list[Card]:
        """The cards that cannot be in the hand which played the last card of `trick`.

        `past` is the cards of this deal's earlier tricks.
        """
        led = self.suit_of(trick[0])
        return [] if self.suit_of(trick[-1]) == led else self.whole_suit(led)

    # Deals

    def deal_hands(self, each: int) -> None:
        """Shuffles, deals `each` cards to every seat, and resets the tricks."""
        self.new_deal()
        self.deal_more(each)
        self.leader, self.tricks = None, [0] * self.seats

    def deal_more(self, each: int) -> None:
        """Deals `each` more cards to every seat, eldest first."""
        self.deal_round([self.hand[seat] for seat in self.clockwise(self.eldest)], each)

    def end_deal(self) -> None:
        """Ends the table or deals again, after a deal that was scored or thrown in."""
        if self.is_decided():
            self.finish()
        elif self.at_max_deals():
            self.finish(capped=True)
        else:
            self.dealer = self.eldest
            self.start()

    def at_max_deals(self) -> bool:
        return self.deal_count == self.max_deals

    # Tricks

    def suit_of(self, card: Card) -> str:
        """The suit that a card leads and follows now, which for a bower is not its printed one.

        A joker counts in trumps, or in the suit named for it. Otherwise its suit is "".
        """
        return self.ranking().suit[card]

    def players(self) -> tuple[int, ...]:
        """The seats that play to this trick, the leader first."""
        assert self.leader is not None
        if self.sitting_out is None:
            return CLOCKWISE[self.seats][self.leader]
        return playing_order(self.leader, self.seats, self.sitting_out)

    def player(self) -> int:
        """The seat whose card is due."""
        return self.players()[len(self.trick)]

    def winning_card(self) -> Card:
        return self.ranking().winner(self.trick)

    def winning_seat(self) -> int:
        position = self.trick.index(self.ranking().winner(self.trick))
        if self.sitting_out is None and self.leader is not None:
            return (self.leader + position) % self.seats
        return self.players()[position]

    def cards_in_suit(self, seat: int, suit: str) -> list[Card]:
        """A seat's cards in one suit."""
        suits = self.ranking().suit
        return [card for card in self.hand[seat] if suits[card] == suit]

    def whole_suit(self, suit: str) -> list[Card]:
        """Every card of the pack that belongs to this suit under the current trumps."""
        suits = self.ranking().suit
        return [card for card in self.pack() if suits[card] == suit]

    def cards_in_led_suit(self, seat: int) -> list[Card]:
        return self.cards_in_suit(seat, self.suit_of(self.trick[0]))

    def lead(self, seat: int) -> None:
        """Makes this seat the leader, and asks it for a card."""
        self.leader = seat
        self.ask_for_card(seat)

    def moves(self, seat: int) -> list[str]:
        if self.leader is None:
            return self.moves_before_play(seat)
        trick, moves = self.trick, []
        if trick:
            suits = self.ranking().suit
            led = suits[trick[0]]
            for card in self.hand[seat]:
                if suits[card] == led:
                    moves.append(_PLAYS[card])
            if moves:
                return moves
        for card in self.legal_when_void(seat) if trick else self.legal_leads(seat):
            moves.append(_PLAYS[card])
        return moves

    def on_play(self, seat: int, card: Card) -> None:
        self.move_one(self.hand[seat], self.trick, card)
        next_seat = (seat + 1) % self.seats
        if next_seat == self.sitting_out:
            next_seat = self.left_of(next_seat)
        if next_seat != self.leader:
            self.ask_for_card(next_seat)
        else:
            self.take_trick(self.winning_seat())

    def take_trick(self, winner: int) -> None:
        self.tricks[winner] += 1
        self.announce("trick", winner)
        self.after_trick(winner)
        self.shift(self.trick, self.taken[winner])
        if self.hand[winner]:
            self.leader = winner
            self.ask_for_card(winner)
        else:
            self.score_deal()
            self.end_deal()

    def deduce(self, event: Event, known: Tracker) -> None:
        if event.source and event.target == "trick":
            past = [card for pile in self.taken for card in known.seen(pile.name)]
            known.lacks(event.source, self.denies(known.seen("trick"), past))

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is not PLAY:
            return None
        if self.leader is None:
            return "the play has not begun"
        (card,), player = move.args, self.player()
        if card not in self.hand[player]:
            return f"{'you do' if player == seat else 'dummy does'} not hold {TEXT[card]}"
        if self.trick and (followers := self.cards_in_led_suit(player)) and card not in followers:
            led = SUIT_NAME[self.suit_of(self.trick[0])]
            holder = "you hold" if player == seat else "dummy holds"
            return f"{led} were led and {holder} {text(followers)}"
        return self.why_not_card(player)
