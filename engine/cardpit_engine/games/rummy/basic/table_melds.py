"""What the `basic` bots of games with melds on the table look at."""

from collections.abc import Iterable

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD, JOKER, PACK, RANK, RANK_ACE_LOW, SUIT, Card
from cardpit_engine.games.rummy.meld_shapes import openings, read_shape


def _gap(card: Card, other: Card) -> int:
    return min(abs(ranks[card] - ranks[other]) for ranks in (RANK, RANK_ACE_LOW))


# By card: those with which it makes two thirds of a run.
RUN_MATES = [
    {other for other in PACK if SUIT[other] == SUIT[card] and _gap(card, other) in (1, 2)}
    for card in PACK
]


def read(faces: Iterable[str]) -> tuple[Card, ...]:
    return tuple([CARD[face] for face in faces])


def named_card(move: str) -> Card:
    return CARD[move.split()[1]]


def fitting_cards(turn: Turn, *, twins: bool = True) -> set[Card]:
    """The natural cards that would extend some meld. `twins` lets a set repeat a suit."""
    fitting: set[Card] = set()
    for index, shape in enumerate(turn.facts["shapes"]):
        faces = turn.zones[f"meld{index}"]
        cards = [card for card, _ in openings(read_shape(shape), len(faces))]
        fitting.update(cards if twins else set(cards).difference(read(faces)))
    return fitting


def set_mates(card: Card, hand: Iterable[Card]) -> int:
    """How many other cards of its rank lie in the hand that holds this card."""
    return [RANK[each] for each in hand].count(RANK[card]) - 1


def run_mates(card: Card, hand: Iterable[Card]) -> int:
    return 0 if card == JOKER else len(RUN_MATES[card].intersection(hand))
