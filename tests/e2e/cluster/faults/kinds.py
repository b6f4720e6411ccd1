"""The faults. Each shows that it took effect, ends it, and waits until its part works again.

A fault is called with the cluster, `severe`, and a worker if it needs one. When `severe`, a
partition lasts until the others have given the part up. Otherwise it lasts a few seconds.
"""

import signal
import time
from contextlib import contextmanager, suppress
from datetime import datetime

import psutil
import psycopg

from tests.e2e.cluster.faults.cluster import kill
from tests.e2e.cluster.faults.restarts import QUEUE, RESULTS
from tests.e2e.cluster.faults.waits import until
from tests.runners import busy_runners

BRIEF_SECONDS, LONGER_THAN_A_LEASE = 3, 14
KILLS_EXCUSED = 3  # after this many outages, a killed runner rightly counts against its match

FAULTS = {}
"""Each fault, and the parts that no other may have meanwhile."""


def fault(*parts):
    def register(function):
        FAULTS[function] = frozenset(parts)
        return function

    return register


# The network


@fault("worker")
def cut_a_worker_from_the_store(cluster, severe, worker):
    unfit = "select 1 from operations_worker where name = %s and problem like '%%file store%%'"
    cluster.wait_until_busy(worker)
    with _cutting(cluster, worker, [cluster.store_host]):
        if severe:
            until(f"{worker.name} is unfit", lambda: cluster.rows(unfit, worker.name))
            until(f"{worker.name} gives up its matches", lambda: not cluster.playing(worker))
    cluster.wait_for_a_result(worker)


@fault("worker")
def cut_a_worker_from_the_database(cluster, severe, worker):
    def cut():
        cluster.wait_until_busy(worker)
        with _cutting(cluster, worker, cluster.database.hosts):
            return not severe or _wait_for_lost_leases(cluster, worker)

    until("a cut costs a lease", cut)
    cluster.wait_for_a_result(worker)


@fault("worker", "redis")
def cut_a_worker_from_redis(cluster, severe, worker):
    def has_noticed():
        return any(line["logger"].startswith(("celery", "kombu")) for line in worker.log()[seen:])

    cluster.wait_until_busy(worker)
    seen = len(worker.log())
    with _dropping(cluster, [worker.host], [cluster.redis.host]), cluster.kept_idle(worker):
        if severe:
            until(f"{worker.name} gives up its connection to Redis", has_noticed)
    cluster.wait_for_a_result(worker)


@fault("scheduler")
def cut_the_leader_from_everything(cluster, severe):
    """It is back while the other leads. Then the other is cut, so that it has to lead again."""
    first = cluster.leader()
    (second,) = set(cluster.schedulers) - {first}
    with _dropping(cluster, [first.host]):
        _wait_for_takeover(cluster, second)
        if severe:
            cluster.wait_for_a_result()
    cluster.wait_for_a_result()
    with _dropping(cluster, [second.host]):
        _wait_for_takeover(cluster, first)


@fault("scheduler", "worker")
def cut_the_leader_from_redis(cluster, severe, worker):
    """The worker's slots are kept free, so that there is always a message to send."""

    def cut():
        """Returns nothing if another fault deposed the leader before it had sent anything."""
        first = cluster.leader()
        (second,) = set(cluster.schedulers) - {first}
        with cluster.network.dropping([first.host], [cluster.redis.host]) as dropped:
            until("the leader sends", lambda: dropped() or cluster.leader() is second)
            if not dropped():
                return None
            if severe:
                _wait_for_takeover(cluster, second)
            else:
                with cluster.disrupting(QUEUE):
                    time.sleep(BRIEF_SECONDS)
        return first, second

    with cluster.kept_idle(worker):
        first, second = until("the leader is cut from Redis", cut)
    with _dropping(cluster, [second.host]):
        _wait_for_takeover(cluster, first)
        cluster.wait_for_a_result(worker)


