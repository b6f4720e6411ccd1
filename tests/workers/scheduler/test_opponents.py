from collections import Counter
from random import Random

from cardpit_workers.scheduler.opponents import (
    FEWEST,
    PRECISE,
    SETTLED,
    Contender,
    line_up,
    next_up,
)


def bot(version, owner, elo=1000, matches=5, game="hearts", reach=None):
    return Contender(version, game, owner, elo, matches, reach, 0 if reach else matches)


def rivals_met(first, field):
    return Counter(one for seed in range(300) for one in line_up(first, field, 2, Random(seed)))


HOUSE = [bot(1, None, matches=0), bot(2, None, 1200, matches=0)]


def test_the_ladder_rests_once_every_rating_has_settled():
    assert next_up([*HOUSE, bot(3, 1, matches=SETTLED)], {}) is None


def test_a_new_version_goes_first_even_if_its_owner_has_just_played():
    new = bot(4, 2, matches=0)
    assert next_up([bot(3, 1), new], {2: 9}) is new


def test_an_owner_with_many_bots_gets_no_more_turns_than_one_with_a_single_bot():
    field = [*(bot(n, 1, matches=n) for n in range(3, 20)), bot(20, 2, matches=25)]
    assert next_up(field, {1: 1, 2: 0}).version == 20
    assert next_up(field, {1: 1, 2: 2}).version == 3


def test_no_line_up_has_two_bots_of_one_owner_or_one_from_another_game():
    field = [*HOUSE, *(bot(n, n % 3) for n in range(3, 12)), bot(12, 9, game="spit")]
    for seed in range(200):
        chosen = line_up(field[2], field, 4, Random(seed))
        owners = [one.owner for one in chosen if one.owner is not None]
        assert len(owners) == len(set(owners))
        assert field[2] in chosen
        assert [one.game for one in chosen] == ["hearts"] * 4


def test_close_opponents_are_favoured_and_distant_ones_still_fill_a_table():
    first, near, far = bot(3, 1, 2000), bot(4, 2, 2050), bot(5, 3, 1400)
    met = rivals_met(first, [near, far])
    assert met[near] > 5 * met[far] > 0
    assert len(line_up(bot(3, 1, 10**6), HOUSE, 4, Random(0))) == 4


def test_a_narrow_interval_settles_a_version_early_but_not_at_once():
    assert next_up([bot(3, 1, matches=FEWEST, reach=PRECISE)], {}) is None
    assert next_up([bot(3, 1, matches=FEWEST - 1, reach=PRECISE)], {})
    assert next_up([bot(3, 1, matches=SETTLED - 1, reach=PRECISE + 1)], {})


def test_an_owners_turn_goes_to_the_version_with_the_widest_interval():
    wide = bot(4, 1, matches=40, reach=250)
    assert next_up([bot(3, 1, matches=10, reach=150), wide], {}) is wide


def test_a_rival_in_doubt_is_preferred_to_one_that_is_known():
    first, known = bot(3, 1, reach=120), bot(4, 2, matches=50, reach=60)
    doubtful = bot(5, 3, reach=250)
    met = rivals_met(first, [known, doubtful])
    assert met[doubtful] > 5 * met[known] > 0


def test_an_anchor_that_never_wins_does_not_soak_up_matches():
    anchor, basic = bot(1, None, 1000, 30, reach=600), bot(2, None, 1800, 30, reach=100)
    met = rivals_met(bot(3, 1, 1800, reach=150), [anchor, basic])
    assert met[basic] > 10 * met[anchor]
