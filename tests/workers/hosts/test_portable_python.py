"""Pythons from conda and uv are compiled against old headers, and so lack some of Linux's names."""

import ast
import importlib
import re
from pathlib import Path

from cardpit_workers.commands import web_server
from cardpit_workers.sandbox.forking import linux

ROOT = Path(__file__).parents[3]
# What conda-forge's Python 3.11.0 lacks and a build on Debian 12 has, and the like in later ones.
LACKING = {
    "os": r"""O_PATH O_TMPFILE P_PIDFD SEEK_DATA SEEK_HOLE GRND_.* MFD_.* RWF_.* CLONE_.* getrandom
        copy_file_range memfd_create pidfd_.* setns unshare timerfd_.*""",
    "fcntl": r"F_OFD_.* F_.*SEAL.* F_[GS]ETPIPE_SZ FICLONE.*",
    "mmap": r"MADV_FREE MADV_(NO)?HUGEPAGE",
    "resource": r"prlimit RLIMIT_RTTIME",
    "select": r"EPOLLEXCLUSIVE",
    "signal": r"pidfd_send_signal",
    "socket": r"""TCP_USER_TIMEOUT TCP_NOTSENT_LOWAT (TCP|MSG)_FASTOPEN SO_INCOMING_CPU AF_VSOCK
        AF_ALG IP_BIND_ADDRESS_NO_PORT IPPROTO_MPTCP""",
    "time": r"CLOCK_BOOTTIME CLOCK_TAI",
}
PATTERNS = {module: re.compile("|".join(names.split())) for module, names in LACKING.items()}
ANY_NAME = re.compile("|".join(pattern.pattern for pattern in PATTERNS.values()))


def lacking_names(source):
    """Those that it uses outright. With `getattr` and a default, any may be used."""
    used = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            used.append((node.value.id, node.attr))
        elif isinstance(node, ast.ImportFrom):
            used += [(node.module, alias.name) for alias in node.names]
    return {f"{m}.{name}" for m, name in used if m in PATTERNS and PATTERNS[m].fullmatch(name)}


def test_the_check_finds_a_use_and_an_import():
    source = "from fcntl import F_ADD_SEALS\nos.memfd_create(os.O_RDWR, getattr(os, 'O_PATH', 0))"
    assert lacking_names(source) == {"fcntl.F_ADD_SEALS", "os.memfd_create"}


def test_cardpit_uses_no_name_that_they_lack():
    files = [f for top in ("engine", "sdk", "arena", "workers") for f in (ROOT / top).rglob("*.py")]
    sources = {str(file.relative_to(ROOT)): file.read_text() for file in files}
    found = {path: lacking_names(text) for path, text in sources.items() if ANY_NAME.search(text)}
    assert found
    assert {path: names for path, names in found.items() if names} == {}


def test_our_own_constants_are_this_pythons_where_it_has_them():
    modules = [importlib.import_module(name) for name in LACKING]
    names = vars(linux) | vars(web_server)
    ours = {name: value for name, value in names.items() if name.isupper()}
    theirs = {name: getattr(m, name) for m in modules for name in ours if hasattr(m, name)}
    assert ours | theirs == ours
