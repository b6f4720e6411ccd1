import io
import json
from statistics import fmean, stdev

import pytest

from cardpit.referee.clock import Clock
from cardpit.referee.match import Entrant, Referee
from cardpit.runtimes.limits import Limits
from cardpit_engine import catalog
from cardpit_engine.matches import lineups
from cardpit_engine.matches.records import read_record
from cardpit_engine.matches.setups import Setup
from cardpit_engine.matches.verification import verify
from tests.bots import source
from tests.refereeing import faults, match


def recorded(folder, *texts, **given):
    file = io.BytesIO()
    outcome = match(folder, *texts, record=file, **given)
    file.seek(0)
    assert [verdict for verdict in verify(file) if verdict.error] == []
    file.seek(0)
    return outcome, list(read_record(file))


def test_a_bot_over_grpc_plays_exactly_as_it_does_as_a_house_bot(tmp_path):
    remote = "from cardpit_engine.games.tricks.basic.hearts import Basic"
    random_bot = source("return self.rng.choice(turn.moves)")
    _, over_grpc = recorded(tmp_path, remote, random_bot, game="hearts", deals=3)
    _, as_house_bots = recorded(tmp_path, "basic", "random", game="hearts", deals=3)
    assert over_grpc == as_house_bots


def test_more_tables_than_one_batch_each_get_an_instance_and_an_end(tmp_path):
    act = "self.turns = getattr(self, 'turns', 0) + 1"
    end = "print(getattr(self, 'turns', 0), sum(result.scores), len(result.events) > 0)"
    outcome, lines = recorded(tmp_path, source(act, end=end), source(act, end=end), deals=40)
    ends = [line.split() for log in outcome.logs for line in log.splitlines() if line[0] != "["]
    assert len(ends) == 160
    assert sum(int(turns) for turns, _, _ in ends) == outcome.result.decisions
    assert {(total, events) for _, total, events in ends} == {("0", "True")}
    assert sorted(line["index"] for line in lines[1:-1]) == list(range(80))


def test_a_bot_is_told_neither_the_seed_nor_a_name_nor_a_hidden_card(tmp_path):
    act = "print(turn._message, os.environ, sys.argv)"
    outcome, lines = recorded(tmp_path, source(act), "basic", options={"hands": 1})
    received = outcome.logs[0]
    assert "moves:" in received
    assert 'value: "?? ??"' in received
    for secret in ("s3cr3t", "bot1", lines[1]["seed"]):
        assert secret not in received


def test_after_a_crash_the_others_start_again_with_basic_in_that_seat(tmp_path):
    late = source("assert turn.seat != 2 or len(turn.hand) > 5")
    given = {"game": "hearts", "deals": 2}
    outcome, lines = recorded(tmp_path, "random", late, "basic", "random", **given)
    clean = match(tmp_path, "random", "basic", "basic", "random", **given).result
    assert faults(outcome) == [None, "crash", None, None]
    scores = [one.score for one in clean.entrants]
    assert [one.score for one in outcome.result.entrants] == [scores[0], None, *scores[2:]]
    assert (outcome.result.entrants[1].place, lines[-1]["run"]) == (4, 1)


def test_the_record_keeps_the_faulted_table_but_not_the_bots_source(tmp_path):
    outcome, lines = recorded(tmp_path, source("my_secret_sauce"), "basic")
    assert "my_secret_sauce" in outcome.result.entrants[0].fault.detail
    assert "my_secret_sauce" not in json.dumps(lines)
    assert (lines[1]["index"], lines[1]["scores"]) == (0, None)


def test_two_bots_that_both_fail_to_load_share_a_place(tmp_path):
    outcome, _ = recorded(tmp_path, "import nothing_here", "def (")
    assert [(one.fault.kind, one.place) for one in outcome.result.entrants] == [("crash", 1)] * 2
    assert "No module named 'nothing_here'" in outcome.result.entrants[0].fault.detail
    assert "SyntaxError" in outcome.result.entrants[1].fault.detail


def test_in_a_solo_game_a_fault_leaves_the_others_alone(tmp_path):
    outcome, lines = recorded(tmp_path, "basic", source("1/0"), "basic", game="klondike", deals=3)
    first, _, third = outcome.result.entrants
    assert faults(outcome) == [None, "crash", None]
    assert (first.score, first.place, lines[-1]["run"]) == (third.score, 1, 0)


def test_progress_is_reported_while_a_slow_bot_thinks(tmp_path):
    reports, bot = [], source("time.sleep(0.3); return 'resign'")
    match(tmp_path, bot, game="klondike", progress=lambda *done: reports.append(done))
    assert (reports[0], reports[-1]) == ((0, 1), (1, 1))


def test_a_crash_in_end_is_a_crash(tmp_path):
    assert faults(match(tmp_path, source(end="1/0"), "basic")) == ["crash", None]


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("x = 1", "bot.py has no bot"),
        ("from cardpit import Bot\nclass A(Bot): pass\nclass B(Bot): pass", "several bots: A, B"),
        ("from cardpit import Bot\nclass A(Bot): pass\nclass B(A): pass", "B needs an act"),
    ],
)
def test_a_file_without_one_clear_bot_is_explained(tmp_path, text, detail):
    assert detail in match(tmp_path, text, game="klondike").result.entrants[0].fault.detail


