"""Hearts: avoid the hearts and the queen of spades, or take them all."""

from collections.abc import Mapping, Sequence
from functools import partial

from cardpit_engine.cards import CARD, HEARTS, PACK, SUIT, Card, text
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.games.tricks.base import PLAY, TrickTaking
from cardpit_engine.lengths import Length
from cardpit_engine.moves import SOME_CARDS, Move, Verb
from cardpit_engine.options import option
from cardpit_engine.outcomes import Explanation, line, who
from cardpit_engine.rules import Ladder

PASS = Verb("pass", SOME_CARDS, doc="Pass three cards.", others_see="verb")

TWO_OF_CLUBS, QUEEN_OF_SPADES = CARD["2c"], CARD["Qs"]
PENALTY = tuple(13 if card == QUEEN_OF_SPADES else int(SUIT[card] == HEARTS) for card in PACK)
EVERY_HEART = frozenset(card for card in PACK if SUIT[card] == HEARTS)
MOON = sum(PENALTY)
PASS_CYCLE = (1, 3, 2, 0)  # left, right, across, hold


class Hearts(TrickTaking):
    id = "hearts"
    name = "Hearts"
    summary = "Avoid taking hearts and the queen of spades, or take them all."
    unit = "points"
    low_wins = True
    ladder = Ladder(seats=4, deals=8)
    verbs = (PASS, PLAY)
    announcements = {
        **TrickTaking.announcements,
        "moon": "`seat` took all 26 points.",
        "score": "`amount` was added to `seat`'s total.",
    }

    target = option(100, "The table ends when a total reaches this.", range(1, 1001))
    passing = option(True, "Pass three cards before play.")
    clean_first_trick = option(False, "Bar penalty cards from the first trick, where possible.")
    queen_breaks_hearts = option(False, "Qs also allows hearts to be led.")
    moon = option("add", "The others add 26, or the shooter subtracts 26.", ("add", "subtract"))
    max_deals = option(100, "The table ends after this many deals.", range(1, 1001))

    pass_to = fact(0, "Cards go this many seats to the left: 1, 3, 2, or 0 for no pass.")
    broken = fact(False, "Whether hearts may be led.")
    points = seat_fact(0, "Penalty points taken by each seat in this deal.")
    totals = seat_fact(0, "Each seat's penalty points from finished deals.")

    def start(self) -> None:
        self.deal_hands(13)
        self.broken, self.points = False, [0] * 4
        self.pass_to = PASS_CYCLE[(self.deal_count - 1) % 4] if self.passing else 0
        if self.pass_to:
            self.ask_together(range(4))
        else:
            self.open_play()

    def moves_before_play(self, seat: int) -> list[str]:
        return PASS.any_of(self.hand[seat], 3)

    def resolve(self, answers: Mapping[int, Move]) -> None:
        for seat, answer in answers.items():
            self.move(self.hand[seat], self.hand[(seat + self.pass_to) % 4], *answer.args[0])
        self.open_play()

    def open_play(self) -> None:
        self.lead([TWO_OF_CLUBS in hand for hand in self.hand].index(True))

    def legal_leads(self, seat: int) -> Sequence[Card]:
        hand = self.hand[seat]
        if hand[0] == TWO_OF_CLUBS:  # the lowest card, and a hand is sorted
            return [TWO_OF_CLUBS]
        return hand if self.broken else [card for card in hand if SUIT[card] != HEARTS] or hand

    def legal_when_void(self, seat: int) -> Sequence[Card]:
        hand = self.hand[seat]
        if self.clean_first_trick and not any(self.tricks):
            return [card for card in hand if not PENALTY[card]] or hand
        return hand

    def denies(self, trick: Sequence[Card], past: Sequence[Card]) -> list[Card]:
        if len(trick) == 1 and SUIT[trick[0]] == HEARTS and not self.breaks_hearts(past):
            return [card for card in PACK if SUIT[card] != HEARTS]
        if self.clean_first_trick and not past and PENALTY[trick[-1]]:
            return [card for card in PACK if not PENALTY[card]]
        return super().denies(trick, past)

    def breaks_hearts(self, cards: Sequence[Card]) -> bool:
        queen = self.queen_breaks_hearts and QUEEN_OF_SPADES in cards
        return queen or not EVERY_HEART.isdisjoint(cards)

    def after_trick(self, winner: int) -> None:
        for card in self.trick:
            if PENALTY[card]:
                self.points[winner] += PENALTY[card]
                if card != QUEEN_OF_SPADES or self.queen_breaks_hearts:
                    self.broken = True

    def score_deal(self) -> None:
        penalties = self.points
        if MOON in penalties:
            self.announce("moon", penalties.index(MOON))
            penalties = [MOON - taken if self.moon == "add" else -taken for taken in penalties]
        for seat, penalty in enumerate(penalties):
            self.totals[seat] += penalty
            self.announce("score", seat, penalty)
        if MOON in self.points:
            self.report_lazily(partial(explain_moon, self.points.index(MOON), penalties))
        else:
            self.report_lazily(partial(explain_penalties, [*map(tuple, self.taken)]))

    def is_decided(self) -> bool:
        return max(self.totals) >= self.target

    def scores(self) -> list[int]:
        return [-total for total in self.totals]

    def length(self) -> Length:
        most = self.target * 4 / 26 + 1 if self.moon == "add" else self.max_deals
        return Length(55, 56).repeated(self.target / 9 + 1, min(most, self.max_deals))

    def why_not(self, seat: int, move: Move) -> str | None:
        if self.tick:
            return f"pass three different cards from {text(self.hand[seat])}"
        if move.verb is PASS:
            return "there is no pass now; play a card"
        return super().why_not(seat, move)

    def why_not_card(self, player: int) -> str:
        if self.trick:
            return "penalty cards are barred from the first trick"
        return "hearts are not broken" if any(self.tricks) else "the first lead must be 2c"


def explain_moon(shooter: int, penalties: Sequence[int]) -> Explanation:
    taken = [QUEEN_OF_SPADES, *(card for card in PACK if SUIT[card] == HEARTS)]
    lines = [line(shooter, "Every penalty card", penalties[shooter] or None, taken)]
    lines += [line(seat, "The moon", each) for seat, each in enumerate(penalties) if each > 0]
    return f"{who(shooter)} shot the moon", lines


def explain_penalties(taken: Sequence[Sequence[Card]]) -> Explanation:
    queen = next(seat for seat, cards in enumerate(taken) if QUEEN_OF_SPADES in cards)
    lines = [line(queen, "Queen of spades", PENALTY[QUEEN_OF_SPADES], [QUEEN_OF_SPADES])]
    for seat, cards in enumerate(taken):
        if hearts := sorted(card for card in cards if SUIT[card] == HEARTS):
            lines.append(line(seat, "Hearts", len(hearts), hearts))
    return f"{who(queen)} took the queen of spades", lines
