"""Assembles the `cardpit-sdk` wheel from the engine, the SDK and the plug-ins that this arena runs.

It needs no checkout and no build tool, so it is there however the arena was installed.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from pathlib import Path

import cardpit
import cardpit_engine
from cardpit.release import SDK_NAME
from cardpit_arena.kit.package_files import files_in
from cardpit_arena.kit.plugin_packages import PluginBundle, bundle
from cardpit_arena.kit.zips import zip_of
from cardpit_engine import catalog

# Those of pyproject.toml's dependencies that the engine and the SDK import, or that bots may.
SDK_DEPENDENCIES = frozenset(
    {
        "charset-normalizer",
        "grpcio",
        "hpack",
        "httpx",
        "numpy",
        "orjson",
        "protobuf",
        "psutil",
        "rich",
        "rustworkx",
        "scipy",
        "typer",
        "zstandard",
    }
)
SDK_EXTRA = "rl"  # the one of pyproject.toml's extras that is not for the server

TAG = "py3-none-any"
WHEEL = f"Wheel-Version: 1.0\nGenerator: cardpit\nRoot-Is-Purelib: true\nTag: {TAG}\n"


@dataclass(frozen=True)
class Wheel:
    version: str
    filename: str
    content: bytes
    sha256: str


@cache
def sdk_wheel() -> Wheel:
    folders = [Path(package.__path__[0]) for package in (cardpit, cardpit_engine)]
    return assemble(distribution("cardpit"), folders, bundle(catalog.plugins().values()))


def assemble(full: Distribution, folders: list[Path], plugins: PluginBundle | None = None) -> Wheel:
    """A wheel of these packages' folders, with its metadata taken from the full package's."""
    plugins = plugins or PluginBundle()
    paths = plugins.files | dict(file for folder in folders for file in files_in(folder))
    files = {name: paths[name].read_bytes() for name in sorted(paths)}
    metadata = [*_metadata(full), *(("Requires-Dist", one) for one in sorted(plugins.requirements))]
    fields = "".join(f"{name}: {value}\n" for name, value in metadata)
    (script,) = full.entry_points.select(group="console_scripts")
    # pip skips a wheel whose version is installed already, so other files need another version.
    contents = fields + plugins.entry_points + _record(files)
    version = f"{full.version}+g{sha256(contents.encode()).hexdigest()[:8]}"
    stem = f"{SDK_NAME.replace('-', '_')}-{version}"
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {SDK_NAME}\nVersion: {version}\n{fields}",
        "WHEEL": WHEEL,
        "entry_points.txt": f"[console_scripts]\n{script.name} = {script.value}\n"
        + plugins.entry_points,
        "LICENSE": full.read_text("licenses/LICENSE") or "",
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items()}
    record = f"{stem}.dist-info/RECORD"
    content = zip_of(files | {record: f"{_record(files)}{record},,\n".encode()})
    return Wheel(version, f"{stem}-{TAG}.whl", content, sha256(content).hexdigest())


def _metadata(full: Distribution) -> Iterator[tuple[str, str]]:
    yield "Summary", "Write, play and upload bots for a Cardpit arena"
    yield "License", full.metadata["License-Expression"]
    yield "Requires-Python", full.metadata["Requires-Python"]
    yield "Provides-Extra", SDK_EXTRA
    for requirement in sorted(full.requires or []):
        in_extra = re.search(rf"extra == ['\"]{SDK_EXTRA}['\"]", requirement)
        if in_extra or re.split(r"[^\w.-]", requirement)[0] in SDK_DEPENDENCIES:
            yield "Requires-Dist", requirement


def _record(files: Mapping[str, bytes]) -> str:
    """The lines of a wheel's RECORD: each file's name, hash and size."""
    lines = []
    for name, content in files.items():
        digest = urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    return "".join(lines)
