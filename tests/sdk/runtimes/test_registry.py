"""A language is one object in the registry, and a runner pays little for importing them."""

import subprocess
import sys
from pathlib import PurePosixPath

import pytest

from cardpit.referee.processes import launch_trusted
from cardpit.runtimes.base import Runtime
from cardpit.runtimes.launching import SandboxLayout
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import REGISTRY
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.probes import probe_version
from tests.languages import starter_files, uploaded
from tests.sdk.packing.uploads import files_in, pack, refusal, zip_of

SCRIPT = b"echo shuffled\n"


class Shell(Runtime):
    name = "sh"
    suffixes = (".sh",)
    usual_entries = ("bot.sh",)
    entry_description = "a .sh file"
    version_arguments = ("-c", "echo 'version \"1.2\"'")

    def sandbox_layout(self):
        inside = PurePosixPath("/runtime/shell/sh")
        return SandboxLayout({inside: self.interpreter().resolve()}, (str(inside),), {})


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setitem(REGISTRY, Shell.name, Shell())
    return REGISTRY[Shell.name]


@pytest.mark.parametrize(
    ("data", "filename", "entry"),
    [
        (SCRIPT.replace(b"\n", b"\r\n"), "shark.sh", "bot.sh"),
        (zip_of({"shark/bot.sh": SCRIPT, "shark/odds.sh": b""}), "shark.zip", "bot.sh"),
        (zip_of({"main.SH": SCRIPT}), "shark.zip", "main.sh"),
        (zip_of({"cardpit.toml": b'entry = "a.sh"', "a.sh": SCRIPT}), "shark.zip", "a.sh"),
    ],
    ids=["one file", "usual name", "only script", "manifest"],
)
def test_a_new_runtimes_bots_are_packed(shell, data, filename, entry):
    package = pack(data, filename)
    assert (package.runtime, package.entry, files_in(package)[entry]) == ("sh", entry, SCRIPT)


def test_a_new_runtime_appears_in_refusals(shell):
    assert "bot.js or bot.jar or bot.sh" in refusal(zip_of({"a.sh": SCRIPT, "b.sh": SCRIPT}))
    manifest = b'entry = "a.py"\nruntime = "sh"'
    assert "must be a .sh file" in refusal(zip_of({"cardpit.toml": manifest, "a.py": b""}))


@pytest.mark.parametrize("sandboxed", [False, True])
def test_a_new_runtime_is_probed_and_its_bots_start(shell, tmp_path, sandboxed):
    launch = Sandbox([]) if sandboxed else launch_trusted
    assert probe_version(shell, launch, tmp_path) == "1.2"

    socket = tmp_path / "socket"
    socket.touch()
    process = launch(uploaded(SCRIPT, tmp_path / "shark", "shark.sh"), socket, Limits())
    try:
        assert process.exit_status(timeout=60) == 0
    finally:
        process.stop()
    assert str(process.output) == "shuffled\n"


def test_packing_exports_the_runtimes_names():
    assert tuple(REGISTRY) == ("python", "node", "java", "native")


def test_the_node_starter_lists_every_one_of_its_templates():
    assert set(REGISTRY["node"].starter_files) == starter_files().keys()


@pytest.mark.parametrize(("printed", "version"), [("1.8.0_442", "8.0_442"), ("17.0.15", "17.0.15")])
def test_javas_version_begins_with_its_release(printed, version):
    assert REGISTRY["java"].parse_version(f'openjdk version "{printed}" 2025-04-15') == version


def test_a_runner_imports_nothing_that_only_packing_needs():
    code = "import sys, cardpit_workers.runner.__main__; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "cardpit.runtimes.registry" in modules
    assert modules.isdisjoint({"cardpit.packing", "tarfile", "tomllib", "zipfile"})
