from collections import Counter
from random import Random

from cardpit_workers.scheduler.opponents import (
    MAX_MATCHES,
    MIN_MATCHES,
    PRECISE_HALF_WIDTH,
    Contender,
    line_up,
    next_contender,
)


def bot(version, owner, elo=1000, matches=5, game="hearts", half_width=None):
    return Contender(version, game, owner, elo, matches, half_width, 0 if half_width else matches)


def rivals_met(first, contenders):
    return Counter(
        one for seed in range(300) for one in line_up(first, contenders, 2, Random(seed))
    )


HOUSE = [bot(1, None, matches=0), bot(2, None, 1200, matches=0)]


def test_the_ladder_rests_once_every_rating_has_settled():
    assert next_contender([*HOUSE, bot(3, 1, matches=MAX_MATCHES)], {}) is None


def test_a_new_version_goes_first_even_if_its_owner_has_just_played():
    new = bot(4, 2, matches=0)
    assert next_contender([bot(3, 1), new], {2: 9}) is new


def test_an_owner_with_many_bots_gets_no_more_turns_than_one_with_a_single_bot():
    contenders = [*(bot(n, 1, matches=n) for n in range(3, 20)), bot(20, 2, matches=25)]
    assert next_contender(contenders, {1: 1, 2: 0}).version == 20
    assert next_contender(contenders, {1: 1, 2: 2}).version == 3


def test_no_line_up_has_two_bots_of_one_owner_or_one_from_another_game():
    contenders = [*HOUSE, *(bot(n, n % 3) for n in range(3, 12)), bot(12, 9, game="spit")]
    for seed in range(200):
        chosen = line_up(contenders[2], contenders, 4, Random(seed))
        owners = [one.owner for one in chosen if one.owner is not None]
        assert len(owners) == len(set(owners))
        assert contenders[2] in chosen
        assert [one.game for one in chosen] == ["hearts"] * 4


def test_close_opponents_are_favoured_and_distant_ones_still_fill_a_table():
    first, near, far = bot(3, 1, 2000), bot(4, 2, 2050), bot(5, 3, 1400)
    met = rivals_met(first, [near, far])
    assert met[near] > 5 * met[far] > 0
    assert len(line_up(bot(3, 1, 10**6), HOUSE, 4, Random(0))) == 4


def test_a_narrow_interval_settles_a_version_early_but_not_at_once():
    assert (
        next_contender([bot(3, 1, matches=MIN_MATCHES, half_width=PRECISE_HALF_WIDTH)], {}) is None
    )
    assert next_contender([bot(3, 1, matches=MIN_MATCHES - 1, half_width=PRECISE_HALF_WIDTH)], {})
    assert next_contender(
        [bot(3, 1, matches=MAX_MATCHES - 1, half_width=PRECISE_HALF_WIDTH + 1)], {}
    )


def test_an_owners_turn_goes_to_the_version_with_the_widest_interval():
    wide = bot(4, 1, matches=40, half_width=250)
    assert next_contender([bot(3, 1, matches=10, half_width=150), wide], {}) is wide


def test_a_rival_in_doubt_is_preferred_to_one_that_is_known():
    first, known = bot(3, 1, half_width=120), bot(4, 2, matches=50, half_width=60)
    doubtful = bot(5, 3, half_width=250)
    met = rivals_met(first, [known, doubtful])
    assert met[doubtful] > 5 * met[known] > 0


def test_an_anchor_that_never_wins_does_not_soak_up_matches():
    anchor, basic = bot(1, None, 1000, 30, half_width=600), bot(2, None, 1800, 30, half_width=100)
    met = rivals_met(bot(3, 1, 1800, half_width=150), [anchor, basic])
    assert met[basic] > 10 * met[anchor]
