from collections import Counter

import pytest

from cardpit_engine import chance
from cardpit_engine.catalog import rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.lineups import check_entrants, entrant_scores, leg_tables
from cardpit_engine.matches.results import places

HOLDEM, CANASTA = rules_for("texas_holdem"), rules_for("canasta")


def tables(seats, entrants, deals, seed="s", rules=HOLDEM):
    legs = (leg_tables(rules, seats, entrants, deals, seed, leg) for leg in range(entrants))
    return [table for leg in legs for table in leg]


@pytest.mark.parametrize(
    ("seats", "entrants"), [(1, 3), *((n, 2) for n in range(2, 8)), *((n, n) for n in range(3, 8))]
)
def test_everyone_gets_every_seat_of_every_deal_once(seats, entrants):
    held = Counter(
        (table.seed, seat, entrant)
        for table in tables(seats, entrants, 5)
        for seat, entrant in enumerate(table.entrants)
    )
    assert len(held) == 5 * seats * entrants
    assert set(held.values()) == {1}


def test_two_entrants_alternate_and_swap_every_seat():
    assert [table.entrants for table in tables(5, 2, 1)] == [(0, 1, 0, 1, 0), (1, 0, 1, 0, 1)]


def neighbours(seated):
    return Counter(
        (t.entrants[n - 1], entrant) for t in seated for n, entrant in enumerate(t.entrants)
    )


@pytest.mark.parametrize("seats", range(3, 11))
def test_over_a_block_everyone_follows_everyone_equally_often(seats):
    follows = neighbours(tables(seats, seats, 2 * (seats - 1)))
    assert len(follows) == seats * (seats - 1)
    assert len(set(follows.values())) == 1


def test_a_match_shorter_than_a_block_favours_no_position_in_the_list():
    follows = neighbours(tables(4, 4, 1, str(seed))[0] for seed in range(3000))
    assert len(follows) == 12
    assert all(900 < count < 1100 for count in follows.values())


def test_games_of_pure_luck_are_dealt_new_cards_for_each_leg():
    class Lucky(HOLDEM):
        luck = True

    assert len({table.seed for table in tables(2, 2, 3, rules=Lucky)}) == 6


def test_partners_count_once_and_other_seats_add_up():
    assert entrant_scores(CANASTA, (1, 0, 1, 0), [5, 7, 5, 7]) == {1: 5, 0: 7}
    assert entrant_scores(HOLDEM, (0, 1, 0), [5, -7, 2]) == {0: 7, 1: -7}


@pytest.mark.parametrize(
    ("rules", "seats", "entrants", "valid"),
    [(CANASTA, 4, 4, "2 entrants"), (HOLDEM, 6, 3, "2 or 6"), (HOLDEM, 2, 1, "2 entrants")],
)
def test_other_counts_are_refused_with_the_valid_ones(rules, seats, entrants, valid):
    with pytest.raises(BadSetup, match=valid):
        check_entrants(rules, seats, entrants)


def test_equal_scores_share_a_place_and_faults_come_last():
    assert places([5, None, 9, 5, None, -3]) == [2, 5, 1, 2, 5, 4]


def test_every_order_of_a_shuffle_is_equally_likely():
    orders = Counter(tuple(chance.shuffled("s", str(n), "abcd")) for n in range(24_000))
    chi_square = sum((count - 1000) ** 2 / 1000 for count in orders.values())
    assert len(orders) == 24
    assert chi_square < 49.7  # the 99.9th percentile at 23 degrees of freedom
