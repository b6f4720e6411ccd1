"""What trick-taking games share: leading, following suit, and taking the trick."""

from collections.abc import Sequence

from cardpit_engine.cards import JOKER, PACK, SUIT_NAME, TEXT, Card, text
from cardpit_engine.events import Event
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.games.tricks.ranking import Ranking, aces_high
from cardpit_engine.moves import A_CARD, Move, Verb
from cardpit_engine.rules import CLOCKWISE, Rules
from cardpit_engine.sampling.tracker import Tracker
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
    family = "tricks"
    seat_counts = range(4, 5)
    default_seats = 4
    announcements = {"trick": "`seat` took the trick."}

    hand = seat_zones("A seat's hand.", seen_by="owner", layout="fan")
    trick = zone("The trick so far, the lead first.", seen_by="everybody", layout="row")
    taken = seat_zones("The tricks that a seat has taken in this deal.", seen_by="everybody")

    leader: int | None = fact(None, "The seat that leads this trick.")
    tricks = seat_fact(0, "Tricks taken by each seat in this deal.")

    max_deals: int  # an option of every game
    sitting_out: int | None = None  # a fact in games where a partner may sit out
    from_dummy = False  # a fact in games where a seat may play from its partner's hand

    # What a game changes

    def ranking(self) -> Ranking:
        """How the cards rank now."""
        return _NO_TRUMPS

    def choices(self, seat: int) -> list[str]:
        """The legal moves before the play."""
        raise NotImplementedError

    def leads(self, seat: int) -> Sequence[Card]:
        """The cards that may be led."""
        return self.hand[seat]

    def throws(self, seat: int) -> Sequence[Card]:
        """The cards that may be played by a seat that cannot follow suit."""
        return self.hand[seat]

    def call_on(self, player: int) -> None:
        """Ask for a card from this seat's hand."""
        self.asked, self.tick = (player,), False

    def after_trick(self, winner: int) -> None:
        """Called while the finished trick is still on the table."""

    def score_deal(self) -> None:
        """Called when the last trick is taken."""
        raise NotImplementedError

    def decided(self) -> bool:
        """Whether the deal just scored has ended the table."""
        raise NotImplementedError

    def restriction(self, player: int) -> str | None:
        """The rule that bars a card which is held and does not fail to follow suit."""
        return None

    def denies(self, trick: Sequence[Card], past: Sequence[Card]) -> list[Card]:
        """The cards that cannot be in the hand which played the last card of `trick`.

        `past` is the cards of this deal's earlier tricks.
        """
        led = self.suit_of(trick[0])
        return [] if self.suit_of(trick[-1]) == led else self.whole_suit(led)

    # Deals

    def deal_hands(self, each: int) -> None:
        self.new_deal()
        self.deal_more(each)
        self.leader, self.tricks = None, [0] * self.seats

    def deal_more(self, each: int) -> None:
        self.deal_round([self.hand[seat] for seat in self.clockwise(self.eldest)], each)

    def end_deal(self) -> None:
        """After a deal that was scored or thrown in: end the table, or deal again."""
        if self.decided():
            self.finish()
        elif self.at_cap():
            self.finish(capped=True)
        else:
            self.dealer = self.eldest
            self.start()

    def at_cap(self) -> bool:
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
        return self.players()[self.trick.index(self.ranking().winner(self.trick))]

    def holding(self, seat: int, suit: str) -> list[Card]:
        """A seat's cards in one suit."""
        suits = self.ranking().suit
        return [card for card in self.hand[seat] if suits[card] == suit]

    def whole_suit(self, suit: str) -> list[Card]:
        suits = self.ranking().suit
        return [card for card in self.pack() if suits[card] == suit]

    def followers(self, seat: int) -> list[Card]:
        return self.holding(seat, self.suit_of(self.trick[0]))

    def lead(self, seat: int) -> None:
        self.leader = seat
        self.call_on(seat)

    def moves(self, seat: int) -> list[str]:
        if self.leader is None:
            return self.choices(seat)
        player, trick, moves = partner_of(seat) if self.from_dummy else seat, self.trick, []
        if trick:
            suits = self.ranking().suit
            led = suits[trick[0]]
            for card in self.hand[player]:
                if suits[card] == led:
                    moves.append(_PLAYS[card])
            if moves:
                return moves
        for card in self.throws(player) if trick else self.leads(player):
            moves.append(_PLAYS[card])
        return moves

    def on_play(self, seat: int, card: Card) -> None:
        player = partner_of(seat) if self.from_dummy else seat
        self.move_one(self.hand[player], self.trick, card)
        following = (player + 1) % self.seats
        if following == self.sitting_out:
            following = self.left_of(following)
        if following != self.leader:
            self.call_on(following)
        else:
            self.take_trick(self.winning_seat())

    def take_trick(self, winner: int) -> None:
        self.tricks[winner] += 1
        self.announce("trick", winner)
        self.after_trick(winner)
        self.shift(self.trick, self.taken[winner])
        if self.hand[winner]:
            self.leader = winner
            self.call_on(winner)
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
        if self.trick and (followers := self.followers(player)) and card not in followers:
            led = SUIT_NAME[self.suit_of(self.trick[0])]
            holder = "you hold" if player == seat else "dummy holds"
            return f"{led} were led and {holder} {text(followers)}"
        return self.restriction(player)
