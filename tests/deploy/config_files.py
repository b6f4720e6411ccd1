"""What the files in deploy/ ask for: each service's command, settings and system calls."""

import json
import re
import socket
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import yaml

DEPLOY = Path(__file__).parents[2] / "deploy"
SERVICES = ("web", "scheduler", "worker")


@dataclass
class Service:
    command: list[str]
    environment: dict[str, str]
    seccomp: dict | None
    """The filter of system calls, in Docker's format."""


def variables(path):
    return dict(re.findall(r"^(\w+)=(.*)$", path.read_text(), re.MULTILINE))


DOT_ENV = dict.fromkeys(variables(DEPLOY / "compose.env.example"), "x")


def compose_file(dot_env=DOT_ENV):
    """compose.yaml, with its variables substituted from `dot_env`."""

    def value(found):
        name, operator, rest = found.groups()
        assert operator == "-" or dot_env.get(name), f"{name}: {rest}"
        return dot_env.get(name) or rest

    def substituted(node):
        if isinstance(node, dict):
            return {key: substituted(inner) for key, inner in node.items()}
        if isinstance(node, list):
            return [substituted(inner) for inner in node]
        return re.sub(r"\$\{(\w+):([-?])(.*?)\}", value, node) if isinstance(node, str) else node

    return substituted(yaml.safe_load((DEPLOY / "compose.yaml").read_text()))


def from_compose(name, dot_env=DOT_ENV):
    service = compose_file(dot_env)["services"][name]
    options = dict(one.split("=") for one in service["security_opt"] if "=" in one)
    seccomp = json.loads((DEPLOY / options["seccomp"]).read_text()) if options else None
    return Service(service["command"], service["environment"], seccomp)


def unit(name):
    """The values of each setting in a service's systemd unit and in the shared drop-in."""
    settings = defaultdict(list)
    for file in (f"cardpit-{name}.service", "cardpit-.service.d/common.conf"):
        text = (DEPLOY / "systemd" / file).read_text()
        for key, value in re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE):
            settings[key] += value.split()
    return settings


def from_systemd(name):
    settings, environment = unit(name), {}
    for file in settings["EnvironmentFile"]:
        environment |= variables(DEPLOY / "systemd" / f"{Path(file).name}.example")
    calls = _system_calls(["@default", *settings["SystemCallFilter"]]) - {"socket"}
    families = [getattr(socket, one) for one in settings["RestrictAddressFamilies"]]
    # systemd's RestrictNamespaces refuses clone3, whose flags a filter cannot read, as unknown.
    rules = [{"names": sorted(calls - {"clone3"})}]
    rules += [{"names": ["socket"], "args": [{"index": 0, "value": one}]} for one in families]
    return Service(settings["ExecStart"], environment, {"defaultErrnoRet": 38, "syscalls": rules})


def _system_calls(names):
    calls = {name for name in names if not name.startswith("@")}
    if groups := set(names) - calls:
        listed = subprocess.check_output(["systemd-analyze", "syscall-filter", *groups], text=True)
        calls |= _system_calls(re.findall(r"^ +([@\w-]+)$", listed, re.MULTILINE))
    return calls
