"""The card play that the `basic` bots share: how to win tricks, and how to avoid them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import ACE, CARD, PACK, Card
from cardpit_engine.games.tricks.base import PLAY, partner_of, playing_order
from cardpit_engine.games.tricks.ranking import CardRanking, aces_high

ENDGAME_HAND_SIZE = 6
CARD_FOR_MOVE = {PLAY(card): card for card in CARD.values()}


def parse_cards(faces: Iterable[str]) -> list[Card]:
    """Converts card text to cards, leaving out hidden ones."""
    return [CARD[face] for face in faces if face in CARD]


def cards_in_suit(cards: Iterable[Card], suit: str, ranking: CardRanking) -> list[Card]:
    """The cards of one suit, the highest first."""
    held = [card for card in cards if ranking.suit[card] == suit]
    return sorted(held, key=ranking.power.__getitem__, reverse=True)


def cards_to_discard(hand: Sequence[Card], count: int, ranking: CardRanking) -> list[Card]:
    """The cards to discard: low ones from short plain suits, so as to ruff those suits."""
    suits = [ranking.suit[card] for card in hand]

    def keep_priority(card: Card) -> tuple[bool, bool, int, int]:
        suit, power = ranking.suit[card], ranking.power[card]
        return suit == ranking.trumps, power >= ACE, power + 2 * suits.count(suit), card

    return sorted(hand, key=keep_priority)[:count]


class TrickView:
    """The current trick as seen by the seat that must play, and ways to choose its card."""

    def __init__(self, turn: Turn, ranking: CardRanking, pack: Sequence[Card], teams: bool) -> None:
        self.turn, self.ranking, self.pack = turn, ranking, pack
        self.playable = [CARD_FOR_MOVE[move] for move in turn.moves if move in CARD_FOR_MOVE]
        self.trick = parse_cards(turn.zones["trick"])
        self.order = playing_order(turn.facts["leader"], turn.seats, turn.facts.get("sitting_out"))
        self.player = self.order[len(self.trick)]
        self.partner = partner_of(self.player) if teams else None
        self.seats_after = self.order[len(self.trick) + 1 :]

    # What is known

    @cached_property
    def partners_cards(self) -> list[Card]:
        """Partner's hand, where it can be seen."""
        return parse_cards(self.turn.zones.get(f"hand{self.partner}", ()))

    @cached_property
    def outstanding(self) -> set[Card]:
        """The cards that an opponent may still play."""
        zones = self.turn.zones
        places = [f"hand{self.player}", *(f"taken{seat}" for seat in range(self.turn.seats))]
        seen = [CARD[face] for place in places for face in zones[place]]
        return set(self.pack).difference(seen, self.trick, self.partners_cards)

    @cached_property
    def top_outstanding(self) -> dict[str, int]:
        """The power of the best card out in each suit."""
        suit, power = self.ranking.suit, self.ranking.power
        return {suit[card]: power[card] for card in sorted(self.outstanding, key=power.__getitem__)}

    @cached_property
    def winning_card(self) -> Card:
        return self.ranking.winner(self.trick)

    @property
    def winning_seat(self) -> int:
        return self.order[self.trick.index(self.winning_card)]

    @property
    def winning_plays(self) -> list[Card]:
        return [card for card in self.playable if self.ranking.beats(card, self.winning_card)]

    def is_trump(self, card: Card) -> bool:
        return self.ranking.suit[card] == self.ranking.trumps

    def is_master(self, card: Card) -> bool:
        """Whether no opponent can hold a higher card of its suit."""
        return self.ranking.power[card] > self.top_outstanding.get(self.ranking.suit[card], -1)

    def likely_wins(self, card: Card) -> bool:
        """Whether a card that is winning will probably take the trick."""
        is_ruff = self.ranking.suit[card] != self.ranking.suit[self.trick[0]]
        return not self.seats_after or is_ruff or self.is_master(card)

    def partner_will_win(self) -> bool:
        if self.winning_seat == self.partner:
            return self.likely_wins(self.winning_card)
        led = self.ranking.suit[self.trick[0]]
        waiting = (
            cards_in_suit(self.partners_cards, led, self.ranking)
            if self.partner in self.seats_after
            else []
        )
        return any(
            self.ranking.beats(card, self.winning_card) and self.is_master(card) for card in waiting
        )

    def sort_key(self, card: Card) -> tuple[bool, int]:
        return self.is_trump(card), self.ranking.power[card]

    def lowest(self, cards: Iterable[Card]) -> Card:
        return min(cards, key=self.sort_key)

    def highest(self, cards: Iterable[Card]) -> Card:
        return max(cards, key=self.sort_key)

    # What to play

    def play_to_win(self, *, draw_trumps: bool = False) -> Card:
        """The cheapest card likely to take the trick, or a low one if it is lost or partner's."""
        if not self.trick:
            return self.choose_lead(draw_trumps)
        if self.partner_will_win() or not (winners := self.winning_plays):
            return self.lowest(self.playable)
        if sure := [card for card in winners if self.likely_wins(card)]:
            return self.lowest(sure)
        # Second hand plays low, and third hand high.
        if self.partner in self.seats_after:
            return self.lowest(self.playable)
        top = self.highest(winners)
        if self.winning_seat == self.partner and self.are_equals(self.winning_card, top):
            return self.lowest(self.playable)
        return top

    def are_equals(self, low: Card, high: Card) -> bool:
        """Whether no opponent can have a card between these two."""
        beats = self.ranking.beats
        return not any(beats(card, low) and beats(high, card) for card in self.outstanding)

    def choose_lead(self, draw_trumps: bool) -> Card:
        """A lead that draws trumps, cashes a winner, reaches partner, or sets up a long suit."""
        ranking = self.ranking
        if not ranking.trumps and len(self.playable) > ENDGAME_HAND_SIZE:
            # Set up the long suit while there are still winners to get back in with.
            return self.lead_longest_suit(self.playable)
        trumps = cards_in_suit(self.playable, ranking.trumps, ranking)
        plain = [card for card in self.playable if not self.is_trump(card)]
        if not plain or (draw_trumps and trumps and ranking.trumps in self.top_outstanding):
            return trumps[0] if self.is_master(trumps[0]) else trumps[-1]
        if masters := list(filter(self.is_master, plain)):
            return self.lowest(masters)
        entries = {ranking.suit[card] for card in self.partners_cards if self.is_master(card)}
        return self.lead_longest_suit(
            [card for card in plain if ranking.suit[card] in entries] or plain
        )

    def lead_longest_suit(self, cards: list[Card]) -> Card:
        """A lead from the side's longest suit: a winner, the top of a sequence, or the lowest."""
        suit = self.ranking.suit
        ours = [suit[card] for card in cards + self.partners_cards]
        top, *rest = cards_in_suit(cards, max(ours[: len(cards)], key=ours.count), self.ranking)
        return top if not rest or self.is_master(top) or self.are_equals(rest[0], top) else rest[-1]

    def duck(self) -> Card:
        """The highest card that loses this trick, or the least harmful one if all would win."""
        if not self.trick:
            return self.lowest(self.playable)
        winners = self.winning_plays
        if losers := [card for card in self.playable if card not in winners]:
            return self.highest(losers)
        return self.lowest(winners) if self.seats_after else self.highest(winners)


class TrickBot(Bot):
    """The base of the trick-taking bots. Each implements `move_before_play` and `play`."""

    pack: Sequence[Card] = PACK
    teams = True

    def act(self, turn: Turn) -> str:
        if len(turn.moves) == 1:
            return turn.moves[0]
        if turn.facts["phase"] != "play":
            return self.move_before_play(turn)
        return self.play(turn, TrickView(turn, self.ranking(turn), self.pack, self.teams))

    def ranking(self, turn: Turn) -> CardRanking:
        return aces_high(turn.facts["trumps"])

    def move_before_play(self, turn: Turn) -> str:
        """Chooses a bid, a discard or another move before the first lead."""
        raise NotImplementedError

    def play(self, turn: Turn, view: TrickView) -> str:
        raise NotImplementedError
