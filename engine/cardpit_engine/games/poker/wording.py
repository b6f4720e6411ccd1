"""How a hand of poker ended, in words. It works on copies, long after the table has moved on."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from cardpit_engine.cards import Card
from cardpit_engine.cards import text as cards_text
from cardpit_engine.games.poker.pots import HIGH, LOW, NO_LOW, Share
from cardpit_engine.hands.names import NamedHand, as_label
from cardpit_engine.outcomes import Explanation, RepeatedLines, ScoreLine, line, who

LONGEST_TEXT = 140

Money = Callable[[int], str]
Holding = tuple[Sequence[Card], Sequence[Card]]  # a seat's own cards, and the board
HandNamer = Callable[[Holding, bool], NamedHand]  # the flag asks for the low hand of hi-lo


def won_unshown(
    winner: int, pot: int, before: Sequence[int], after: Sequence[int], money: Money
) -> Explanation:
    """Explains a hand in which all but one seat folded. `before` and `after` are the stacks."""
    return _won_unshown(winner, pot, tuple(map(sub, after, before)), money)


@lru_cache(1024)
def _won_unshown(winner: int, pot: int, gains: tuple[int, ...], money: Money) -> Explanation:
    lines = [line(winner, "Pot", pot)]
    if staked := pot - gains[winner]:
        lines.append(line(winner, "Put in", -staked))
    lines += _folds(gains, [winner])
    return f"{who(winner)} won a pot of {money(pot)} without a showdown", RepeatedLines(lines)


def showdown(
    pots: Sequence[Sequence[Share]],
    holdings: Mapping[int, Holding | None],
    name_hand: HandNamer,
    before: Sequence[int],
    after: Sequence[int],
    money: Money,
) -> Explanation:
    """Explains a showdown. `holdings` has every live seat, with None if it showed nothing."""
    gains, highs = [*map(sub, after, before)], _shown_hands(holdings, name_hand, low=False)
    winners, chips, part = pots[0][0]
    if len(pots) == len(winners) == 1 and not part and len(highs) == len(holdings):
        text, lines = _won_outright(winners[0], chips[0], highs, gains, money)
        if len(pots[0]) == 1 and len(text) <= LONGEST_TEXT:
            return text, lines
    return _Showdown(pots, holdings, name_hand, gains, money).explain(highs)


def _shown_hands(
    holdings: Mapping[int, Holding | None], name_hand: HandNamer, *, low: bool
) -> dict[int, NamedHand]:
    """The hands that were shown, each named so as to tell it from the others."""
    shown, names = {}, set()
    for seat, held in holdings.items():
        if held:
            shown[seat] = hand = name_hand(held, low)
            names.add(hand.name)
    if len(names) == len(shown):
        return shown
    return {
        seat: hand._replace(name=hand.name_beside(shown.values())) for seat, hand in shown.items()
    }


def _won_outright(
    winner: int, pot: int, hands: Mapping[int, NamedHand], gains: Sequence[int], money: Money
) -> Explanation:
    """What `_Showdown` would say of the usual showdown, with one pot and one winner, but sooner."""
    name, cards, _ = hands[winner]
    lines = [line(winner, as_label(name), pot, cards), line(winner, "Put in", gains[winner] - pot)]
    for seat in sorted(hands):
        if seat != winner:
            lines.append(line(seat, f"Lost with {hands[seat].name}", gains[seat]))
    if len(hands) < len(gains):
        lines += _folds(gains, hands)
    return f"{who(winner)} won a pot of {money(pot)} with {name}", lines


def by_its_cards(holding: Holding, for_low: bool) -> NamedHand:
    """Calls a hand by the seat's own cards, which is true however the game ranks it."""
    return NamedHand(cards_text(holding[0]), tuple(holding[0]))


def with_lines(explain: Callable[[], Explanation], more: Sequence[ScoreLine]) -> Explanation:
    text, lines = explain()
    return text, [*lines, *more]


