"""Deals chosen hands in the rummies whose melds stay in the hand. Seat 0 is eldest."""

from collections import Counter

from cardpit_engine.game import new_game
from tests.engine.driving import dealt, house_game


def deal(game, hands, then, **options):
    """`then` are the next cards of the stock, top first."""
    cards = f"{dealt(*hands)} {then}"
    return new_game(game, len(hands), 1, options, cards=cards, dealer=len(hands) - 1)


def listed(game, verb):
    """The cards that the seat to act may play with this verb."""
    moves = [move.split() for move in game.moves(game.to_act[0])]
    return sorted(words[1] for words in moves if words[0] == verb)


def draw_and_throw(game, turns=1):
    """Each seat throws the card that it draws, which leaves the hands as they were."""
    for _ in range(turns):
        (seat,) = game.to_act
        before = Counter(game.view(seat).hand)
        game.play(seat, "draw")
        (card,) = Counter(game.view(seat).hand) - before
        game.play(seat, f"discard {card}")
    return game


def share_gone_out(game, seats, tables, options):
    """The share of deals between `basic` bots that somebody ends by going out."""
    kinds = Counter()
    for seed in range(tables):
        kinds.update(
            event.kind for event in house_game(game, ["basic"] * seats, seed, options).events(None)
        )
    return kinds["out"] / kinds["deal"]
