"""The speed benchmark's own arithmetic and drivers. Nothing here is timed."""

import subprocess
import sys

import pytest

from benchmarks.speed import __main__ as command
from benchmarks.speed import matches, peers
from benchmarks.speed.baseline.installation import CURRENT
from benchmarks.speed.baseline.rows import against_baseline, in_turns
from benchmarks.speed.playing import HOLDEM, four_choices, mid_game_table, random_play
from benchmarks.speed.report import Row
from benchmarks.speed.slices import Ratio, alternate
from cardpit import new_game


def test_slices_take_turns_to_go_first_and_are_compared_round_by_round():
    clock = iter(range(1, 7))
    rates = alternate({"ours": clock.__next__, "theirs": clock.__next__}, 3)
    assert rates == {"ours": [1, 4, 5], "theirs": [2, 3, 6]}
    assert Ratio.of(*rates.values()) == Ratio(5 / 6, 1 / 2, 4 / 3)


@pytest.mark.parametrize(("met", "status"), [(True, 0), (None, 0), (False, 1)])
def test_a_missed_target_fails_the_run(monkeypatch, capsys, met, status):
    monkeypatch.setattr(command, "measure", lambda parts: [Row("Work", "2x", "1x", met)])
    assert command.main(["engine"]) == status
    assert ("**no**" in capsys.readouterr().out) == (met is False)


@pytest.mark.parametrize(
    ("bound", "target", "met"),
    [
        ("at most", 0.5, True),
        ("at most", 0.4, False),
        ("at least", 0.5, True),
        ("at least", 1, False),
    ],
)
def test_a_row_holds_ours_over_the_baselines_to_its_bound(bound, target, met):
    figures = in_turns(next, iter([1, 3, 9]), iter([4, 6, 3]), 3)
    row = against_baseline("Work", figures, "s", bound, target)
    assert (row.figure, row.met, row.source) == ("0.50x (0.25 to 3.00)", met, "3 and 4 s")


def test_a_probe_plays_in_its_own_process_and_reports_a_failure():
    with CURRENT.probe() as probe:
        assert probe("play", "texas_holdem", "HOLDEM_BOT", 1, {"hands": 1}, 2) >= 4
        assert probe("engine_rate", "hearts") > 0
        with pytest.raises(RuntimeError, match="play failed"):
            probe("play", "no_such_game", "ANY_BOT", 1, {}, 1)


def test_holdem_is_played_with_the_peers_four_choices():
    game = new_game("texas_holdem", 2, 1, HOLDEM)
    assert four_choices(game.moves(game.to_act[0])) == ["fold", "call", "raise 30", "raise 1000"]


def test_both_engines_count_a_decision_for_each_card_of_hearts():
    assert random_play("hearts", 4, {"max_deals": 1, "passing": False})() == 52
    assert peers.open_spiel("hearts")() in (52, 52 + 12)  # it passes one card at a time
    assert len(mid_game_table("hearts", 4, {"max_deals": 1, "passing": False}, 0).view(0).hand) in (
        6,
        7,
    )


def test_a_match_that_is_frozen_for_its_peer_ends_without_a_fault():
    def match(while_frozen):
        return matches.play("texas_holdem", [matches.HOLDEM_BOT] * 2, 1, {"hands": 2}, while_frozen)

    cost, rate = matches.interleaved_with_peer(match, random_play("hearts", 4, {}))
    assert cost.decisions >= 2
    assert min(rate, cost.runner_bytes, cost.record_bytes) > 0


@pytest.mark.parametrize("module", ["this", "json.tool"], ids=["ended", "waiting"])
def test_the_runner_is_measured_whatever_other_children_there_are(module):
    with subprocess.Popen([sys.executable, "-m", module], stdin=subprocess.PIPE):
        cost = matches.play("texas_holdem", [matches.HOLDEM_BOT] * 2, 1, {"hands": 2})
    assert cost.runner_bytes > 20 * 2**20