@fault("worker")
def lose_a_workers_packets(cluster, severe, worker):
    cluster.wait_until_busy(worker)
    with (
        cluster.disrupting(worker.host.name if severe else RESULTS),
        _dropping(cluster, [worker.host], percent=30 if severe else 10, at_least=20),
    ):
        time.sleep(LONGER_THAN_A_LEASE * severe)
    cluster.wait_for_a_result(worker)


@fault("network")
def lose_packets_everywhere(cluster, severe):
    with (
        cluster.disrupting(RESULTS),
        _dropping(cluster, cluster.network.hosts, percent=10 if severe else 2, at_least=20),
    ):
        time.sleep(LONGER_THAN_A_LEASE * severe)
    cluster.wait_for_a_result()


@contextmanager
def _dropping(cluster, these, those=None, percent=100, at_least=1):
    """Drops packets during the block, for a few seconds at least, and until enough were dropped."""
    with cluster.network.dropping(these, those, percent) as dropped:
        brief_end = time.monotonic() + BRIEF_SECONDS
        yield
        time.sleep(max(0, brief_end - time.monotonic()))
        until("packets are dropped", lambda: dropped() >= at_least, pause=0.5)


@contextmanager
def _cutting(cluster, worker, hosts):
    with cluster.disrupting(worker.host.name), _dropping(cluster, [worker.host], hosts):
        yield


def _wait_for_takeover(cluster, scheduler):
    with cluster.disrupting(QUEUE):
        cluster.wait_until_it_schedules(scheduler)


def _wait_for_lost_leases(cluster, worker):
    """Waits until the worker's attempts are over. False if they ended just in time."""
    cluster.lost_workers.append((worker.name, time.time()))
    return cluster.wait_for_ends(worker, cluster.playing(worker))


# The servers


@fault("database")
def fail_over_to_the_standby(cluster, severe):
    """When severe, the primary's host vanishes, and nothing tells its clients."""
    database = cluster.database
    old, timeline = database.primary, database.timeline()
    database.wait_for_standby()
    if severe:
        with _dropping(cluster, [old.host]):
            with cluster.disrupting(QUEUE):
                time.sleep(1)  # in which it takes commits that the standby never gets
                old.stop(crash=True)
                database.promote()
            cluster.wait_for_a_result()
    else:
        with cluster.disrupting(QUEUE):
            old.stop(crash=True)
            database.promote()
    assert database.timeline() == timeline + 1
    assert cluster.column("select host(inet_server_addr())") != [old.host.address]
    database.add_standby()
    cluster.wait_for_a_result()


@fault("database", "web")
def restart_postgresql(cluster, severe):
    with cluster.disrupting(QUEUE):
        cluster.database.primary.stop(crash=severe)
        assert cluster.api_status() == 503
        time.sleep(1)
        cluster.database.primary.start()
        cluster.database.wait_for_standby()
    until("the API answers", lambda: cluster.api_status() == 200)
    cluster.wait_for_a_result()


@fault("redis", "worker")
def restart_redis_empty(cluster, severe, worker):
    """The worker falls idle meanwhile, so its next match has to come through the new Redis."""
    with cluster.kept_idle(worker), cluster.disrupting(QUEUE):
        cluster.redis.kill()
        time.sleep(BRIEF_SECONDS * severe)
        cluster.redis.start()
    cluster.wait_for_a_result(worker)


# Clocks


@fault("worker")
def set_a_workers_clock_ahead(cluster, severe, worker):
    _play_with_wrong_clock(cluster, worker, 30 if severe else 5)


@fault("worker")
def set_a_workers_clock_behind(cluster, severe, worker):
    _play_with_wrong_clock(cluster, worker, -30 if severe else -5)


def _play_with_wrong_clock(cluster, worker, hours):
    """The worker starts with its clock wrong. Later the clock jumps, as when NTP corrects it."""

    def hours_off():
        logged = datetime.fromisoformat(worker.log()[-1]["time"])
        return round((logged.timestamp() - time.time()) / 3600)

    with cluster.disrupting(worker.host.name):
        worker.stop()
        worker.start_with_clock(hours)
    cluster.wait_for_a_result(worker)
    assert hours_off() == hours
    worker.set_clock(0)
    cluster.wait_for_a_result(worker)
    until(f"{worker.name}'s clock is right", lambda: hours_off() == 0)


