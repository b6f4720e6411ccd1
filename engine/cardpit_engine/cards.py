"""Cards: small integers inside the engine, and two characters, such as `Qs`, outside it.

Cards sort by rank and then by suit, and the joker comes last. Copies of a card from different packs
are the same integer. A card's text is called its face.

>>> card("Qs") == CARD["Qs"], RANK[card("Qs")] == QUEEN, SUIT[card("Qs")], TEXT[card("10d")]
(True, True, 's', 'Td')
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter

Card = int

SUITS = CLUBS, DIAMONDS, HEARTS, SPADES = "c", "d", "h", "s"
SUIT_NAME = {CLUBS: "clubs", DIAMONDS: "diamonds", HEARTS: "hearts", SPADES: "spades"}
TEN, JACK, QUEEN, KING, ACE = range(10, 15)
RANK_TEXT = dict(zip(range(2, ACE + 1), "23456789TJQKA", strict=True))
RANK_OF_TEXT = {letter: rank for rank, letter in RANK_TEXT.items()}

PACK: tuple[Card, ...] = tuple(range(52))
JOKER: Card = 52
HIDDEN = "??"

# Tables indexed by card. The joker has rank 0 and no suit.
TEXT = (*(letter + suit for letter in RANK_OF_TEXT for suit in SUITS), "Jk")
RANK = (*(rank for rank in RANK_TEXT for _ in SUITS), 0)
RANK_ACE_LOW = tuple(1 if rank == ACE else rank for rank in RANK)
SUIT = (*SUITS * 13, "")
RED = tuple(suit in (DIAMONDS, HEARTS) for suit in SUIT)

CARD = {face: number for number, face in enumerate(TEXT)}
_ENCODED = tuple(face.encode() for face in TEXT)
_SPELLINGS = CARD | {face.lower(): number for face, number in CARD.items()}


def card(face: str) -> Card:
    """Parses a card as people type it: in any case, and with `10` for `T`."""
    try:
        return CARD[face.replace("10", "T").capitalize()]
    except KeyError:
        raise ValueError(f"{face!r} is not a card; cards look like As, Td, 2c or Jk") from None


def cards(faces: str) -> list[Card]:
    """Parses cards that are separated by spaces."""
    try:
        return [*map(_SPELLINGS.__getitem__, faces.split())]
    except KeyError:
        pass
    return [*map(card, faces.split())]


def rank(letter: str) -> int:
    """Parses a rank as people type it: in any case, and with `10` for `T`."""
    try:
        return RANK_OF_TEXT[letter.replace("10", "T").upper()]
    except KeyError:
        raise ValueError(f"{letter!r} is not a rank; ranks are 2 to 9, T, J, Q, K and A") from None


def encoded(hand: Sequence[Card]) -> bytes:
    """A faster `text(hand).encode()`."""
    if len(hand) == 2:
        return _ENCODED[hand[0]] + b" " + _ENCODED[hand[1]]
    if len(hand) > 2:
        return b" ".join(itemgetter(*hand)(_ENCODED))
    return _ENCODED[hand[0]] if hand else b""


def text(hand: Iterable[Card]) -> str:
    """Returns the cards' faces, separated by spaces."""
    return " ".join([TEXT[one] for one in hand])
