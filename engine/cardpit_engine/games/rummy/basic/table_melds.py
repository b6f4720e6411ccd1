"""What the `basic` bots of rummies with melds on the table share."""

from collections.abc import Iterable

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD, JOKER, PACK, RANK, RANK_ACE_LOW, SUIT, Card
from cardpit_engine.games.rummy.meld_shapes import extensions, read_shape


def _gap(card: Card, other: Card) -> int:
    return min(abs(ranks[card] - ranks[other]) for ranks in (RANK, RANK_ACE_LOW))


# By card: those with which it makes two thirds of a run.
RUN_MATES = [
    {other for other in PACK if SUIT[other] == SUIT[card] and _gap(card, other) in (1, 2)}
    for card in PACK
]


def parse_cards(faces: Iterable[str]) -> tuple[Card, ...]:
    return tuple([CARD[face] for face in faces])


def named_card(move: str) -> Card:
    return CARD[move.split()[1]]


def fitting_cards(turn: Turn, *, repeat_suits: bool = True) -> set[Card]:
    """The natural cards that would extend some meld. `repeat_suits` lets a set repeat a suit."""
    fitting: set[Card] = set()
    for index, shape in enumerate(turn.facts["shapes"]):
        faces = turn.zones[f"meld{index}"]
        cards = [card for card, _ in extensions(read_shape(shape), len(faces))]
        fitting.update(cards if repeat_suits else set(cards).difference(parse_cards(faces)))
    return fitting


def set_mates(card: Card, hand: Iterable[Card]) -> int:
    """How many other cards of its rank lie in the hand that holds this card."""
    return [RANK[each] for each in hand].count(RANK[card]) - 1


def run_mates(card: Card, hand: Iterable[Card]) -> int:
    """How many cards in the hand make two thirds of a run with this one."""
    return 0 if card == JOKER else len(RUN_MATES[card].intersection(hand))
