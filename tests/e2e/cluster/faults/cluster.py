"""An arena with each service on a host of its own: how to start its parts, and what they do now."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from operator import methodcaller
from pathlib import Path

import httpx
import psutil

from tests.e2e.arenas import BIN
from tests.e2e.cluster.faults.database import Database
from tests.e2e.cluster.faults.network import Network
from tests.e2e.cluster.faults.restarts import Disruption
from tests.e2e.cluster.faults.waits import until
from tests.e2e.cluster.test_s3 import Seaweed
from tests.waiting import is_gone

SLOTS = 2


class Service:
    """A command on a host. It can be started again, and `process` is the latest."""

    def __init__(self, host, *command, ready):
        self.host, self._command, self._ready = host, command, ready
        self.process = None

    def start(self, *flags, **env):
        self.process = process = self.host.spawn(*self._command, *flags, **env)

        def is_ready():
            assert process.poll() is None, process.log.read_text()
            return self._ready in process.log.read_text()

        until(f"{self.host.name} is ready", is_ready)

    def kill(self):
        kill(psutil.Process(self.process.pid))
        self.process.wait()

    def stop(self):
        assert self.process.poll() is None, f"{self.host.name} died of a fault aimed at another"
        self.process.terminate()
        until(f"{self.host.name} has stopped", lambda: self.process.poll() is not None)
        assert self.process.returncode == 0, self.process.log.read_text()

    def log(self, process=None):
        """The lines that it has logged, as dictionaries."""
        lines = (process or self.process).log.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]


class Worker(Service):
    """It has a new name after each start."""

    def __init__(self, host):
        super().__init__(host, BIN / "cardpit", "worker", f"--slots={SLOTS}", ready="is ready")
        self.name, self._starts = None, count(1)

    def start(self, **env):
        self.name = f"{self.host.name}.{next(self._starts)}"
        super().start(f"--name={self.name}", **env)

    def start_with_clock(self, hours):
        """Starts it with its time of day off by this much. `set_clock` then changes that."""
        self.set_clock(hours)
        paths = Path(__file__).with_name("wrong_clock"), os.environ.get("PYTHONPATH")
        self.start(
            LD_PRELOAD="/usr/$LIB/faketime/libfaketimeMT.so.1",
            FAKETIME_TIMESTAMP_FILE=str(self.host.folder / "clock"),
            FAKETIME_CACHE_DURATION="1",
            FAKETIME_DONT_FAKE_MONOTONIC="1",
            FAKETIME_FORCE_MONOTONIC_FIX="0",  # with it, a thread that waits for the GIL spins
            PYTHONPATH=os.pathsep.join(map(str, filter(None, paths))),
        )

    def set_clock(self, hours):
        (new := self.host.folder / "clock.new").write_text(f"{hours:+}h\n")
        new.replace(self.host.folder / "clock")


class Cluster:
    """A web process, two schedulers, some workers, Redis, an S3 store and a pair of PostgreSQL."""

    def __init__(self, folder, scratch, workers):
        self.network = Network(folder)
        add = self.network.add_host
        self.database = Database([add("postgres1"), add("postgres2")], scratch)
        self.rows, self.column = self.database.rows, self.database.column
        self.store_host = add("store")
        self.store = Seaweed(self.store_host, self.store_host.address)
        redis = "redis-server", "--protected-mode", "no", "--save", ""
        self.redis = Service(add("redis"), *redis, ready="Ready to accept")
        host = add("web")
        self.web = Service(host, BIN / "cardpit", "web", f"--host={host.address}", ready="is ready")
        self.address = f"http://{host.address}:8000/"
        self.schedulers = [
            Service(add(f"scheduler{number}"), BIN / "cardpit", "scheduler", ready="is ready")
            for number in (1, 2)
        ]
        self.workers = [Worker(add(f"worker{number + 1}")) for number in range(workers)]
        self.lost_workers = []  # a worker's name, and when it was killed, frozen or cut off
        self.disruptions = []
        (temporary := scratch / "tmp").mkdir()
        self.settings = {
            "DATABASE_URL": self.database.url,
            "REDIS_URL": f"redis://{self.redis.host.address}:6379/0",
            "CARDPIT_FILE_STORE": "s3://arena",
            "CARDPIT_S3_ENDPOINT": self.store.endpoint,
            "CARDPIT_S3_ACCESS_KEY": self.store.keys[0],
            "CARDPIT_S3_SECRET_KEY": self.store.keys[1],
            "CARDPIT_SECRET_KEY": host.secret_key,
            "CARDPIT_DATA_DIR": "data",
            "AWS_EC2_METADATA_DISABLED": "true",
            "TMPDIR": str(temporary),
        }
        for service in (self.web, *self.schedulers, *self.workers):
            service.host.env |= self.settings

    def start_servers(self):
        _together("start", self.database, self.store, self.redis)
        self.store.client.create_bucket(Bucket="arena")

    def start_services(self):
        self.rows(Path(__file__).with_name("triggers.sql").read_text())
        self.database.add_standby()
        _together("start", self.web, *self.schedulers, *self.workers)

    def drain(self):
        _together("stop", *self.schedulers, *self.workers)

    def stop_servers(self):
        """The kernel would end them too, but then no parent would be told their CPU time."""
        for server in (self.database.standby, self.database.primary):
            server.stop()
        for part in (self.web, self.redis, self.store):
            part.process.kill()
            part.process.wait()

    def api_status(self):
        return httpx.get(f"{self.address}api/v1/matches/", timeout=300).status_code

    def leader(self):
        """The scheduler that took the lease last."""
        latest = "select address from terms order by id desc limit 1"
        (address,) = until("a scheduler leads", lambda: self.column(latest))
        return next(one for one in self.schedulers if one.host.address == address)

    def playing(self, worker):
        """The attempts that the database has down as the worker's: each a match and a number."""
        running = "select id, attempt from matches_match where status = 'running' and worker = %s"
        return set(self.rows(running, worker.name))

    def wait_until_busy(self, worker):
        return until(f"{worker.name} has a match", lambda: self.playing(worker))

    def wait_for_ends(self, worker, attempts):
        """Waits until these attempts are over. Returns whether any of them was lost."""
        until(f"{worker.name}'s attempts are over", lambda: not attempts & self.playing(worker))
        lost = "select match, attempt from history where worker = %s and status = 'queued'"
        return bool(attempts & set(self.rows(lost, worker.name)))

    def wait_for_a_result(self, worker=None):
        """Waits until a match that starts from now on has finished, on this worker or on any."""
        played = """select 1 from history started join history ended using (match, attempt)
            where started.status = 'running' and ended.status = 'finished'
            and started.at > %s and started.worker like %s limit 1"""
        since, name = time.time(), worker.name if worker else "%"
        until(f"worker {name} plays a whole match", lambda: self.rows(played, since, name))

    def wait_until_it_schedules(self, scheduler):
        """Waits until the scheduler leads, and has written to the queue in that term."""
        wrote = """select 1 from scheduler_writes join terms using (address)
            where term = id and address = %s and id = (select max(id) from terms) limit 1"""
        host = scheduler.host
        until(f"{host.name} schedules", lambda: self.rows(wrote, host.address))

    @contextmanager
    def disrupting(self, part):
        """Notes that the block keeps matches from starting. See `restarts.Disruption`."""
        began = time.time()
        yield
        self.disruptions.append(Disruption(part, began, time.time()))

    @contextmanager
    def kept_idle(self, worker):
        """Lets the worker start no match. Once it has none, only a message can give it one."""
        with self.disrupting(worker.host.name):
            self.rows("insert into kept_idle values (%s)", worker.name)
            yield
            until(f"{worker.name} is idle", lambda: not self.playing(worker))
            self.rows("delete from kept_idle where worker = %s", worker.name)


def kill(process):
    """Kills one process, and waits until all that ran under it have gone too."""
    with suppress(psutil.NoSuchProcess):  # a runner whose match has just ended
        family = [process, *process.children(recursive=True)]
        process.kill()
        until(f"none of {family} is orphaned", lambda: all(map(is_gone, family)))


def _together(method, *parts):
    with ThreadPoolExecutor(len(parts)) as pool:
        list(pool.map(methodcaller(method), parts))
