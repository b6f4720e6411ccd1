"""The bots that `cardpit new` writes.

A Python starter is its game's or else its family's file in `python/`, under a glossary of the game.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from textwrap import fill
from typing import Any

from cardpit.archives.paths import MANIFEST
from cardpit_engine.games import descriptions

HERE = Path(__file__).parent
QUOTES = '"""'
LABEL = """\
# `cardpit upload` enters the bot in these games, under this folder's name or else `name = "..."`.
games = ["{game}"]
"""


class Language(StrEnum):
    PYTHON = "python"
    NODE = "node"


def files_for(game: str, language: Language) -> dict[str, bytes]:
    """By name, the one to edit first. Raises BadSetup if there is no such game."""
    about = descriptions.describe(game)
    if language is Language.PYTHON:
        files = {"bot.py": _python_bot(about).encode(), MANIFEST: b'entry = "bot.py"\n'}
    else:
        paths = sorted((HERE / language).iterdir(), key=lambda path: (path.stem != "bot", path))
        files = {path.name: path.read_bytes() for path in paths}
    files[MANIFEST] += f"\n{LABEL.format(game=game)}".encode()
    return files


def _python_bot(about: dict[str, Any]) -> str:
    game = about["id"]
    own = HERE / "python" / f"{game}.py"
    source = (own if own.exists() else own.with_stem(about["family"])).read_text(encoding="utf-8")
    plan, _, code = source.removeprefix(QUOTES).partition(QUOTES)
    moves = ((move["usage"], move["doc"]) for move in about["moves"])
    zones = ((_span(zone["names"]), zone["doc"]) for zone in about["zones"])
    facts = ((fact["name"], fact["doc"]) for fact in about["facts"])
    sections = (
        fill(f"A bot for {about['name']}. {about['summary']}", 100, initial_indent=QUOTES),
        plan.strip(),
        f"`cardpit rules {game}` has the rules.\n`cardpit play {game} me` deals you in.",
        _glossary("turn.moves lists the legal moves. Return one:", moves),
        _glossary('turn.zones, such as turn.hand, are lists like ["2c", "Td", "??"]:', zones),
        _glossary("turn.facts:", facts),
    )
    name = "".join(re.findall("[A-Za-z0-9]+", game.title()))
    code = code.replace("class Starter(", f"class {name}Bot(")
    return "\n\n".join(sections) + f"\n{QUOTES}{code}"


def _span(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}..{names[-1]}"


def _glossary(heading: str, entries: Iterable[tuple[str, str]]) -> str:
    meanings = dict(entries)
    width = max(map(len, meanings)) + 2
    lines = (
        fill(
            meaning, 100, initial_indent=f"    {term:{width}}", subsequent_indent=" " * (width + 4)
        )
        for term, meaning in meanings.items()
    )
    return "\n".join([heading, *lines])
