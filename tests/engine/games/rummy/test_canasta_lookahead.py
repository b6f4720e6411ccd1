"""The engine offers just those steps from which a brute-force search finds a legal ending."""

from collections import Counter
from random import Random

from tests.engine.games.rummy import canasta_brute_force as brute
from tests.engine.games.rummy.canasta_positions import position

NATURALS = "456789TJQKA"


def faces(letters, rng):
    return " ".join("Jk" if letter == "*" else letter + rng.choice("cs") for letter in letters)


def crowded_cards(rng):
    """Melds, a hand, a pile and a stock card from a few ranks, so that hard cases are common."""
    ranks = rng.sample(NATURALS, rng.randint(1, 5))
    pool = [*ranks, *"32*", rng.choice(NATURALS)]
    weights = [rng.choice([1, 2, 6]) for _ in ranks] + [rng.choice([0, 0.5, 2]) for _ in range(4)]
    melds = [
        rank * rng.randint(3 - min(wilds, 1), 6) + "".join(rng.choices("2*", k=wilds))
        for rank in rng.sample(ranks, rng.choice([0, rng.randint(1, len(ranks))]))
        for wilds in [rng.choice([0, 1, 2, 3, 3])]
    ]
    sizes = rng.randint(1, 7) if melds else rng.choice([6, 9, 11, 11]), rng.randint(1, 4), 1
    hand, pile, stock = ("".join(rng.choices(pool, weights, k=size)) for size in sizes)
    used = Counter("".join([*melds, hand, pile, stock]))
    possible = all(count <= (4 if letter in "3*" else 8) for letter, count in used.items())
    return (melds, hand, pile, stock) if possible else crowded_cards(rng)


def generated(rng):
    """One position, as the engine holds it and as the brute-force search does."""
    melds, hand, pile, stock = crowded_cards(rng)
    total, minimum = rng.choice([(-5, 15), (0, 50), (1500, 90), (3000, 120), (3000, 120)])
    needed = rng.choice([1, 1, 2])
    game = position(
        faces(hand, rng),
        rng.choice(["", "", "", "3h "]) + faces(pile, rng),
        [faces(meld, rng) for meld in melds],
        stock=faces(stock, rng),
        total=total,
        canastas_to_go_out=needed,
    )
    tabled = frozenset((meld[0], "".join(sorted(meld))) for meld in melds)
    return game, brute.Turn("".join(sorted(hand)), tabled, 0 if melds else minimum, needed)


def compare_one_turn(game, turn, rng, cases_seen):
    takes = brute.takes(turn, game.view(0).zones["discards"])
    assert set(game.moves(0)) == {"draw", *takes}, turn
    move = rng.choice([*takes, *takes, "draw"])
    game.play(0, move)
    turn = takes.get(move) or turn._replace(hand=brute.letters(game.view(0).hand))
    while game.to_act == [0]:
        hand = game.view(0).hand
        assert brute.letters(hand) == turn.hand
        moves = brute.moves_after_drawing(turn, hand)
        assert set(game.moves(0)) == set(moves), turn
        cases_seen.update(hard_cases(turn, moves))
        steps = [move for move, after in moves.items() if after]
        move = rng.choice(steps if steps and rng.random() < 0.9 else list(moves))
        game.play(0, move)
        turn = moves[move]


def hard_cases(turn, moves):
    short = turn.tabled < turn.minimum
    withheld = any(move not in moves for move, _ in brute.steps(turn))
    cases = {
        "a step withheld before opening": withheld and short,
        "a step withheld after opening": withheld and not short,
        "buried cards waiting": bool(turn.buried),
        "black threes offered": "open 3 natural" in moves,
        "black threes offered before the buried cards": "open 3 natural" in moves and turn.buried,
        "the minimum excused": short and turn.drew and len(turn.hand) == 1,
        "out with two canastas": turn.canastas_needed == 2 and len(turn.hand) == 1,
    }
    return [name for name, applies in cases.items() if applies]


def test_no_dead_end_is_offered_and_no_legal_line_is_withheld(thorough):
    cases_seen = Counter()
    for seed in range(40_000 if thorough else 2000):
        rng = Random(seed)
        compare_one_turn(*generated(rng), rng, cases_seen)
        brute.finishes.cache_clear()
    assert len(cases_seen) == 7, f"the positions missed some hard cases: {cases_seen}"
