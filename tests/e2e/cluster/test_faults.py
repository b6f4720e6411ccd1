"""Parts of a cluster die during a tournament and a busy ladder, and nothing is lost.

The seed fixes which faults come in what order. Where each one lands is up to the machine.
"""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import pytest

from cardpit_engine.matches.records import read_record
from tests import bots
from tests.e2e.arenas import User
from tests.e2e.cluster.faults import FAULTS, ROOT, Cluster
from tests.waiting import eventually, is_gone

GAME, ENTRANTS, RESTART_SECONDS = "blackjack", 32, 30

# The database itself notes each step of each match, and cuts every match down to a few hands.
TRIGGERS = """
create table history (id serial, match bigint, attempt int, status text, worker text, at float);
create function note() returns trigger language plpgsql as $$ begin
    insert into history (match, attempt, status, worker, at)
    values (new.id, new.attempt, new.status, new.worker, extract(epoch from clock_timestamp()));
    return new;
end $$;
create trigger note after update on matches_match for each row
    when (old.status <> new.status) execute function note();
create function shorten() returns trigger language plpgsql as $$ begin
    new.deals := 1;
    new.options := '{"rounds": 8}';
    return new;
end $$;
create trigger shorten before insert on matches_match for each row execute function shorten();
"""

# When each match that a worker held at some moment, and then lost, started again.
RESTARTS = """
select (select min(at) from history where match = lost.match and id > lost.id)
from history held join history lost using (match, attempt)
where held.status = 'running' and held.worker = %s and held.at < %s + 1
    and lost.status = 'queued' and lost.at > %s
"""


def sleeping_bot(seconds):
    """Source of a bot that sleeps as it loads, so that faults find matches in play at no cost."""
    return bots.source("return self.rng.choice(turn.moves)", setup=f"time.sleep({seconds})")


@pytest.fixture
def cluster(services, postgres):
    with TemporaryDirectory(dir="/tmp") as scratch:
        services.env["TMPDIR"] = scratch
        cluster = Cluster(services, postgres, Random(os.environ.get("CARDPIT_TEST_SEED", "1")))
        cluster.manage("migrate", "--verbosity", "0")
        cluster.connection.execute(TRIGGERS)
        yield cluster
        cluster.connection.close()


def test_one_fault_of_each_kind(cluster):
    run_with_faults(cluster, 1, sleeping_bot(0.2), pause=0, format="single_elimination")


@pytest.mark.slow
@pytest.mark.very_slow
def test_over_a_hundred_faults(cluster):
    run_with_faults(
        cluster, 13, sleeping_bot(1.5), pause=2, format="double_elimination", pause_seconds=5
    )


def run_with_faults(cluster, rounds, source, pause, **plan):
    tournament = f"start_tournament(game={GAME!r}, **{plan!r})"
    run_in_shell(cluster, f"create_entrants({ENTRANTS}, {GAME!r}, {source!r}); {tournament}")
    cluster.start()
    user, injected, began = User(cluster.address), Counter(), time.time()
    for number in range(rounds):
        user.upload(source, [GAME], f"latecomer{number}")
        for fault in cluster.rng.sample(FAULTS, len(FAULTS)):
            if not tournament_is_running(cluster):
                run_in_shell(cluster, tournament)
            time.sleep(cluster.rng.uniform(0, 2 * pause))
            print(f"{time.time() - began:4.0f} s: {fault.__name__}", flush=True)
            fault(cluster)
            injected[fault.__name__] += 1
            assert cluster.api_status() == 200
    cluster.wait_until_resumed()
    eventually(lambda: time.sleep(0.5) or only_the_ladder_is_left(cluster), timeout=600)

    drain(cluster)
    check_tournaments(cluster, plan["format"])
    check_each_match_counted_once(cluster)
    check_no_bot_is_blamed(cluster)
    check_ratings(cluster)
    check_no_orphans(cluster)
    delays = restart_delays(cluster)
    kinds = "select kind, count(*) from matches_match where status = 'finished' group by kind"
    print(
        f"{injected.total()} faults in {time.time() - began:.0f} s, at load {os.getloadavg()}.",
        f"Finished: {dict(cluster.rows(kinds))}.",
        f"Tournaments: {len(cluster.rows('select id from tournaments_tournament'))}.",
        f"Attempts lost: {cluster.rows('select sum(outages) from matches_match')[0][0]}.",
        f"Restarts: {len(delays)}, median {median(delays):.1f} s, longest {max(delays):.1f} s.",
    )
    assert max(delays) < RESTART_SECONDS
    assert dict(cluster.rows(kinds)).keys() == {"trial", "tournament", "ladder"}


