"""Every format and field, under random results, ties, faults, departures and voids."""

from collections import Counter
from random import Random

import pytest

from cardpit_engine.tournaments import match_count
from tests.engine.tournaments.simulation import Tournament

TOURNAMENT_FORMATS = {
    "single": ("single_elimination", {"third_place": True}),
    "double": ("double_elimination", {}),
    "round robin": ("round_robin", {}),
    "swiss": ("swiss", {}),
    "heats": ("heats", {"table_size": 5, "advance": 3}),
    "solo heats": ("heats", {"table_size": 2, "advance": 1}),
    "swiss and knockout": ("swiss", {"rounds": 4, "knockout": 6, "third_place": True}),
    "round robin and knockout": ("round_robin", {"knockout": 4}),
}
EVERY_FIELD = [*range(2, 131), 256]

pytestmark = pytest.mark.parametrize("name", TOURNAMENT_FORMATS)


@pytest.fixture
def fields(name, thorough):
    """A round robin's pairings grow as the square of its field, so the quick run keeps it small."""
    if TOURNAMENT_FORMATS[name][0] == "round_robin":
        return EVERY_FIELD if thorough else range(2, 15)
    return EVERY_FIELD if thorough else [*range(2, 20), *Random(name).sample(EVERY_FIELD, 4), 256]


def outcomes(bracket):
    return {p.key: (set(p.winners), set(p.entrants)) for p in bracket.pairings if p.settled}


def test_it_ends_whatever_goes_wrong_and_nobody_plays_twice_at_once(name, fields):
    format_id, settings = TOURNAMENT_FORMATS[name]
    for field in fields:
        rng, event = Random(f"{name}{field}"), Tournament(format_id, field, **settings)
        voids, disruption_rate = 2, rng.choice([0.05, 0.4])

        def play(playing, rng=rng):
            return {one: rng.choice([None, 0, 0, 0, 1, 2]) for one in playing}

        for _ in range(20 * field + 50):
            playing = [one for pairing in event.now.ready for one in pairing.playing]
            assert len(playing) == len(set(playing))
            assert not set(playing) & set(event.left)
            assert all(len(pairing.playing) > 1 for pairing in event.now.ready)
            assert bool(playing) != event.now.finished, "a bracket is either over or has a match"
            if event.now.finished:
                break
            before, present = outcomes(event.now), set(range(field)) - set(event.left)
            if voids and event.results and rng.random() < disruption_rate / 2:
                voids -= 1
                event.void(rng.choice(sorted(event.results)))
                continue
            if rng.random() < disruption_rate:
                event.leave(rng.choice(sorted(present)), disqualified=rng.random() < 0.5)
            elif field < 20:
                pairing = rng.choice(event.now.ready)
                event.report(pairing.key, play(pairing.playing))
            else:
                event.play_ready(play)
            assert before.items() <= outcomes(event.now).items(), "what is settled stays settled"
        assert event.now.finished, field
        places = event.places
        assert all(place == 1 + sum(other < place for other in places) for place in places)
        assert {places[one] for one in event.disqualified} <= {max(places)}


def test_with_no_disruption_the_best_wins_in_the_stated_number_of_matches(name, fields):
    format_id, settings = TOURNAMENT_FORMATS[name]
    for field in fields:
        event = Tournament(format_id, field, **settings).finish()
        assert event.matches == match_count(event.format, field)
        if name != "swiss and knockout" or field <= 16:  # four rounds sort out only sixteen
            assert event.places[0] == 1
        if "elimination" in format_id or format_id == "heats" or "knockout" in settings:
            assert Counter(event.places)[1] == 1