class _Showdown(NamedTuple):
    pots: Sequence[Sequence[Share]]  # the main one first
    holdings: Mapping[int, Holding | None]
    name_hand: HandNamer
    gains: Sequence[int]  # each seat's, over the hand
    money: Money

    def explain(self, highs: Mapping[int, NamedHand]) -> Explanation:
        halved = any(part == LOW for pot in self.pots for *_, part in pot)
        lows = _shown_hands(self.holdings, self.name_hand, low=True) if halved else {}
        winnings = [
            _Won(number, winners, chips, part, lows if part == LOW else highs)
            for number, pot in enumerate(self.pots)
            for winners, chips, part in pot
        ]
        return self._text(winnings), [*self._lines(winnings, highs)]

    def _lines(self, winnings: list["_Won"], highs: Mapping[int, NamedHand]) -> Iterator[ScoreLine]:
        taken: dict[int, int] = {}
        for won in winnings:
            pot = self._pot_name(won.pot) + {HIGH: ", high", LOW: ", low"}.get(won.part, "")
            for seat, chips in zip(won.winners, won.chips, strict=True):
                taken[seat] = taken.get(seat, 0) + chips
                if hand := won.hands.get(seat):
                    plain = len(winnings) == 1
                    label = as_label(hand.name) if plain else f"{pot}: {hand.name}"
                    yield line(seat, label, chips, hand.cards)
                else:
                    yield line(seat, pot, chips)
        for seat in sorted(self.holdings, key=lambda seat: (seat not in taken, seat)):
            staked = taken.get(seat, 0) - self.gains[seat]
            lost = f"Lost with {highs[seat].name}" if seat in highs else "Did not show"
            yield line(seat, "Put in" if seat in taken else lost, -staked)
        yield from _folds(self.gains, self.holdings)

    def _pot_name(self, number: int) -> str:
        if not number:
            return "Main pot" if len(self.pots) > 1 else "Pot"
        return f"Side pot {number}" if len(self.pots) > 2 else "Side pot"

    def _text(self, winnings: list["_Won"]) -> str:
        """A sentence for each set of winners, as far as they fit. The lines have every pot."""
        by_winners: dict[tuple[int, ...], list[_Won]] = {}
        for won in winnings:
            by_winners.setdefault(tuple(sorted(won.winners)), []).append(won)
        for with_hands in True, False:
            sentences = [self._sentence(*each, with_hands) for each in by_winners.items()]
            if all(won.part == NO_LOW for won in winnings):
                sentences.append("There was no low")
            if len(text := ". ".join(sentences)) <= LONGEST_TEXT:
                return text
        winners = sorted({seat for seats in by_winners for seat in seats})
        chips = sum([sum(won.chips) for won in winnings])
        return f"{who(*winners)} shared {self.money(chips)}"

    def _sentence(self, winners: tuple[int, ...], wins: list["_Won"], with_hands: bool) -> str:
        parts = {won.part for won in wins}
        verb = "split" if len(winners) > 1 else "won"
        if verb == "won" and LOW in parts and len(wins) == sum(map(len, self.pots)):
            verb = "scooped"
        chips = self.money(sum([sum(won.chips) for won in wins]))
        # A pot holds its winner's own stake, so it is more than the score for the hand.
        whole = len(self.pots) == 1 and len(wins) == len(self.pots[0])
        text = f"{who(*winners)} {verb} {'a pot of ' * whole}{chips}"
        if wins[0].pot:
            text += " from the side pot" + "s" * (wins[-1].pot > wins[0].pot)
        elif len(self.pots) > 1 and not wins[-1].pot:
            text += " from the main pot"
        if parts in ({HIGH}, {LOW}):
            text += f" for {wins[0].part}"
        hands = {won.part == LOW: won.hands.get(winners[0]) for won in wins}
        if with_hands and (names := [hand.name for _, hand in sorted(hands.items()) if hand]):
            text += f" with {' and a low of '.join(names)}"
        return text


class _Won(NamedTuple):
    pot: int  # 0 is the main pot
    winners: Sequence[int]
    chips: Sequence[int]
    part: str
    hands: Mapping[int, NamedHand]  # the high ones or the low, whichever played for this share


def _folds(gains: Sequence[int], live: Container[int]) -> list[ScoreLine]:
    """A line for each seat that folded with chips in the pot."""
    return [
        line(seat, "Folded", gain) for seat, gain in enumerate(gains) if gain and seat not in live
    ]
