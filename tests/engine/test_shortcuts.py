"""Each quick way to an answer gives what the plain way does."""

from itertools import combinations
from random import Random

import pytest

from cardpit_engine import chance
from cardpit_engine.caching import Cache
from cardpit_engine.cards import PACK, encoded, text
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_table
from cardpit_engine.games.poker import wording
from cardpit_engine.games.poker.betting import LIMITS
from cardpit_engine.hands import high, names
from cardpit_engine.matches import shuffles
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.setups import table_length


def played(game, seats, options, after_move=lambda game: None):
    recorded, rng = RecordedGame(new_table(game, seats, 1, options)), Random(1)
    while not recorded.over:
        seat = recorded.to_act[0]
        recorded.play(seat, rng.choice(recorded.moves(seat)))
        after_move(recorded)
    return recorded.record()


def test_a_cache_stays_within_its_limit():
    cache = Cache(str, limit=3)
    assert [cache[n] for n in range(10)] == list("0123456789")
    assert len(cache) <= 3


def test_cards_as_bytes():
    for count in range(6):
        assert encoded(PACK[7 : 7 + count]) == text(PACK[7 : 7 + count]).encode()


@pytest.mark.parametrize("pack", [PACK, PACK[:20]], ids=["whole", "five ranks"])
def test_a_hand_is_named_by_the_first_of_its_best_fives(pack):
    rng = Random(0)
    for _ in range(1500):
        cards = rng.sample(pack, rng.choice([5, 6, 7, 7, 8]))
        five = max(combinations(cards, 5), key=high.strength)
        category = high.category(high.strength(five))
        assert names.high_hand(cards) == names._with_aces_high(category, five)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_showdown_won_outright_is_worded_as_any_other(monkeypatch, seats):
    options = {"hands": 200, "reset_stacks": True}
    quick, calls = played("texas_holdem", seats, options), []
    monkeypatch.setattr(wording, "_won_outright", lambda *_: calls.append(1) or ("?" * 999, []))
    assert played("texas_holdem", seats, options) == quick
    assert len(calls) > 20


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("texas_holdem", 3, {"hands": 20, "reset_stacks": True}), ("hearts", 4, {"max_deals": 2})],
)
def test_a_record_is_the_same_however_often_it_is_read(game, seats, options):
    assert played(game, seats, options, RecordedGame.record) == played(game, seats, options)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *[("texas_holdem", {"betting": limit}) for limit in LIMITS],
        ("razz", {}),
        ("five_card_draw", {}),
    ],
)
def test_moves_and_ranges_are_the_same_together_as_apart(game, options):
    def compare(recorded):
        table = recorded.secret_table
        for seat in table.asked:
            assert table.moves_and_ranges(seat) == (table.moves(seat), table.ranges(seat))

    played(game, 3, {"hands": 10, **options}, compare)


def test_true_is_no_number_of_hands_even_after_1_has_been_cached():
    table_length("texas_holdem", 2, {"hands": 1})
    with pytest.raises(BadSetup):
        table_length("texas_holdem", 2, {"hands": True})


def test_a_matchs_shuffles_are_those_of_their_seeds_even_when_no_more_fit(monkeypatch):
    monkeypatch.setattr(shuffles, "MAX_BYTES", 7 * len(PACK))
    kept = shuffles.Shuffles()
    for deals in [1, 2, 3, 6], range(1, 8), range(7, 0, -1):
        for deal in deals:
            for seed, pack in ("a", PACK), ("b", PACK), ("a", PACK[:32]):
                expected = chance.shuffled(seed, f"deal/{deal}", list(pack))
                assert list(kept.shuffled_pack(seed, deal, pack)) == expected
    assert sum(map(len, kept._by_seed.values())) == 7 * len(PACK)
