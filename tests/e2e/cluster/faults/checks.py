"""What must be true once the faults are over and the arena has drained."""

import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import psutil
from django.core.management import call_command

from cardpit_engine.matches.records import read_record
from tests.e2e.cluster.faults.waits import until
from tests.waiting import is_gone

ROOT = Path(__file__).parents[4]
RESTART_SECONDS = 30


def check_tournaments(cluster, entrants):
    """Each has finished, and a rated one has rated each pairing once."""
    tournaments = "select id, status, format from tournaments_tournament"
    fixtures = """select pairing, state, rated from tournaments_fixture
        join matches_match on id = match_id where tournament_id = %s"""
    pairings = {
        "single_elimination": [entrants - 1],
        "double_elimination": [2 * entrants - 2, 2 * entrants - 1],
    }
    for number, status, format in cluster.rows(tournaments):
        played = cluster.rows(fixtures, number)
        _equal((status, {state for _, state, _ in played}), ("finished", {"counted"}))
        # A tie brings more matches, but only a pairing's first is rated.
        firsts = [pairing for pairing, _, rated in played if rated]
        assert len(firsts) == len(set(firsts)) in pairings.get(format, [0]), played
    assert "gauntlet" in cluster.column("select format from tournaments_tournament")


def check_contests(cluster):
    """Each one's ladder is final, has all its teams, and took no result afterwards."""
    _none(
        cluster,
        """select id from contests_contest contest where not exists (
            select from ratings_ledger ledger where contest_id = contest.id and final_at is not null
            and (select count(*) from ratings_rating where ladder = ledger.ladder and final)
                >= (select count(*) from contests_team where contest_id = contest.id))""",
        """select match from history join matches_match on matches_match.id = match
            join ratings_ledger using (contest_id) where kind = 'ladder'
            and at > extract(epoch from final_at)""",
    )


def check_each_match_counted_once(cluster):
    finished = "select id, rated, seed, record from matches_match where status = 'finished'"
    matches = sorted(cluster.rows(finished))
    endings = cluster.column("select match from history where status = 'finished' order by match")
    _equal(endings, [number for number, *_ in matches])
    counted = cluster.column("select match_id from ratings_ledgerline order by match_id")
    _equal(counted, [number for number, rated, *_ in matches if rated])
    for ladder, length in cluster.rows("select ladder, length from ratings_ledger"):
        lines = "select sequence from ratings_ledgerline where ladder = %s order by sequence"
        _equal(cluster.column(lines, ladder), list(range(1, length + 1)))
    for _, _, seed, record in matches:
        stored = cluster.store.client.get_object(Bucket="arena", Key=record)["Body"]
        _equal(next(iter(read_record(BytesIO(stored.read()))))["seed"], seed)
    _none(cluster, "select id from matches_match where status = 'running'")
    kinds = cluster.column("select kind from matches_match where status = 'finished'")
    _equal(set(kinds), {"trial", "tournament", "ladder"})


def check_lost_matches_started_again(restarts):
    assert any(one.with_its_worker for one in restarts)
    late = [one for one in restarts if one.counted >= RESTART_SECONDS]
    assert not late, f"these took over {RESTART_SECONDS} s to start again: {late}"


def check_no_result_was_lost(cluster):
    """Whatever a worker was told had been committed has outlived the crashes and failovers."""
    reported = {
        (line["match"], line["attempt"], line["worker"])
        for worker in cluster.workers
        for process in worker.host.started
        for line in worker.log(process)
        if line["message"] == "The match has finished."
    }
    kept = cluster.rows("select id, attempt, worker from matches_match where status = 'finished'")
    assert reported
    _equal(reported.difference(kept), set())


def check_no_bot_is_blamed(cluster):
    _none(
        cluster,
        "select fault_detail from matches_entrant where fault_kind <> ''",
        "select error from bots_botversion where status <> 'ready'",
        "select error from bots_trial where status <> 'passed'",
        "select last_failure from matches_match where failures > 0 or status = 'void'",
    )


def check_ratings(cluster, game):
    """Recomputes them by the arena's own code, and by a program that shares none of it."""
    call_command("rebuild_ratings", "--check")
    contests = cluster.column("select id from contests_contest")
    for ladder in [game, *(f"--contest={number}" for number in contests)]:
        command = sys.executable, ROOT / "examples/rebuild_elo.py", cluster.address, ladder
        subprocess.run(command, check=True, env={}, stdout=subprocess.DEVNULL)


def check_no_wrong_time_was_stored(cluster, began):
    """Searches every column of times. A wrong clock is off by five hours or more."""
    columns = """select table_name, column_name from information_schema.columns
        where table_schema = 'public' and data_type like 'timestamp%'
        and column_name not in ('expiry', 'expires_at')"""
    for table, column in cluster.rows(columns):
        _none(
            cluster,
            f"""select "{column}" from {table} where "{column}"
                not between to_timestamp({began}) - interval '1 hour' and now() + interval '1 hour'
            """,
        )


def check_only_the_leader_acted(cluster):
    """A deposed leader may complete the one transaction that each of its threads had begun."""
    _none(
        cluster,
        """select writes.address, term, count(distinct transaction) from scheduler_writes writes
            join terms on id = term where writes.address <> terms.address
            group by writes.address, term, backend having count(distinct transaction) > 1""",
    )


def check_no_orphans(cluster):
    """The test has a PID namespace of its own, so every process in sight is one that it caused."""
    servers = cluster.database.primary, cluster.database.standby
    expected = {1, os.getpid(), *(host.holder.pid for host in cluster.network.hosts)}
    expected |= {part.process.pid for part in (cluster.web, cluster.redis, cluster.store, *servers)}
    postmasters = {server.process.pid for server in servers}
    left = [
        one
        for one in psutil.process_iter(["ppid"])
        if one.pid not in expected and one.info["ppid"] not in postmasters
    ]
    until(f"none of {left} is orphaned", lambda: all(map(is_gone, left)))


def _none(cluster, *queries):
    for query in queries:
        found = cluster.rows(query)
        assert not found, f"{query}\nfound {found}"


def _equal(found, expected):
    assert found == expected, f"expected {expected}, found {found}"