# Processes


@fault("worker", "database")
def freeze_a_worker_that_holds_the_ledger(cluster, severe, worker):
    """Stops a worker at the worst moment: until its lock is broken, no result can be saved."""
    waiting = """select 1 from pg_stat_activity
        where client_addr = %s and %s = any(pg_blocking_pids(pid))"""
    holding = """select 1 from pg_locks join pg_stat_activity using (pid)
        where client_addr = %s and granted and relation = 'ratings_ledger'::regclass"""
    rated = "select 1 from matches_match where status = 'running' and rated and worker = %s"

    def freeze():
        if not cluster.rows(rated, worker.name):
            return False
        attempts = cluster.playing(worker)
        with cluster.disrupting(RESULTS), psycopg.connect(cluster.database.url) as ours:
            ours.execute("lock table ratings_ledger in exclusive mode")
            blocked = worker.host.address, ours.info.backend_pid
            # Not for long: its match may have ended, and all the other workers are held up too.
            give_up = time.monotonic() + 10
            while not cluster.rows(waiting, *blocked):
                if time.monotonic() > give_up or not attempts & cluster.playing(worker):
                    return False
                time.sleep(0.1)
            with _frozen(cluster, worker, [psutil.Process(worker.process.pid)]):
                ours.rollback()
                return cluster.rows(holding, worker.host.address) and _wait_for_lost_leases(
                    cluster, worker
                )

    until(f"{worker.name} is frozen at the ledger", freeze)
    cluster.wait_for_a_result(worker)


@fault("worker")
def freeze_a_worker(cluster, severe, worker):
    """Stops a worker with its runners and bots, as when a virtual machine is paused."""

    def freeze():
        cluster.wait_until_busy(worker)
        process = psutil.Process(worker.process.pid)
        with _frozen(cluster, worker, [process, *process.children(recursive=True)]):
            return _wait_for_lost_leases(cluster, worker)

    until("a freeze costs a lease", freeze)
    cluster.wait_for_a_result(worker)


@contextmanager
def _frozen(cluster, worker, processes):
    def send(number):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    with cluster.disrupting(worker.host.name):
        send(signal.SIGSTOP)
        yield
        send(signal.SIGCONT)


@fault("worker")
def kill_a_worker(cluster, severe, worker):
    def kill_and_start():
        cluster.wait_until_busy(worker)
        with cluster.disrupting(worker.host.name):
            cluster.lost_workers.append((worker.name, time.time()))
            worker.kill()
            attempts = cluster.playing(worker)
            worker.start()
        return attempts

    until("a worker dies with a match", kill_and_start)
    cluster.wait_for_a_result(worker)


@fault("worker")
def kill_a_runner(cluster, severe, worker):
    unlucky = (
        "select 1 from matches_match where status = 'running' and worker = %s and outages >= %s"
    )

    def kill_one():
        runners, attempts = busy_runners(worker.process.pid), cluster.playing(worker)
        if not runners or not attempts or cluster.rows(unlucky, worker.name, KILLS_EXCUSED):
            return False
        kill(runners[0])
        return cluster.wait_for_ends(worker, attempts)

    until("a runner dies with a match", kill_one)
    cluster.wait_for_a_result(worker)


@fault("scheduler")
def kill_the_scheduler(cluster, severe):
    latest_term = "select max(id) from terms"
    leader, term = cluster.leader(), cluster.column(latest_term)
    with cluster.disrupting(QUEUE):
        leader.kill()
    leader.start()
    until("a scheduler takes over", lambda: cluster.column(latest_term) > term)
    cluster.wait_for_a_result()


@fault("web")
def kill_the_web_process(cluster, severe):
    cluster.web.kill()
    cluster.web.start()
    until("the API answers", lambda: cluster.api_status() == 200)
