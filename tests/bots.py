"""Small bots, written out as their authors would write them."""

from pathlib import Path
from textwrap import dedent, indent

CAUTIOUS = (Path(__file__).parents[1] / "examples/cautious.py").read_text()


def source(act="pass", setup="", end="pass"):
    """Returns a bot's source. It runs `setup` on loading, and `act` on each turn.

    Unless `act` returns a move, the bot plays the first legal one.
    """
    return "\n".join(
        [
            "import os, sys, time",
            "from cardpit import Bot",
            dedent(setup),
            "class Mine(Bot):",
            "    def act(self, turn):",
            indent(dedent(act), " " * 8),
            "        return turn.moves[0]",
            "    def end(self, result):",
            indent(dedent(end), " " * 8),
            "",
        ]
    )


def write(folder, text, name="bot.py"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    folder.chmod(0o755)
    (folder / name).chmod(0o644)
    return folder / name