def test_cpu_time_is_charged_to_the_table_that_used_it_and_sleep_is_not(tmp_path):
    act = """
        self.clocks = [*getattr(self, "clocks", []), turn.clock]
        if len(self.clocks) == 1:
            self.burns = not BURNT
            BURNT.append(time.process_time())
            while self.burns and time.process_time() < BURNT[0] + 0.4:
                pass
            time.sleep(0.3)
        return "draw"
    """
    bot = source(act, setup="BURNT = []", end="print(*self.clocks[:2])")
    log = match(tmp_path, bot, game="klondike", deals=2).logs[0]
    burner, sleeper = ([float(n) for n in line.split()] for line in log.splitlines()[1:])
    assert burner[0] == sleeper[0] == pytest.approx(1.01)
    assert burner[1] <= 0.63 < 0.9 < sleeper[1]


def test_only_the_sum_of_the_tables_clocks_is_enforced(tmp_path):
    setup = """
        def burn(seconds, once=[]):
            once.append(time.process_time())
            while time.process_time() < once[0] + seconds:
                pass
    """
    bot, given = source("burn(0.6)", setup), {"game": "klondike", "limits": Limits(0.3)}
    assert faults(match(tmp_path, bot, deals=4, **given)) == [None]
    assert faults(match(tmp_path, bot, deals=1, **given)) == ["timeout"]


def test_a_clock_never_promises_more_than_the_process_has_left():
    clock = Clock(Limits(table_seconds=1, decision_seconds=0))
    clock.open(0)
    clock.open(1)
    clock.charge(1.5, {0: 1.0, 1: 0.0})
    assert (clock.grant_decision(0), clock.grant_decision(1)) == (0, 0.5)


@pytest.mark.parametrize(
    ("bot", "detail"),
    [
        (source(setup="while True: pass"), "CPU time to start"),
        (source(setup="time.sleep(600)"), "neither answered nor ran"),
        (source("time.sleep(0.2); return 'draw'"), "slept for"),
    ],
    ids=["loops", "sleeps", "sleeps often"],
)
def test_starting_up_and_sleeping_have_limits_too(tmp_path, bot, detail):
    limits = Limits(table_seconds=0.2, start_seconds=1.5, idle_seconds=0.5)
    fault = match(tmp_path, bot, game="klondike", limits=limits).result.entrants[0].fault
    assert fault.kind == "timeout"
    assert detail in fault.detail


@pytest.mark.parametrize(
    ("game", "seats", "field"),
    [
        ("texas_holdem", 2, "AB"),
        ("texas_holdem", 5, "AB"),
        ("texas_holdem", 4, "AwBs"),
        ("hearts", 4, "AB"),
        ("hearts", 4, "AwBs"),
        ("hearts", 4, "ABss"),
        ("cheat", 5, "AwBss"),
        ("canasta", 4, "AB"),
        ("spit", 2, "AB"),
        ("klondike", 1, "AwB"),
        ("blackjack", 1, "AB"),
        ("blackjack", 3, "AsB"),
    ],
)
def test_equal_bots_finish_level_whoever_else_is_at_the_table(
    tmp_path, game, seats, field, thorough
):
    """A and B are the same randomising bot; w is another like them, and s is a strong one."""
    short = {"cheat": {"max_turns": 12}, "canasta": {"max_deals": 1}, "spit": {"max_rounds": 1}}
    options = (short | {"blackjack": {"rounds": 5}}).get(game)
    many = 1800 if game == "blackjack" else 600  # five rounds a table are little evidence
    deals, file = many if thorough else 40, io.BytesIO()
    names = ["basic" if letter == "s" else "random" for letter in field]
    match(tmp_path, *names, game=game, seats=seats, deals=deals, options=options, record=file)
    file.seek(0)
    margins = [0] * deals
    for table in list(read_record(file))[1:-1]:
        scores = lineups.entrant_scores(catalog.rules_for(game), table["entrants"], table["scores"])
        margins[table["deal_set"]] += scores.get(0, 0) - scores.get(field.index("B"), 0)
    assert 0 <= abs(fmean(margins)) < 3 * stdev(margins) / deals**0.5


def test_deal_sets_add_up_to_the_score(tmp_path):
    outcome = match(tmp_path, "basic", "random", deals=5)
    assert [len(scores) for scores in outcome.deal_scores] == [5, 5]
    totals = [entrant.score for entrant in outcome.result.entrants]
    assert [sum(scores) for scores in outcome.deal_scores] == totals != [0, 0]


def test_spectators_see_only_the_last_leg_and_no_hidden_card():
    seen = []
    setup = Setup.from_ladder("hearts", 2, options={"max_deals": 1}, deals=2, seed="s")
    entrants = [Entrant(name, name) for name in ("basic", "random")]
    referee = Referee(setup, entrants, progress=lambda *_: seen.append(referee.live_view()))
    referee.play()
    shown = [live_view for live_view in seen if live_view]
    assert seen[0] is None
    assert {live_view["index"] for live_view in shown} == {2}
    hands = [live_view["zones"][f"hand{seat}"] for live_view in shown for seat in range(4)]
    assert {card for hand in hands for card in hand} == {"??"}
    assert any(live_view["zones"]["trick"] for live_view in shown)


@pytest.mark.parametrize(("error", "kind"), [("TimeoutError", "crash"), ("MemoryError", "memory")])
def test_an_error_raised_between_batches_is_reported(tmp_path, error, kind):
    alarm = f"""
        import signal
        def ring(number, frame):
            if frame.f_code.co_name == "_read_more":
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise {error}("left over")
        signal.signal(signal.SIGALRM, ring)
    """
    ringing = source("signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)", alarm)
    outcome = match(tmp_path, ringing, source("time.sleep(0.1)"), options={"hands": 20})
    fault = outcome.result.entrants[0].fault
    assert (fault.kind, "left over" in fault.detail) == (kind, True)
