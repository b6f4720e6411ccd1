"""Starts two sandboxed bots side by side, and prints as JSON how each is confined."""

import json
import os
import re
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from cardpit.referee.processes import Program
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox.bubblewrap import Sandbox

BOT = """
import json, os, resource, threading, time

def megabytes(path):
    with open(path, "wb", 0) as file:
        try:
            while file.tell() < 40 * 2**20:
                file.write(bytes(2**20))
        except OSError:
            pass
        return file.tell() // 2**20

def threads():
    threading.stack_size(2**17)
    for started in range(200):
        try:
            threading.Thread(target=time.sleep, args=[600]).start()
        except RuntimeError:
            break
    return started

def can_limit(pid):
    try:
        return bool(resource.prlimit(pid, resource.RLIMIT_MSGQUEUE, (0, 0)))
    except OSError:
        return False

found = {"tmp": megabytes("/tmp/big"), "bot": megabytes("big"), "threads": threads()}
found |= {"is_root": os.getuid() == 0, "can_limit": [*filter(can_limit, (0, 1, 2))]}
print(json.dumps(found))
time.sleep(600)
"""


def confinement(process):
    """What the bot says of itself, and what the kernel says of it."""
    while "}" not in str(process.output):
        assert process.exit_status() is None, str(process.output)
        time.sleep(0.02)
    status = Path(f"/proc/{process.pid}/status").read_text()
    namespace = Path(f"/proc/{process.pid}/ns/user").readlink()
    return json.loads(str(process.output)) | {
        "uid": int(re.search(r"Uid:\s+(\d+)", status)[1]),
        "namespace": None if namespace == Path("/proc/self/ns/user").readlink() else str(namespace),
        "capabilities": int(re.search(r"CapPrm:\s+(\w+)", status)[1], 16),
    }


def main():
    os.umask(0o022)
    folder, socket = Path.cwd() / "bot", Path.cwd() / "socket"
    folder.mkdir()
    (folder / "bot.py").write_text(BOT)
    socket.touch()
    with ExitStack() as stack:
        sandbox, processes = stack.enter_context(closing(Sandbox([]))), []
        if "afresh" in sys.argv:
            sandbox.why_not_forking = "the test says so"
        for _ in range(2):
            processes.append(sandbox(Program(folder, "bot.py"), socket, Limits()))
            stack.callback(processes[-1].stop)
        path = {"why_not_forking": sandbox.why_not_forking}
        print(json.dumps([confinement(process) | path for process in processes]))


if __name__ == "__main__":
    main()
