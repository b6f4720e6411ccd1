"""The engine offers just those steps from which a brute-force search finds a legal ending."""

from collections import Counter
from random import Random

import pytest

from tests.engine.games.rummy import table_melds_brute_force as brute
from tests.engine.games.rummy.table_melds_brute_force import RANK_ORDER, RANKS, SUITS, Meld, Turn
from tests.engine.games.rummy.table_melds_positions import position

RUN, SET, FOUR = ("run", 4), ("set", 3), ("set", 4)
# Each contract, runs first, with the deal and the options that ask for it.
CONTRACTS = {
    "contract_rummy": [
        *(
            ((RUN,) * runs + (SET,) * sets, deal, {})
            for deal, (sets, runs) in enumerate([(2, 0), (1, 1), (0, 2), (3, 0), (2, 1), (1, 2)], 1)
        ),
        ((FOUR,) * 3, 7, {}),
        ((RUN,) * 3, 7, {"round_seven": "runs"}),
    ],
    "kalooki": [
        ((RUN,) * int(runs) + (SET,) * int(sets), deal, {"hand_size": "jamaican"})
        for deal, (sets, runs) in enumerate(zip("321043210", "012301234", strict=True), 1)
    ],
}
CONTRACT_CASES = {"go_down offered", "go_down withheld", "swap offered", "the ban lifted"}
CONTRACT_CASES |= {f"{verb} withheld" for verb in ("run", "set", "fill")}
HARD_CASES = {
    "rummy_500": {"take_pile offered", "take_pile withheld", "meld owed", "lay_off owed"},
    "contract_rummy": {*CONTRACT_CASES, "swap withheld", "lay_off owed"},
    "kalooki": CONTRACT_CASES,
}


def some_meld(rng, kind, size, bottom):
    """Natural cards from around one place in RANK_ORDER, so that melds compete for them."""
    near = bottom + rng.randint(0, 4)
    if kind == "set":
        rank = RANK_ORDER[min(near, 13)]
        return Meld(rank, cards=tuple(rank + rng.choice(SUITS) for _ in range(size)))
    suit, near = rng.choice("hhhscd"), min(near, 14 - size)
    return Meld("", suit, near, tuple(rank + suit for rank in RANK_ORDER[near : near + size]))


def tabled_meld(game, rng, bottom):
    kind, size = rng.choice([("set", 3), ("set", 4), ("run", 4), ("run", 12), *[("run", 13)] * 2])
    meld = some_meld(rng, kind, size, bottom)
    if game != "rummy_500":
        meld = meld._replace(cards=tuple("Jk" if rng.random() < 0.2 else c for c in meld.cards))
    plain = len(meld.cards) - meld.cards.count("Jk") >= 2
    return meld if plain and brute.is_valid(game, meld) else tabled_meld(game, rng, bottom)


def nearly_a_contract(contract, rng, bottom):
    """The contract's cards, with a few of them changed to jokers or to other cards."""
    melds = [some_meld(rng, kind, size, bottom) for kind, size in contract]
    hand = [card for meld in melds for card in meld.cards]
    for _ in range(rng.randint(0, 5)):
        hand[rng.randrange(len(hand))] = rng.choice(["Jk", "Jk", rng.choice(RANKS) + "h"])
    return hand


def generated(game, rng):
    """One position, as the engine holds it and as the brute-force search does, and its pile."""
    bottom = rng.randint(0, 10)
    melds = tuple(tabled_meld(game, rng, bottom) for _ in range(rng.randint(1, 3)))
    pool = [rank + suit for rank in RANK_ORDER[bottom : bottom + 6] + "AK2" for suit in "hhhscd"]
    pool += [] if game == "rummy_500" else ["Jk"] * 6
    hand, pile = rng.choices(pool, k=rng.randint(1, 6)), rng.choices(pool, k=rng.randint(1, 6))
    contract, details = (), {}
    if game in CONTRACTS and rng.random() < 0.6:
        contract, deal, options = rng.choice(CONTRACTS[game])
        hand = nearly_a_contract(contract, rng, bottom) + hand[: rng.randint(0, 2)]
        details = {"deal": deal, "facts": {"down": [False, True, False, False]}, **options}
    if game in CONTRACTS:
        details["max_buys"] = 0
    faces = [" ".join(meld.cards) for meld in melds]
    stock = rng.choice(pool)
    made = position(game, " ".join(hand), faces, pile=" ".join(pile), stock=stock, **details)
    return made, Turn(game, tuple(hand), melds, contract), pile, stock


def compare_one_turn(game, turn, pile, stock, rng, cases_seen):
    must_draw = turn.game == "kalooki" and not turn.contract
    moves = {} if must_draw else brute.takes(turn, pile)
    moves["draw"] = turn._replace(hand=(*turn.hand, stock))
    cases_seen["take_pile withheld"] += len(moves) <= len(pile)
    while True:
        assert set(game.moves(0)) == set(moves), turn
        cases_seen.update(
            {f"{move.split()[0]} {'owed' if turn.owed else 'offered'}" for move in moves}
        )
        steps = sorted(move for move, after in moves.items() if after)
        move = rng.choice(steps if steps and rng.random() < 0.97 else sorted(moves))
        game.play(0, move)
        if not (turn := moves[move]) or not turn.hand:
            return
        compare_cards(game.view(0), turn)
        moves = brute.moves_after_drawing(turn)
        withheld = {step for step, _ in brute.steps(turn)} - set(moves)
        cases_seen.update({f"{step.split()[0]} withheld" for step in withheld})
        cases_seen["the ban lifted"] += f"discard {turn.taken}" in moves


def compare_cards(view, turn):
    assert sorted(view.hand) == sorted(turn.hand)
    for index, meld in enumerate((*turn.melds, *(turn.own or ()))):
        assert tuple(view.zones[f"meld{index}"]) == meld.cards
        assert view.facts["shapes"][index] == (meld.rank or RANK_ORDER[meld.bottom] + meld.suit)


@pytest.mark.parametrize("game", HARD_CASES)
def test_no_dead_end_is_offered_and_no_legal_line_is_withheld(game, thorough):
    cases_seen = Counter()
    for seed in range(4000 if thorough else 300):
        rng = Random(seed)
        compare_one_turn(*generated(game, rng), rng, cases_seen)
        brute.clear_caches()
    assert set(+cases_seen) >= HARD_CASES[game], "the positions missed some hard cases"
