"""Every game's layout hints agree with what the game declares."""

import json
from collections import Counter

import pytest

from cardpit_engine.catalog import game_ids, rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_table
from cardpit_engine.scenes import scene
from cardpit_engine.scenes.export import Scene, mentions, plain, staged
from cardpit_engine.scenes.pieces import pile
from cardpit_engine.scenes.readouts import say
from tests.engine.conformance.matrix import cases

# Where a piece names a fact outright, and not through a readout.
FACT_KEYS = ("leader", "absent", "calls", "opener", "owners", "doubled")


def pieces(hints):
    rows = hints["middle"] + [row for place in hints["places"] for row in place["rows"]]
    return [piece for row in rows for piece in row]


def placed(hints):
    return Counter([zone for one in pieces(hints) for zone in one.get("zones", ())] + hints["away"])


@pytest.mark.parametrize("game", game_ids())
def test_a_scene_places_each_zone_once_and_names_only_real_facts(game):
    for case in cases(game, thorough=True):
        hints = scene(game, case.seats, dict(case.options))
        view = case.new(seed=1).view(None)
        assert placed(hints) == Counter(view.zones.keys() - {"picked"}), case
        named = {mention["fact"] for mention in mentions(hints)}
        named |= {one[key] for one in pieces(hints) for key in FACT_KEYS if key in one}
        assert named <= view.facts.keys(), case
        assert len(hints["places"]) == case.seats
        assert json.loads(json.dumps(hints)) == hints


@pytest.mark.parametrize("game", game_ids())
def test_a_game_with_no_scene_still_has_each_zone_placed(game):
    table = new_table(game, rules_for(game).seat_counts[-1], seed=1)
    assert placed(staged(plain(table), table)) == Counter(zone.name for zone in table.zones)


def test_a_zone_that_a_scene_leaves_out_gets_its_declared_layout():
    hints = staged(Scene(middle=[[pile("stock")]]), new_table("hearts"))
    assert hints["middle"][1] == [{"lie": "row", "zones": ["trick"], "label": "Trick"}]
    assert [one["zones"] for one in hints["places"][2]["rows"][0]] == [["hand2"], ["taken2"]]


def test_a_group_as_large_as_the_table_is_not_taken_for_the_seats_own():
    zones = scene("freecell", 1, {"cells": 1})["zones"]
    assert zones["cell0"] == {"label": "cell 0"}
    assert scene("golf", 1, {})["zones"]["column0"] == {"label": "column 0"}
    assert scene("war", 2, {})["zones"]["pile1"] == {"label": "pile", "seat": 1}


def test_a_scene_that_names_no_real_fact_says_so():
    with pytest.raises(ValueError, match="hearts has no fact 'pot'"):
        staged(Scene(notes=[say("pot", "{}")]), new_table("hearts"))


def test_changing_a_scene_does_not_change_the_next():
    scene("hearts", 4, {})["notes"][0].clear()
    assert scene("hearts", 4, {})["notes"][0]["fact"] == "deal_count"


def test_a_setup_that_cannot_be_played_has_no_scene():
    with pytest.raises(BadSetup, match="not for 5 seats"):
        scene("hearts", 5, {})
