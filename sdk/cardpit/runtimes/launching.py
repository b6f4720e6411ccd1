"""The command that starts a bot in each runtime, which is the same in and out of the sandbox."""

import shutil
import sys
from pathlib import Path

from cardpit.runtimes.limits import Limits

# What Node and Java print as they die with a full heap.
OUT_OF_MEMORY = ("JavaScript heap out of memory", "Terminating due to java.lang.OutOfMemoryError")


class CannotStart(Exception):
    """This machine cannot run the bot. The message says what to do about it."""


def interpreter(runtime: str) -> Path:
    """Where this machine keeps the program that runs Python, Node or Java bots."""
    if found := sys.executable if runtime == "python" else shutil.which(runtime):
        return Path(found)
    raise CannotStart(f"`{runtime}` is not installed, or is not on the PATH.")


def heap_bytes(runtime: str, limits: Limits) -> int | None:
    """A collector must be told of the limit, or it lets garbage pile up beyond it."""
    return limits.memory * 5 // 8 if runtime in ("node", "java") else None


def options(runtime: str, limits: Limits) -> list[str]:
    """The interpreter's own flags. All CPU time is charged, so helper threads only add to it."""
    heap = (heap_bytes(runtime, limits) or 0) // 2**20
    return {
        # The bot's files must not shadow the modules that the client itself imports.
        "python": ["-P"],
        "node": [f"--max-old-space-size={heap}", "--max-semi-space-size=16", "--v8-pool-size=1"],
        "java": [
            *(f"-Xmx{heap}m", "-XX:+ExitOnOutOfMemoryError"),
            *("-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData"),
            "-Dfile.encoding=UTF-8",
        ],
        "native": [],
    }[runtime]


def arguments(runtime: str, entry: str, bot_class: str | None) -> list[str]:
    """What follows the interpreter and its flags. For a native bot, the whole command."""
    path = f"./{entry}"  # so that no file's name is taken for a flag
    if runtime == "python":
        return ["-m", "cardpit.protocol.bot_process", entry, *filter(None, [bot_class])]
    if runtime == "java":
        return ["-cp", path, bot_class] if bot_class else ["-jar", path]
    return [path]
