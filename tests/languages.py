"""Bots in the other runtimes, built with the real compilers."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cardpit
from cardpit.packing import unpack
from cardpit.referee.processes import Program
from tests.sdk.packing.uploads import pack

SOURCES = Path(__file__).parent / "workers/foreign"
STARTER = Path(cardpit.__file__).parent / "starters/node"


def starter_files():
    return {path.name: path.read_bytes() for path in STARTER.iterdir()}


def node_files(act="", end=""):
    """The Node starter, with a bot that runs `act` and then plays the first legal move."""
    bot = f"""
        const {{ Bot, run }} = require("./cardpit.js");
        run(class Mine extends Bot {{
            async act(turn) {{ {act}; return turn.moves[0]; }}
            end(result) {{ {end} }}
        }});
    """
    return starter_files() | {"bot.js": bot.encode()}


@cache
def executable(act="", *flags):
    with TemporaryDirectory() as folder:
        command = ["gcc", f"-DACT={act}", *flags, "-o", "bot", SOURCES / "bot.c"]
        subprocess.run(command, cwd=folder, check=True)
        return Path(folder, "bot").read_bytes()


@cache
def jar():
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    with TemporaryDirectory() as folder:
        for command in (
            ["javac", *quick, "--release", "17", "-d", "classes", SOURCES / "First.java"],
            ["jar", *quick, "cfe", "first.jar", "First", "-C", "classes", "."],
        ):
            subprocess.run(command, cwd=folder, check=True)
        return Path(folder, "first.jar").read_bytes()


def uploaded(data, folder, filename="upload"):
    """The program that a worker would make of this upload."""
    manifest = unpack(pack(data, filename).data, folder)
    return Program(folder, manifest.entry, manifest.bot_class, manifest.runtime)
