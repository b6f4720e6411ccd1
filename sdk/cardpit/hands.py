"""Poker hand evaluators, for bots. Each takes cards as text, in a list or one string.

>>> high("Ah Ad Kc Ks Kd 2c 2d").category
'full_house'
>>> low(["7c", "6c", "5c", "4c", "3c"]) > low("8d 4c 3h 2s Ac")
True
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cardpit_engine import cards as _cards
from cardpit_engine.hands import badugi as _badugi
from cardpit_engine.hands import high as _high
from cardpit_engine.hands import low as _low
from cardpit_engine.hands import three_card as _three_card

__all__ = ["Hand", "badugi", "high", "low", "three_card"]


@dataclass(frozen=True, order=True, slots=True)
class Hand:
    """A hand's value. Of two from the same evaluator, the greater wins and equal ones tie."""

    strength: int
    """From 1 for the worst hand, with no gaps."""
    category: str


def high(cards: str | Iterable[str]) -> Hand:
    """The best five of five to seven cards: strength 1 to 7462."""
    strength = _high.strength(_parse_hand(cards, "high", 5, 7))
    return Hand(strength, _high.category(strength).name.lower())


def low(cards: str | Iterable[str]) -> Hand:
    """The lowest five of five to seven cards, ace to five: strength 1 to 6175."""
    strength = _low.strength(_parse_hand(cards, "low", 5, 7))
    return Hand(strength, _low.category(strength).name.lower())


def badugi(cards: str | Iterable[str]) -> Hand:
    """The best badugi hand in one to four cards: strength 1 to 1092."""
    strength = _badugi.strength(_parse_hand(cards, "badugi", 1, 4))
    return Hand(strength, _badugi.category(strength).name.lower())


def three_card(cards: str | Iterable[str]) -> Hand:
    """Three cards as Three Card Poker ranks them: strength 1 to 741."""
    strength = _three_card.strength(_parse_hand(cards, "three_card", 3, 3))
    return Hand(strength, _three_card.category(strength).name.lower())


def _parse_hand(
    faces: str | Iterable[str], evaluator: str, min_cards: int, max_cards: int
) -> list[_cards.Card]:
    cards = [_parse_card(face) for face in (faces.split() if isinstance(faces, str) else faces)]
    if not min_cards <= len(cards) <= max_cards:
        wanted = min_cards if min_cards == max_cards else f"{min_cards} to {max_cards}"
        raise ValueError(f"{evaluator} takes {wanted} cards, not {len(cards)}")
    if len(set(cards)) < len(cards):
        duplicate = max(cards, key=cards.count)
        raise ValueError(f"{_cards.TEXT[duplicate]} is there twice; a hand's cards must all differ")
    return cards


def _parse_card(face: object) -> _cards.Card:
    if not isinstance(face, str):
        raise TypeError(f"a card is text, such as 'As', not {type(face).__name__}")
    if face == _cards.HIDDEN:
        raise ValueError(f"{face} is a hidden card; leave it out, or put a guess in its place")
    card = _cards.CARD[face] if face in _cards.CARD else _cards.card(face)
    if card == _cards.JOKER:
        raise ValueError("the joker has no rank here; put the card it stands for in its place")
    return card
