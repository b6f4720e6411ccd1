"""Hosts in network namespaces of their own, a bridge between them, and rules that drop packets.

No namespace has a name or a route out. Each lasts as long as the processes in it.
"""

import ctypes
import json
import os
import subprocess
import threading
from contextlib import contextmanager
from itertools import count

from tests.e2e.arenas import Services

CLONE_NEWNET = 0x40000000
SUBNET = "10.77.0"


class Network:
    """Moves this process to a new namespace, and makes the bridge there.

    The test's clients send from the bridge's own address, so no rule drops their packets.
    """

    def __init__(self, folder):
        assert threading.active_count() == 1, "other threads would stay in the old namespace"
        if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "cannot make a network namespace")
        self._folder, self._addresses, self._tables = folder, count(2), count()
        self.hosts = []
        _ip(
            "link set dev lo up",
            "link add name bridge0 address 02:00:00:00:00:01 type bridge",
            f"address add {SUBNET}.1/24 dev bridge0",
            "link set dev bridge0 up",
        )

    def add_host(self, name):
        host = Host(name, f"{SUBNET}.{next(self._addresses)}", self._folder / name)
        _ip(
            f"link add name {name} type veth peer name eth0 netns {host.holder.pid}",
            f"link set dev {name} master bridge0 up",
        )
        _ip(
            "link set dev lo up",
            f"address add {host.address}/24 dev eth0",
            "link set dev eth0 up",
            prefix=host.enter,
        )
        self.hosts.append(host)
        return host

    @contextmanager
    def dropping(self, these, those=None, percent=100):
        """Drops packets between these hosts and those, or all others, and tells neither end.

        Yields a function that counts the packets dropped so far.
        """
        table = f"bridge fault{next(self._tables)}"
        ours, theirs = (
            "{" + ", ".join(host.address for host in hosts) + "}"
            for hosts in (these, those or self.hosts)
        )
        chance = f"numgen random mod 100 < {percent}" if percent < 100 else ""
        rule = f'{chance} counter name "dropped" drop'
        back = f"ip saddr {theirs} ip daddr {ours} {rule}" if these != self.hosts else ""
        _nft(f"""table {table} {{
            counter dropped {{}}
            chain forward {{
                type filter hook forward priority 0
                ip saddr {ours} ip daddr {theirs} {rule}
                {back}
            }}
        }}""")

        def dropped():
            listed = json.loads(_nft(f"list counter {table} dropped", "--json"))
            return listed["nftables"][-1]["counter"]["packets"]

        try:
            yield dropped
        finally:
            _nft(f"delete table {table}")


class Host(Services):
    """Starts commands in one network namespace, and in a folder of their own."""

    def __init__(self, name, address, folder):
        folder.mkdir()
        super().__init__(folder)
        self.name, self.address = name, address
        self.holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo && exec sleep infinity"], stdout=subprocess.PIPE
        )
        assert self.holder.stdout.readline(), "the host got no namespace"
        namespace = f"/proc/{self.holder.pid}/ns/net"
        assert not os.path.samefile(namespace, "/proc/self/ns/net")  # noqa: PTH121
        self.enter = "nsenter", f"--net={namespace}"

    def spawn(self, *command, **env):
        return super().spawn(*self.enter, *command, **env)


def _ip(*commands, prefix=()):
    subprocess.run([*prefix, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def _nft(script, *flags):
    command = ["nft", *flags, script]
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True).stdout
