import pytest

from cardpit_engine.games import descriptions


@pytest.mark.parametrize("game", ["crazy_eights", "memory", "contract_rummy", "kalooki"])
def test_penalties_and_scores_that_vary_with_the_setup_are_in_points(game):
    assert descriptions.describe(game)["unit"] == "points"