def run_in_shell(cluster, calls):
    cluster.manage(
        "shell", "--no-imports", "-c", f"from tests.e2e.cluster.fault_data import *; {calls}"
    )


def tournament_is_running(cluster):
    return cluster.rows("select id from tournaments_tournament where status = 'running'")


def only_the_ladder_is_left(cluster):
    """Whether all but the ladder has ended, and so has every match that a fault hit."""
    unfinished = """select id from matches_match where status in ('queued', 'running')
        and (kind <> 'ladder' or outages > 0 or worker not in (%s, %s, ''))"""
    names = (worker.name for worker in cluster.workers)
    return not tournament_is_running(cluster) and not cluster.rows(unfinished, *names)


def drain(cluster):
    processes = [*cluster.schedulers, *cluster.workers]
    for process in processes:
        assert process.poll() is None, "it died of a fault that was aimed at another"
        process.send_signal(signal.SIGTERM)
    assert [process.wait(timeout=120) for process in processes] == [0] * 4
    assert not cluster.rows("select id from matches_match where status = 'running'")


def check_tournaments(cluster, format):
    pairings = {"single_elimination": [31], "double_elimination": [62, 63]}[format]
    for number, status in cluster.rows("select id, status from tournaments_tournament"):
        fixtures = """select pairing, state, rated from tournaments_fixture
            join matches_match on id = match_id where tournament_id = %s"""
        played = cluster.rows(fixtures, number)
        assert (status, {state for _, state, _ in played}) == ("finished", {"counted"})
        # A tie brings more matches, but only a pairing's first is rated.
        firsts = [pairing for pairing, _, rated in played if rated]
        assert len(firsts) == len(set(firsts)) in pairings


def check_each_match_counted_once(cluster):
    finished = "select id, rated, seed, record from matches_match where status = 'finished'"
    matches = sorted(cluster.rows(finished))
    endings = cluster.rows("select match from history where status = 'finished' order by match")
    assert endings == [(number,) for number, *_ in matches]
    lines = cluster.rows("select sequence, match_id from ratings_ledgerline order by sequence")
    assert [sequence for sequence, _ in lines] == list(range(1, len(lines) + 1))
    assert sorted(match for _, match in lines) == [one for one, rated, *_ in matches if rated]
    for _, _, seed, record in matches:
        with (cluster.services.folder / "store" / record).open("rb") as file:
            assert {table["seed"] for table in [*read_record(file)][:1]} == {seed}


def check_no_bot_is_blamed(cluster):
    assert not cluster.rows("select fault_detail from matches_entrant where fault_kind <> ''")
    assert not cluster.rows("select error from bots_botversion where status <> 'ready'")
    assert not cluster.rows("select last_failure from matches_match where failures > 0")
    assert not cluster.rows("select id from matches_match where status = 'void'")


def check_ratings(cluster):
    """Recomputes them by the arena's own code, and by a program that shares none of it."""
    cluster.manage("rebuild_ratings", "--check")
    script = ROOT / "examples/rebuild_elo.py"
    command = [sys.executable, script, cluster.address.rstrip("/"), GAME]
    subprocess.run(command, check=True, env={}, stdout=subprocess.DEVNULL)


def check_no_orphans(cluster):
    assert cluster.orphans
    assert all(map(is_gone, cluster.orphans))
    here = str(cluster.services.folder)
    left = {one.pid for one in psutil.process_iter(["cwd"]) if one.info["cwd"] == here}
    assert left == {cluster.web.pid, cluster.redis.pid}


def restart_delays(cluster):
    return [
        again - moment
        for name, moment in cluster.lost_workers
        for (again,) in cluster.rows(RESTARTS, name, moment, moment)
    ]
