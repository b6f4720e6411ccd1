"""Says what to do about a host on which the sandbox does not work."""

import hashlib
import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

PROC = Path("/proc")
# How bubblewrap fails under Ubuntu's restriction depends on its version and on the profiles loaded.
DENIED = re.compile("Permission denied|Operation not permitted|No permissions to creat")
# The settings that turn user namespaces off when they are 0, and values that turn them on.
SWITCHES = {"user.max_user_namespaces": 10_000, "kernel.unprivileged_userns_clone": 1}

INSTALL = (
    "To fix this on Debian or Ubuntu: sudo apt-get install bubblewrap libseccomp2 util-linux\n"
    "A user other than root also needs user namespaces."
)
OTHERWISE = """\
docs/sandbox.md lists all that a host needs.
If you trust everyone who can upload, `cardpit up --trust-bots` (for a Celery worker,
CARDPIT_TRUST_BOTS=true) runs bots with no sandbox."""


def advice(cause: str) -> str:
    """Each command is on one line, so that it can be pasted from an indented report or a log."""
    return f"{_switched_off(cause) or _apparmor(cause) or INSTALL}\n{OTHERWISE}"


def kernel_problem() -> str | None:
    """What a probe would not show, since it fails only once the arena is busy."""
    if sys.platform != "linux":
        return None
    from cardpit_workers.sandbox.users import spare_ids

    release = os.uname().release
    if [int(number) for number in re.findall(r"\d+", release)[:2]] >= [5, 14]:
        return None
    try:
        if spare_ids():
            return None
    except OSError:  # which the probe reports
        return None
    return (
        f"Linux {release} counts all of this user's threads towards each bot's limit, so bots "
        "would crash at random. Upgrade to Linux 5.14 or later, or run the worker as root."
    )


def apparmor_profile(program: Path) -> tuple[str, str]:
    """The name and text of a profile that lets a program make user namespaces, and no more."""
    name = f"cardpit-{hashlib.sha256(bytes(program)).hexdigest()[:8]}"
    path = re.sub(rb"[^\w/.-]", lambda odd: b"\\x%02x" % odd[0][0], bytes(program)).decode()
    return name, f"abi <abi/4.0>, profile {name} {path} flags=(unconfined) {{ userns, }}"


def _switched_off(cause: str) -> str | None:
    off = [f"{name}={on}" for name, on in SWITCHES.items() if _sysctl(name) == "0"]
    if not off or "namespace" not in cause:
        return None
    file = "/etc/sysctl.d/99-cardpit.conf"
    return (
        "User namespaces are turned off. To turn them on, run this and start Cardpit again:\n"
        f"    echo {off[0]} | sudo tee -a {file} && sudo sysctl -p {file}"
    )


def _apparmor(cause: str) -> str | None:
    if not DENIED.search(cause):
        return None
    label = _read(PROC / "self/attr/apparmor/current")
    if label.endswith("(enforce)") and not label.startswith("cardpit-"):
        return (
            f"Cardpit runs under the AppArmor profile {label}, which may be what forbids this. "
            "Give its container or unit the profile in deploy/cardpit-worker.apparmor."
        )
    if _sysctl("kernel.apparmor_restrict_unprivileged_userns") != "1" or "cardpit-" in label:
        return None
    # A profile for this one command leaves the restriction on for all else that uses bubblewrap.
    started = Path(sys.argv[0])
    is_command = started.name == "cardpit"
    program = (started if is_command else Path(sysconfig.get_path("scripts"), "cardpit")).resolve()
    name, profile = apparmor_profile(program)
    file = f"/etc/apparmor.d/{name}"
    again = "start Cardpit again" if is_command else f"start Cardpit as {program}"
    return (
        "AppArmor keeps user namespaces from programs that have no profile, as on Ubuntu 24.04.\n"
        f"To give Cardpit one, run this once and {again}:\n"
        f"    printf %s {shlex.quote(profile)} | sudo tee {file} && sudo apparmor_parser -r {file}"
    )


def _sysctl(name: str) -> str:
    return _read(PROC / "sys" / name.replace(".", "/"))


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
