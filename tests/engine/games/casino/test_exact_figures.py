"""Published figures, reproduced by playing every possible round at a real table."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import perm, prod

import pytest

from cardpit_engine.cards import PACK, cards
from cardpit_engine.game import Game, new_table

STAKE = 20


def one_round_table(game, seats, **options):
    return new_table(game, seats, 0, {"rounds": 1, "max_bet": STAKE, **options})


def play_round(table, order, moves):
    """Each seat's net, and the number of cards dealt, when the stock begins with `order`."""
    table = table.clone()
    table.stock[-len(order) :] = reversed(order)
    game, size, scripts = Game(table), len(table.stock), list(map(iter, moves))
    while not game.over:
        for seat in game.to_act:
            game.play(seat, next(scripts[seat]))
    return tuple(game.scores), size - len(table.stock)


def endings(table, order, kinds, moves):
    """Every way for a round to go on from `order`, drawing one of `kinds` whenever it needs to."""
    nets, dealt = play_round(table, order, moves)
    if dealt <= len(order):
        yield order, nets
        return
    for card in kinds:
        yield from endings(table, (*order, card), kinds, moves)


def chance(order, shoe):
    """The probability that these cards come first from a shoe that holds so many of each."""
    ways = prod(perm(shoe[card], count) for card, count in Counter(order).items())
    return Fraction(ways, perm(sum(shoe.values()), len(order)))


def edge(chances, seat):
    return -sum(share * nets[seat] for nets, share in chances.items()) / STAKE


def rounds_to_significance(chances, seat, rivals):
    """The rounds after which a seat's lead over a random one of `rivals` equals its 95% margin."""
    leads = [(share, nets[seat] - nets[r]) for nets, share in chances.items() for r in rivals]
    mean, square = (sum(share * lead**n for share, lead in leads) / len(rivals) for n in (1, 2))
    return 1.96**2 * (square - mean**2) / mean**2


@pytest.fixture(scope="module")
def baccarat(thorough):
    """The chance of each result for bets on Player, Banker and Tie, from eight packs."""
    # The ten stands for the court cards too; test_baccarat.py holds that they count alike.
    shoe = dict.fromkeys(cards("Ac 2c 3c 4c 5c 6c 7c 8c 9c"), 32) | {cards("Tc")[0]: 128}
    table, chances = one_round_table("baccarat", 3), Counter()
    moves = [[f"bet {side} {STAKE}"] for side in ("player", "banker", "tie")]
    # The quick run deals each hand's two cards in one order, and counts it for both.
    hands = Counter(pair if thorough else tuple(sorted(pair)) for pair in product(shoe, repeat=2))
    for player, banker in product(hands, repeat=2):
        opening = player[0], banker[0], player[1], banker[1]
        for order, nets in endings(table, opening, shoe, moves):
            chances[nets] += hands[player] * hands[banker] * chance(order, shoe)
    return chances


@pytest.mark.slow
def test_baccarat_has_the_published_outcomes_and_edges(baccarat):
    assert {nets: share * perm(416, 6) for nets, share in baccarat.items()} == {
        (20, -20, -20): 2_230_518_282_592_256,
        (-20, 19, -20): 2_292_252_566_437_888,
        (0, 0, 160): 475_627_426_473_216,
    }
    edges = [f"{float(edge(baccarat, seat)):.4%}" for seat in range(3)]
    assert edges == ["1.2351%", "1.0579%", "14.3596%"]


@pytest.mark.slow
def test_skill_at_baccarat_takes_as_long_to_show_as_its_page_says(baccarat):
    assert round(rounds_to_significance(baccarat, 1, rivals=[0, 1, 2]), -3) == 7_000
    assert round(rounds_to_significance(baccarat, 1, rivals=[0]), -6) == 4_000_000


@cache
def casino_war(war_tie_pays):
    """Each result's chance for war, surrender, and surrender with a tie bet, from six packs."""
    shoe, chances = dict.fromkeys(PACK[::4], 24), Counter()
    table = one_round_table("casino_war", 1, tie_bet=True, war_tie_pays=war_tie_pays)
    plans = [
        [[f"bet {STAKE}", f"side_bet {side_bet}", choice]]
        for side_bet, choice in ((0, "war"), (0, "surrender"), (STAKE, "surrender"))
    ]
    for first in product(shoe, repeat=2):
        _, dealt = play_round(table, first, plans[0])
        for second in product(shoe, repeat=2) if dealt > 2 else [()]:
            # Cards that nobody sees change no odds, so any three will do for the burn.
            order = (*first, *PACK[:3], *second)
            nets = tuple(play_round(table, order, plan)[0][0] for plan in plans)
            chances[nets] += chance(first + second, shoe)
    return chances


@pytest.mark.parametrize(
    ("war_tie_pays", "published"),
    [(4, "61364/4965115"), (2, "23138/993023"), (1, "142853/4965115")],
)
def test_going_to_war_has_the_published_edge(war_tie_pays, published):
    assert edge(casino_war(war_tie_pays), 0) == Fraction(published)


def test_surrender_and_the_tie_bet_have_the_published_edges():
    surrender, with_tie_bet = (edge(casino_war(4), plan) for plan in (1, 2))
    assert (surrender, with_tie_bet - surrender) == (Fraction(23, 622), Fraction(58, 311))


def test_skill_at_casino_war_takes_as_long_to_show_as_its_page_says():
    assert round(rounds_to_significance(casino_war(4), 0, rivals=[0, 1]), -2) == 3_400


@pytest.mark.parametrize(
    ("flush_pays", "stakes_lost"), [(4, 512), pytest.param(3, 1_608, marks=pytest.mark.slow)]
)
def test_pair_plus_has_the_published_loss_over_all_hands(flush_pays, stakes_lost):
    table = one_round_table("three_card_poker", 1, pair_plus_flush=flush_pays)
    nets = Counter()
    for hand in combinations(PACK, 3):
        dealers = [card for card in PACK[:6] if card not in hand][:3]
        order = [card for pair in zip(hand, dealers, strict=True) for card in pair]
        for side_bet in (0, STAKE):
            (net,), _ = play_round(table, order, [[f"bet {STAKE}", f"side_bet {side_bet}", "play"]])
            nets[side_bet] += net
    assert nets[0] - nets[STAKE] == stakes_lost * STAKE
