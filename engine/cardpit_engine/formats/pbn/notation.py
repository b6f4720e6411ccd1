"""PBN's notation for seats, cards, calls and contracts. The `read_` functions raise BadRecord."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cardpit_engine.cards import CARD, PACK, TEXT, Card
from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.text import quoted
from cardpit_engine.games.tricks.bridge_scoring import Contract
from cardpit_engine.games.tricks.strains import NO_TRUMP

SEATS = ("N", "E", "S", "W")
SEAT_NAMES = ("North", "East", "South", "West")
SUIT_ORDER = "shdc"
PASSED_OUT = "Pass"
CALLS = {"pass": "Pass", "double": "X", "redouble": "XX"}
VULNERABLE = {"none": "None", "ns": "NS", "ew": "EW", "both": "All"}
UNPLAYED, ALL_PASS = "-", "AP"

_CALL_SPELLINGS = {
    **dict.fromkeys(("PASS", "P"), "pass"),
    **dict.fromkeys(("X", "DBL"), "double"),
    **dict.fromkeys(("XX", "RDBL"), "redouble"),
}
_VULNERABLE_SPELLINGS = {"love": "none", "-": "none", "all": "both"} | {
    key: key for key in VULNERABLE
}

# Notes (=1=), numbered remarks ($2), opinions and alerts (!, ?), and marks of irregularity (^R).
_ANNOTATION = re.compile(r"=[0-9]+=|\$[0-9]+|[!?]|\^[A-Z]")


def strip_annotations(words: Iterable[str]) -> Iterator[str]:
    """Yields an auction's calls or a play's cards, in capitals, up to the mark that ends them."""
    for word in words:
        for part in _ANNOTATION.sub(" ", word.upper()).split():
            if part in ("*", "+"):
                return
            yield part


def read_seat(tag: str, value: str) -> int:
    for seat, name in enumerate(SEAT_NAMES):
        if value.capitalize() in (name, name[0]):
            return seat
    raise BadRecord(f"{tag} is {quoted(value)}, but a seat is N, E, S or W")


def read_vulnerable(value: str) -> str:
    if value.lower() not in _VULNERABLE_SPELLINGS:
        raise BadRecord(f"Vulnerable is {quoted(value)}, but must be None, NS, EW or All")
    return _VULNERABLE_SPELLINGS[value.lower()]


def read_call(word: str) -> str:
    """Converts a PBN call to a Cardpit move."""
    if word in _CALL_SPELLINGS:
        return _CALL_SPELLINGS[word]
    if not re.fullmatch(r"[1-7](NT?|[CDHS])", word):
        raise BadRecord("this is not a call")
    return f"bid {word.lower()}"


def write_call(move: str) -> str:
    return CALLS.get(move) or move.removeprefix("bid ").upper()


def read_card(word: str) -> Card:
    face = word[1:].replace("10", "T") + word[0].lower()
    if CARD.get(face) not in PACK:
        raise BadRecord(f"{quoted(word)} is not a card such as SA or HT")
    return CARD[face]


def write_card(card: Card) -> str:
    return TEXT[card][::-1].upper()


def read_contract(value: str, declarer: int) -> Contract:
    if not (found := re.fullmatch(r"([1-7]) ?(NT?|[CDHS]) ?(X{0,2})", value.upper())):
        raise BadRecord(f"Contract is {quoted(value)}, but must be like 3NT, 4SX or Pass")
    strain = NO_TRUMP if found[2].startswith("N") else found[2].lower()
    return Contract(int(found[1]), strain, declarer, len(found[3]))


def read_deal(value: str) -> list[list[Card]]:
    """Returns the four hands, North's first.

    A hand that is not given is empty, unless the other three determine it.
    """
    first, _, rest = value.upper().replace("10", "T").partition(":")
    given = rest.split()
    if len(value) > 200 or len(given) != 4 or any(h != "-" and h.count(".") != 3 for h in given):
        raise BadRecord("Deal must be a seat, a colon and four hands, such as N:AK2.QJ.T98.76543 …")
    start = read_seat("Deal's first seat", first.strip())
    hands = [_read_hand(given[(seat - start) % 4]) for seat in range(4)]
    dealt = [card for hand in hands for card in hand]
    if twice := [card for card in dealt if dealt.count(card) > 1]:
        raise BadRecord(f"{write_card(twice[0])} is dealt twice")
    if hands.count([]) == 1:
        hands[hands.index([])] = [card for card in PACK if card not in dealt]
    return hands


def _read_hand(hand: str) -> list[Card]:
    suits = zip(SUIT_ORDER, hand.replace("-", "").split("."), strict=False)
    return [read_card(suit.upper() + rank) for suit, ranks in suits for rank in ranks]


def write_deal(hands: Sequence[Sequence[Card]], first: int) -> str:
    written = []
    for seat in range(first, first + 4):
        faces = [TEXT[card] for card in sorted(hands[seat % 4], reverse=True)]
        suits = ["".join(face[0] for face in faces if face[1] == suit) for suit in SUIT_ORDER]
        written.append(".".join(suits))
    return f"{SEATS[first]}:{' '.join(written)}"
