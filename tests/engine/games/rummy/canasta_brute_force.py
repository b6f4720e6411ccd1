"""An independent model of a Canasta turn, which shares no code with the engine.

It tries every sequence of steps, and judges a turn only once it has ended. Cards are letters:
a rank, `*` for a joker, and `3` for a black three.
"""

from functools import cache
from typing import NamedTuple

POINTS = {"*": 50, "2": 20, "A": 20} | dict.fromkeys("KQJT98", 10) | dict.fromkeys("76543", 5)
WILDS = {"two": "2", "joker": "*"}


class Turn(NamedTuple):
    hand: str
    melds: frozenset  # of (rank, its cards)
    minimum: int
    canastas_needed: int
    buried: str = ""
    tabled: int = 0
    drew: bool = True


def letter(face):
    return "*" if face == "Jk" else face[0]


def letters(faces):
    return "".join(sorted(letter(face) for face in faces if face not in ("3d", "3h")))


def is_meld(rank, cards):
    naturals = cards.count(rank)
    wilds = len(cards) - naturals
    return len(cards) >= 3 and naturals >= 2 and wilds <= (0 if rank == "3" else 3)


def melded(turn, rank, from_hand, top=""):
    """The turn after tabling these cards, or None if they are not held or make no meld."""
    hand, melds = turn.hand, dict(turn.melds)
    for card in from_hand:
        if card not in hand:
            return None
        hand = hand.replace(card, "", 1)
    melds[rank] = "".join(sorted(melds.get(rank, "") + from_hand + top))
    if not is_meld(rank, melds[rank]):
        return None
    tabled, buried = turn.tabled + sum(POINTS[card] for card in from_hand + top), turn.buried
    if tabled >= turn.minimum:
        hand, buried = "".join(sorted(hand + buried)), ""
    return turn._replace(hand=hand, melds=frozenset(melds.items()), tabled=tabled, buried=buried)


def steps(turn):
    started = dict(turn.melds)
    for rank in "3456789TJQKA":
        verb, pair = ("add", "") if rank in started else ("open", rank * 2)
        for kind, card in {"natural": rank, **WILDS}.items():
            if after := melded(turn, rank, pair + card):
                yield f"{verb} {rank} {kind}", after


def ended_legally(turn, cards_kept):
    melds = dict(turn.melds)
    short = 0 < turn.tabled < turn.minimum
    if cards_kept:
        return not short and "3" not in melds
    canastas = sum(len(cards) >= 7 for cards in melds.values())
    # A team that is short had no melds before this turn, so going out now is concealed.
    return canastas >= turn.canastas_needed and (turn.drew or not short)


@cache
def finishes(turn):
    if ended_legally(turn, max(len(turn.hand) - 1, 0)):
        return True
    return any(finishes(after) for _, after in steps(turn))


def moves_after_drawing(turn, faces):
    """The moves with a legal ending, and the turn that each melding step leads to."""
    moves = {move: after for move, after in steps(turn) if finishes(after)}
    if ended_legally(turn, len(turn.hand) - 1):
        moves |= dict.fromkeys(f"discard {face}" for face in faces)
    return moves


def takes(turn, pile):
    """The legal ways to take the pile, and the turn that each leads to."""
    top = letter(pile[-1])
    if top in "*23" or len(pile) == len(turn.hand) == 1:
        return {}
    supports = {"take_pile natural natural": top * 2}
    if turn.melds and not any(letter(face) in "*2" or face in ("3d", "3h") for face in pile):
        supports["take_pile"] = ""
        supports |= {f"take_pile natural {kind}": top + card for kind, card in WILDS.items()}
    turn = turn._replace(buried=letters(pile[:-1]), drew=False)
    tried = {move: melded(turn, top, support, top) for move, support in supports.items()}
    return {move: after for move, after in tried.items() if after and finishes(after)}
