"""Random Go Fish in lockstep with OpenSpiel, whose cards are bare ranks from 0 to 12."""

from collections import Counter
from random import Random

import pyspiel
import pytest

from cardpit_engine.cards import PACK, RANK, RANK_TEXT, text
from cardpit_engine.game import new_game


def their_position(state):
    """Each seat's ranks and books, from lines such as `a1c2:3`: one 2, two 4s and three books."""
    seats = [line.split(":") for line in str(state).splitlines() if ":" in line]
    hands = [
        "".join(
            RANK_TEXT[ord(letter) - ord("a") + 2] * int(count)
            for letter, count in zip(held[::2], held[1::2], strict=True)
        )
        for held, _ in seats
    ]
    return hands, [int(books) for _, books in seats]


def our_position(game):
    hands = ["".join(face[0] for face in game.view(seat).hand) for seat in range(game.seats)]
    return hands, game.scores


def nobody_to_ask(state, asker):
    """The asker keeps the turn, with no opponent left to ask and a stock still to be drawn."""
    hands, _ = their_position(state)
    return state.is_chance_node() and not any(hands[:asker] + hands[asker + 1 :])


def lockstep(seats, rng):
    """Play one deal in both engines, and say how far they could be compared."""
    each = 7 if seats <= 3 else 5
    order = rng.sample(PACK, len(PACK))
    game = new_game("go_fish", seats, 0, cards=text(order), dealer=seats - 1)
    if any(game.scores):
        return "book in the deal"  # OpenSpiel deals that seat four more cards
    state = pyspiel.load_game(f"go_fish(players={seats},initial_cards={each})").new_initial_state()
    dealt, stock = order[: seats * each], order[seats * each :]
    for card in [card for seat in range(seats) for card in dealt[seat::seats]]:
        state.apply_action(RANK[card] - 2)

    while not state.is_terminal():
        seat = state.current_player()
        asks = {f"ask {n // 13} {RANK_TEXT[n % 13 + 2]}": n for n in state.legal_actions()}
        assert (game.to_act, game.moves(seat)) == ([seat], list(asks))
        move = rng.choice(list(asks))
        game.play(seat, move)
        state.apply_action(asks[move])
        if nobody_to_ask(state, seat):
            # Our asker draws before the turn moves on. OpenSpiel's does not.
            assert our_position(game)[0][seat] != their_position(state)[0][seat]
            return "nobody to ask"
        while state.is_chance_node():
            state.apply_action(RANK[stock.pop(0)] - 2)
        assert our_position(game) == their_position(state)
    assert (game.over, game.capped) == (True, False)
    return "to the end"


@pytest.mark.parametrize("seats", range(2, 6))
def test_turns_requests_hands_and_books_agree(seats, thorough):
    deals, rng = 2500 if thorough else 50, Random(seats)
    outcomes = Counter(lockstep(seats, rng) for _ in range(deals))
    print(seats, "seats:", dict(outcomes))
    assert outcomes["to the end"] >= 0.9 * deals
