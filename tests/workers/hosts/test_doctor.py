"""Hosts that answer a simple check, and on which the arena would then fail."""

import json
import subprocess

import redis

from tests.e2e.arenas import BIN
from tests.e2e.conftest import services as services
from tests.e2e.servers import free_port
from tests.waiting import eventually


def finding(services, check, **env):
    command = [BIN / "cardpit", "doctor", "--json", check]
    done = subprocess.run(command, cwd=services.folder, env=services.env | env, capture_output=True)
    found = json.loads(done.stdout)["checks"][-1]
    assert found["check"] == check, found
    return found["status"], found["detail"]


def test_a_redis_user_must_be_able_to_receive_and_the_check_leaves_nothing(services):
    services.redis()
    with redis.from_url(services.env["REDIS_URL"]) as client:
        assert (finding(services, "broker")[0], client.keys()) == ("ok", [])
        client.execute_command("ACL SETUSER default -brpop")
        status, detail = finding(services, "broker")
    assert (status, "brpop" in detail) == ("failed", True), detail


def test_redis_in_cluster_mode_fails(services):
    port = free_port()
    flags = f"--bind 127.0.0.1 --port {port} --cluster-enabled yes --cluster-port {free_port()}"
    services.start("redis-server", *flags.split(), "--save", "", ready="Ready to accept")
    with redis.Redis("127.0.0.1", port) as client:
        client.execute_command("CLUSTER ADDSLOTSRANGE 0 16383")
        eventually(lambda: client.cluster("info")["cluster_state"] == "ok")
    status, detail = finding(services, "broker", REDIS_URL=f"redis://127.0.0.1:{port}/0")
    assert (status, "in cluster mode" in detail) == ("failed", True), detail
