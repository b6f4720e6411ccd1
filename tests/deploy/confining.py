"""Stands in for a container or a unit, as far as plain processes can.

A service gets its filter of system calls and no new privileges. If the tests run as root, it also
gets the image's user, no capabilities, a read-only system and a /tmp of its own.
"""

import json
import os
import stat
import sys
from pathlib import Path

import pyseccomp

USER = 10001


def confined(command, seccomp, writable):
    """Wraps a command so that it runs confined. `writable` is its working folder."""
    filtered = [sys.executable, "-P", __file__, json.dumps(seccomp), *map(str, command)]
    if os.geteuid():
        return filtered
    os.chown(writable, USER, USER)
    return [
        *("bwrap", "--ro-bind", "/", "/", "--bind", "/proc", "/proc", "--dev", "/dev"),
        *("--chmod", "1777", "/dev/shm"),
        *("--perms", "1777", "--tmpfs", "/tmp", *readable_mounts(writable), "--chdir", writable),
        *("setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "--no-new-privs"),
        *("--inh-caps=-all", "--bounding-set=-all", *filtered),
    ]


def readable_mounts(writable):
    """bwrap's arguments that let any user read Python and the checkout, as in an image."""
    needed = [Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[2], writable]
    parents = sorted({parent for path in needed for parent in path.parents[:-1]})
    arguments = []
    for parent in parents:
        arguments += ["--dir" if parent.stat().st_mode & stat.S_IXOTH else "--tmpfs", parent]
    for path in needed:
        arguments += ["--bind" if path == writable else "--ro-bind", path, path]
    return arguments


def system_call_filter(profile):
    """The filter that a profile in Docker's format describes."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(profile["defaultErrnoRet"]))
    for rule in profile["syscalls"]:
        tests = [pyseccomp.Arg(a["index"], pyseccomp.EQ, a["value"]) for a in rule.get("args", ())]
        for name in rule["names"]:
            # As Docker and systemd do, pass over calls that are newer than this libseccomp.
            if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1:
                rules.add_rule(pyseccomp.ALLOW, name, *tests)
    return rules


if __name__ == "__main__":
    if profile := json.loads(sys.argv[1]):
        system_call_filter(profile).load()
    os.execv(sys.argv[2], sys.argv[2:])
