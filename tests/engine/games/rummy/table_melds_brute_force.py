"""A model of a turn in Rummy 500, Contract Rummy and Kalooki that shares no engine code.

It tries every step that can be written, judges each meld whole, and keeps a step only if some
sequence of further steps ends the turn. Cards are text.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

RANK_ORDER = "A23456789TJQKA"
RANKS, SUITS = RANK_ORDER[1:], "cdhs"


class Meld(NamedTuple):
    rank: str  # a set's; empty for a run
    suit: str = ""
    bottom: int = 0  # a run's first place in RANK_ORDER
    cards: tuple = ()


class Turn(NamedTuple):
    game: str
    hand: tuple
    melds: tuple = ()
    contract: tuple = ()  # ("run", 4) or ("set", 3) for each meld, if the seat is not yet down
    own: tuple | None = None  # the melds begun, while going down
    may_lay_off: bool = True
    owed: str = ""
    taken: str = ""


def without(hand, *cards):
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def is_valid(game, meld):
    naturals = [card for card in meld.cards if card != "Jk"]
    if meld.rank:
        fewest = {"rummy_500": len(meld.cards), "contract_rummy": 1, "kalooki": 2}[game]
        counted = set(naturals) if game == "rummy_500" else naturals
        return len(counted) >= fewest and all(card[0] == meld.rank for card in naturals)
    ranks = RANK_ORDER[meld.bottom : meld.bottom + len(meld.cards)]
    return (
        meld.bottom >= 0
        and len(ranks) == len(meld.cards) <= 13
        and bool(naturals)
        and all(card in ("Jk", r + meld.suit) for card, r in zip(meld.cards, ranks, strict=True))
        and not (game == "kalooki" and "JkJk" in "".join(meld.cards))
    )


def go_together(game, one, other):
    if game == "kalooki":
        return (one.rank, one.suit) != (other.rank, other.suit)
    places = sorted(run.bottom + step for run in (one, other) for step in range(4))
    one_long_run = places == list(range(places[0], places[0] + 8))
    return not (one.suit and one.suit == other.suit and one_long_run)


def grown(game, meld, card):
    """Each valid meld that adding the card makes, by the end that a move names."""
    after = meld._replace(cards=(*meld.cards, card))
    ways = {"": after}
    if meld.suit:
        before = meld._replace(bottom=meld.bottom - 1, cards=(card, *meld.cards))
        ways = {" high": after, " low": before}
        if game == "kalooki" and meld.bottom + len(meld.cards) < len(RANK_ORDER):
            del ways[" low"]
    return {end: longer for end, longer in ways.items() if is_valid(game, longer)}


def changed(turn, index, meld, card):
    melds = (*turn.melds[:index], meld, *turn.melds[index + 1 :])
    return turn._replace(hand=without(turn.hand, card), melds=melds, owed="")


def lay_offs(turn):
    for index, meld in enumerate(turn.melds):
        for card in [turn.owed] if turn.owed else set(turn.hand):
            for end, longer in grown(turn.game, meld, card).items():
                yield f"lay_off {card} {index}{end}", changed(turn, index, longer, card)


def swaps(turn):
    for index, run in enumerate(turn.melds):
        for place, lying in enumerate(run.cards if run.suit and not turn.owed else ()):
            card = RANK_ORDER[run.bottom + place] + run.suit
            if lying != "Jk" or card not in turn.hand:
                continue
            replaced = run._replace(cards=(*run.cards[:place], card, *run.cards[place + 1 :]))
            if turn.game == "kalooki":
                for longer in grown(turn.game, replaced, "Jk").values():
                    yield f"swap {card} {index}", changed(turn, index, longer, card)
            else:
                after = changed(turn, index, replaced, card)
                yield f"swap {card} {index}", after._replace(hand=(*after.hand, "Jk"), owed="Jk")


def new_melds(turn):
    in_order = sorted(set(turn.hand), key=lambda card: (RANKS.index(card[0]), card[1]))
    for three in combinations(in_order, 3):
        if turn.owed and turn.owed not in three:
            continue
        first, ace_first = three[0], (three[2], *three[:2])
        readings = (
            Meld(first[0], cards=three),
            Meld("", first[1], RANK_ORDER.index(first[0]), three),
            Meld("", first[1], 0, ace_first),
        )
        for meld in readings:
            if is_valid(turn.game, meld):
                hand, melds = without(turn.hand, *three), (*turn.melds, meld)
                yield f"meld {' '.join(three)}", turn._replace(hand=hand, melds=melds, owed="")


def is_between_melds(turn):
    own = turn.own
    return own is not None and (not own or len(own[-1].cards) == turn.contract[len(own) - 1][1])


def building_steps(turn):
    own = turn.own
    if is_between_melds(turn):
        if turn.contract[len(own)][0] == "set":
            shapes = {f"set {rank}": Meld(rank) for rank in RANKS}
        else:
            shapes = {
                f"run {RANK_ORDER[at]}{s}": Meld("", s, at) for at in range(11) for s in SUITS
            }
        yield from ((move, turn._replace(own=(*own, meld))) for move, meld in shapes.items())
        return
    *earlier, last = own
    wanted = last.rank or RANK_ORDER[last.bottom + len(last.cards)] + last.suit
    for card in sorted({card for card in turn.hand if card == "Jk" or card.startswith(wanted)}):
        meld = last._replace(cards=(*last.cards, card))
        after = turn._replace(hand=without(turn.hand, card), own=(*earlier, meld))
        if len(meld.cards) == turn.contract[len(earlier)][1]:
            apart = all(go_together(turn.game, meld, other) for other in earlier)
            if not (apart and is_valid(turn.game, meld)):
                continue
            if len(own) == len(turn.contract):
                after = gone_down(after)
        yield f"fill {card}", after


def gone_down(turn):
    melds = (*turn.melds, *turn.own)
    return turn._replace(melds=melds, own=None, contract=(), may_lay_off=turn.game == "kalooki")


def steps(turn):
    if turn.own is not None:
        yield from building_steps(turn)
    elif turn.contract:
        yield "go_down", turn._replace(own=())
    elif turn.may_lay_off:
        yield from lay_offs(turn)
        yield from new_melds(turn) if turn.game == "rummy_500" else swaps(turn)


def discards(turn):
    if turn.owed or turn.own is not None:
        return set()
    cards = set(turn.hand)
    if turn.game == "kalooki" and cards != {"Jk"}:
        cards.discard("Jk")
    return cards - {turn.taken} or cards


@cache
def every_meld(game, hand, kind, size):
    """All the valid melds of one kind that the hand could make."""
    melds = []
    for rank in RANKS if kind == "set" else ():
        alike = [card for card in hand if card == "Jk" or card[0] == rank]
        melds += [Meld(rank, cards=cards) for cards in set(combinations(alike, size))]
    for suit, bottom in product(SUITS, range(11)) if kind == "run" else ():
        places = [
            {rank + suit, "Jk"}.intersection(hand) for rank in RANK_ORDER[bottom : bottom + size]
        ]
        melds += [Meld("", suit, bottom, cards) for cards in product(*places)]
    held = Counter(hand)
    return [meld for meld in melds if is_valid(game, meld) and Counter(meld.cards) <= held]


@cache
def holds(game, hand, due, earlier):
    """Whether some choice of whole melds provides those still due, beside the `earlier` shapes."""
    return not due or any(
        holds(game, without(hand, *meld.cards), due[1:], earlier | {meld._replace(cards=())})
        for meld in every_meld(game, hand, *due[0])
        if all(go_together(game, meld, other) for other in earlier)
    )


def clear_caches():
    for search in (every_meld, holds, finishes):
        search.cache_clear()


@cache
def finishes(turn):
    if is_between_melds(turn):  # a discard is always possible once the contract is down
        earlier = frozenset(meld._replace(cards=()) for meld in turn.own)
        return holds(turn.game, tuple(sorted(turn.hand)), turn.contract[len(turn.own) :], earlier)
    return not turn.hand or bool(discards(turn)) or any(finishes(after) for _, after in steps(turn))


def moves_after_drawing(turn):
    """The moves with a legal ending, and the turn that each step but a discard leads to."""
    moves = {move: after for move, after in steps(turn) if finishes(after)}
    return moves | dict.fromkeys(f"discard {card}" for card in discards(turn))


def takes(turn, pile):
    """The legal ways to take from the pile, and the turn that each leads to."""
    tried = {"take": turn._replace(hand=(*turn.hand, pile[-1]), taken=pile[-1])}
    for count in range(2, len(pile) + 1) if turn.game == "rummy_500" else ():
        hand = (*turn.hand, *pile[-count:])
        tried[f"take_pile {count}"] = turn._replace(hand=hand, owed=pile[-count])
    return {move: after for move, after in tried.items() if finishes(after)}
